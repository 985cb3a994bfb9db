package animation

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// newHierarchy returns a model with one node per entry of parents, and one scene with all root nodes.
func newHierarchy(parents ...int) *scene.Model {
	m := &scene.Model{Scenes: make([]scene.Scene, 1)}
	for i, parent := range parents {
		m.Nodes = append(m.Nodes, scene.NewNode(""))
		if m.Nodes[i].Parent = parent; parent == scene.None {
			m.Scenes[0].Roots = append(m.Scenes[0].Roots, i)
		} else {
			m.Nodes[parent].Children = append(m.Nodes[parent].Children, i)
		}
	}
	return m
}

func addClip(m *scene.Model, node int, field scene.Field, interpolation scene.Interpolation, times []float32, values ...float32) []int {
	m.Clips = append(m.Clips, scene.Clip{Duration: float64(times[len(times)-1]), Channels: []scene.Channel{
		{Target: scene.Target{Field: field, Index: node}, Interpolation: interpolation, Times: times, Values: values},
	}})
	return []int{len(m.Clips) - 1}
}

func assertNear(t *testing.T, label string, actual, expected mgl64.Vec3) {
	t.Helper()
	if !(actual.Sub(expected).Len() < 1e-5) {
		t.Errorf("%s is %v, expected %v", label, actual, expected)
	}
}

func TestEvaluateInterpolatesAndLoops(t *testing.T) {
	m := newHierarchy(scene.None, 0)
	linear := addClip(m, 0, scene.NodeTranslation, scene.InterpolationLinear, []float32{1, 3}, 2, 0, 0, 6, 0, 0)
	step := addClip(m, 0, scene.NodeTranslation, scene.InterpolationStep, []float32{0, 0.3, 0.7}, 1, 0, 0, 2, 0, 0, 3, 0, 0)
	// x = t³ for t in [1, 3], which a cubic Hermite spline represents exactly.
	cubic := addClip(m, 0, scene.NodeTranslation, scene.InterpolationCubic, []float32{1, 3}, 9, 9, 9, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 9, 9)
	longClip := addClip(m, 1, scene.NodeScale, scene.InterpolationLinear, []float32{10}, 1, 1, 1)
	p := NewPose(m)
	for _, test := range []struct {
		clips      []int
		seconds, x float64
	}{
		{linear, 0, 2}, {linear, 1.5, 3}, {linear, 3, 6}, {linear, 5, 4}, {linear, -1, 4},
		{step, 0.29, 1}, {step, 0.3, 2}, {step, 0.7, 3}, {cubic, 1.5, 3.375}, {cubic, 3, 27},
		{slices.Concat(linear, longClip), 5, 6}, {slices.Concat(linear, longClip), 12, 4}, {longClip, 1, 0}, {linear, 2, 4}, {nil, 2, 0},
	} {
		if p.Evaluate(test.clips, test.seconds); math.Abs(p.WorldMatrices[1][12]-test.x) > 1e-6 {
			t.Errorf("clips %v at %g: x is %g, expected %g", test.clips, test.seconds, p.WorldMatrices[1][12], test.x)
		}
	}
}

func TestRotationUsesShortestArcAndIsNormalized(t *testing.T) {
	const s = math.Sqrt2 / 2
	m := newHierarchy(scene.None)
	spherical := addClip(m, 0, scene.NodeRotation, scene.InterpolationLinear, []float32{0, 3}, 0, 0, 0, 1, 0, 0, -s, -s)
	cubic := addClip(m, 0, scene.NodeRotation, scene.InterpolationCubic, []float32{0, 2}, slices.Concat(
		make([]float32, 4), []float32{0, 0, 0, 1}, make([]float32, 8), []float32{0, 0, 1, 0}, make([]float32, 4))...)
	p := NewPose(m)
	p.Evaluate(spherical, 1)
	assertNear(t, "X axis at 1/3 of the shortest arc", p.WorldMatrices[0].Col(0).Vec3(), mgl64.Vec3{math.Sqrt(3) / 2, 0.5})
	p.Evaluate(cubic, 1)
	assertNear(t, "X axis between cubic keyframes", p.WorldMatrices[0].Col(0).Vec3(), mgl64.Vec3{0, 1})
}

func TestChildIndexMayPrecedeParentIndex(t *testing.T) {
	m := newHierarchy(scene.None, scene.None)
	m.Nodes[0].Parent, m.Nodes[1].Children, m.Scenes[0].Roots = 1, []int{0}, []int{1}
	clip := addClip(m, 1, scene.NodeTranslation, scene.InterpolationStep, []float32{0}, 1, 2, 3)
	p := NewPose(m)
	p.Evaluate(clip, 0)
	assertNear(t, "child", p.WorldMatrices[0].Col(3).Vec3(), mgl64.Vec3{1, 2, 3})
}

