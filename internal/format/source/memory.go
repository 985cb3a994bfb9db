package source

import (
	"fmt"
	"sync"
	"sync/atomic"

	"orbitviewer/internal/base/bytesize"
)

// memoryBudget counts the bytes that importers have reserved, and enforces a limit on the total.
type memoryBudget struct {
	mutex                 sync.Mutex
	limitBytes, usedBytes int64
	isExceeded            atomic.Bool
}

func (b *memoryBudget) reserveBytes(byteCount int64, purpose string) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if byteCount < 0 || byteCount > b.limitBytes-b.usedBytes { // a negative byteCount means that the caller's multiplication overflowed
		b.isExceeded.Store(true)
		return b.newLimitError(byteCount, purpose)
	}
	b.usedBytes += byteCount
	return nil
}

func (b *memoryBudget) releaseBytes(byteCount int64) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.usedBytes -= byteCount
}

func (b *memoryBudget) newLimitError(byteCount int64, purpose string) error {
	return fmt.Errorf("%s: allocating %s would exceed the memory limit of %s", purpose, bytesize.Format(uint64(byteCount)), bytesize.Format(uint64(b.limitBytes)))
}

// Reserve counts byteCount against the memory limit; call it before allocating. If the limit would be exceeded, it
// returns an error whose message starts with purpose.
func (s *Source) Reserve(byteCount int64, purpose string) error {
	return s.memory.reserveBytes(byteCount, purpose)
}

// Release cancels the reservation of byteCount bytes.
func (s *Source) Release(byteCount int64) { s.memory.releaseBytes(byteCount) }

// GetAvailableBytes returns the part of the memory limit that is not reserved.
func (s *Source) GetAvailableBytes() int64 {
	s.memory.mutex.Lock()
	defer s.memory.mutex.Unlock()
	return s.memory.limitBytes - s.memory.usedBytes
}

// GetReservedBytes returns the part of the memory limit that is reserved.
func (s *Source) GetReservedBytes() int64 { return s.memory.limitBytes - s.GetAvailableBytes() }

// HasExceededLimit reports whether a call of Reserve has failed.
func (s *Source) HasExceededLimit() bool { return s.memory.isExceeded.Load() }
