package tangent

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// maxTwinCount limits the number of adjacent triangles that are tested per edge. Without it, a non-manifold edge takes
// quadratic time.
const maxTwinCount = 4

// fan is the set of corners at one welded vertex. A worker reuses its buffers.
type fan struct {
	normal  scene.Vector
	keys    []uint64    // sorted; the welded previous vertex in the high bits, and the corner's offset in the low bits
	corners []fanCorner // in the order of keys, which makes the sums independent of scheduling

	groups topology.DisjointSets // over the indices of corners
}

type fanCorner struct {
	vertex, weldedNext uint32
	handedness         float32      // 0 for a triangle that belongs to no group
	isUVDegenerate     bool         // the triangle has zero UV area, but distinct positions
	sum                scene.Vector // the corner's contribution, then the group's sum if the corner is the group's root
	tangent            mgl32.Vec4   // the group's tangent, if the corner is its root
}

func (f *fan) collectCorners(a *adjacency, mapping Mapping, weldedVertex int) {
	g := a.geometry
	f.keys = f.keys[:0]
	for link := a.heads[weldedVertex]; link != 0; link = a.links[link-1] {
		_, _, previous := getCornerVertices(g, link-1)
		f.keys = append(f.keys, uint64(a.welded[previous])<<32|uint64(link-1))
	}
	slices.Sort(f.keys)
	f.corners = slices.Grow(f.corners[:0], len(f.keys))[:len(f.keys)]
	f.groups = slices.Grow(f.groups[:0], len(f.keys))[:len(f.keys)]
	f.normal = normalizeOrZero(scene.NewVector(&g.Normals[weldedVertex]))
	uvs, hasUVDegenerate := g.UVs[mapping.UVSet], false
	for i, key := range f.keys {
		vertex, next, previous := getCornerVertices(g, uint32(key))
		toNext, toPrevious := newEdge(g.Positions, uvs, vertex, next), newEdge(g.Positions, uvs, vertex, previous)
		c := &f.corners[i]
		c.vertex, c.weldedNext, f.groups[i] = vertex, a.welded[next], int32(i)
		c.sum, c.handedness = computeContribution(&mapping, f.normal, &toNext, &toPrevious)
		c.isUVDegenerate = c.handedness == 0 && !hasCoincidentVertices(&toNext, &toPrevious)
		hasUVDegenerate = hasUVDegenerate || c.isUVDegenerate
	}
	if hasUVDegenerate {
		f.connectUVDegenerateCorners()
	}
}

// connectUVDegenerateCorners assigns the fan's handedness to triangles with zero UV area, so that they connect their
// neighbours into one group. UV quantisation creates such triangles. On a mirror seam the fan has both -1 and +1; the
// triangles then get handedness 0, and belong to no group.
func (f *fan) connectUVDegenerateCorners() {
	var lowest, highest float32
	for i := range f.corners {
		lowest, highest = min(lowest, f.corners[i].handedness), max(highest, f.corners[i].handedness)
	}
	for i := range f.corners {
		if f.corners[i].isUVDegenerate {
			f.corners[i].handedness = lowest + highest
		}
	}
}

// buildGroups joins the corners of equal handedness whose triangles share an edge, and computes each group's tangent.
func (f *fan) buildGroups() {
	for i := range f.corners {
		c := &f.corners[i]
		if c.handedness == 0 {
			continue
		}
		// The edge to this corner's next vertex is the neighbour's edge from its previous vertex.
		first, _ := slices.BinarySearch(f.keys, uint64(c.weldedNext)<<32)
		for j := first; j < min(first+maxTwinCount, len(f.keys)) && uint32(f.keys[j]>>32) == c.weldedNext; j++ {
			if f.corners[j].handedness == c.handedness {
				if root, otherRoot := f.groups.FindRoot(int32(i)), f.groups.FindRoot(int32(j)); root != otherRoot {
					f.corners[f.groups.MergeRoots(root, otherRoot)].sum = f.corners[root].sum.Add(f.corners[otherRoot].sum)
				}
				break
			}
		}
	}
	for i := range f.corners {
		if c := &f.corners[i]; f.groups[i] == int32(i) && c.handedness != 0 {
			c.tangent = toTangent(c.sum, f.normal, c.handedness)
		}
	}
}

// assignTangents sets the tangent of each vertex from its first corner, and adds each corner with a different tangent to
// splits. A degenerate triangle inherits the tangents of its neighbours.
func (f *fan) assignTangents(g *scene.Geometry, splits *splitList) {
	var inherited *mgl32.Vec4
	for i := range f.corners {
		if c := &f.corners[i]; c.handedness != 0 && !c.isUVDegenerate {
			inherited = &f.corners[f.groups.FindRoot(int32(i))].tangent
			if current := &g.Tangents[c.vertex]; current[3] == 0 {
				*current = *inherited
			} else if *current != *inherited {
				splits.addCorner(uint32(f.keys[i]), splitVertex{c.vertex, *inherited})
			}
		}
	}
	for i := range f.corners {
		if current := &g.Tangents[f.corners[i].vertex]; current[3] == 0 && inherited != nil {
			*current = *inherited
		} else if current[3] == 0 {
			*current = toTangent(scene.Vector{}, f.normal, 1)
		}
	}
}
