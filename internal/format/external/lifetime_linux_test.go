package external_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// waitForExit waits until the process exits. A zombie counts as exited, because a container's init process may not reap
// orphans.
func waitForExit(t *testing.T, processID int) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if status, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", processID)); err != nil || strings.Contains(string(status), ") Z ") {
			return
		}
	}
	t.Errorf("process %d is still running", processID)
}

func TestChildExitsWhenViewerIsKilled(t *testing.T) {
	viewer := exec.CommandContext(t.Context(), os.Args[0])
	viewer.Env = append(os.Environ(), viewerRoleVariable+"=1")
	output, err := viewer.StdoutPipe()
	if err == nil {
		err = viewer.Start()
	}
	var processID int
	if err == nil {
		_, err = fmt.Fscan(output, &processID)
	}
	if err == nil {
		err = viewer.Process.Kill()
	}
	if err != nil {
		t.Fatal(err)
	}
	_ = viewer.Wait() // the error only reports the terminating signal
	waitForExit(t, processID)
}

func TestChildExitsOnCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	src := newSource(ctx, 0)
	go newMockImporter("hang").Read(src)
	processID := waitForProcessID(src)
	cancel()
	waitForExit(t, processID)
}

func TestCrashErrorIncludesSignal(t *testing.T) {
	for signal, expected := range map[syscall.Signal]string{syscall.SIGSEGV: "(SIGSEGV: segmentation violation)", syscall.SIGKILL: "(signal: killed)"} {
		src := newSource(t.Context(), 0)
		go func() { _ = syscall.Kill(waitForProcessID(src), signal) }()
		_, err := newMockImporter("hang").Read(src)
		assertErrorContains(t, err, expected)
	}
}
