package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Task runs the loops of one long computation, and lets another goroutine cancel it or query its progress.
type Task struct {
	ctx         context.Context
	workerCount int

	mutex                sync.Mutex
	stageStart, stageEnd float64      // progress range of the current stage, as fractions of the whole task
	workCount            int          // total work units of the current stage
	doneCount            atomic.Int64 // completed work units of the current stage
}

// NewTask returns a task that ctx cancels. If isBackground is set, the task uses GOMAXPROCS-1 workers (at least 1), so
// that one core remains for the render loop.
func NewTask(ctx context.Context, isBackground bool) *Task {
	t := &Task{ctx: ctx, workerCount: runtime.GOMAXPROCS(0)}
	if isBackground {
		t.workerCount = max(t.workerCount-1, 1)
	}
	return t
}

// GetError returns the context's error if the task is cancelled, and otherwise nil.
func (t *Task) GetError() error { return t.ctx.Err() }

// TryEach calls body for every index below count, until a call fails or the task is cancelled.
func (t *Task) TryEach(count int, body func(index int) error) error {
	return runWorkers(t.workerCount, count, func(index int, _ *struct{}) error {
		if err := t.ctx.Err(); err != nil {
			return err
		}
		return body(index)
	})
}

// ForEachRange splits [0, count) into ranges of rangeSize, and calls body for each. It returns the context's error if
// the task is cancelled, or a *PanicError if body panics.
func (t *Task) ForEachRange(count, rangeSize int, body func(start, end int)) error {
	return t.TryEach((count+rangeSize-1)/rangeSize, func(index int) error {
		body(index*rangeSize, min((index+1)*rangeSize, count))
		return nil
	})
}

// BeginStage completes the previous stage and starts a stage of workCount units. GetProgress reaches endFraction when
// AddProgress has reported all workCount units.
func (t *Task) BeginStage(endFraction float64, workCount int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.stageStart, t.stageEnd, t.workCount = t.stageEnd, endFraction, workCount
	t.doneCount.Store(0)
}

// AddProgress adds workCount to the completed work units of the current stage.
func (t *Task) AddProgress(workCount int) { t.doneCount.Add(int64(workCount)) }

// GetProgress returns the completed fraction of the task, from 0 to 1.
func (t *Task) GetProgress() float64 {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.stageStart + (t.stageEnd-t.stageStart)*min(float64(t.doneCount.Load())/float64(max(t.workCount, 1)), 1)
}
