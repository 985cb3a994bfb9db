package raycast

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/scene"
)

// rayQuery is the state of one ray cast. It transforms geometry into ray space, where the ray is the +z axis, instead of
// transforming the ray into mesh space. This method needs no matrix inverse, so it supports singular transforms,
// and the pick radius remains circular under non-uniform scale.
type rayQuery struct {
	ray      camera.Ray
	filter   Filter
	rotation mgl64.Mat4 // rotation from world space to ray space, right-handed
	section  mgl64.Vec4 // plane equation in ray space; positive on the clipped side
	hit      Hit        // nearest hit so far

	splatSamples []splatSample
}

func newRayQuery(ray camera.Ray, filter Filter) rayQuery {
	referenceAxis := mgl64.Vec3{1, 0, 0}
	if math.Abs(ray.Direction[0]) > 0.7 { // within about 45° of the X axis, where the cross product loses precision
		referenceAxis = mgl64.Vec3{0, 1, 0}
	}
	x := referenceAxis.Cross(ray.Direction).Normalize()
	rotation := mgl64.Mat3FromRows(x, ray.Direction.Cross(x), ray.Direction)
	q := rayQuery{ray: ray, filter: filter, rotation: rotation.Mat4(), hit: Hit{Distance: ray.GetFar()}}
	if normal := filter.SectionNormal; normal != (mgl64.Vec3{}) {
		q.section = rotation.Mul3x1(normal).Vec4(normal.Dot(ray.Origin) - filter.SectionOffset)
	}
	return q
}

// evaluateSection returns a positive value if the section plane clips the ray-space point p.
func (q *rayQuery) evaluateSection(p mgl64.Vec3) float64 { return q.section.Dot(p.Vec4(1)) }

// getPixelSize returns the world-space size of one pixel at distance.
func (q *rayQuery) getPixelSize(distance float64) float64 { return q.ray.Width + q.ray.Spread*distance }

// getPickRadius returns the pick radius for mesh in pixels: 0 for triangles.
func (q *rayQuery) getPickRadius(mesh *meshBVH) float64 {
	if mesh.verticesPerElement == 3 {
		return 0
	} else if mesh.geometry.Splats != nil {
		return splatPickRadius
	}
	return q.filter.Radius
}

// traversalSpace contains the transform from the space of a BVH to ray space, and the pick radius in pixels.
type traversalSpace struct {
	toRay  mgl64.Mat4
	radius float64
}

func (q *rayQuery) newTraversalSpace(world *mgl64.Mat4, radius float64) traversalSpace {
	relative := *world
	for axis, origin := range q.ray.Origin {
		relative[12+axis] -= origin
	}
	return traversalSpace{q.rotation.Mul4(relative), radius}
}

// intersectBox returns a lower bound of the hit distance within b, or +Inf if nothing in b can be hit.
func (q *rayQuery) intersectBox(b *box32, space *traversalSpace) float64 {
	bounds := b.toBox64().Transform(&space.toRay)
	// The tolerance prevents a ray on the boundary between two boxes from missing both through rounding.
	size := bounds.GetSize()
	margin := space.radius*q.getPixelSize(bounds.Max[2]) + 1e-6*(size[0]+size[1])
	overlaps := bounds.Min[0] <= margin && bounds.Max[0] >= -margin && bounds.Min[1] <= margin && bounds.Max[1] >= -margin
	if !overlaps || !(bounds.Max[2] >= q.ray.Near) {
		return math.Inf(1)
	}
	minSectionValue := q.section[3]
	for axis := range 3 {
		minSectionValue += min(q.section[axis]*bounds.Min[axis], q.section[axis]*bounds.Max[axis])
	}
	if minSectionValue > 0 {
		return math.Inf(1)
	}
	return bounds.Min[2]
}

// traverseBVH calls visit for each element that may be nearer than the current hit, in approximate front-to-back order.
func (q *rayQuery) traverseBVH(t *bvh, space *traversalSpace, visit func(element uint32)) {
	if len(t.nodes) > 0 && q.intersectBox(&t.nodes[0].box32, space) < q.hit.Distance {
		q.traverseNode(t, 0, space, visit)
	}
}

func (q *rayQuery) traverseNode(t *bvh, index uint32, space *traversalSpace, visit func(element uint32)) {
	node := &t.nodes[index]
	if node.elementCount > 0 {
		for _, element := range t.elements[node.index : node.index+node.elementCount] {
			visit(element)
		}
		return
	}
	near, far := index+1, node.index
	nearDistance, farDistance := q.intersectBox(&t.nodes[near].box32, space), q.intersectBox(&t.nodes[far].box32, space)
	if farDistance < nearDistance {
		near, far, nearDistance, farDistance = far, near, farDistance, nearDistance
	}
	if nearDistance < q.hit.Distance {
		q.traverseNode(t, near, space, visit)
	}
	if farDistance < q.hit.Distance {
		q.traverseNode(t, far, space, visit)
	}
}

