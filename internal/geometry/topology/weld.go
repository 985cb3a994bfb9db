// Package topology computes mesh connectivity: vertex welding, edge adjacency and polygon triangulation.
package topology

import (
	"context"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
)

const (
	// ChunkIndexCount is the index count of a welding chunk. It is a multiple of 3, and small enough that a chunk's hash table
	// fits in a CPU core's cache.
	ChunkIndexCount = 3 << 14

	keyBytes    = 12
	slotBytes   = 16 // at most four 4-byte slots per key
	vertexBytes = 36 // upper bound for a gathered vertex: position, normal, UV and colour
)

// MemoryBudget tracks allocations against a limit. It must be safe for concurrent use.
type MemoryBudget interface {
	Reserve(byteCount int64, purpose string) error
	Release(byteCount int64)
}

// VertexKey identifies a unique vertex: the bits of its position, or the indices of its attributes.
type VertexKey [3]uint32

// NewPositionKey returns the key of a position. Adding 0 converts -0 to +0, so that the two are welded.
func NewPositionKey(x, y, z float32) VertexKey {
	return VertexKey{math.Float32bits(x + 0), math.Float32bits(y + 0), math.Float32bits(z + 0)}
}

// WeldScratch contains the buffers that a worker reuses between chunks.
type WeldScratch struct {
	Keys  []VertexKey // input of Welder.AddChunk, one key per index
	table keyTable
}

// Welder deduplicates vertex keys, and numbers the unique keys in order of first occurrence. Chunks are first welded
// independently and in parallel. About a fifth of the keys then remain for MergeChunks, which is serial.
type Welder struct {
	budget       MemoryBudget
	chunkKeys    [][]VertexKey
	chunkIndices [][]uint32
}

// NewWelder returns a welder for chunkCount chunks.
func NewWelder(budget MemoryBudget, chunkCount int) *Welder {
	return &Welder{budget, make([][]VertexKey, chunkCount), make([][]uint32, chunkCount)}
}

// AddChunk welds scratch.Keys, and writes one chunk-local index per key to indices. MergeChunks later remaps indices in
// place. Distinct chunks may be added concurrently.
func (w *Welder) AddChunk(chunkIndex int, scratch *WeldScratch, indices []uint32) error {
	table := &scratch.table
	table.resetEntries(len(scratch.Keys))
	table.insertKeys(scratch.Keys, indices)
	if err := w.budget.Reserve(int64(len(table.keys))*keyBytes, "welding vertices"); err != nil {
		return err
	}
	w.chunkKeys[chunkIndex], w.chunkIndices[chunkIndex] = slices.Clone(table.keys), indices
	return nil
}

// MergeChunks returns the unique keys of all chunks, and remaps every chunk's indices in place to refer to them.
func (w *Welder) MergeChunks(ctx context.Context) ([]VertexKey, error) {
	if len(w.chunkKeys) == 1 {
		return w.chunkKeys[0], nil
	}
	keyCount := 0
	for _, keys := range w.chunkKeys {
		keyCount += len(keys)
	}
	tableBytes := int64(keyCount) * (keyBytes + slotBytes)
	if err := w.budget.Reserve(tableBytes, "welding vertices"); err != nil {
		return nil, err
	}
	defer w.budget.Release(tableBytes) // the slots and chunkKeys are freed; the reservation of AddChunk now covers table.keys
	var table keyTable
	var remap []uint32
	table.resetEntries(keyCount)
	for chunkIndex, keys := range w.chunkKeys {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		remap = slices.Grow(remap[:0], len(keys))[:len(keys)]
		table.insertKeys(keys, remap)
		indices := w.chunkIndices[chunkIndex]
		for i, localIndex := range indices {
			indices[i] = remap[localIndex]
		}
		w.chunkKeys[chunkIndex] = nil
	}
	return table.keys, nil
}

// Weld returns the unique values of getKey(i), and sets indices[i] to the index of getKey(i) among them.
// getKey(i) may read indices[i]. Weld also reserves the memory for gathering the vertex attributes of the keys.
func Weld(ctx context.Context, budget MemoryBudget, indices []uint32, getKey func(i int) VertexKey) ([]VertexKey, error) {
	chunkCount := (len(indices) + ChunkIndexCount - 1) / ChunkIndexCount
	welder := NewWelder(budget, chunkCount)
	err := parallel.TryEachWithScratch(ctx, chunkCount, func(chunkIndex int, scratch *WeldScratch) error {
		firstIndex := chunkIndex * ChunkIndexCount
		indexCount := min(ChunkIndexCount, len(indices)-firstIndex)
		scratch.Keys = slices.Grow(scratch.Keys[:0], indexCount)[:indexCount]
		for i := range scratch.Keys {
			scratch.Keys[i] = getKey(firstIndex + i)
		}
		return welder.AddChunk(chunkIndex, scratch, indices[firstIndex:firstIndex+indexCount])
	})
	if err != nil {
		return nil, err
	}
	keys, err := welder.MergeChunks(ctx)
	if err != nil {
		return nil, err
	}
	return keys, budget.Reserve(int64(len(keys))*vertexBytes, "vertices")
}

// WeldPositions returns a remap table in which vertices with equal positions have equal entries.
// It has no memory limit and cannot be cancelled.
func WeldPositions(positions []mgl32.Vec3) []uint32 {
	remap := make([]uint32, len(positions))
	getKey := func(i int) VertexKey { return NewPositionKey(positions[i].Elem()) }
	if _, err := Weld(context.Background(), unlimitedBudget{}, remap, getKey); err != nil {
		panic(err) // only a *parallel.PanicError is possible
	}
	return remap
}

type unlimitedBudget struct{}

func (unlimitedBudget) Reserve(int64, string) error { return nil }
func (unlimitedBudget) Release(int64)               {}
