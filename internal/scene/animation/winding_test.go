package animation

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

func TestWindingMatchesWeightedMajorityOfJoints(t *testing.T) {
	for name, test := range map[string]struct {
		scales, bindScales [4]float64 // X scales of the mesh node and three joints
		weights            mgl32.Vec4 // joint weights; zero for a rigid primitive
		isMirrored         bool
	}{
		"rigid":                        {scales: [4]float64{1, -1, -1, -1}},
		"rigid and mirrored":           {scales: [4]float64{-1, 1, 1, 1}, isMirrored: true},
		"skinned node is ignored":      {scales: [4]float64{-1, 1, 1, 1}, weights: mgl32.Vec4{1}},
		"unused joint is mirrored":     {scales: [4]float64{1, -1, 1, 1}, weights: mgl32.Vec4{0, 1}},
		"only used joint is mirrored":  {scales: [4]float64{1, 1, 1, -1}, weights: mgl32.Vec4{0, 0, 1}, isMirrored: true},
		"mirrored weights sum to more": {scales: [4]float64{1, 1, -1, -1}, weights: mgl32.Vec4{0.4, 0.3, 0.3}, isMirrored: true},
		"singular joint is ignored":    {scales: [4]float64{1, 0, -1, 1}, weights: mgl32.Vec4{0.7, 0.2, 0.1}, isMirrored: true},
		"every joint is singular":      {scales: [4]float64{1, 0, 0, 0}, weights: mgl32.Vec4{0.7, 0.2, 0.1}},
		"mirrored in the bind pose":    {scales: [4]float64{1, -1, 1, 1}, bindScales: [4]float64{1: -1}, weights: mgl32.Vec4{1}},
	} {
		m := newHierarchy(scene.None, scene.None, scene.None, scene.None)
		m.Skins = []scene.Skin{{Joints: []int{1, 2, 3}, InverseBindMatrices: slices.Repeat([]mgl64.Mat4{mgl64.Ident4()}, 3)}}
		for node, scale := range test.scales {
			if m.Nodes[node].Scale[0] = scale; test.bindScales[node] != 0 {
				m.Skins[0].InverseBindMatrices[node-1][0] = test.bindScales[node]
			}
		}
		g, primitive := &scene.Geometry{Positions: make([]mgl32.Vec3, 3)}, new(scene.Primitive)
		if test.weights != (mgl32.Vec4{}) {
			g.Joints = [][][4]uint16{slices.Repeat([][4]uint16{{0, 1, 2}}, 3)}
			g.Weights = [][]mgl32.Vec4{slices.Repeat([]mgl32.Vec4{test.weights}, 3)}
		}
		primitive.Publish(g)
		m.Nodes[0].Skin = 0
		if actual := NewPose(m).IsMirrored(0, primitive); actual != test.isMirrored {
			t.Errorf("%s: IsMirrored is %v, expected %v", name, actual, test.isMirrored)
		}
	}
}
