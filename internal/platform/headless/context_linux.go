package headless

// #cgo LDFLAGS: -ldl
// #include <stdlib.h>
// #include "egl_linux.h"
import "C"

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"orbitviewer/internal/platform/mesa"
)

// SupportsThreads reports whether any thread may call Open, each for a context of its own.
const SupportsThreads = true

// Context is a surfaceless EGL context.
type Context struct {
	display C.EGLDisplay
	context C.EGLContext
}

var loadEGLOnce = sync.OnceValue(func() error {
	mesa.SuppressWarnings()
	if message := C.headless_load_egl(); message != nil {
		return fmt.Errorf("%w: %s (on Debian and Ubuntu, install libegl1 and libgl1-mesa-dri)", ErrNoOpenGL, C.GoString(message))
	}
	return nil
})

// Open creates a context and makes it current. The caller must have called runtime.LockOSThread.
func Open() (*Context, error) {
	if err := loadEGLOnce(); err != nil {
		return nil, err
	}
	cause := "no EGL driver initializes without a display (on Debian and Ubuntu, install libgl1-mesa-dri)"
	for _, device := range listDevices() {
		context := new(Context)
		switch C.headless_create_context(device, &context.display, &context.context) {
		case C.HEADLESS_SUCCESS:
			return context, nil
		case C.HEADLESS_NO_CONTEXT:
			cause = "the graphics driver cannot create a 4.1 core profile context"
		}
	}
	return nil, fmt.Errorf("%w: %s", ErrNoOpenGL, cause)
}

// listDevices returns the EGL devices to try, in order: the hardware devices, then nil. nil selects the surfaceless
// platform, which can fall back to software rendering.
func listDevices() []C.EGLDeviceEXT {
	// Mesa ignores LIBGL_ALWAYS_SOFTWARE and DRI_PRIME for an explicit device, so use the surfaceless platform if either is set.
	isSoftwareForced, _ := strconv.ParseBool(os.Getenv("LIBGL_ALWAYS_SOFTWARE"))
	if isSoftwareForced || os.Getenv("DRI_PRIME") != "" {
		return []C.EGLDeviceEXT{nil}
	}
	var devices [16]C.EGLDeviceEXT
	var hardwareDevices []C.EGLDeviceEXT
	for _, device := range devices[:C.headless_query_devices(&devices[0], C.int(len(devices)))] {
		if !strings.Contains(C.GoString(C.headless_query_device_extensions(device)), "EGL_MESA_device_software") {
			hardwareDevices = append(hardwareDevices, device)
		}
	}
	return append(hardwareDevices, nil)
}

// GetProcAddress returns the address of the OpenGL function name.
func (c *Context) GetProcAddress(name string) unsafe.Pointer {
	cName := C.CString(name)
	defer C.free(unsafe.Pointer(cName))
	return C.headless_get_proc_address(cName)
}

// Close destroys the context. It must be called on the thread that called Open.
func (c *Context) Close() { C.headless_destroy_context(c.display, c.context) }
