// Viewer is a desktop 3D model viewer. Run "viewer --help" for its options.
package main

import (
	"os"
	"runtime"

	"orbitviewer/internal/app"
)

// version is set by the Makefile with -ldflags.
var version = "unreleased"

// GLFW and OpenGL calls must run on the main thread.
func init() { runtime.LockOSThread() }

func main() {
	os.Exit(app.Run(os.Args[1:], version, app.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
