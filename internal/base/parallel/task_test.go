package parallel

import (
	"context"
	"testing"
)

func TestTaskProgressSpansItsStages(t *testing.T) {
	task := NewTask(t.Context(), true)
	task.BeginStage(0.5, 10)
	task.BeginStage(1, 100)
	if err := task.ForEachRange(50, 8, func(start, end int) { task.AddProgress(end - start) }); err != nil || task.GetProgress() != 0.75 {
		t.Errorf("progress is %v with error %v, expected 0.75", task.GetProgress(), err)
	}
}

func TestCancelledTaskStartsNoRange(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := NewTask(ctx, false).ForEachRange(50, 8, func(int, int) { t.Error("a range was started") }); err != context.Canceled {
		t.Errorf("error is %v, expected %v", err, context.Canceled)
	}
}
