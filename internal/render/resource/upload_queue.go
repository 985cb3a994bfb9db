package resource

import (
	"slices"
	"time"
)

// maxUploadStepByteCount is the maximum size of an upload step. A copy of this size takes about a millisecond.
const maxUploadStepByteCount = 4 << 20

// UploadQueue divides uploads into steps, so that a large upload does not block the event loop.
type UploadQueue struct {
	// If IsDeferred is true, steps are queued until Process runs them. Otherwise each step runs immediately.
	IsDeferred bool

	steps []func()
}

func (q *UploadQueue) addStep(step func()) {
	if q.IsDeferred {
		q.steps = append(q.steps, step)
	} else {
		step()
	}
}

// Process runs steps in order until deadline, or all of them if deadline is zero, and reports whether any remain.
func (q *UploadQueue) Process(deadline time.Time) (hasMore bool) {
	completedCount := 0
	for ; completedCount < len(q.steps) && (deadline.IsZero() || time.Now().Before(deadline)); completedCount++ {
		q.steps[completedCount]()
	}
	q.steps = slices.Delete(q.steps, 0, completedCount)
	return len(q.steps) > 0
}

// IsEmpty reports whether no step is queued.
func (q *UploadQueue) IsEmpty() bool { return len(q.steps) == 0 }
