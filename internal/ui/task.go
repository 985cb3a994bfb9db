package ui

import "orbitviewer/internal/base/parallel"

// task delivers the result of a background function. A nil task has no pending result.
type task[T any] chan taskResult[T]

type taskResult[T any] struct {
	value T
	err   error
}

// startTask calls taskFunc on a new goroutine, and then wakes the event loop, so that the next frame polls the result. If
// u.Host is nil, it calls taskFunc synchronously instead. A panic in taskFunc becomes the result's error.
func startTask[T any](u *UI, taskFunc func() (T, error)) task[T] {
	results, host := make(task[T], 1), u.Host
	sendResult := func() {
		var result taskResult[T]
		result.err = parallel.CatchPanic(func() (err error) {
			result.value, err = taskFunc()
			return err
		})
		results <- result
	}
	if host == nil {
		sendResult()
		u.RequestLayout()
		return results
	}
	go func() {
		sendResult()
		host.Wake()
	}()
	return results
}

// pollResult does not block. If the task has completed, it returns the result and sets *t to nil.
func (t *task[T]) pollResult() (result taskResult[T], isDone bool) {
	select {
	case result, isDone = <-*t:
		*t = nil
	default:
	}
	return result, isDone
}
