package convert

import (
	"context"
	"sync/atomic"
	"time"

	"orbitviewer/internal/format/cad/occt"
	"orbitviewer/internal/format/source"
)

// The progress weights of the stages are proportional to their durations for typical STEP files. They are large so that
// the integer weight of a single face does not round to 0.
const (
	readWeight       = 45e10
	healWeight       = 15e10
	tessellateWeight = 40e10
	totalWeight      = readWeight + healWeight + tessellateWeight
)

// progressTracker periodically publishes a counter that Open CASCADE increments during blocking calls.
type progressTracker struct {
	counter             *atomic.Int64
	remainingReadWeight float64
	stopReporting       context.CancelFunc
}

func startProgress(src *source.Source) *progressTracker {
	ctx, cancel := context.WithCancel(src.GetContext())
	counter := new(atomic.Int64)
	go func() {
		for ticks := time.Tick(50 * time.Millisecond); ctx.Err() == nil; <-ticks {
			src.SetProgress(float64(counter.Load()) / totalWeight)
		}
	}()
	return &progressTracker{counter: counter, remainingReadWeight: readWeight, stopReporting: cancel}
}

func (p *progressTracker) createTaskProgress(weight float64) occt.Progress {
	return occt.Progress{Counter: p.counter, Weight: int64(weight)}
}

// createReadProgress returns the occt.Progress for reading a file of byteCount bytes. pendingBytes is the total size of
// the referenced files that are open and not yet read. undiscoveredBytes reserves some weight for references that are
// not yet found.
func (p *progressTracker) createReadProgress(byteCount, pendingBytes int64) occt.Progress {
	const undiscoveredBytes = 1 << 20
	weight := p.remainingReadWeight * float64(byteCount) / float64(byteCount+pendingBytes+undiscoveredBytes)
	p.remainingReadWeight -= weight
	return p.createTaskProgress(weight)
}

// finishReading adds the unused read weight to the progress counter.
func (p *progressTracker) finishReading() { p.counter.Add(int64(p.remainingReadWeight)) }
