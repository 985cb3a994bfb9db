package window

/*
// GLFW is compiled into the Go binding, which logs some errors, panics on others, and ignores a glfwInit failure.
// Calling these functions directly allows explicit error checks.
int glfwInit(void);
int glfwGetError(const char **description);
void *glfwSetErrorCallback(void *callback);
*/
import "C"

import "fmt"

func initGLFW() error {
	C.glfwSetErrorCallback(nil)
	if C.glfwInit() == 0 {
		return fmt.Errorf("%w (%s)", ErrNoDisplay, getLastGLFWError())
	}
	return nil
}

func getLastGLFWError() string {
	var description *C.char
	C.glfwGetError(&description)
	return C.GoString(description)
}
