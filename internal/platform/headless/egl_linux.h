// Wrappers for libEGL. The library is loaded with dlopen, so that the viewer can start and run --info if libEGL is not
// installed.
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

// Returns NULL on success, otherwise an error message.
const char *headless_load_egl(void);
int headless_query_devices(EGLDeviceEXT *devices, int capacity);
const char *headless_query_device_extensions(EGLDeviceEXT device);

typedef enum { HEADLESS_SUCCESS, HEADLESS_NO_DRIVER, HEADLESS_NO_CONTEXT } headless_result;

// A NULL device selects Mesa's surfaceless platform.
headless_result headless_create_context(EGLDeviceEXT device, EGLDisplay *display, EGLContext *context);
void headless_destroy_context(EGLDisplay display, EGLContext context);
void *headless_get_proc_address(const char *name);
