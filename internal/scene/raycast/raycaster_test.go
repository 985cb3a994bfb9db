package raycast

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/camera"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// newTestModel returns a model with nodeCount root nodes that all reference g.
func newTestModel(g *scene.Geometry, topology scene.Topology, nodeCount int) *scene.Model {
	g.Bounds = scene.ComputeBounds(g.Positions)
	primitive := &scene.Primitive{Topology: topology, Bounds: g.Bounds}
	primitive.Publish(g)
	m := &scene.Model{
		Scenes: []scene.Scene{{}}, Materials: []scene.Material{scene.NewMaterial("")},
		Meshes: []scene.Mesh{{Primitives: []*scene.Primitive{primitive}}},
	}
	for i := range nodeCount {
		node := scene.NewNode("")
		node.Mesh, node.Weights = 0, make([]float32, len(g.MorphTargets))
		m.Nodes, m.Scenes[0].Roots = append(m.Nodes, node), append(m.Scenes[0].Roots, i)
	}
	return m
}

// newSquare returns a square of side 2 that faces +Z.
func newSquare() *scene.Geometry {
	return &scene.Geometry{
		Positions: []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}, Indices: []uint32{0, 1, 2, 0, 2, 3},
	}
}

func buildRaycaster(t testing.TB, m *scene.Model) (*Raycaster, *animation.Pose) {
	raycaster := New(t.Context(), m, nil)
	if err := raycaster.Wait(); err != nil {
		t.Fatal(err)
	}
	return raycaster, animation.NewPose(m)
}

// newNegativeZRay returns a ray along -Z from z = 10, with a pixel size of 0.01 at z = 0.
func newNegativeZRay(x, y float64) camera.Ray {
	return camera.Ray{Origin: mgl64.Vec3{x, y, 10}, Direction: mgl64.Vec3{0, 0, -1}, Spread: 0.001}
}

// noHit is the expected point of a ray that must miss.
var noHit = mgl64.Vec3{math.Inf(1)}

func assertHit(t *testing.T, r *Raycaster, pose *animation.Pose, ray camera.Ray, filter Filter, expected mgl64.Vec3) Hit {
	t.Helper()
	hit, outcome := r.Cast(pose, ray, filter)
	if expected == noHit && outcome != Missed || expected != noHit && (outcome != Found || !(hit.Point.Sub(expected).Len() < 1e-6)) {
		t.Fatalf("outcome %d at %v, expected %v", outcome, hit.Point, expected)
	}
	return hit
}

func TestHitIsExactAtLargeCoordinates(t *testing.T) {
	m := newTestModel(newSquare(), scene.Triangles, 2)
	m.Nodes[1].Translation, m.Nodes[1].Scale = mgl64.Vec3{6e6, 0, 1}, mgl64.Vec3{0.001, 0.001, 0} // singular transform
	r, pose := buildRaycaster(t, m)
	hit := assertHit(t, r, pose, newNegativeZRay(6e6+0.0005, -0.0002), NewDefaultFilter(), mgl64.Vec3{6e6 + 0.0005, -0.0002, 1})
	if hit.Node != 1 || hit.Normal != (mgl64.Vec3{0, 0, 1}) || hit.NearestVertex != (mgl64.Vec3{6e6 + 0.001, -0.001, 1}) || hit.Distance != 9 {
		t.Errorf("hit is %+v, expected node 1 at distance 9, with the normal +Z and an exact nearest vertex", hit)
	}
	assertHit(t, r, pose, newNegativeZRay(6e6+0.0011, 0), NewDefaultFilter(), noHit)
}

