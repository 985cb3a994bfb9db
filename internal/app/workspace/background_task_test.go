package workspace

import (
	"errors"
	"runtime"
	"testing"

	"orbitviewer/internal/base/parallel"
)

func TestBackgroundTaskIsCancelledWhenNotNeededOrForAnotherKey(t *testing.T) {
	for _, nextKey := range []int{1, 2} {
		var task backgroundTask[int, int]
		cancelled := make(chan struct{})
		task.requestResult(1, true)
		task.startTask(t.Context(), &fixture{}, func(task *parallel.Task) (*int, error) {
			for task.GetError() == nil {
				runtime.Gosched()
			}
			close(cancelled)
			return nil, task.GetError()
		})
		if task.requestResult(1, true) || task.collectResult(false) != nil || !task.isRunning() {
			t.Fatal("a repeated request restarted or ended the task")
		}
		task.requestResult(nextKey, nextKey != 1)
		if <-cancelled; task.isRunning() || task.collectResult(true) != nil || !task.requestResult(nextKey, true) {
			t.Errorf("nextKey=%d: the cancelled task is running, has an error, or cannot be restarted", nextKey)
		}
	}
}

func TestBackgroundTaskCachesResultAndReportsFailureOnce(t *testing.T) {
	var task backgroundTask[int, int]
	task.startTask(t.Context(), &fixture{}, func(*parallel.Task) (*int, error) { return new(7), nil })
	if assertNoError(t, task.collectResult(true)); task.requestResult(0, false) || task.requestResult(0, true) || *task.result != 7 {
		t.Error("the result was discarded while it was not needed")
	}
	task.requestResult(1, true)
	task.startTask(t.Context(), &fixture{}, func(*parallel.Task) (*int, error) { panic("failure") })
	if _, isPanic := errors.AsType[*parallel.PanicError](task.collectResult(true)); !isPanic || task.result != nil || task.requestResult(1, true) || task.collectResult(true) != nil {
		t.Error("a panic was not returned exactly once")
	}
}
