package external

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"
)

// watchdogInterval is the resolution of the timeout. The watchdog counts ticks instead of measuring elapsed time, so
// the timeout does not expire while the viewer is suspended.
const watchdogInterval = 100 * time.Millisecond

// watchdog detects a child that makes no progress.
type watchdog struct {
	idleTickCount atomic.Int64
	inputBytes    atomic.Int64
	isPaused      atomic.Bool // the child is waiting for the viewer
}

// waitForTimeout returns an error when the timeout of importer expires, or nil when ctx is cancelled.
func (w *watchdog) waitForTimeout(ctx context.Context, importer *Importer) error {
	for ticks := time.Tick(watchdogInterval); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
		}
		timeout := importer.Timeout + time.Duration(float64(importer.TimeoutPerMiB)*float64(w.inputBytes.Load())/(1<<20))
		if !w.isPaused.Load() && time.Duration(w.idleTickCount.Add(1))*watchdogInterval > timeout {
			return fmt.Errorf("%s timed out after %v without progress; the file may be corrupt", importer.Library, timeout.Round(watchdogInterval))
		}
	}
}