func TestBackFaceCullingMatchesRendering(t *testing.T) {
	for _, test := range []struct {
		scale, instance   mgl64.Vec3
		isDoubleSided     bool
		culling           CullMode
		isHit, isBackFace bool
	}{
		{mgl64.Vec3{1, 1, 1}, mgl64.Vec3{1, 1, 1}, false, CullByMaterial, true, false},
		{mgl64.Vec3{-1, 1, 1}, mgl64.Vec3{1, 1, 1}, false, CullByMaterial, true, false},
		{mgl64.Vec3{1, 1, 1}, mgl64.Vec3{-1, 1, 1}, false, CullByMaterial, true, false},
		{mgl64.Vec3{1, 1, -1}, mgl64.Vec3{1, 1, 1}, false, CullByMaterial, false, false},
		{mgl64.Vec3{-1, 1, -1}, mgl64.Vec3{1, 1, 1}, false, CullByMaterial, false, false},
		{mgl64.Vec3{-1, 1, -1}, mgl64.Vec3{1, 1, 1}, true, CullByMaterial, true, true},
		{mgl64.Vec3{-1, 1, -1}, mgl64.Vec3{1, 1, 1}, true, CullAlways, false, false},
		{mgl64.Vec3{-1, 1, -1}, mgl64.Vec3{1, 1, 1}, false, CullNever, true, true},
	} {
		m := newTestModel(newSquare(), scene.Triangles, 1)
		m.Nodes[0].Scale, m.Nodes[0].Instances = test.scale, []mgl64.Mat4{mgl64.Scale3D(test.instance.Elem())}
		m.Materials[0].DoubleSided = test.isDoubleSided
		r, pose := buildRaycaster(t, m)
		if hit, outcome := r.Cast(pose, newNegativeZRay(0.5, 0), Filter{Culling: test.culling}); (outcome == Found) != test.isHit || hit.IsBackFace != test.isBackFace {
			t.Errorf("%+v: outcome %d, %+v", test, outcome, hit)
		}
	}
}

func TestCastSkipsSurfacesHiddenClippedOrBehindOrigin(t *testing.T) {
	m := newTestModel(newSquare(), scene.Triangles, 3)
	m.Nodes[1].Translation[2], m.Nodes[2].Translation[2] = 2, 12
	r, pose := buildRaycaster(t, m)
	assertHit(t, r, pose, newNegativeZRay(0, 0), NewDefaultFilter(), mgl64.Vec3{0, 0, 2})
	orthographic := newNegativeZRay(0, 0)
	orthographic.Near = math.Inf(-1)
	assertHit(t, r, pose, orthographic, NewDefaultFilter(), mgl64.Vec3{0, 0, 12})
	section := Filter{SectionNormal: mgl64.Vec3{1, 0, 1}, SectionOffset: 2}
	assertHit(t, r, pose, newNegativeZRay(0.5, 0), section, mgl64.Vec3{0.5, 0, 0})
	assertHit(t, r, pose, newNegativeZRay(-0.5, 0), section, mgl64.Vec3{-0.5, 0, 2})
	pose.SetHidden(1, true)
	assertHit(t, r, pose, newNegativeZRay(0, 0), NewDefaultFilter(), mgl64.Vec3{})
}

func TestCastHitsSectionCap(t *testing.T) {
	m := newTestModel(newSquare(), scene.Triangles, 1)
	m.Nodes[0].Scale = mgl64.Vec3{-1, 1, -1} // the back face is visible
	r, pose := buildRaycaster(t, m)
	assertHit(t, r, pose, newNegativeZRay(0.5, 0), Filter{SectionNormal: mgl64.Vec3{0, 0, 1}, SectionOffset: 3}, mgl64.Vec3{0.5, 0, 3})
	assertHit(t, r, pose, newNegativeZRay(0.5, 0), Filter{SectionNormal: mgl64.Vec3{0, 0, 1}, SectionOffset: 3, NoSectionCap: true}, noHit)
}

func TestCastHitsFrontFaceOfMirroredSkin(t *testing.T) {
	g := newSquare()
	g.Joints, g.Weights = [][][4]uint16{make([][4]uint16, 4)}, [][]mgl32.Vec4{{{1}, {1}, {1}, {1}}}
	m := newTestModel(g, scene.Triangles, 1)
	m.Nodes[0].Skin, m.Nodes[0].Scale = 0, mgl64.Vec3{-1, 1, 1}
	m.Skins = []scene.Skin{{Joints: []int{0}, InverseBindMatrices: []mgl64.Mat4{mgl64.Ident4()}}}
	r, pose := buildRaycaster(t, m)
	assertHit(t, r, pose, newNegativeZRay(0.5, 0), NewDefaultFilter(), mgl64.Vec3{0.5, 0, 0})
}

