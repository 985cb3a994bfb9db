//go:build linux && wayland

package window

/*
#cgo LDFLAGS: -Wl,--wrap=wl_proxy_get_version -lwayland-client
#include <wayland-client-core.h>

// GLFW 3.3 queries the wl_seat version even if the seat is NULL, as under a headless compositor, which would crash.
uint32_t __real_wl_proxy_get_version(struct wl_proxy *proxy);
uint32_t __wrap_wl_proxy_get_version(struct wl_proxy *proxy) { return proxy ? __real_wl_proxy_get_version(proxy) : 0; }
*/
import "C"
