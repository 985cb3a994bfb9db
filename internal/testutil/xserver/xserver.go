// Package xserver starts a private X server for a test.
package xserver

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

// Start runs Xvfb with a 1600×1000 screen and no window manager, and sets DISPLAY until the test ends.
func Start(t testing.TB) {
	t.Helper()
	StartProgram(t, "Xvfb", "-screen", "0", "1600x1000x24")
}

// StartProgram runs the X server executable program with arguments, and sets DISPLAY until the test ends. It skips the test on
// systems other than Linux.
func StartProgram(t testing.TB, program string, arguments ...string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("requires X11")
	}
	// With -displayfd, the server selects an unused display number and writes it once it accepts connections.
	server := exec.Command(program, append(arguments, "-displayfd", "1", "-nolisten", "tcp", "-noreset")...)
	var stderr bytes.Buffer
	server.Stderr = &stderr
	stdout, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	displayNumber, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("%s did not start: %v\n%s", program, server.Wait(), &stderr)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(displayNumber))
}

// RunClient runs the space-separated commandLine of an X client, such as xdotool, and returns its output.
func RunClient(t testing.TB, commandLine string) string {
	t.Helper()
	arguments := strings.Fields(commandLine)
	output, err := exec.Command(arguments[0], arguments[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", commandLine, err, output)
	}
	return strings.TrimSpace(string(output))
}
