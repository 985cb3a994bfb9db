// Package viewertest runs the viewer binary end to end: from the command line, with a script, and in a window.
//
//	viewer := viewertest.New(t)
//	frame := viewer.RenderImage("--view=unlit", model)
//	lines := viewer.RunScript("wheel 1\nadvance 1\nprint-camera", model)
//	window := viewer.OpenWindow(model)
//	window.RunXdotool("mousemove 100 100 click 4")
//	window.WaitUntil("the camera has dollied in", func() bool { return window.GetCamera().Height < 2 })
package viewertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// binaryPathVariable is the environment variable that selects an existing binary to test instead of building one.
const binaryPathVariable = "VIEWER_UNDER_TEST"

var buildDirectory string

// RunTests implements TestMain. It removes the built binary after the tests.
func RunTests(m *testing.M) (exitCode int) {
	var err error
	if buildDirectory, err = os.MkdirTemp("", "viewertest"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(buildDirectory)
	return m.Run()
}

var buildBinaryOnce = sync.OnceValues(func() (string, error) {
	if path := os.Getenv(binaryPathVariable); path != "" {
		return filepath.Abs(path)
	}
	return buildExecutable("viewer", "viewer.exe")
})

func buildExecutable(packageName, fileName string) (string, error) {
	path := filepath.Join(buildDirectory, fileName)
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "orbitviewer/cmd/"+packageName).CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build of cmd/%s: %w\n%s", packageName, err, output)
	}
	return path, nil
}

// importerBuilds maps each executable's name to a memoized function that builds it.
var importerBuilds sync.Map

// RequireImporter builds the executable cmd/name in the viewer's directory, once per test process. It does nothing if
// VIEWER_UNDER_TEST is set, because that binary has its own importers.
func (v *Viewer) RequireImporter(name string) {
	v.t.Helper()
	if os.Getenv(binaryPathVariable) != "" {
		return
	}
	fileName := name
	if runtime.GOOS == "windows" {
		fileName += ".exe"
	}
	build, _ := importerBuilds.LoadOrStore(name, sync.OnceValues(func() (string, error) { return buildExecutable(name, fileName) }))
	_, err := build.(func() (string, error))()
	v.requireNoError(err)
}
