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

// newGrid returns the triangles of a rectangle in the XY plane, with cellCount cells along each side.
func newGrid(center mgl32.Vec3, width, height float32, cellCount int) (positions []mgl32.Vec3) {
	for cell := range cellCount * cellCount {
		for _, corner := range [...][2]int{{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}} {
			x, y := float32(cell%cellCount+corner[0])/float32(cellCount), float32(cell/cellCount+corner[1])/float32(cellCount)
			positions = append(positions, center.Add(mgl32.Vec3{(x - 0.5) * width, (y - 0.5) * height}))
		}
	}
	return positions
}

// newCloud returns points that are uniformly distributed in a cube around the origin.
func newCloud(count int, halfSize float32) (positions []mgl32.Vec3) {
	random := rand.New(rand.NewPCG(uint64(count), 7))
	for range count {
		positions = append(positions, mgl32.Vec3{2*random.Float32() - 1, 2*random.Float32() - 1, 2*random.Float32() - 1}.Mul(halfSize))
	}
	return positions
}

// testPart is a root node with one non-indexed primitive.
type testPart struct {
	topology   scene.Topology
	positions  []mgl32.Vec3
	modifyNode func(*scene.Node)
}

func newPart(topology scene.Topology, positions ...[]mgl32.Vec3) testPart {
	return testPart{topology, slices.Concat(positions...), func(*scene.Node) {}}
}

func newTrianglePart(positions ...[]mgl32.Vec3) testPart {
	return newPart(scene.Triangles, positions...)
}
func newPointPart(positions ...[]mgl32.Vec3) testPart { return newPart(scene.Points, positions...) }

func (p testPart) withTransform(translation, scale mgl64.Vec3) testPart {
	p.modifyNode = func(node *scene.Node) { node.Translation, node.Scale = translation, scale }
	return p
}

func (p testPart) withInstances(instances ...mgl64.Mat4) testPart {
	p.modifyNode = func(node *scene.Node) { node.Instances = instances }
	return p
}

func newPartModel(parts ...testPart) *scene.Model {
	m := newHierarchy(slices.Repeat([]int{scene.None}, len(parts))...)
	for i, part := range parts {
		primitive := &scene.Primitive{Topology: part.topology}
		primitive.Publish(&scene.Geometry{Positions: part.positions, Bounds: scene.ComputeBounds(part.positions)})
		m.Meshes, m.Nodes[i].Mesh = append(m.Meshes, scene.Mesh{Primitives: []*scene.Primitive{primitive}}), i
		part.modifyNode(&m.Nodes[i])
	}
	return m
}

func assertFraming(t *testing.T, m *scene.Model, expected scene.Box, tolerance float64) {
	t.Helper()
	pose := NewPose(m)
	framed, full := pose.ComputeFramingBounds(scene.None)
	if !(framed.Min.Sub(expected.Min).Len() <= tolerance && framed.Max.Sub(expected.Max).Len() <= tolerance) {
		t.Errorf("framed bounds are %v, expected %v", framed, expected)
	}
	if expected := pose.ComputeBounds(scene.None); full != expected {
		t.Errorf("full bounds are %v, expected %v", full, expected)
	}
}