// meshInstance is a mesh with its world transform and culling state.
type meshInstance struct {
	node, instanceIndex        int
	primitive                  *scene.Primitive
	mesh                       *meshBVH
	world                      mgl64.Mat4
	isMirrored, cullsBackFaces bool
	alphaTest                  alphaTest
}

// toInstance returns a copy of i that is transformed by instances[index].
func (i *meshInstance) toInstance(instances []mgl64.Mat4, index int) meshInstance {
	instance := *i
	instance.instanceIndex, instance.world = index, i.world.Mul4(instances[index])
	instance.isMirrored = i.isMirrored != scene.IsMirrored(&instances[index])
	return instance
}

func (q *rayQuery) intersectMesh(instance *meshInstance) {
	space := q.newTraversalSpace(&instance.world, q.getPickRadius(instance.mesh))
	q.traverseBVH(&instance.mesh.bvh, &space, func(element uint32) { q.intersectElement(instance, &space, element) })
}

func (q *rayQuery) intersectElement(instance *meshInstance, space *traversalSpace, element uint32) {
	if instance.mesh.geometry.Splats != nil {
		q.sampleSplat(instance, space, element)
		return
	}
	var vertices [3]mgl64.Vec3
	for i := range instance.mesh.verticesPerElement {
		vertices[i] = scene.TransformPoint(&space.toRay, scene.ToFloat64(*instance.mesh.getPosition(element, i)))
	}
	var weights mgl64.Vec3 // barycentric coordinates of the hit
	var isHit, isBackFace bool
	switch instance.primitive.Topology {
	case scene.Triangles:
		var isClockwise bool
		weights, isClockwise, isHit = intersectTriangle(&vertices)
		isBackFace = isClockwise != instance.isMirrored
		isHit = isHit && !(isBackFace && instance.cullsBackFaces)
	case scene.Lines:
		weights, isHit = q.intersectLine(vertices[0], vertices[1])
	case scene.Points:
		weights, isHit = mgl64.Vec3{1}, q.isWithinRadius(vertices[0]) && q.evaluateSection(vertices[0]) <= 0
	}
	if !isHit {
		return
	}
	point := vertices[0].Mul(weights[0]).Add(vertices[1].Mul(weights[1])).Add(vertices[2].Mul(weights[2]))
	if point[2] > q.ray.Near && point[2] < q.hit.Distance && (instance.mesh.verticesPerElement < 3 || q.evaluateSection(point) <= 0) &&
		instance.alphaTest.acceptsHit(instance.primitive, int(element), weights) {
		q.recordHit(instance, element, weights, point[2], isBackFace)
	}
}

func (q *rayQuery) recordHit(instance *meshInstance, element uint32, weights mgl64.Vec3, distance float64, isBackFace bool) {
	var vertices [3]mgl64.Vec3
	for i := range instance.mesh.verticesPerElement {
		vertices[i] = scene.TransformPoint(&instance.world, scene.ToFloat64(*instance.mesh.getPosition(element, i)))
	}
	// Interpolate with edge vectors, so that a hit on an axis-aligned face has exactly the coordinate of that face.
	edge1, edge2 := vertices[1].Sub(vertices[0]), vertices[2].Sub(vertices[0])
	hit := Hit{
		Point: vertices[0].Add(edge1.Mul(weights[1]).Add(edge2.Mul(weights[2]))), Distance: distance,
		Normal: q.ray.Direction.Mul(-1), NearestVertex: vertices[0], IsBackFace: isBackFace,
		Node: instance.node, Instance: instance.instanceIndex, Primitive: instance.primitive, Element: int(element), Surface: instance.toSurface(),
	}
	for _, vertex := range vertices[1:instance.mesh.verticesPerElement] {
		if vertex.Sub(hit.Point).LenSqr() < hit.NearestVertex.Sub(hit.Point).LenSqr() {
			hit.NearestVertex = vertex
		}
	}
	if normal := edge1.Cross(edge2); instance.mesh.verticesPerElement == 3 && normal.Len() > 0 {
		hit.Normal = normal.Mul(math.Copysign(1/normal.Len(), normal.Dot(hit.Normal)))
	}
	q.hit = hit
}
