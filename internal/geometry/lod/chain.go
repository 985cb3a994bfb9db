package lod

import (
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/geometry/topology"
)

// minTriangleCount is the smallest simplification target. A closed mesh with this many triangles still encloses a volume, so it
// is visible from every direction.
const minTriangleCount = 8

// lodLevel is a triangle list and its geometric error.
type lodLevel struct {
	indices []uint32
	error   float32
}

// lodChain contains the levels of detail of a triangle list, from fine to coarse. Their indices refer to positions, a compacted
// array that contains only the vertices that the triangle list references.
type lodChain struct {
	batchVertices []uint32 // for each element of positions, its index in the batch's vertex buffer
	positions     []mgl32.Vec3
	levels        []lodLevel
}

// buildChain repeatedly simplifies finestLevel. If isWholeMesh is set, the final target is minTriangleCount. Otherwise
// finestLevel is one region of a mesh: its border vertices are locked to prevent cracks between regions, and the final target
// is 1/8 of its triangles. The region's parent in the LOD tree continues the simplification.
func (t *treeBuilder) buildChain(finestLevel lodLevel, isWholeMesh bool) lodChain {
	c := newCompactedChain(finestLevel, t.batch.Geometry.Positions)
	minIndexCount, reductionRatio := 3*minTriangleCount, 2.5
	if !isWholeMesh {
		minIndexCount, reductionRatio = max(minIndexCount, len(finestLevel.indices)/8), 3
	}
	// The simplifier measures only position error. The error in other attributes is estimated as a fraction of the mean edge
	// length. The fraction is larger for vertex colours, per-vertex scalars and deformable meshes.
	attributeErrorFactor := float32(0.02)
	if g := t.batch.Geometry; g.Colors != nil || g.ByteColors != nil || g.Scalars != nil || t.batch.IsDeformable() {
		attributeErrorFactor = 0.2
	}
	for previous := c.levels[0]; len(previous.indices) > minIndexCount+minIndexCount/4 && t.ctx.Err() == nil; previous = c.levels[len(c.levels)-1] {
		targetIndexCount := max(int(float64(len(previous.indices))/reductionRatio)/3*3, 3*minTriangleCount)
		simplified, stepError := simplifyMesh(previous.indices, c.positions, targetIndexCount, !isWholeMesh)
		// If edge collapses remove less than 20% of the indices, fall back to vertex clustering.
		if maxUsefulIndexCount := len(previous.indices) * 4 / 5; len(simplified) > maxUsefulIndexCount {
			simplified, stepError = simplifyMeshSloppy(previous.indices, c.positions, targetIndexCount)
			// Vertex clustering removes thin features and moves borders, so its reported error is doubled.
			if stepError *= 2; len(simplified) > maxUsefulIndexCount || len(simplified) < 3*minTriangleCount {
				break
			}
		}
		if len(simplified) < 3*minTriangleCount/2 {
			break
		}
		levelError := max(previous.error/2+stepError, previous.error, attributeErrorFactor*c.computeMeanEdgeLength(simplified))
		c.levels = append(c.levels, lodLevel{simplified, levelError})
	}
	return c
}

// newCompactedChain returns a chain that contains only the given level. It copies the positions that the level references, and
// remaps the indices to that copy.
func newCompactedChain(level lodLevel, positions []mgl32.Vec3) lodChain {
	c := lodChain{levels: []lodLevel{{make([]uint32, len(level.indices)), level.error}}}
	hashBits := bits.Len(uint(len(level.indices)))
	table := make([]uint32, 1<<hashBits) // linear probing; a slot stores a compacted index plus 1, or 0 if empty
	for i, vertex := range level.indices {
		slot := vertex * 0x9E3779B1 >> (32 - hashBits) // Fibonacci hashing
		for table[slot] != 0 && c.batchVertices[table[slot]-1] != vertex {
			slot = (slot + 1) & (1<<hashBits - 1)
		}
		if table[slot] == 0 {
			c.batchVertices, c.positions = append(c.batchVertices, vertex), append(c.positions, positions[vertex])
			table[slot] = uint32(len(c.batchVertices))
		}
		c.levels[0].indices[i] = table[slot] - 1
	}
	return c
}

func (c *lodChain) computeMeanEdgeLength(indices []uint32) (mean float32) {
	for i := 0; i < len(indices); i += 3 {
		mean += c.positions[indices[i]].Sub(c.positions[indices[i+1]]).Len()
	}
	return mean * 3 / float32(len(indices))
}

// toBatchIndices converts compacted vertex indices to the batch's vertex indices.
func (c *lodChain) toBatchIndices(indices []uint32) []uint32 {
	return topology.Gather(c.batchVertices, indices)
}
