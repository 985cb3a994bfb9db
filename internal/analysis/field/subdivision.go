package field

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/scene"
)

// subdivider adds the triangles of a patch. It bisects each triangle at its longest edge, breadth-first, until linear
// interpolation matches the field or the triangle's sample budget is exhausted.
type subdivider struct {
	*sampler
	*patch
	evaluate      probe
	vertexValues  []float32
	vertexNormals []mgl32.Vec3 // nil if the field does not depend on the normal

	// State of the current source triangle.
	vertices                  [3]uint32
	triangle, sampledTriangle scene.Triangle // sampledTriangle is the result of insetTriangle
	normal                    scene.Vector
	area                      float64
	samples                   []sample
	midpoints                 map[[2]int32]int32 // sample index of an edge's midpoint, by the sorted sample indices of its ends
	queue                     [][3]int32
}

type sample struct {
	u, v         float64 // the barycentric weights of corners B and C
	value        float32
	isSplitPoint bool // a split has made the sample a vertex; false if it only measured the interpolation error
	vertex       uint32
	isOutput     bool // vertex is a valid index into the patch's vertices
}

func interpolatePosition(t *scene.Triangle, u, v float64) scene.Vector {
	return t.A.Add(t.B.Subtract(t.A).Scale(u)).Add(t.C.Subtract(t.A).Scale(v))
}

func (d *subdivider) addTriangle(vertices [3]uint32) {
	t := d.getTriangle(vertices)
	areaVector, length := t.ComputeAreaVector(), measureLongestEdge(t)
	d.area, d.normal = areaVector.GetLength()/2, areaVector.Normalize()
	sampleCount := d.area*d.samplesPerArea + length*d.samplesPerLength
	isDivisible := sampleCount >= 3 && length > d.fineLength && !d.isDeformable()
	// A triangle reuses a vertex's value if the angle between the face normal and the vertex normal is small. The limit is
	// 0.8° if isDivisible is set. Otherwise it is 15°, which changes a thickness by at most 3.5%.
	minCosine := 0.966
	if isDivisible {
		minCosine = 0.9999
	}
	var isSmooth [3]bool
	for i, vertex := range vertices {
		isSmooth[i] = d.vertexNormals == nil || scene.NewVector(&d.vertexNormals[vertex]).Dot(d.normal) >= minCosine
	}
	if !(d.area > 0) || !isDivisible && isSmooth == [3]bool{true, true, true} {
		d.addSourceTriangle(vertices, d.vertexValues)
		return
	}
	d.vertices, d.triangle, d.sampledTriangle, d.samples = vertices, t, insetTriangle(t, d.area, d.inset), d.samples[:0]
	for i, corner := range [3][2]float64{{0, 0}, {1, 0}, {0, 1}} {
		if isSmooth[i] {
			d.samples = append(d.samples, sample{corner[0], corner[1], d.vertexValues[vertices[i]], true, vertices[i], true})
		} else {
			d.addSample(corner[0], corner[1])
		}
	}
	if d.midpoints = nil; !isDivisible {
		d.emitTriangle([3]int32{0, 1, 2})
		return
	}
	d.midpoints, d.queue = map[[2]int32]int32{}, append(d.queue[:0], [3]int32{0, 1, 2})
	leaves := d.queue[:0]
	for i := 0; i < len(d.queue); i++ {
		if corners, longestLength := d.rotateLongestEdgeFirst(d.queue[i]); float64(len(d.samples)-3) < sampleCount && d.needsSplit(corners, longestLength) {
			midpoint := d.getMidpoint(corners[0], corners[1])
			d.samples[midpoint].isSplitPoint, d.queue = true, append(d.queue, [3]int32{corners[0], midpoint, corners[2]}, [3]int32{midpoint, corners[1], corners[2]})
		} else {
			leaves = append(leaves, corners) // overwrites only entries that have been processed
		}
	}
	for _, corners := range leaves {
		d.emitTriangle(corners)
	}
}

