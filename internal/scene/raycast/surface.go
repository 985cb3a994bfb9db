package raycast

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// Surface is one posed instance of a triangle primitive. Neighbourhood queries search its BVH, so they need no adjacency table.
type Surface struct {
	Node, Instance int // Instance is an index into Node.Instances, or scene.None
	IsMirrored     bool

	mesh  *meshBVH
	world mgl64.Mat4
}

// Edge is a directed edge of a triangle, between two of its corners, which are numbered 0 to 2.
type Edge struct{ Triangle, From, To int }

// GetOppositeCorner returns the corner that is not on e.
func (e Edge) GetOppositeCorner() int { return 3 - e.From - e.To }

func (i *meshInstance) toSurface() Surface {
	return Surface{Node: i.node, Instance: i.instanceIndex, IsMirrored: i.isMirrored, mesh: i.mesh, world: i.world}
}

// VisitSurfaces calls visit for each visible surface in the BVH leaves whose world-space box passes the intersects test.
// Each Surface is a snapshot of pose, and any goroutine may use it. Call VisitSurfaces only if IsReady is true, on the
// goroutine that owns pose.
func (r *Raycaster) VisitSurfaces(pose *animation.Pose, intersects func(scene.Box) bool, visit func(Surface)) {
	r.refitToPose(pose)
	r.topLevel.visitTransformed(new(mgl64.Translate3D(r.origin.Elem())), intersects, func(i uint32) {
		object := &r.objects[i]
		if !pose.Visible[object.node] || object.primitive.Topology != scene.Triangles {
			return
		}
		base, posed, instances := r.resolveObject(object, pose)
		if posed.isShared = true; instances == nil {
			visit(base.toSurface())
			return
		}
		posed.instanceBVH.visitTransformed(&base.world, intersects, func(i uint32) {
			instance := base.toInstance(instances, int(i))
			visit(instance.toSurface())
		})
	})
}

// visitTransformed calls visit for the elements of each leaf whose box, transformed by world, satisfies intersects.
func (t *bvh) visitTransformed(world *mgl64.Mat4, intersects func(scene.Box) bool, visit func(element uint32)) {
	if len(t.nodes) > 0 {
		t.visitSubtree(0, func(b *box32) bool { return intersects(b.toBox64().Transform(world)) }, visit)
	}
}

func (t *bvh) visitSubtree(index uint32, intersects func(*box32) bool, visit func(element uint32)) {
	switch node := &t.nodes[index]; {
	case !intersects(&node.box32):
	case node.elementCount == 0:
		t.visitSubtree(index+1, intersects, visit)
		t.visitSubtree(node.index, intersects, visit)
	default:
		for _, element := range t.elements[node.index : node.index+node.elementCount] {
			visit(element)
		}
	}
}

// VisitTriangles calls visit for each triangle in the BVH leaves whose world-space box passes the intersects test.
func (s *Surface) VisitTriangles(intersects func(scene.Box) bool, visit func(triangle int)) {
	s.mesh.visitTransformed(&s.world, intersects, func(element uint32) { visit(int(element)) })
}

// GetTriangle returns the world-space corners of a triangle. They are clockwise from outside if IsMirrored.
func (s *Surface) GetTriangle(triangle int) (corners [3]mgl64.Vec3) {
	for i := range corners {
		corners[i] = scene.TransformPoint(&s.world, scene.ToFloat64(*s.mesh.getPosition(uint32(triangle), i)))
	}
	return corners
}

// getLocalTolerance returns the mesh-space distance within which vertices coincide: several float32 rounding errors at the
// largest coordinate.
func (s *Surface) getLocalTolerance() float32 {
	root, maxCoordinate := &s.mesh.nodes[0], float32(0)
	for axis := range 3 {
		maxCoordinate = max(maxCoordinate, -root.min[axis], root.max[axis])
	}
	return 1e-6 * maxCoordinate
}

// GetTolerance returns the world-space distance within which two vertices are treated as coincident.
func (s *Surface) GetTolerance() float64 {
	return float64(s.getLocalTolerance()) * mgl64.ExtractMaxScale(s.world)
}

// VisitTwins calls visit for each edge of another triangle that coincides with edge. The visited edge has the same
// direction as edge.
func (s *Surface) VisitTwins(edge Edge, visit func(Edge)) {
	tolerance := s.getLocalTolerance()
	from, to := s.mesh.getPosition(uint32(edge.Triangle), edge.From), s.mesh.getPosition(uint32(edge.Triangle), edge.To)
	containsEdge := func(b *box32) bool {
		for axis := range 3 {
			if min(from[axis], to[axis]) < b.min[axis]-tolerance || max(from[axis], to[axis]) > b.max[axis]+tolerance {
				return false
			}
		}
		return true
	}
	findCorner := func(element uint32, position *mgl32.Vec3) int {
		for corner := range 3 {
			if s.mesh.getPosition(element, corner).Sub(*position).LenSqr() <= tolerance*tolerance {
				return corner
			}
		}
		return scene.None
	}
	s.mesh.visitSubtree(0, containsEdge, func(element uint32) {
		if twin := (Edge{Triangle: int(element), From: findCorner(element, from)}); twin.From != scene.None && twin.Triangle != edge.Triangle {
			if twin.To = findCorner(element, to); twin.To != scene.None && twin.To != twin.From {
				visit(twin)
			}
		}
	})
}
