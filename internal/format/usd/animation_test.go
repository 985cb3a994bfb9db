package usd

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

func TestTransformAnimationIsClampedToStageTimeRange(t *testing.T) {
	runInBothFormats(t, `( startTimeCode = 10 endTimeCode = 50 timeCodesPerSecond = 10 )
		def Mesh "M" {`+triangle+defineOperations("double translateZ.timeSamples = { 0: 0, 100: 100 }")+`token visibility.timeSamples = { 0: "inherited", 30: "invisible" } }`,
		nil, func(t *testing.T, m *scene.Model) {
			ft.AssertEqual(t, "duration and channel count", fmt.Sprint(m.Clips[0].Duration, len(m.Clips[0].Channels)), "4 2")
			assertPosition(t, animation.NewPose(m), "M", 0, mgl64.Vec3{0, 0, 10})
			assertPosition(t, evaluatePose(m, 3), "M", 0, mgl64.Vec3{0, 0, 40})
			ft.AssertEqual(t, "visibility", fmt.Sprint(evaluatePose(m, 1.9).Visible, evaluatePose(m, 2).Visible), "[true] [false]")
		})
}

func TestFullRotationsAboutAPivot(t *testing.T) {
	operations := defineOperations("float3 translate:pivot = (2, 0, 0)", "float rotateZ.timeSamples = { 5: 0, 197: 720 }", "!invert!xformOp:translate:pivot")
	runInBothFormats(t, `def Mesh "M" {`+triangle+operations+`}`, nil, func(t *testing.T, m *scene.Model) {
		for _, seconds := range []float64{0, 1, 2.3, 5.55, 8} {
			sin, cos := math.Sincos(seconds * math.Pi / 2)
			assertPosition(t, evaluatePose(m, seconds), "M", 1, mgl64.Vec3{2 - cos, -sin, 0})
		}
	})
}

func TestAnimatedPoints(t *testing.T) {
	const samples = `point3f[] points.timeSamples = { 0: [(0, 0, 0), (1, 0, 0), (0, 1, 0)], 24: [(0, 0, 0), (1, 0, 0), (0, 0, 2)], 72: [(0, 0, 0), (1, 0, 0), (0, -4, 0)] }`
	runInBothFormats(t, `def Mesh "M" {`+triangle+samples+`} def Points "P" {`+samples+`} def Sphere "S" { double radius.timeSamples = { 0: 1, 72: 4 } }
		def Mesh "Changing" {`+triangle+samples+`int[] faceVertexIndices.timeSamples = { 0: [0, 1, 2], 24: [2, 1, 0] } }`, nil, func(t *testing.T, m *scene.Model) {
		for _, name := range []string{"M", "P"} {
			assertPosition(t, evaluatePose(m, 0.5), name, 2, mgl64.Vec3{0, 0.5, 1})
			assertPosition(t, evaluatePose(m, 2.5), name, 2, mgl64.Vec3{0, -3, 0.5})
		}
		assertPosition(t, evaluatePose(m, 1), "S", 0, mgl64.Vec3{0, 0, -2})
		assertNumbers(t, "normal offset", getGeometry(t, m, "M").MorphTargets[1].Normals[0], "[0 -1 -1]")
		ft.AssertDiagnostic(t, m.Report, "</Changing>: point animation is ignored, because the topology changes")
	})
}

func TestAnimatedPointInstancer(t *testing.T) {
	runInBothFormats(t, `def PointInstancer "I" { rel prototypes = <M>; int[] protoIndices = [0, 0]; int64[] invisibleIds.timeSamples = { 0: [], 18: [1] }
		point3f[] positions.timeSamples = { 0: [(0, 0, 0), (5, 0, 0)], 24: [(0, 8, 0), (5, 0, 0)] }
		def Mesh "M" {`+triangle+defineOperations("double translateZ.timeSamples = { 0: 0, 24: 2 }")+`} }`, nil, func(t *testing.T, m *scene.Model) {
		assertPosition(t, evaluatePose(m, 0.5), "M", 0, mgl64.Vec3{0, 4, 1})
		ft.AssertEqual(t, "visibility", fmt.Sprint(len(m.Meshes), evaluatePose(m, 0.9).Visible), "1 [true true true false false]")
	})
}

