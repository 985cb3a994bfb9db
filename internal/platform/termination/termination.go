// Package termination delays SIGINT, SIGTERM and SIGHUP until critical sections have finished. The signal then terminates
// the process, so the parent process receives the usual exit status.
package termination

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// gracePeriod is the maximum delay, because a critical section can block, for example on a full pipe. A second signal
// does not shorten the delay, because timeout(1) and a closing terminal each send two signals.
const gracePeriod = 5 * time.Second

// Handler receives the termination signals of the process.
type Handler struct {
	mutex        sync.Mutex
	sectionCount int       // the number of critical sections in progress
	received     os.Signal // nil until the first signal
}

// NewHandler installs a handler for the rest of the process. It calls onSignal, on another goroutine, if a signal
// arrives during a critical section. A signal that is ignored at start-up, as SIGHUP is under nohup, remains ignored.
func NewHandler(onSignal func()) *Handler {
	h, signals := new(Handler), make(chan os.Signal, 1)
	for _, candidate := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(candidate) {
			signal.Notify(signals, candidate)
		}
	}
	go func() {
		received := <-signals
		h.updateState(func() { h.received = received })
		onSignal()
		time.Sleep(gracePeriod)
		exitWithSignal(received)
	}()
	return h
}

// RunCriticalSection calls task and returns its error. If a signal arrives meanwhile, the process terminates when the
// last critical section in progress ends. Critical sections may be nested.
func (h *Handler) RunCriticalSection(task func() error) error {
	h.updateState(func() { h.sectionCount++ })
	defer h.updateState(func() { h.sectionCount-- })
	return task()
}

// IsSignalPending reports whether a termination signal has arrived. If so, the process terminates when the last
// critical section in progress ends.
func (h *Handler) IsSignalPending() bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.received != nil
}

// updateState calls edit, then terminates the process if a signal is pending and no critical section is active. The mutex is
// locked throughout, so that no critical section can start between the check and the termination.
func (h *Handler) updateState(edit func()) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if edit(); h.received != nil && h.sectionCount == 0 {
		exitWithSignal(h.received)
	}
}

// exitWithSignal terminates the process by sending the received signal to it again. That is impossible on Windows, and
// has no effect if the process is the init process of a container. In those cases, the process exits with the shell's
// conventional status: 128 + the signal number.
func exitWithSignal(received os.Signal) {
	signal.Reset(received)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(received) == nil {
		time.Sleep(time.Second) // delivery is asynchronous
	}
	os.Exit(128 + int(received.(syscall.Signal)))
}
