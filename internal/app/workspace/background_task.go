package workspace

import (
	"context"
	"time"

	"orbitviewer/internal/base/parallel"
)

// backgroundTask computes a result for a key on another goroutine, and caches the result until the key changes.
type backgroundTask[Key comparable, Result any] struct {
	key       Key
	isStarted bool    // the computation for key has started, and may have finished or failed
	result    *Result // nil until the computation has succeeded

	// The state of the running computation. The task field is nil if none is running.
	task      *parallel.Task
	startTime time.Time
	cancel    context.CancelFunc
	outcomes  chan taskOutcome[Result]
}

type taskOutcome[Result any] struct {
	result *Result
	err    error
}

// requestResult sets the key. If the key changes, it discards the cached result. If the key changes or isNeeded is false, it
// cancels a running computation. It reports whether the caller must call startTask.
func (t *backgroundTask[Key, Result]) requestResult(key Key, isNeeded bool) (mustStart bool) {
	if key != t.key || !isNeeded && t.isRunning() {
		if t.isRunning() {
			t.cancel()
		}
		*t = backgroundTask[Key, Result]{key: key}
	}
	return isNeeded && !t.isStarted
}

func (t *backgroundTask[Key, Result]) isRunning() bool { return t.task != nil }

// startTask calls computeResult on a new goroutine. Cancelling ctx cancels the parallel.Task that computeResult receives. A
// panic in computeResult is converted to an error.
func (t *backgroundTask[Key, Result]) startTask(ctx context.Context, host Host, computeResult func(*parallel.Task) (*Result, error)) {
	ctx, t.cancel = context.WithCancel(ctx)
	task, outcomes := parallel.NewTask(ctx, host.IsRealTime()), make(chan taskOutcome[Result], 1)
	t.isStarted, t.task, t.startTime, t.outcomes = true, task, host.GetTime(), outcomes
	go func() {
		var outcome taskOutcome[Result]
		outcome.err = parallel.CatchPanic(func() (err error) {
			outcome.result, err = computeResult(task)
			return err
		})
		outcomes <- outcome
		host.Wake()
	}()
}

// collectResult stores the result of a finished computation, or returns its error once. If shouldWait is set, it blocks until
// the computation finishes.
func (t *backgroundTask[Key, Result]) collectResult(shouldWait bool) error {
	if !t.isRunning() || !shouldWait && len(t.outcomes) == 0 {
		return nil
	}
	outcome := <-t.outcomes
	t.cancel()
	if t.task = nil; outcome.err == nil {
		t.result = outcome.result
	}
	return outcome.err
}

func (t *backgroundTask[Key, Result]) describeProgress(name string) AnalysisProgress {
	return AnalysisProgress{name, t.task.GetProgress(), t.startTime}
}