func TestFramingOmitsOutliers(t *testing.T) {
	square, coarseSquare := newGrid(mgl32.Vec3{}, 2, 2, 40), newGrid(mgl32.Vec3{}, 2, 2, 1)
	denseSquare, ground := newGrid(mgl32.Vec3{}, 2, 2, 200), newGrid(mgl32.Vec3{}, 100, 100, 1)
	fragment, cloud := newGrid(mgl32.Vec3{2000}, 0.001, 0.001, 1), newCloud(20_000, 1)
	antenna := []mgl32.Vec3{{0, 1}, {0.01, 1}, {0, 2.5}}
	far, identity := mgl64.Vec3{0, -1000, 0}, mgl64.Ident4()
	for name, test := range map[string]struct{ parts, inlierParts []testPart }{
		"fragment in the mesh":           {[]testPart{newTrianglePart(square, fragment)}, []testPart{newTrianglePart(square)}},
		"fragment with more triangles":   {[]testPart{newTrianglePart(coarseSquare), newTrianglePart(newGrid(mgl32.Vec3{500}, 0.01, 0.01, 30))}, []testPart{newTrianglePart(coarseSquare)}},
		"fragment that is not sampled":   {[]testPart{newTrianglePart(denseSquare, fragment)}, []testPart{newTrianglePart(denseSquare)}},
		"slivers to a displaced vertex":  {[]testPart{newTrianglePart(square, slices.Repeat([]mgl32.Vec3{{}, {0.05}, {0, 0, 1e4}}, 6))}, []testPart{newTrianglePart(square)}},
		"coordinate near the maximum":    {[]testPart{newTrianglePart(square), newTrianglePart([]mgl32.Vec3{{3e38}, {3e38, 1}, {3e38, 0, 1}})}, []testPart{newTrianglePart(square)}},
		"protrusion is included":         {[]testPart{newTrianglePart(square, antenna, fragment)}, []testPart{newTrianglePart(square, antenna)}},
		"ground plane is included":       {[]testPart{newTrianglePart(denseSquare, ground, newGrid(mgl32.Vec3{1e5}, 1, 1, 1))}, []testPart{newTrianglePart(ground)}},
		"point beside a mesh":            {[]testPart{newTrianglePart(square), newPointPart(fragment[:1])}, []testPart{newTrianglePart(square)}},
		"line beside a mesh":             {[]testPart{newTrianglePart(square), newPart(scene.Lines, square[:1], fragment[:1])}, []testPart{newTrianglePart(square)}},
		"sparse noise":                   {[]testPart{newPointPart(cloud, newCloud(20, 100))}, []testPart{newPointPart(cloud)}},
		"noise at two distances":         {[]testPart{newPointPart(cloud, newCloud(600, 1000), newCloud(5, 1e9))}, []testPart{newPointPart(cloud)}},
		"coincident invalid scan points": {[]testPart{newPointPart(cloud, slices.Repeat([]mgl32.Vec3{{-4e5, -5e6}}, 3000))}, []testPart{newPointPart(cloud)}},
		"zero scale":                     {[]testPart{newTrianglePart(square), newTrianglePart(square).withTransform(mgl64.Vec3{3}, mgl64.Vec3{})}, []testPart{newTrianglePart(square)}},
		"zero scale on two axes":         {[]testPart{newTrianglePart(square), newTrianglePart(square).withTransform(mgl64.Vec3{3}, mgl64.Vec3{1})}, []testPart{newTrianglePart(square)}},
		"zero scale of most points":      {[]testPart{newPointPart(square), newPointPart(cloud).withTransform(far, mgl64.Vec3{})}, []testPart{newPointPart(square)}},
		"nearly zero scale":              {[]testPart{newTrianglePart(square), newTrianglePart(square).withTransform(far, mgl64.Vec3{1e-5, 1e-5, 1e-5})}, []testPart{newTrianglePart(square)}},
		"instance with a zero scale":     {[]testPart{newTrianglePart(square).withInstances(identity, mgl64.Mat4{12: 3, 15: 1})}, []testPart{newTrianglePart(square)}},
		"one distant instance among 300": {
			[]testPart{newTrianglePart(coarseSquare).withInstances(append(slices.Repeat([]mgl64.Mat4{identity}, 299), mgl64.Translate3D(far.Elem()))...)},
			[]testPart{newTrianglePart(coarseSquare)},
		},
	} {
		t.Run(name, func(t *testing.T) {
			assertFraming(t, newPartModel(test.parts...), NewPose(newPartModel(test.inlierParts...)).ComputeBounds(scene.None), 1e-6)
		})
	}
}