func TestCastIgnoresHitsOutsideRayInterval(t *testing.T) {
	m := newTestModel(newSquare(), scene.Triangles, 2)
	m.Nodes[1].Translation[2] = 5
	r, pose := buildRaycaster(t, m)
	ray := newNegativeZRay(0, 0.5)
	ray.Near, ray.Length = 6, 5
	assertHit(t, r, pose, ray, NewDefaultFilter(), mgl64.Vec3{0, 0.5, 0})
	ray.Length = 3
	assertHit(t, r, pose, ray, NewDefaultFilter(), noHit)
}

func TestCastHitsMorphedInstances(t *testing.T) {
	g := newSquare()
	g.MorphTargets = []scene.MorphTarget{{}, {Positions: []mgl32.Vec3{{10, 0, 2}, {10, 0, 2}, {10, 0, 2}, {10, 0, 2}}}}
	m := newTestModel(g, scene.Triangles, 1)
	for i := range 20 {
		m.Nodes[0].Instances = append(m.Nodes[0].Instances, mgl64.Translate3D(0, 3*float64(i), 0))
	}
	r, pose := buildRaycaster(t, m)
	for _, weight := range []float64{0.5, 1, 0} {
		pose.SetMorphWeight(0, 1, float32(weight))
		if hit := assertHit(t, r, pose, newNegativeZRay(10*weight, 21), NewDefaultFilter(), mgl64.Vec3{10 * weight, 21, 2 * weight}); hit.Instance != 7 {
			t.Errorf("instance is %d, expected 7", hit.Instance)
		}
		assertHit(t, r, pose, newNegativeZRay(10*weight+2, 21), NewDefaultFilter(), noHit)
	}
}

func TestCastHitsAnimatedNodeAndSkin(t *testing.T) {
	g := newSquare()
	g.Joints, g.Weights = [][][4]uint16{make([][4]uint16, 4)}, [][]mgl32.Vec4{{{1}, {1}, {1}, {1}}}
	m := newTestModel(g, scene.Triangles, 2)
	m.Nodes[0].Skin, m.Nodes[0].Translation = 0, mgl64.Vec3{50, 50, 0} // the transform of a skinned node is ignored
	m.Skins = []scene.Skin{{Joints: []int{1}, InverseBindMatrices: []mgl64.Mat4{mgl64.Translate3D(0, 5, 0)}}}
	m.Clips = []scene.Clip{{Duration: 1, Channels: []scene.Channel{{
		Target: scene.Target{Field: scene.NodeTranslation, Index: 1}, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 20, 0, 4},
	}}}}
	r, pose := buildRaycaster(t, m)
	for _, time := range []float64{0, 0.25, 0.75} {
		pose.Evaluate([]int{0}, time)
		for node, y := range []float64{5, 0} {
			if hit := assertHit(t, r, pose, newNegativeZRay(20*time, y), NewDefaultFilter(), mgl64.Vec3{20 * time, y, 4 * time}); hit.Node != node {
				t.Errorf("node %d, expected %d", hit.Node, node)
			}
		}
	}
}

func TestCastHitsPointsAndLinesWithinRadius(t *testing.T) {
	r, pose := buildRaycaster(t, newTestModel(newSquare(), scene.Points, 1))
	assertHit(t, r, pose, newNegativeZRay(1.03, 1.02), NewDefaultFilter(), mgl64.Vec3{1, 1, 0})
	assertHit(t, r, pose, newNegativeZRay(1.03, 1.03), NewDefaultFilter(), noHit)

	// The second line extends behind the ray origin, and the third is parallel to the ray.
	lines := &scene.Geometry{Positions: []mgl32.Vec3{{-1, 0, 0}, {1, 0, 0}, {0, 4, -10}, {0, 7, 20}, {3, 3, 0}, {3, 3, 2}}}
	r, pose = buildRaycaster(t, newTestModel(lines, scene.Lines, 1))
	if hit := assertHit(t, r, pose, newNegativeZRay(0.25, 0.03), NewDefaultFilter(), mgl64.Vec3{0.25, 0, 0}); hit.NearestVertex != (mgl64.Vec3{1, 0, 0}) {
		t.Errorf("nearest vertex is %v, expected (1, 0, 0)", hit.NearestVertex)
	}
	assertHit(t, r, pose, newNegativeZRay(0.25, 0.05), NewDefaultFilter(), noHit)
	assertHit(t, r, pose, newNegativeZRay(0.25, 0), Filter{Radius: 4, SectionNormal: mgl64.Vec3{1, 0, 0}}, noHit)
	assertHit(t, r, pose, newNegativeZRay(0, 5), NewDefaultFilter(), mgl64.Vec3{0, 5, 0})
	assertHit(t, r, pose, newNegativeZRay(0, 6.5), NewDefaultFilter(), noHit)
	assertHit(t, r, pose, newNegativeZRay(3, 3), NewDefaultFilter(), mgl64.Vec3{3, 3, 2})
}

