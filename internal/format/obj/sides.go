package obj

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// OBJ has no double-sided flag, so exporters such as SketchUp write the back of a face as a reversed duplicate: a
// coincident face with the opposite winding. Such pairs are made single-sided, because two double-sided faces at equal
// depth would show the same material from both sides.

// singleSidedKeyword is the stateChange keyword that starts a run of faces with reversed duplicates, and
// doubleSidedKeyword ends the run. Both contain a space, so no OBJ keyword can equal them.
const singleSidedKeyword, doubleSidedKeyword = "single sided", "double sided"

// faceKey is a hash of a face's boundary edges, with the winding in the lowest bit. It is 0 for a degenerate face.
type faceKey uint64

// reversedFaceFinder finds the faces that have a reversed duplicate. It partitions the keys by their highest bits, so
// that each partition's hash table fits in the cache of a CPU core.
type reversedFaceFinder struct {
	*reader
	seed            uint64
	partitionBits   int
	chunkKeys       []partitionedKeys
	hasReversedFace []map[faceKey]bool // per partition; keyed without the winding bit
}

type partitionedKeys struct {
	keys   []faceKey
	starts []int32 // offset of each partition in keys, followed by len(keys)
}

func (p *partitionedKeys) getPartition(index int) []faceKey {
	return p.keys[p.starts[index]:p.starts[index+1]]
}

// markSingleSidedFaces marks the faces that have a reversed duplicate as single-sided.
func (r *reader) markSingleSidedFaces() error {
	if !r.canSidesDiffer() {
		return nil
	}
	const facesPerPartition, maxPartitionBits = 8192, 8
	const bytesPerFace = 24 // a faceKey, and half of the map entry that a pair of faces shares
	faceCount, ctx := r.getTotals().faceCount, r.src.GetContext()
	if err := r.src.Reserve(int64(faceCount)*bytesPerFace, "faces"); err != nil {
		return err
	}
	defer r.src.Release(int64(faceCount) * bytesPerFace)
	f := reversedFaceFinder{
		reader: r, seed: rand.Uint64(), // the seed prevents crafted hash collisions
		partitionBits: min(bits.Len(uint(faceCount/facesPerPartition)), maxPartitionBits), chunkKeys: make([]partitionedKeys, len(r.chunks)),
	}
	f.hasReversedFace = make([]map[faceKey]bool, 1<<f.partitionBits)
	if err := parallel.TryEachWithScratch(ctx, len(r.chunks), f.partitionChunk); err != nil {
		return err
	}
	if err := parallel.TryEachWithScratch(ctx, len(f.hasReversedFace), f.findReversedFaces); err != nil {
		return err
	}
	if !slices.ContainsFunc(f.hasReversedFace, func(keys map[faceKey]bool) bool { return keys != nil }) {
		return nil
	}
	return parallel.TryEachWithScratch(ctx, len(r.chunks), f.markChunk)
}

// canSidesDiffer reports whether the file needs the search for reversed duplicates. The search is needed if the two
// sides of a face could differ in colour, or if smooth normals are generated, because opposite normals sum to zero.
// Photogrammetry output is assumed to have no reversed duplicates.
func (r *reader) canSidesDiffer() bool {
	if r.exporter.isPhotogrammetry {
		return false
	}
	if len(r.uvs) > 0 || r.colors.values != nil {
		return true
	}
	material, isUsed := "", map[string]bool{}
	for i := range r.chunks {
		for changeIndex, change := range r.chunks[i].stateChanges {
			if change.keyword == "usemtl" {
				material = change.value
			}
			if change.firstIndex < r.chunks[i].getRangeEnd(changeIndex) {
				isUsed[material] = true
			}
			if len(isUsed) > 1 || change.keyword == "s" && len(r.normals) == 0 && parseSmoothingGroup(change.value) != "" {
				return true
			}
		}
	}
	return false
}

// keyedFace is a face's key and its range of a chunk's indices.
type keyedFace struct {
	key                  faceKey
	firstIndex, endIndex int32
}

// listFaces appends each non-degenerate face of c to faces, and returns the extended slice.
func (f *reversedFaceFinder) listFaces(faces []keyedFace, c *chunk) []keyedFace {
	indices, polygons := c.indices[position], c.polygons
	var layout elementLayout
	for i, change := range c.stateChanges {
		if change.keyword == "" {
			layout = change.layout
		}
		for start, rangeEnd := change.firstIndex, c.getRangeEnd(i); start < rangeEnd && layout.topology == scene.Triangles; {
			end := start + 3
			if len(polygons) > 0 && int(polygons[0].FirstIndex) == start {
				end, polygons = start+3*int(polygons[0].VertexCount-2), polygons[1:]
			}
			if key := f.computeKey(indices[start:end]); key != 0 {
				faces = append(faces, keyedFace{key, int32(start), int32(end)})
			}
			start = end
		}
	}
	return faces
}