func TestDefaultClipsAndMovableNodesDependOnTargets(t *testing.T) {
	m := newHierarchy(scene.None, 0, 1)
	addClip(m, 1, scene.NodeScale, scene.InterpolationStep, []float32{1}, 1, 1, 1)
	addClip(m, 1, scene.NodeTranslation, scene.InterpolationStep, []float32{1}, 1, 1, 1)
	if actual := SelectDefaultClips(m); !slices.Equal(actual, []int{0, 1}) {
		t.Errorf("default clips with disjoint targets are %v, expected [0 1]", actual)
	}
	addClip(m, 1, scene.NodeScale, scene.InterpolationStep, []float32{1}, 1, 1, 1)
	if actual := SelectDefaultClips(m); !slices.Equal(actual, []int{0}) {
		t.Errorf("default clips with a common target are %v, expected [0]", actual)
	}
	if p := NewPose(m); p.IsMovable(0) || !p.IsMovable(1) || !p.IsMovable(2) {
		t.Error("expected only nodes 1 and 2 to be movable")
	}
}

func TestHideIsolateAndSetSceneUpdateVisibility(t *testing.T) {
	m := newHierarchy(scene.None, 0, 1, 0, scene.None)
	m.Scenes = append(m.Scenes, scene.Scene{Roots: []int{4}})
	p := NewPose(m)
	for i, step := range []struct {
		action   func()
		expected []bool
	}{
		{func() { p.SetHidden(1, true) }, []bool{true, false, false, true, true}},
		{func() { p.Isolate(1) }, []bool{false, true, true, false, false}},
		{func() { p.SetHidden(3, false) }, []bool{false, true, true, true, false}},
		{p.ShowAll, []bool{true, true, true, true, true}},
		{func() { p.SetScene(1) }, []bool{false, false, false, false, true}},
	} {
		version := p.Version
		if step.action(); !slices.Equal(p.Visible, step.expected) || p.Version == version {
			t.Errorf("step %d: visibility is %v, expected %v and a new version", i, p.Visible, step.expected)
		}
	}
}

func TestIsolateShowsSeveralSubtrees(t *testing.T) {
	p := NewPose(newHierarchy(scene.None, 0, 1, 2, 1, 0, 0, scene.None))
	if p.Isolate(3, 1, 5); !slices.Equal(p.Visible, []bool{false, true, true, true, true, true, false, false}) {
		t.Errorf("visibility is %v, expected only nodes 1 to 5 to be visible", p.Visible)
	}
}

// newRandomModel returns rotated and morphed nodes that cycle through non-instanced, instanced and skinned.
func newRandomModel(random *rand.Rand, nodeCount int) *scene.Model {
	newVector := func() mgl32.Vec3 {
		return mgl32.Vec3{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}
	}
	g := &scene.Geometry{MorphTargets: make([]scene.MorphTarget, 1), Joints: make([][][4]uint16, 1), Weights: make([][]mgl32.Vec4, 1)}
	for range 30 {
		weight := random.Float32()
		g.Positions, g.MorphTargets[0].Positions = append(g.Positions, newVector()), append(g.MorphTargets[0].Positions, newVector())
		g.Joints[0], g.Weights[0] = append(g.Joints[0], [4]uint16{0, 1}), append(g.Weights[0], mgl32.Vec4{weight, 1 - weight})
	}
	g.Bounds = scene.ComputeBounds(g.Positions)
	parents := []int{scene.None}
	for i := 1; i < nodeCount; i++ {
		parents = append(parents, random.IntN(i))
	}
	m := newHierarchy(parents...)
	m.Meshes = []scene.Mesh{{Primitives: []*scene.Primitive{{}}}}
	m.Meshes[0].Primitives[0].Publish(g)
	m.Skins = []scene.Skin{{Joints: []int{0, 1}, InverseBindMatrices: []mgl64.Mat4{mgl64.Translate3D(2, 0, 0), mgl64.Ident4()}}}
	for i := range m.Nodes {
		node := &m.Nodes[i]
		node.Mesh, node.Weights, node.Translation = 0, []float32{4*random.Float32() - 2}, scene.ToFloat64(newVector())
		node.Rotation = mgl64.QuatRotate(6*random.Float64(), scene.ToFloat64(newVector()).Normalize())
		if i%3 == 1 {
			node.Instances = []mgl64.Mat4{mgl64.HomogRotate3DX(1), mgl64.Translate3D(0, 1, 0)}
		} else if i%3 == 2 {
			node.Skin = 0
		}
	}
	return m
}

