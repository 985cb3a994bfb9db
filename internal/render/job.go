package render

import "time"

// Job is a task that renders offscreen images in time slices, on the caller's thread. While a Job is suspended, the
// caller may call Viewport.Present, but must not call Viewport.Update, upload to a model or close a model.
type Job struct{ coroutine slicedJob }

// StartJob returns a Job for task. The first RunSlice call starts the task. The task must pass the Job to each
// OffscreenRenderer.StartImage call.
func (r *Renderer) StartJob(task func()) *Job {
	job := &Job{slicedJob{device: r.context.Device, scheduler: r.scheduler}}
	job.coroutine.startJob(task)
	return job
}

// RunSlice runs the task for about duration, or until it returns.
func (j *Job) RunSlice(duration time.Duration) { j.coroutine.runSlice(duration) }

// CancelJob makes the task's suspended StartImage or YieldIfDue call return an error, and waits for the task to return.
func (j *Job) CancelJob() { j.coroutine.cancelJob() }

// YieldIfDue suspends the task if its time slice has ended. It returns an error if the job is cancelled while suspended.
// Call it only from the task.
func (j *Job) YieldIfDue() error {
	if time.Now().Before(j.coroutine.deadline) {
		return nil
	}
	return j.coroutine.suspendJob()
}