func TestFramingUsesFullBoundsWithoutOutliers(t *testing.T) {
	square, denseSquare := newGrid(mgl32.Vec3{}, 2, 2, 40), newGrid(mgl32.Vec3{}, 2, 2, 200)
	border := []mgl32.Vec3{{-50, -50}, {50, -50}, {50, -50}, {50, 50}, {50, 50}, {-50, 50}, {-50, 50}, {-50, -50}}
	for name, parts := range map[string][]testPart{
		"one mesh":                       {newTrianglePart(square)},
		"one point":                      {newPointPart(square[:1])},
		"three points":                   {newPointPart([]mgl32.Vec3{{}, {1}, {1e6}})},
		"nearly all points coincide":     {newPointPart(make([]mgl32.Vec3, 1000), []mgl32.Vec3{{5}})},
		"two distant objects":            {newTrianglePart(denseSquare), newTrianglePart(newGrid(mgl32.Vec3{2000}, 2, 2, 1))},
		"smaller object at 10 diameters": {newTrianglePart(denseSquare), newTrianglePart(newGrid(mgl32.Vec3{20}, 0.4, 0.4, 1))},
		"fragment nearby":                {newTrianglePart(square, newGrid(mgl32.Vec3{6}, 0.001, 0.001, 1))},
		"ground plane as a part":         {newTrianglePart(square), newTrianglePart(newGrid(mgl32.Vec3{}, 1000, 1000, 1))},
		"ground plane in a dense mesh":   {newTrianglePart(denseSquare, newGrid(mgl32.Vec3{}, 1000, 1000, 1))},
		"ground plane under a cloud":     {newPointPart(newCloud(20_000, 1)), newTrianglePart(newGrid(mgl32.Vec3{}, 100, 100, 1))},
		"detail on a thin pole":          {newTrianglePart(square, newGrid(mgl32.Vec3{0, -25}, 0.2, 50, 1))},
		"border around a drawing":        {newPart(scene.Lines, square, border)},
		"sparse surroundings of a cloud": {newPointPart(newCloud(20_000, 1), newCloud(3000, 50))},
		"flattened on one axis":          {newTrianglePart(square), newTrianglePart(square).withTransform(mgl64.Vec3{3}, mgl64.Vec3{1, 1, 0})},
		"every node has a zero scale":    {newTrianglePart(square).withTransform(mgl64.Vec3{3}, mgl64.Vec3{})},
		"every triangle is degenerate":   {newTrianglePart([]mgl32.Vec3{{}, {1}, {2}, {900}, {901}, {902}})},
	} {
		t.Run(name, func(t *testing.T) {
			m := newPartModel(parts...)
			assertFraming(t, m, NewPose(m).ComputeBounds(scene.None), 0)
		})
	}
}

func TestFramingIncludesNearbyNodeThatAClipScalesUp(t *testing.T) {
	square := newTrianglePart(newGrid(mgl32.Vec3{}, 2, 2, 1))
	m := newPartModel(square, square.withTransform(mgl64.Vec3{3}, mgl64.Vec3{}))
	addClip(m, 1, scene.NodeScale, scene.InterpolationLinear, []float32{0, 1}, 0, 0, 0, 1, 1, 1)
	assertFraming(t, m, scene.Box{Min: mgl64.Vec3{-1, -1, 0}, Max: mgl64.Vec3{3, 1, 0}}, 0)
}

func TestFramingUsesSkinnedAndMorphedPositions(t *testing.T) {
	square := newGrid(mgl32.Vec3{}, 2, 2, 40)
	m := newPartModel(newTrianglePart(square, square[:6]), newTrianglePart(square).withTransform(mgl64.Vec3{0, 9000}, mgl64.Vec3{}))
	g := m.Meshes[0].Primitives[0].GetGeometry()
	// The first extra triangle is skinned to the distant joint, which has zero scale. A morph target translates the
	// second by 500 along X.
	g.Joints, g.Weights = [][][4]uint16{make([][4]uint16, len(g.Positions))}, [][]mgl32.Vec4{slices.Repeat([]mgl32.Vec4{{1}}, len(g.Positions))}
	g.MorphTargets = []scene.MorphTarget{{Positions: make([]mgl32.Vec3, len(g.Positions))}}
	for i := range 3 {
		g.Joints[0][len(square)+i][0], g.MorphTargets[0].Positions[len(square)+3+i][0] = 1, 500
	}
	m.Skins = []scene.Skin{{Joints: []int{0, 1}, InverseBindMatrices: []mgl64.Mat4{mgl64.Translate3D(0, 0, 7), mgl64.Ident4()}}}
	m.Nodes[0].Skin, m.Nodes[0].Weights = 0, []float32{1}
	assertFraming(t, m, scene.Box{Min: mgl64.Vec3{-1, -1, 7}, Max: mgl64.Vec3{1, 1, 7}}, 1e-6)
}

// As in a 3D scan, the outliers' distances are continuously distributed, with no gap between them and the main cloud.
func TestFramingOfLargeRotatedCloudWithOutliers(t *testing.T) {
	positions := newCloud(2*maxVisitedPointCount, 1)
	for i := 0; i < len(positions); i += 37 {
		positions[i] = positions[i].Mul(float32(math.Pow(1000, float64(i)/float64(len(positions)))))
	}
	m := newPartModel(newPointPart(positions))
	m.Nodes[0].Rotation = mgl64.QuatRotate(math.Pi/4, mgl64.Vec3{0, 0, 1})
	framed, _ := NewPose(m).ComputeFramingBounds(scene.None)
	if size := framed.GetSize(); !(size[0] > 2.7 && size[2] > 1.99 && framed.GetRadius() < 4) {
		t.Errorf("framed bounds are %v, expected the rotated cube of side 2 with a small margin", framed)
	}
}
