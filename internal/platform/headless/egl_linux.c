#include "egl_linux.h"

#include <dlfcn.h>
#include <stddef.h>

static PFNEGLGETPROCADDRESSPROC get_proc_address;

// EGL(name, TYPE) resolves the entry point name and casts it to PFNEGL<TYPE>PROC.
#define EGL(name, TYPE) ((PFNEGL##TYPE##PROC)get_proc_address(#name))

const char *headless_load_egl(void) {
	void *library = dlopen("libEGL.so.1", RTLD_LAZY | RTLD_LOCAL);
	if (!library) return dlerror();
	get_proc_address = (PFNEGLGETPROCADDRESSPROC)dlsym(library, "eglGetProcAddress");
	if (!get_proc_address) return dlerror();
	if (!EGL(eglGetPlatformDisplayEXT, GETPLATFORMDISPLAYEXT)) return "libEGL.so.1 has no driver with EGL_EXT_platform_base";
	return NULL;
}

int headless_query_devices(EGLDeviceEXT *devices, int capacity) {
	PFNEGLQUERYDEVICESEXTPROC query_devices = EGL(eglQueryDevicesEXT, QUERYDEVICESEXT);
	EGLint device_count = 0;
	return query_devices && query_devices(capacity, devices, &device_count) ? device_count : 0;
}

const char *headless_query_device_extensions(EGLDeviceEXT device) {
	return EGL(eglQueryDeviceStringEXT, QUERYDEVICESTRINGEXT)(device, EGL_EXTENSIONS);
}

headless_result headless_create_context(EGLDeviceEXT device, EGLDisplay *display, EGLContext *context) {
	static const EGLint context_attributes[] = {
		EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 1,
		EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE,
	};
	EGLenum platform = device ? EGL_PLATFORM_DEVICE_EXT : EGL_PLATFORM_SURFACELESS_MESA;
	*display = EGL(eglGetPlatformDisplayEXT, GETPLATFORMDISPLAYEXT)(platform, device, NULL);
	if (!*display || !EGL(eglInitialize, INITIALIZE)(*display, NULL, NULL) || !EGL(eglBindAPI, BINDAPI)(EGL_OPENGL_API))
		return HEADLESS_NO_DRIVER;
	*context = EGL(eglCreateContext, CREATECONTEXT)(*display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, context_attributes);
	if (!*context) return HEADLESS_NO_CONTEXT;
	if (!EGL(eglMakeCurrent, MAKECURRENT)(*display, EGL_NO_SURFACE, EGL_NO_SURFACE, *context)) {
		EGL(eglDestroyContext, DESTROYCONTEXT)(*display, *context);
		return HEADLESS_NO_CONTEXT;
	}
	return HEADLESS_SUCCESS;
}

// eglTerminate is not called, because contexts on other threads share the display.
void headless_destroy_context(EGLDisplay display, EGLContext context) {
	EGL(eglMakeCurrent, MAKECURRENT)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
	EGL(eglDestroyContext, DESTROYCONTEXT)(display, context);
}

void *headless_get_proc_address(const char *name) { return (void *)get_proc_address(name); }
