package topology

// HalfEdge is a directed edge of a triangle, identified by the offset of its start vertex in a triangle list's indices.
type HalfEdge int32

// NoHalfEdge is the entry of Adjacency.Radial for a degenerate triangle.
const NoHalfEdge HalfEdge = -1

// GetNext returns the half-edge of the same triangle that starts where h ends.
func (h HalfEdge) GetNext() HalfEdge {
	if uint32(h)%3 == 2 {
		return h - 2
	}
	return h + 1
}

// GetTriangle returns the index of the triangle of h.
func (h HalfEdge) GetTriangle() int32 { return int32(uint32(h) / 3) }

// EdgeKind classifies an edge by the triangles that share it.
type EdgeKind uint8

// The edge kinds.
const (
	RegularEdge     EdgeKind = iota // two triangles of consistent winding
	OpenEdge                        // one triangle
	NonManifoldEdge                 // more than two triangles
	FlippedEdge                     // two triangles that traverse it in the same direction
	EdgeKindCount
)

// ClassifyEdge returns the kind of the edge of h. isRepresentative is set for exactly one half-edge of each edge; kind
// is undefined for the others.
func (a *Adjacency) ClassifyEdge(h HalfEdge) (kind EdgeKind, isRepresentative bool) {
	// A cycle is in ascending order, so only its last half-edge links backwards.
	switch other := a.Radial[h]; {
	case uint32(other) > uint32(h):
		return RegularEdge, false
	case other == h:
		return OpenEdge, true
	case a.Radial[other] != h:
		return NonManifoldEdge, true
	case a.Indices[other] == a.Indices[h]:
		return FlippedEdge, true
	}
	return RegularEdge, true
}
