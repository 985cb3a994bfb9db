package layer

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"unsafe"

	"orbitviewer/internal/format/source"
)

// Budget counts the temporary memory of one import against the memory limit of its source. It also records the import's
// first fatal error. It is safe for concurrent use.
//
// No memory is released before Close. Each repeated decoding of a shared array therefore counts again, so the memory
// limit also bounds the decoding time.
type Budget struct {
	src             *source.Source
	unassignedBytes atomic.Int64 // bytes that are reserved in src and not yet assigned to a Reserve call

	mutex         sync.Mutex
	reservedBytes int64
	err           error
}

// NewBudget returns a budget that reserves memory in src.
func NewBudget(src *source.Source) *Budget { return &Budget{src: src} }

// GetContext returns the context that cancels the import.
func (b *Budget) GetContext() context.Context { return b.src.GetContext() }

// Reserve counts byteCount against the memory limit, with purpose as the label in the error. Small requests are served
// from a block that is reserved in advance. Cancellation and a recorded error are detected only by requests that the
// block cannot serve.
func (b *Budget) Reserve(byteCount int64, purpose string) error {
	const blockBytes = 64 << 10
	if byteCount >= 0 && byteCount < blockBytes {
		if b.unassignedBytes.Add(-byteCount) >= 0 {
			return nil
		}
		byteCount = blockBytes
		defer func() {
			if b.GetError() == nil {
				b.unassignedBytes.Add(blockBytes)
			}
		}()
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.err = cmp.Or(b.err, b.GetContext().Err()); b.err == nil {
		if b.err = b.src.Reserve(byteCount, purpose); b.err == nil {
			b.reservedBytes += byteCount
		}
	}
	return b.err
}

// RecordError stores err if no error is stored yet. If err is nil, it stores the context's error instead. It returns
// the stored error.
func (b *Budget) RecordError(err error) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.err = cmp.Or(b.err, err, b.GetContext().Err())
	return b.err
}

// GetError returns the first fatal error of the import, or nil.
func (b *Budget) GetError() error { return b.RecordError(nil) }

// Close releases all memory that Reserve has reserved.
func (b *Budget) Close() { b.src.Release(b.reservedBytes) }

// Allocate reserves memory for count elements, and allocates them.
func Allocate[T any](b *Budget, count int, purpose string) ([]T, error) {
	var element T
	if err := b.Reserve(int64(count)*int64(unsafe.Sizeof(element)), purpose); err != nil {
		return nil, err
	}
	return make([]T, count), nil
}

// ReserveOutput reserves byteCount bytes for the imported model. Close does not release them.
func (b *Budget) ReserveOutput(byteCount int64, purpose string) error {
	return b.RecordError(b.src.Reserve(byteCount, purpose))
}