// insetTriangle moves every edge of t inwards by distance, by scaling t about its incentre. maxShrinkage limits the
// scaling, so the edges of a sliver triangle move less.
func insetTriangle(t scene.Triangle, area, distance float64) scene.Triangle {
	const maxShrinkage = 0.02
	a, b, c := t.C.Subtract(t.B).GetLength(), t.A.Subtract(t.C).GetLength(), t.B.Subtract(t.A).GetLength()
	center, shrinkage := interpolatePosition(&t, b/(a+b+c), c/(a+b+c)), min(distance*(a+b+c)/(2*area), maxShrinkage)
	moveCorner := func(corner scene.Vector) scene.Vector { return corner.Add(center.Subtract(corner).Scale(shrinkage)) }
	return scene.Triangle{A: moveCorner(t.A), B: moveCorner(t.B), C: moveCorner(t.C)}
}

func (d *subdivider) addSample(u, v float64) int32 {
	d.samples = append(d.samples, sample{u: u, v: v, value: d.evaluate(interpolatePosition(&d.sampledTriangle, u, v), d.normal)})
	return int32(len(d.samples) - 1)
}

func (d *subdivider) getMidpoint(a, b int32) int32 {
	key := [2]int32{min(a, b), max(a, b)}
	midpoint, exists := d.midpoints[key]
	if !exists {
		midpoint = d.addSample((d.samples[a].u+d.samples[b].u)/2, (d.samples[a].v+d.samples[b].v)/2)
		d.midpoints[key] = midpoint
	}
	return midpoint
}

func (d *subdivider) rotateLongestEdgeFirst(corners [3]int32) (rotated [3]int32, length float64) {
	for i := range corners {
		a, b := &d.samples[corners[i]], &d.samples[corners[(i+1)%3]]
		if edgeLength := interpolatePosition(&d.triangle, a.u, a.v).Subtract(interpolatePosition(&d.triangle, b.u, b.v)).GetLength(); edgeLength >= length {
			rotated, length = [3]int32{corners[i], corners[(i+1)%3], corners[(i+2)%3]}, edgeLength
		}
	}
	return rotated, length
}

func (d *subdivider) needsSplit(corners [3]int32, longestLength float64) bool {
	if longestLength <= d.fineLength || longestLength > d.coarseLength {
		return longestLength > d.fineLength
	}
	for i, a := range corners {
		b := corners[(i+1)%3]
		midpoint := d.getMidpoint(a, b)
		mean := (float64(d.samples[a].value) + float64(d.samples[b].value)) / 2
		if math.Abs(float64(d.samples[midpoint].value)-mean) > maxInterpolationError*math.Abs(mean) {
			return true
		}
	}
	return false
}

// emitTriangle adds a triangle to the patch. To avoid T-junction cracks, it first splits the edges that a neighbour has split.
func (d *subdivider) emitTriangle(corners [3]int32) {
	for i, a := range corners {
		b, c := corners[(i+1)%3], corners[(i+2)%3]
		if midpoint, exists := d.midpoints[[2]int32{min(a, b), max(a, b)}]; exists && d.samples[midpoint].isSplitPoint {
			d.emitTriangle([3]int32{a, midpoint, c})
			d.emitTriangle([3]int32{midpoint, b, c})
			return
		}
	}
	for _, corner := range corners {
		s := &d.samples[corner]
		if !s.isOutput {
			positions := d.source.Positions
			local := scene.NewTriangle(&positions[d.vertices[0]], &positions[d.vertices[1]], &positions[d.vertices[2]])
			s.vertex, s.isOutput = d.addVertex(scene.ToFloat32(interpolatePosition(&local, s.u, s.v).ToVec3()), s.value, d.vertices[min(corner, 2)]), true
		}
		d.indices = append(d.indices, s.vertex)
	}
	a, b, c := &d.samples[corners[0]], &d.samples[corners[1]], &d.samples[corners[2]]
	d.sums.addTriangle(d.area*((b.u-a.u)*(c.v-a.v)-(b.v-a.v)*(c.u-a.u)), a.value, b.value, c.value)
}
