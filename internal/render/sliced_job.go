package render

import (
	"errors"
	"iter"
	"time"

	"orbitviewer/internal/gpu"
)

const (
	// throttleInterval is the approximate rendering time after which a job waits for the driver and checks its deadline.
	throttleInterval = 5 * time.Millisecond
	// initialWorkLimit is the work before the first deadline check. Work is the estimated cost of draws, in units of the
	// cost of drawing one index.
	initialWorkLimit = 3 << 14
)

var errCancelled = errors.New("the job was cancelled")

// slicedJob runs a long rendering task in time slices, as a coroutine on the caller's thread. The zero value is idle.
type slicedJob struct {
	device    *gpu.Device
	scheduler frameScheduler

	resume func() (struct{}, bool) // nil if idle
	stop   func()
	yield  func(struct{}) bool

	deadline, throttleTime time.Time
	work, workLimit        int // work is accumulated since throttleTime; workLimit is the estimated work per throttleInterval
}

func (j *slicedJob) isRunning() bool { return j.resume != nil }

// startJob creates the coroutine for task. The first runSlice call starts the task. To be suspended within a frame, the
// task must use j.handleCheckpoint or j.suspendIfDue as the checkpoint: the callback that the frame calls after each
// draw.
func (j *slicedJob) startJob(task func()) {
	j.work, j.workLimit = 0, initialWorkLimit
	j.resume, j.stop = iter.Pull(func(yield func(struct{}) bool) {
		j.yield = yield
		task()
	})
}

// runSlice resumes the task for about duration, or until the task calls suspendJob. isDone is true if the task has
// returned.
func (j *slicedJob) runSlice(duration time.Duration) (isDone bool) {
	j.throttleTime = time.Now()
	j.deadline = j.throttleTime.Add(duration)
	if _, isSuspended := j.resume(); !isSuspended {
		j.cancelJob()
	}
	return !j.isRunning()
}

// cancelJob makes the task's pending suspendJob call return errCancelled, and waits for the task to return.
func (j *slicedJob) cancelJob() {
	if stop := j.stop; stop != nil {
		j.resume, j.stop = nil, nil
		stop()
	}
}

// handleCheckpoint is a checkpoint that accumulates work. When the sum reaches j.workLimit, it waits for the driver,
// rescales j.workLimit by the measured time, and suspends the task if the deadline has passed.
func (j *slicedJob) handleCheckpoint(work int) error {
	if j.work += work; j.work < j.workLimit {
		return nil
	}
	j.scheduler.throttleWork()
	now := time.Now()
	const maxGrowth, maxWorkLimit = 4, 1 << 26
	growth := min(float64(throttleInterval)/float64(now.Sub(j.throttleTime)+1), maxGrowth)
	j.work, j.workLimit, j.throttleTime = 0, min(int(float64(j.work)*growth), maxWorkLimit), now
	if now.Before(j.deadline) {
		return nil
	}
	return j.suspendJob()
}

// suspendIfDue is a checkpoint that checks the deadline on every call, and ignores the work estimate. It is
// for frames that mainly compile shaders, since the estimate excludes compilation time.
func (j *slicedJob) suspendIfDue(int) error {
	if time.Now().Before(j.deadline) {
		return nil
	}
	return j.suspendJob()
}

// suspendJob ends the current time slice. Call it only from the task.
func (j *slicedJob) suspendJob() error {
	pass := j.device.SuspendPass()
	if !j.yield(struct{}{}) {
		return errCancelled
	}
	j.device.ResumePass(pass)
	return nil
}
