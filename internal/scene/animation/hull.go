package animation

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

const (
	// hullGridSize is the number of grid columns along X and along Z. The hull's error on these axes is at most one column
	// width.
	hullGridSize = 48
	// maxHullVertexCount limits the number of vertices that are transformed. A larger model is sampled at a regular
	// stride.
	maxHullVertexCount = 400_000
)

// hullGrid divides a box into columns along Y, and stores the lowest and the highest point in each column.
type hullGrid struct {
	bounds  scene.Box
	scale   mgl64.Vec3 // columns per unit
	columns [hullGridSize * hullGridSize]struct {
		isOccupied      bool
		lowest, highest mgl64.Vec3
	}
}

func (g *hullGrid) addPoint(p mgl64.Vec3) {
	x, y, z := (p[0]-g.bounds.Min[0])*g.scale[0], (p[1]-g.bounds.Min[1])*g.scale[1], (p[2]-g.bounds.Min[2])*g.scale[2]
	// The tolerance of half a column accepts the points on the faces of the box.
	if !(x > -0.5 && y > -0.5 && z > -0.5 && x < hullGridSize-0.5 && y < hullGridSize-0.5 && z < hullGridSize-0.5) {
		return
	}
	switch column := &g.columns[int(z+0.5)*hullGridSize+int(x+0.5)]; {
	case !column.isOccupied:
		column.isOccupied, column.lowest, column.highest = true, p, p
	case p[1] < column.lowest[1]:
		column.lowest = p
	case p[1] > column.highest[1]:
		column.highest = p
	}
}

// AppendHullPoints appends a few thousand points whose convex hull approximates the hull of the visible geometry within
// bounds.
func (p *Pose) AppendHullPoints(points []mgl64.Vec3, bounds scene.Box) []mgl64.Vec3 {
	grid, parts, vertexCount := &hullGrid{bounds: bounds}, p.listParts(scene.None), 0
	for axis, size := range bounds.GetSize() {
		grid.scale[axis] = (hullGridSize - 1) / max(size, 1e-3*bounds.GetRadius(), math.SmallestNonzeroFloat32)
	}
	for _, part := range parts {
		vertexCount += len(part.geometry.Positions) * part.instanceCount
	}
	stride := 1 + vertexCount/maxHullVertexCount
	for _, part := range parts {
		g := part.geometry
		d, referenced := p.newDeformer(part.node, g), referencedVertices{count: len(g.Positions)}
		// listReferencedVertices reads every index. A large model (stride > 1) skips it for geometry with at least 2 indices per
		// vertex. Such geometry rarely has unused vertices.
		if g.GetIndexCount() < 2*len(g.Positions) || stride == 1 {
			referenced = listReferencedVertices(g)
		}
		for instance := range part.instanceCount {
			d.world = p.getInstanceMatrix(part.node, instance)
			for i := 0; i < referenced.count && !isCollapsed(&d.world, part.primitive.Topology); i += stride {
				grid.addPoint(d.computePosition(referenced.getVertex(i)))
			}
		}
	}
	for i := range grid.columns {
		if column := &grid.columns[i]; column.isOccupied {
			points = append(points, column.lowest, column.highest)
		}
	}
	return points
}