// computeKey returns the faceKey of a face's triangles. It sums f(a, b) over all directed edges, where f(b, a) = -f(a,
// b). The interior edges cancel, so the sum is independent of the triangulation and of the first vertex. Reversing the
// face negates the sum.
func (f *reversedFaceFinder) computeKey(triangles []uint32) faceKey {
	var sum uint64
	for ; len(triangles) >= 3; triangles = triangles[3:] {
		a, b, c := f.hashPosition(&f.positions[triangles[0]]), f.hashPosition(&f.positions[triangles[1]]), f.hashPosition(&f.positions[triangles[2]])
		swappedA, swappedB, swappedC := bits.RotateLeft64(a, 32), bits.RotateLeft64(b, 32), bits.RotateLeft64(c, 32)
		sum += a*(swappedB-swappedC) + b*(swappedC-swappedA) + c*(swappedA-swappedB)
	}
	return faceKey(min(sum, -sum)<<1 | sum>>63)
}

func (f *reversedFaceFinder) hashPosition(p *mgl32.Vec3) uint64 {
	key := topology.NewPositionKey(p[0], p[1], p[2])
	high, low := bits.Mul64((uint64(key[0])<<32|uint64(key[1]))^f.seed, uint64(key[2])^bits.RotateLeft64(f.seed, 29))
	return high ^ low
}

func (f *reversedFaceFinder) getPartitionIndex(key faceKey) int {
	return int(key >> 1 >> (63 - f.partitionBits))
}

// partitionChunk groups the face keys of a chunk by partition index, with a counting sort.
func (f *reversedFaceFinder) partitionChunk(chunkIndex int, faces *[]keyedFace) error {
	*faces = f.listFaces((*faces)[:0], &f.chunks[chunkIndex])
	keys, starts := make([]faceKey, len(*faces)), make([]int32, len(f.hasReversedFace)+2)
	for _, face := range *faces {
		starts[f.getPartitionIndex(face.key)+2]++
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	for _, face := range *faces {
		offset := &starts[f.getPartitionIndex(face.key)+1]
		keys[*offset] = face.key
		*offset++
	}
	f.chunkKeys[chunkIndex] = partitionedKeys{keys, starts}
	return nil
}

// findReversedFaces fills f.hasReversedFace for one partition. It inserts the keys into a hash table with linear
// probing, in which keys that differ only in the winding bit share a slot.
func (f *reversedFaceFinder) findReversedFaces(partitionIndex int, table *[]faceKey) error {
	keyCount := 0
	for i := range f.chunkKeys {
		keyCount += len(f.chunkKeys[i].getPartition(partitionIndex))
	}
	slotCount := 2 << bits.Len(uint(keyCount))
	*table = slices.Grow((*table)[:0], slotCount)[:slotCount]
	slots, mask := *table, faceKey(slotCount-1)
	clear(slots)
	for i := range f.chunkKeys {
		for _, key := range f.chunkKeys[i].getPartition(partitionIndex) {
			slot := key >> 20 & mask // the middle bits include neither the winding nor the partition index
			for slots[slot] != 0 && slots[slot]^key > 1 {
				slot = (slot + 1) & mask
			}
			if slots[slot] == key^1 {
				if f.hasReversedFace[partitionIndex] == nil {
					f.hasReversedFace[partitionIndex] = map[faceKey]bool{}
				}
				f.hasReversedFace[partitionIndex][key>>1] = true
			}
			slots[slot] = key
		}
	}
	return nil
}

// markChunk inserts state changes before and after each run of faces that have a reversed duplicate.
func (f *reversedFaceFinder) markChunk(chunkIndex int, faces *[]keyedFace) error {
	c := &f.chunks[chunkIndex]
	*faces = f.listFaces((*faces)[:0], c)
	runEnd := int32(scene.None)
	for _, face := range *faces {
		if !f.hasReversedFace[f.getPartitionIndex(face.key)][face.key>>1] {
			continue
		}
		if face.firstIndex != runEnd {
			if err := f.src.Reserve(2*stateChangeBytes, "groups"); err != nil {
				return err
			}
			c.stateChanges = append(c.stateChanges, stateChange{firstIndex: int(face.firstIndex), keyword: singleSidedKeyword}, stateChange{keyword: doubleSidedKeyword})
		}
		runEnd, c.stateChanges[len(c.stateChanges)-1].firstIndex = face.endIndex, int(face.endIndex)
	}
	slices.SortStableFunc(c.stateChanges, func(a, b stateChange) int { return cmp.Compare(a.firstIndex, b.firstIndex) })
	return nil
}
