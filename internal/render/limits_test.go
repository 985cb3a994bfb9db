package render

import (
	"fmt"
	"slices"
	"testing"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/limits"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/testutil/gltftest"
)

func TestLimitsMatchTheShaderLayout(t *testing.T) {
	if expected := gpu.MaxAttributeCount - program.UVLocation; limits.MaxUVSetCount != expected {
		t.Errorf("MaxUVSetCount = %d, expected %d", limits.MaxUVSetCount, expected)
	}
}

func TestMorphTargetsOverTheDriverLimitAreReturnedAsDiagnostics(t *testing.T) {
	r, b := newTestRenderer(t), gltftest.New()
	b.AddMeshNode(b.NewCube().With("targets", fmt.Sprintf(`[{"POSITION": %d}]`, b.AddFloats("VEC3", make([]float32, 3*24)...))))
	for maxTexelCount, expected := range map[int][]scene.Diagnostic{
		24: nil,
		23: {{Kind: scene.Repair, Location: "/meshes", Message: "morph targets disabled: 24 texels exceed GL_MAX_TEXTURE_BUFFER_SIZE (23)"}},
	} {
		r.context.Device.MaxBufferTexelCount = maxTexelCount
		params := loadTestFrame(t, r, b)
		renderTestImage(t, r.NewOffscreenRenderer(), params)
		if actual := params.Model.Diagnostics; !slices.Equal(actual, expected) {
			t.Errorf("limit %d: diagnostics = %v, expected %v", maxTexelCount, actual, expected)
		}
		if actual := params.Pose.Model.Report.ListDiagnostics(); len(actual) > 0 {
			t.Errorf("limit %d: the model's report contains %v", maxTexelCount, actual)
		}
	}
}
