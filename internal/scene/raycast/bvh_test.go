package raycast

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// newHeightField returns a sinusoidal height field over the unit square, with 2·cellCount² triangles.
func newHeightField(cellCount int) *scene.Geometry {
	g := &scene.Geometry{}
	rowLength := uint32(cellCount + 1)
	for i := range rowLength * rowLength {
		x, y := float64(i%rowLength)/float64(cellCount), float64(i/rowLength)/float64(cellCount)
		g.Positions = append(g.Positions, scene.ToFloat32(mgl64.Vec3{x, y, 0.05 * math.Sin(20*x) * math.Cos(17*y)}))
		if x < 1 && y < 1 {
			g.Indices = append(g.Indices, i, i+1, i+rowLength+1, i, i+rowLength+1, i+rowLength)
		}
	}
	return g
}

// castBruteForce intersects ray with every element of every instance.
func castBruteForce(r *Raycaster, pose *animation.Pose, ray camera.Ray, filter Filter) Hit {
	query := newRayQuery(ray, filter)
	for _, object := range r.objects {
		instances := pose.Model.Nodes[object.node].Instances
		if instances == nil {
			instances = []mgl64.Mat4{mgl64.Ident4()}
		}
		for _, instance := range instances {
			target := meshInstance{node: object.node, primitive: object.primitive, mesh: object.mesh, world: pose.WorldMatrices[object.node].Mul4(instance)}
			space := query.newTraversalSpace(&target.world, 0)
			for element := range object.mesh.geometry.GetIndexCount() / object.mesh.verticesPerElement {
				query.intersectElement(&target, &space, uint32(element))
			}
		}
	}
	return query.hit
}

func newRandomVector(random *rand.Rand) mgl64.Vec3 {
	return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
}

func TestBVHMatchesBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	newTransform := func() scene.Transform {
		return scene.Transform{Translation: newRandomVector(random), Rotation: mgl64.QuatRotate(1, newRandomVector(random).Normalize()), Scale: newRandomVector(random)}
	}
	for _, topology := range []scene.Topology{scene.Triangles, scene.Lines, scene.Points} {
		g := newHeightField(8)
		// A distant outlier and many coincident elements both produce duplicate Morton codes.
		g.Positions = append(g.Positions, mgl32.Vec3{1e9, 0, 0})
		g.Indices = append(append(g.Indices, make([]uint32, 300)...), 81, 81, 81, 81, 81, 81)
		m := newTestModel(g, topology, 12)
		m.Materials[0].AlphaMode = scene.Blend // disables the section cap
		for i := range m.Nodes {
			m.Nodes[i].Transform = newTransform()
		}
		for range 10 {
			instance := newTransform()
			m.Nodes[3].Instances = append(m.Nodes[3].Instances, instance.Compose())
		}
		r, pose := buildRaycaster(t, m)
		hitCount := 0
		for i := range 200 {
			cam := camera.Camera{Eye: newRandomVector(random).Mul(2), Up: newRandomVector(random), ViewAngle: 0.8, Orthographic: i%2 == 0, Width: 200, Height: 200}
			ray, filter := cam.GetRay(200*random.Float64(), 200*random.Float64()), Filter{Radius: 4, Culling: CullNever}
			if i%3 == 0 {
				filter.SectionNormal, filter.SectionOffset = newRandomVector(random), random.NormFloat64()
			}
			expected := castBruteForce(r, pose, ray, filter)
			actual, outcome := r.Cast(pose, ray, filter)
			if (outcome == Found) != (expected.Primitive != nil) || outcome == Found && actual.Distance != expected.Distance {
				t.Fatalf("topology %d, ray %d: hit is %+v, expected %+v", topology, i, actual, expected)
			}
			if outcome == Found {
				hitCount++
			}
		}
		if hitCount < 30 {
			t.Errorf("topology %d: %d rays hit, expected at least 30", topology, hitCount)
		}
	}
}

func TestTriangleIntersectionIsWatertight(t *testing.T) {
	g := newHeightField(32)
	r, pose := buildRaycaster(t, newTestModel(g, scene.Triangles, 1))
	for _, direction := range []mgl64.Vec3{{0, 0, -1}, mgl64.Vec3{0.1, 0.2, -1}.Normalize()} {
		for _, vertex := range g.Positions {
			if point := scene.ToFloat64(vertex); min(point[0], point[1]) > 0 && max(point[0], point[1]) < 1 {
				assertHit(t, r, pose, camera.Ray{Origin: point.Sub(direction), Direction: direction}, NewDefaultFilter(), point)
			}
		}
	}
}

func TestCastDoesNotAllocate(t *testing.T) {
	r, pose := buildRaycaster(t, newTestModel(newHeightField(16), scene.Triangles, 3))
	if allocationCount := testing.AllocsPerRun(10, func() { r.Cast(pose, newNegativeZRay(0.3, 0.4), NewDefaultFilter()) }); allocationCount != 0 {
		t.Errorf("%v allocations, expected 0", allocationCount)
	}
}

// BenchmarkRaycast measures BVH construction and ray casts on five million triangles.
func BenchmarkRaycast(b *testing.B) {
	m := newTestModel(newHeightField(1582), scene.Triangles, 1)
	r, pose := buildRaycaster(b, m)
	random := rand.New(rand.NewPCG(1, 1))
	cam := camera.Camera{Eye: mgl64.Vec3{1.2, -0.5, 1.5}, Target: mgl64.Vec3{0.5, 0.5, 0}, Up: mgl64.Vec3{0, 0, 1}, ViewAngle: 0.3, Width: 1, Height: 1}
	for name, run := range map[string]func(camera.Ray){
		"pick":        func(ray camera.Ray) { r.Cast(pose, ray, NewDefaultFilter()) },
		"brute force": func(ray camera.Ray) { castBruteForce(r, pose, ray, NewDefaultFilter()) },
		"build":       func(camera.Ray) { buildRaycaster(b, m) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				run(cam.GetRay(random.Float64(), random.Float64()))
			}
		})
	}
}