// blockingContext blocks Err until release is closed. The build calls Err before doing any work.
type blockingContext struct {
	context.Context
	release chan struct{}
}

func (c blockingContext) Err() error {
	<-c.release
	return c.Context.Err()
}

func TestCastDoesNotBlockAndBuildIsCancellable(t *testing.T) {
	m := newTestModel(newSquare(), scene.Triangles, 1)
	m.Nodes[0].Instances = []mgl64.Mat4{mgl64.Ident4()}
	cancellable, cancel := context.WithCancel(t.Context())
	ctx := blockingContext{cancellable, make(chan struct{})}
	r := New(ctx, m, nil)
	if _, outcome := r.Cast(animation.NewPose(m), newNegativeZRay(0, 0), NewDefaultFilter()); outcome != NotReady {
		t.Errorf("outcome %d during the build, expected NotReady", outcome)
	}
	cancel()
	close(ctx.release)
	if err := r.Wait(); !errors.Is(err, context.Canceled) || r.IsReady() {
		t.Errorf("error %v and ready %v after cancellation, expected context.Canceled and false", err, r.IsReady())
	}
}

func TestCastMissesUnpublishedGeometry(t *testing.T) {
	m := newTestModel(newSquare(), scene.Triangles, 1)
	m.Meshes[0].Primitives[0].Publish(nil)
	r, pose := buildRaycaster(t, m)
	assertHit(t, r, pose, newNegativeZRay(0, 0), NewDefaultFilter(), noHit)
}

func TestCastAppliesNodeOffsetsWithoutRebuilding(t *testing.T) {
	m := newTestModel(newSquare(), scene.Triangles, 20)
	r, pose := buildRaycaster(t, m)
	meshNodes, offsets := &r.objects[0].mesh.nodes[0], make([]mgl64.Vec3, len(m.Nodes))
	for _, spacing := range []float64{3, -5} {
		for node := range offsets {
			offsets[node] = mgl64.Vec3{spacing * float64(node), 0, 1}
		}
		pose.SetNodeOffsets(offsets)
		if hit := assertHit(t, r, pose, newNegativeZRay(17*spacing, 0), NewDefaultFilter(), mgl64.Vec3{17 * spacing, 0, 1}); hit.Node != 17 {
			t.Errorf("node %d, expected 17", hit.Node)
		}
	}
	pose.SetNodeOffsets(nil)
	filter := NewDefaultFilter()
	filter.Nodes = scene.NewNodeSet(m, 11)
	if hit := assertHit(t, r, pose, newNegativeZRay(0, 0), filter, mgl64.Vec3{}); hit.Node != 11 || meshNodes != &r.objects[0].mesh.nodes[0] {
		t.Errorf("node %d, expected 11 in the same mesh BVH", hit.Node)
	}
}

func TestPanicDuringBuildBecomesAnError(t *testing.T) {
	m := newTestModel(newSquare(), scene.Triangles, 1)
	m.Nodes[0].Mesh = 5
	r := New(t.Context(), m, nil)
	if _, isPanic := errors.AsType[*parallel.PanicError](r.Wait()); !isPanic || !r.IsDone() || r.IsReady() {
		t.Errorf("error %v, done %t, ready %t; expected a panic error from a finished build", r.Wait(), r.IsDone(), r.IsReady())
	}
}
