package viewertest

import (
	"bufio"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/testutil/xserver"
)

const defaultResolutionFlag = "--resolution=400,300"

// Window is a viewer process that reads script commands from a pipe. Its window is at the origin of a private X display.
type Window struct {
	// ID is the X window ID, for xdotool.
	ID string

	viewer      *Viewer
	screen      xserver.Screen
	command     *exec.Cmd
	stdin       io.Writer
	stdoutLines chan string // closed when the process exits
	stderrPath  string
}

// Camera is the JSON output of print-camera.
type Camera struct {
	Eye, Target mgl64.Vec3
	Height      float64
}

// Hit is the JSON output of pick. A miss prints null, which parses as a nil *Hit.
type Hit struct {
	Point mgl64.Vec3
	Node  string
}

// OpenWindow starts a windowed viewer and waits until the model is loaded. The size is 400×300 unless arguments
// override it. It sets DISPLAY, so the test cannot be parallel.
func (v *Viewer) OpenWindow(arguments ...string) *Window {
	t := v.t
	t.Helper()
	window := &Window{viewer: v, screen: xserver.StartScreen(t), stdoutLines: make(chan string, 1024)}
	window.command = v.NewCommand(append([]string{"--script=-", defaultResolutionFlag}, arguments...)...)
	window.command.Env = append(slices.Clone(v.Env), "DISPLAY="+os.Getenv("DISPLAY"))
	stderrFile, err := os.CreateTemp(t.TempDir(), "log")
	v.requireNoError(err)
	defer stderrFile.Close()
	window.command.Stderr, window.stderrPath = stderrFile, stderrFile.Name()
	window.stdin, err = window.command.StdinPipe()
	v.requireNoError(err)
	stdout, err := window.command.StdoutPipe()
	v.requireNoError(err)
	v.requireNoError(window.command.Start())
	t.Cleanup(func() {
		_ = window.command.Wait() // the cancellation of t.Context kills the process
		if t.Failed() {
			t.Logf("viewer stderr:\n%s", window.GetStderr())
		}
	})
	go func() {
		defer close(window.stdoutLines)
		for scanner := bufio.NewScanner(stdout); scanner.Scan(); {
			window.stdoutLines <- scanner.Text()
		}
	}()
	window.GetCamera() // script lines run only after the model has loaded
	window.ID = window.RunXdotool("search --onlyvisible --name viewer")
	window.RunXdotool("windowmove --sync %s 0 0 windowfocus %[1]s", window.ID)
	return window
}

// Send writes script lines to the viewer without waiting for their execution.
func (w *Window) Send(format string, arguments ...any) {
	w.viewer.t.Helper()
	_, err := fmt.Fprintf(w.stdin, format+"\n", arguments...)
	w.viewer.requireNoError(err)
}

// Execute sends script lines and waits until they have been executed. They must not write to stdout.
func (w *Window) Execute(format string, arguments ...any) {
	w.viewer.t.Helper()
	w.Send(format, arguments...)
	w.GetCamera() // the reply arrives after the preceding lines have run
}

// Query sends script lines and returns the next stdout line.
func (w *Window) Query(format string, arguments ...any) string {
	w.viewer.t.Helper()
	w.Send(format, arguments...)
	return w.ReadLine()
}

// ReadLine waits for the next line of standard output.
func (w *Window) ReadLine() string {
	w.viewer.t.Helper()
	select {
	case line, ok := <-w.stdoutLines:
		if !ok {
			w.viewer.t.Fatal("viewer exited before writing a line to stdout")
		}
		return line
	case <-time.After(DefaultTimeout):
		w.viewer.t.Fatalf("no line on the viewer's stdout within %v", DefaultTimeout)
		return ""
	}
}

// GetCamera returns the current camera.
func (w *Window) GetCamera() Camera {
	w.viewer.t.Helper()
	return ParseJSON[Camera](w.viewer.t, w.Query("print-camera"))
}

