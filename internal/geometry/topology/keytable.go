package topology

import (
	"math/bits"
	"math/rand/v2"

	"orbitviewer/internal/base/memory"
)

// prefetchKeyCount is the number of slots that are loaded before any is probed, so that their cache misses overlap.
const prefetchKeyCount = 64

// keyTable is a hash set with linear probing that numbers keys in insertion order.
type keyTable struct {
	// The low bits of a slot store an index into keys plus 1, or 0 if the slot is empty. The high bits store the high bits of
	// the hash, which rejects most mismatches without loading the key.
	slots []uint32
	keys  []VertexKey
	seed  uint64
}

// resetEntries empties the table and sizes it for maxKeyCount keys.
func (t *keyTable) resetEntries(maxKeyCount int) {
	slotCount := 1 << bits.Len(uint(maxKeyCount+maxKeyCount/4))
	if cap(t.slots) < slotCount {
		t.slots = memory.Allocate[uint32](slotCount)
	}
	t.slots = t.slots[:slotCount]
	// New memory is cleared too: reading a page before writing it causes two page faults instead of one.
	clear(t.slots)
	if t.keys = t.keys[:0]; cap(t.keys) < maxKeyCount {
		t.keys = memory.Allocate[VertexKey](maxKeyCount)[:0] // unlike slices.Grow, this does not touch unused pages
	}
	t.seed = rand.Uint64() // a random seed prevents crafted hash collisions
}

// insertKeys adds the keys that are new, and sets indices[i] to the index of keys[i] in t.keys.
func (t *keyTable) insertKeys(keys []VertexKey, indices []uint32) {
	for start := 0; start < len(keys); start += prefetchKeyCount {
		t.insertBlock(keys[start:min(start+prefetchKeyCount, len(keys))], indices[start:])
	}
}

// insertBlock is insertKeys for at most prefetchKeyCount keys.
func (t *keyTable) insertBlock(keys []VertexKey, indices []uint32) {
	slots, uniqueKeys, mask := t.slots, t.keys, uint32(len(t.slots)-1)
	// Each hash is a 128-bit product folded to 64 bits, then reduced by Fibonacci hashing.
	var hashes [prefetchKeyCount]uint32
	for i := range keys {
		key := &keys[i]
		high, low := bits.Mul64((uint64(key[0])<<32|uint64(key[1]))^t.seed, uint64(key[2])^bits.RotateLeft64(t.seed, 29))
		hashes[i] = uint32((high ^ low) * 0x9e3779b97f4a7c15 >> 32)
	}
	for i := range keys {
		indices[i] = slots[hashes[i]&mask] // prefetch; the value is overwritten below
	}
	for i := range keys {
		key, tag := &keys[i], hashes[i]&^mask
		for slot := hashes[i] & mask; ; slot = (slot + 1) & mask {
			entry := slots[slot] & mask
			if entry == 0 {
				uniqueKeys = append(uniqueKeys, *key)
				entry = uint32(len(uniqueKeys))
				slots[slot] = tag | entry
			} else if slots[slot] != tag|entry {
				continue
			} else if other := &uniqueKeys[entry-1]; (other[0]^key[0])|(other[1]^key[1])|(other[2]^key[2]) != 0 {
				continue
			}
			indices[i] = entry - 1
			break
		}
	}
	t.keys = uniqueKeys
}