func TestComputeBoundsIsExactAndWorldBoundsAreConservative(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 30 {
		m := newRandomModel(random, 3+random.IntN(200))
		p, primitive, sceneBounds := NewPose(m), m.Meshes[0].Primitives[0], scene.NewEmptyBox()
		for index, node := range m.Nodes {
			box := scene.NewEmptyBox()
			for _, point := range p.ComputeWorldPositions(index, primitive.GetGeometry(), nil) {
				if node.Instances == nil {
					box = box.Extend(point)
				}
				for _, instance := range node.Instances {
					box = box.Extend(mgl64.TransformCoordinate(point, p.WorldMatrices[index].Mul4(instance).Mul4(p.WorldMatrices[index].Inv())))
				}
			}
			worldBounds := p.GetWorldBounds(index, primitive)
			assertNear(t, "size of the conservative bounds extended by the vertices", worldBounds.Union(box).GetSize(), worldBounds.GetSize())
			if sceneBounds = sceneBounds.Union(box); node.Children == nil {
				assertNear(t, "maximum of a leaf node", p.ComputeBounds(index).Max, box.Max)
			}
		}
		assertNear(t, "min", p.ComputeBounds(scene.None).Min, sceneBounds.Min)
		assertNear(t, "max", p.ComputeBounds(scene.None).Max, sceneBounds.Max)
	}
}

func TestBoundsExcludeUnreferencedVertices(t *testing.T) {
	m := newRandomModel(rand.New(rand.NewPCG(1, 2)), 3)
	primitive := m.Meshes[0].Primitives[0]
	g := primitive.GetGeometry()
	g.Indices, g.Bounds = []uint32{7}, scene.ComputeBounds(g.Positions[7:8])
	m.Nodes[1].Mesh, m.Nodes[2].Mesh = scene.None, scene.None
	p := NewPose(m)
	assertNear(t, "bounds", p.ComputeBounds(0).Max, p.ComputeWorldPositions(0, g, nil)[7])
	assertNear(t, "size of the conservative bounds", p.GetWorldBounds(0, primitive).GetSize(), mgl64.Vec3{})
}

func TestSetMorphWeightDoesNotModifyModel(t *testing.T) {
	m := newHierarchy(scene.None)
	m.Nodes[0].Weights = []float32{0}
	clip := addClip(m, 0, scene.NodeWeights, scene.InterpolationStep, []float32{0}, 1)
	p := NewPose(m)
	p.SetMorphWeight(0, 0, 0.5)
	p.Evaluate(clip, 0)
	animatedWeight := p.Weights[0][0]
	if p.Evaluate(nil, 0); animatedWeight != 1 || p.Weights[0][0] != 0.5 || m.Nodes[0].Weights[0] != 0 {
		t.Errorf("animated weight %v, rest weights %v, model weights %v; expected 1, [0.5], [0]", animatedWeight, p.Weights[0], m.Nodes[0].Weights)
	}
}

func TestEvaluateDoesNotAllocate(t *testing.T) {
	m := newRandomModel(rand.New(rand.NewPCG(7, 8)), 9)
	clip := addClip(m, 0, scene.NodeRotation, scene.InterpolationLinear, []float32{0, 9}, 0, 0, 0, 1, 0, 1, 0, 0)
	p, seconds := NewPose(m), 0.0
	if allocationCount := testing.AllocsPerRun(10, func() {
		seconds += 0.1
		p.Evaluate(clip, seconds)
		for item := range p.iterateVisiblePrimitives(scene.None) {
			p.GetWorldBounds(item.node, item.primitive)
			p.IsMirrored(item.node, item.primitive)
		}
	}); allocationCount != 0 {
		t.Errorf("%g allocations, expected 0", allocationCount)
	}
}

func BenchmarkEvaluate50000Nodes(b *testing.B) {
	m := newRandomModel(rand.New(rand.NewPCG(7, 8)), 50_000)
	for node := range m.Nodes {
		addClip(m, node, scene.NodeRotation, scene.InterpolationLinear, []float32{0, 9}, 0, 0, 0, 1, 0, 1, 0, 0)
	}
	p, clips, seconds := NewPose(m), SelectDefaultClips(m), 0.0
	for b.Loop() {
		seconds += 0.01
		p.Evaluate(clips, seconds)
	}
}