// GetFrameCount returns the number of frames presented since startup.
func (w *Window) GetFrameCount() int {
	w.viewer.t.Helper()
	return ParseJSON[struct{ Frames int }](w.viewer.t, w.Query("print-stats")).Frames
}

// RunXdotool runs xdotool with the formatted, space-separated arguments and returns its output.
func (w *Window) RunXdotool(format string, arguments ...any) string {
	w.viewer.t.Helper()
	return xserver.RunClient(w.viewer.t, "xdotool "+fmt.Sprintf(format, arguments...))
}

// CaptureScreen returns the current screen pixels of the window's rectangle.
func (w *Window) CaptureScreen() Image {
	w.viewer.t.Helper()
	var size image.Point
	_, geometry, _ := strings.Cut(w.RunXdotool("getwindowgeometry %s", w.ID), "Geometry: ")
	_, err := fmt.Sscanf(geometry, "%dx%d", &size.X, &size.Y)
	w.viewer.requireNoError(err)
	return Image{w.screen.Capture(w.viewer.t, size)}
}

// WaitUntil polls condition until it is true. After DefaultTimeout it saves a screenshot and aborts the test.
func (w *Window) WaitUntil(description string, condition func() bool) {
	w.viewer.t.Helper()
	for deadline := time.Now().Add(DefaultTimeout); !condition(); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.viewer.t.Fatalf("timeout after %v waiting until %s; see %s", DefaultTimeout, description, w.CaptureScreen().SaveArtifact(w.viewer.t, "screen"))
		}
	}
}

// WaitUntilIdle waits until the viewer blocks waiting for events, and returns a screen capture.
func (w *Window) WaitUntilIdle() Image {
	w.viewer.t.Helper()
	// When the reply to GetCamera arrives, the viewer has processed all earlier input events.
	w.GetCamera()
	w.WaitUntil("the viewer is idle", func() bool { return w.IsIdleFor(150 * time.Millisecond) })
	return w.CaptureScreen()
}

// IsIdleFor reports whether the main thread is blocked waiting for events throughout duration.
func (w *Window) IsIdleFor(duration time.Duration) bool {
	w.viewer.t.Helper()
	switchCountsBefore, wasIdle := w.readMainThreadState()
	time.Sleep(duration)
	switchCountsAfter, isIdle := w.readMainThreadState()
	return wasIdle && isIdle && switchCountsBefore == switchCountsAfter
}

// readMainThreadState returns the main thread's context switch counters from /proc, and whether it is blocked waiting
// for events. A futex wait (frame pacing or the software rasteriser) does not count as idle.
func (w *Window) readMainThreadState() (switchCounts string, isIdle bool) {
	w.viewer.t.Helper()
	taskDirectory := fmt.Sprintf("/proc/%d/task/%[1]d/", w.GetPID())
	status, err := os.ReadFile(taskDirectory + "status")
	w.viewer.requireNoError(err)
	_, switchCounts, _ = strings.Cut(string(status), "voluntary_ctxt_switches:")
	waitChannel, _ := os.ReadFile(taskDirectory + "wchan") // unavailable on some kernels
	return switchCounts, strings.Contains(string(status), "State:\tS") && !strings.Contains(string(waitChannel), "futex")
}

// GetPID returns the viewer's process ID.
func (w *Window) GetPID() int { return w.command.Process.Pid }

// GetStderr returns everything written to stderr since startup.
func (w *Window) GetStderr() string {
	w.viewer.t.Helper()
	stderr, err := os.ReadFile(w.stderrPath)
	w.viewer.requireNoError(err)
	return string(stderr)
}

// Quit sends the quit command and returns the exit code.
func (w *Window) Quit() int {
	w.viewer.t.Helper()
	w.Send("quit")
	return w.WaitForExit()
}

// WaitForExit blocks until the process exits and returns its exit code.
func (w *Window) WaitForExit() int {
	for range w.stdoutLines {
	}
	_ = w.command.Wait() // a failure is reported through the exit code
	return w.command.ProcessState.ExitCode()
}
