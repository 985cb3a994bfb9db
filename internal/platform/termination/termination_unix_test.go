//go:build unix

package termination

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

const scenarioVariable = "TERMINATION_SCENARIO"

func sendSignal(number syscall.Signal) { _ = syscall.Kill(os.Getpid(), number) } // if Kill fails, the test times out

// runScenario runs in a child process, and prints each step that it reaches.
func runScenario(name string) {
	notifications := make(chan bool, 1)
	h := NewHandler(func() { notifications <- true })
	switch name {
	case "outside":
		sendSignal(syscall.SIGTERM)
		time.Sleep(time.Minute)
	case "nested":
		_ = h.RunCriticalSection(func() error {
			_ = h.RunCriticalSection(func() error {
				sendSignal(syscall.SIGTERM)
				<-notifications
				sendSignal(syscall.SIGTERM)
				fmt.Print("inner ")
				return nil
			})
			fmt.Print("outer ", h.IsSignalPending())
			return nil
		})
	case "blocked":
		_ = h.RunCriticalSection(func() error { sendSignal(syscall.SIGTERM); time.Sleep(time.Minute); return nil })
	case "ignored":
		sendSignal(syscall.SIGHUP)
		sendSignal(syscall.SIGTERM)
		time.Sleep(time.Minute)
	}
	fmt.Print("not terminated")
}

func TestSignalTerminatesProcessAfterCriticalSections(t *testing.T) {
	if name := os.Getenv(scenarioVariable); name != "" {
		runScenario(name)
		return
	}
	for name, expectedOutput := range map[string]string{"outside": "", "nested": "inner outer true", "blocked": "", "ignored": ""} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			child := exec.Command("sh", "-c", `trap "" HUP; exec "$@"`, "sh", os.Args[0], "-test.run=^TestSignalTerminatesProcessAfterCriticalSections$")
			child.Env = append(os.Environ(), scenarioVariable+"="+name)
			output, err := child.Output()
			if fmt.Sprint(err) != "signal: terminated" || string(output) != expectedOutput {
				t.Errorf("result %v and output %q, expected SIGTERM and %q", err, output, expectedOutput)
			}
		})
	}
}
