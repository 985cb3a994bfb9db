package parallel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestEveryIndexRunsOnce(t *testing.T) {
	for _, count := range []int{0, 1, 7, 1000} {
		callCounts := make([]int, count)
		incrementCount := func(index int) { callCounts[index]++ }
		ForEach(count, incrementCount)
		ForEachInBackground(count, incrementCount)
		ForEachRange(count, 3, func(start, end int) {
			for index := start; index < end; index++ {
				incrementCount(index)
			}
		})
		if !slices.Equal(callCounts, slices.Repeat([]int{3}, count)) {
			t.Errorf("count=%d: call counts %v, expected 3 each", count, callCounts)
		}
	}
}

func TestTryReturnsErrorOfLowestIndex(t *testing.T) {
	failFromIndex500 := func(index int) error {
		if index >= 500 {
			return fmt.Errorf("index %d", index)
		}
		return nil
	}
	for _, err := range []error{
		TryEach(t.Context(), 1000, failFromIndex500),
		TryEachRange(1000, 10, func(start, _ int) error { return failFromIndex500(start) }),
	} {
		if fmt.Sprint(err) != "index 500" {
			t.Errorf("got %v, expected index 500", err)
		}
	}
}

func TestCancelledContextRunsNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := TryEach(ctx, 10, func(int) error { return errors.New("body ran") }); err != context.Canceled {
		t.Errorf("got %v, expected context.Canceled", err)
	}
}

func TestNestedWorkerPanicBecomesError(t *testing.T) {
	var empty []int
	err := TryEach(t.Context(), 8, func(int) error {
		ForEach(8, func(index int) { _ = empty[index] })
		return nil
	})
	panicError, ok := errors.AsType[*PanicError](err)
	if !ok || !strings.Contains(panicError.Message, "index out of range [0]") || !strings.Contains(string(panicError.Stack), t.Name()) {
		t.Errorf("got %v, expected a PanicError with the original message and stack", err)
	}
}
