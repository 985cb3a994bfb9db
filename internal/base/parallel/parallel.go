// Package parallel distributes loop iterations over all cores.
//
// Iterations start in ascending index order, and no iteration starts after a failure. The TryEach functions return the
// error of the lowest failed index, so the result does not depend on timing. A panic in a worker becomes a *PanicError.
// Functions that have an error result return the *PanicError. The other functions panic with it on the calling
// goroutine.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// ForEach calls body for every index below count.
func ForEach(count int, body func(index int)) {
	ForEachWithScratch(count, func(index int, _ *struct{}) { body(index) })
}

// ForEachWithScratch is like ForEach, but also passes body a per-worker scratch value that persists between iterations.
func ForEachWithScratch[S any](count int, body func(index int, scratch *S)) {
	raisePanic(runWorkers(runtime.GOMAXPROCS(0), count, func(index int, scratch *S) error {
		body(index, scratch)
		return nil
	}))
}

// ForEachRange splits [0, count) into ranges of rangeSize, and calls body for each.
func ForEachRange(count, rangeSize int, body func(start, end int)) {
	raisePanic(TryEachRange(count, rangeSize, func(start, end int) error {
		body(start, end)
		return nil
	}))
}

// ForEachInBackground is like ForEach, but uses GOMAXPROCS-1 workers (at least 1), so that one core remains for the
// render loop.
func ForEachInBackground(count int, body func(index int)) {
	raisePanic(runWorkers(max(runtime.GOMAXPROCS(0)-1, 1), count, func(index int, _ *struct{}) error {
		body(index)
		return nil
	}))
}

// TryEach calls body for every index below count, until a call fails or ctx is cancelled.
func TryEach(ctx context.Context, count int, body func(index int) error) error {
	return TryEachWithScratch(ctx, count, func(index int, _ *struct{}) error { return body(index) })
}

// TryEachWithScratch is like TryEach, but also passes body a per-worker scratch value that persists between iterations.
func TryEachWithScratch[S any](ctx context.Context, count int, body func(index int, scratch *S) error) error {
	return runWorkers(runtime.GOMAXPROCS(0), count, func(index int, scratch *S) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return body(index, scratch)
	})
}

// TryEachRange splits [0, count) into ranges of rangeSize, and calls body for each, until a call fails.
func TryEachRange(count, rangeSize int, body func(start, end int) error) error {
	return TryEach(context.Background(), (count+rangeSize-1)/rangeSize, func(index int) error {
		return body(index*rangeSize, min((index+1)*rangeSize, count))
	})
}

// runWorkers runs the loop on at most workerCount goroutines, including the caller's.
func runWorkers[S any](workerCount, count int, body func(index int, scratch *S) error) error {
	var (
		nextIndex   atomic.Int64
		mutex       sync.Mutex
		failedIndex = count
		firstError  error
	)
	runWorker := func() {
		var index int
		err := CatchPanic(func() error {
			var scratch S
			for index = int(nextIndex.Add(1) - 1); index < count; index = int(nextIndex.Add(1) - 1) {
				if err := body(index, &scratch); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			nextIndex.Store(int64(count))
			mutex.Lock()
			defer mutex.Unlock()
			if index < failedIndex {
				failedIndex, firstError = index, err
			}
		}
	}
	var workers sync.WaitGroup
	for range min(workerCount, count) - 1 {
		workers.Go(runWorker)
	}
	runWorker()
	workers.Wait()
	return firstError
}
