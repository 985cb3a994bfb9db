package animation

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

func getPosition(p *Pose, node int) mgl64.Vec3 { return p.WorldMatrices[node].Col(3).Vec3() }

// addPartMesh assigns node a mesh whose bounds are a unit cube centred at (x, 0, 0), and returns its geometry.
func addPartMesh(m *scene.Model, node int, x float64) *scene.Geometry {
	g := &scene.Geometry{Positions: []mgl32.Vec3{{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}, {}}}
	g.Bounds = scene.ComputeBounds(g.Positions)
	primitive := &scene.Primitive{}
	primitive.Publish(g)
	m.Nodes[node].Mesh, m.Nodes[node].Translation[0] = len(m.Meshes), x
	m.Meshes = append(m.Meshes, scene.Mesh{Primitives: []*scene.Primitive{primitive}})
	return g
}

func TestSetNodeOffsetsTranslatesSubtreesInWorldSpace(t *testing.T) {
	m := newHierarchy(scene.None, 0, 1, scene.None)
	m.Nodes[0].Scale, m.Nodes[0].Rotation = mgl64.Vec3{2, 2, 2}, mgl64.QuatRotate(1, mgl64.Vec3{0, 0, 1})
	clips := addClip(m, 2, scene.NodeTranslation, scene.InterpolationLinear, []float32{0, 1}, 0, 0, 0, 0, 0, 4)
	p, offsets := NewPose(m), []mgl64.Vec3{{0, 1, 0}, {3, 0, 0}, {}, {}}
	restMatrices := slices.Clone(p.WorldMatrices)
	p.SetNodeOffsets(offsets)
	offsets[0][1] = 7 // must have no effect, because SetNodeOffsets copies the slice
	for node, expected := range []mgl64.Vec3{{0, 1, 0}, {3, 1, 0}, {3, 1, 0}, {}} {
		assertNear(t, fmt.Sprint("node ", node), getPosition(p, node), expected)
	}
	p.Evaluate(clips, 0.5)
	assertNear(t, "the animated node", getPosition(p, 2), mgl64.Vec3{3, 1, 4})
	p.Evaluate(nil, 0)
	p.SetNodeOffsets(nil)
	version := p.Version
	if p.SetNodeOffsets(nil); !slices.Equal(p.WorldMatrices, restMatrices) || p.Version != version || p.OffsetVersion != 2 {
		t.Errorf("matrices %v, version %d and offset version %d; expected the rest pose, %d and 2", p.WorldMatrices, p.Version, p.OffsetVersion, version)
	}
}

func TestExplosionSeparatesSubassembliesBeforeTheirParts(t *testing.T) {
	// Node 0 is the parent of two subassemblies, nodes 1 and 2, with two parts each.
	m := newHierarchy(scene.None, 0, 0, 1, 1, 2, 2)
	for i, x := range []float64{7, 9, 11, 13} {
		addPartMesh(m, 3+i, x)
	}
	p := NewPose(m)
	explosion := NewExplosion(m, 0, p.ComputeBounds(scene.None))
	for amount, expected := range map[float64][4]float64{0: {7, 9, 11, 13}, 0.5: {5, 7, 13, 15}, 1: {2, 6, 14, 18}} {
		if bounds := explosion.Apply(p, amount); bounds != p.ComputeBounds(scene.None) {
			t.Errorf("amount %g: bounds %v, expected %v", amount, bounds, p.ComputeBounds(scene.None))
		}
		for i, x := range expected {
			assertNear(t, fmt.Sprint("part ", i, " at ", amount), getPosition(p, 3+i), mgl64.Vec3{x})
			assertNear(t, fmt.Sprint("mesh offset of part ", i, " at ", amount), explosion.GetMeshOffset(3+i), mgl64.Vec3{x}.Sub(m.Nodes[3+i].Translation))
		}
	}
}

func TestExplosionMovesASkeletonAsOnePart(t *testing.T) {
	// Node 0 is skinned by joints 1 and 2. Joint 2 has a rigid mesh too, and node 3 is another part.
	m := newHierarchy(scene.None, scene.None, 1, scene.None)
	skinned := addPartMesh(m, 0, 100)
	skinned.Joints, skinned.Weights = [][][4]uint16{make([][4]uint16, 3)}, [][]mgl32.Vec4{{{1}, {1}, {1}}}
	m.Nodes[0].Skin, m.Skins = 0, []scene.Skin{{Joints: []int{1, 2}, InverseBindMatrices: []mgl64.Mat4{mgl64.Ident4(), mgl64.Ident4()}}}
	addPartMesh(m, 2, 1)
	addPartMesh(m, 3, 5)
	p := NewPose(m)
	explosion := NewExplosion(m, 0, p.ComputeBounds(scene.None))
	explosion.Apply(p, 1)
	assertNear(t, "the root joint", getPosition(p, 1), mgl64.Vec3{-4})
	assertNear(t, "the second joint", getPosition(p, 2), mgl64.Vec3{-3})
	assertNear(t, "the skinned mesh's offset", explosion.GetMeshOffset(0), mgl64.Vec3{-4})
}