func TestAnimatedMaterialAndLight(t *testing.T) {
	text := texturedMesh + `def DistantLight "L" { bool inputs:normalize = 1; float inputs:intensity.timeSamples = { 0: 1, 24: 2 } }` +
		defineMaterial("A", `color3f inputs:diffuseColor.timeSamples = { 0: (1, 0, 0), 24: (0, 1, 0) } float inputs:opacity.timeSamples = { 12: 1, 24: 0 }`, "")
	runInBothFormats(t, text, nil, func(t *testing.T, m *scene.Model) {
		pose := evaluatePose(m, 0.75)
		assertNumbers(t, "values", append(pose.Materials[0].BaseColor[:], pose.Lights[0].Intensity), "[0.25 0.75 0 0.5 1.75]")
		ft.AssertEqual(t, "alpha mode", m.Materials[0].AlphaMode, scene.Blend)
	})
}

// skinnedCharacter is a SkelRoot with a joint "a/b" at (0, 1, 0) that rotates about Z, and a mesh "M" whose bind
// transform translates by +1 in Y.
const skinnedCharacter = `SkelRoot "Character" { rel skel:skeleton = <Skeleton>; rel skel:animationSource = <Animation>
	def Mesh "M" {` + triangle + `token[] skel:joints = ["a/b", "a"]
		matrix4d primvars:skel:geomBindTransform = ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 1, 0, 1))
		int[] primvars:skel:jointIndices = [1, 9, 0, 0, 0, 1] ( interpolation = "vertex" elementSize = 2 )
		float[] primvars:skel:jointWeights = [1, 0, 1, 0, 2, 2] ( interpolation = "vertex" elementSize = 2 )
		token[] skel:blendShapes = ["raise"]; rel skel:blendShapeTargets = <Raise>
		def BlendShape "Raise" { int[] pointIndices = [0]; vector3f[] offsets = [(0, 0, 4)]; vector3f[] inbetweens:half = [(2, 0, 0)] ( weight = 0.5 ) } }
	def Mesh "Rigid" {` + triangle + `int[] primvars:skel:jointIndices = [1]; float[] primvars:skel:jointWeights = [1] }
	def Skeleton "Skeleton" { token[] joints = ["a", "a/b"]
		matrix4d[] bindTransforms = [((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)), ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 1, 0, 1))] }
	def SkelAnimation "Animation" { token[] joints = ["unknown", "a/b"]; float3[] translations = [(9, 9, 9), (0, 1, 0)]; half3[] scales = [(1, 1, 1), (1, 1, 1)]
		quatf[] rotations.timeSamples = { 0: [(1, 0, 0, 0), (1, 0, 0, 0)], 24: [(1, 0, 0, 0), (0.70710678, 0, 0, 0.70710678)] }
		token[] blendShapes = ["other", "raise"]; float[] blendShapeWeights.timeSamples = { 0: [1, 0], 24: [1, 1] } } }`

func TestSkeletonAndBlendShapes(t *testing.T) {
	runInBothFormats(t, "def "+skinnedCharacter, nil, func(t *testing.T, m *scene.Model) {
		assertPosition(t, animation.NewPose(m), "M", 1, mgl64.Vec3{1, 1, 0})
		end := evaluatePose(m, 1)
		for vertex, expected := range []mgl64.Vec3{{0, 1, 4}, {0, 2, 0}, {-0.5, 1.5, 0}} {
			assertPosition(t, end, "M", vertex, expected)
		}
		assertPosition(t, end, "Rigid", 1, mgl64.Vec3{1, 2, 0})
		assertPosition(t, evaluatePose(m, 0.25), "M", 0, mgl64.Vec3{1, 1, 0})
		assertPosition(t, evaluatePose(m, 0.75), "M", 0, mgl64.Vec3{1, 1, 2})
		ft.AssertEqual(t, "target names", fmt.Sprint(m.Meshes[0].MorphTargetNames), "[raise raise:half]")
		assertNoDiagnostics(t, m)
	})
}

func TestInstancesHaveSeparateJoints(t *testing.T) {
	text := `def "A" ( references = </Character> instanceable = true ) {}
		def "B" ( references = </Character> instanceable = true ) {` + defineOperations("double translateZ = 7") + "} over " + skinnedCharacter
	runInBothFormats(t, text, nil, func(t *testing.T, m *scene.Model) {
		second := m.Nodes[findNode(t, m, "B")].Children[0]
		assertPosition(t, evaluatePose(m, 1), "M", 1, mgl64.Vec3{0, 2, 0})
		assertNumbers(t, "height of the second instance", evaluatePose(m, 1).ComputeWorldPositions(second, getGeometry(t, m, "M"), nil)[1][2], "7")
		ft.AssertEqual(t, "mesh count", len(m.Meshes), 2)
	})
}
