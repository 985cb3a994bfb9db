package analysis

import (
	"image/color"
	"strings"
	"testing"

	"orbitviewer/internal/base/units"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
	"orbitviewer/internal/testutil/gltftest"
)

// loadDefectiveModel loads a model with two cube nodes (only the second in the scene), a degenerate triangle,
// and a quad with an oversized texture.
func loadDefectiveModel(t *testing.T) *animation.Pose {
	b := gltftest.New()
	cube := b.AddMesh(b.NewCube())
	b.AddNode(`{"mesh": %d}`, cube)
	b.AddNode(`{"mesh": %d}`, cube)
	b.AddMeshNode(b.NewPrimitive(0, 0, 0, 1, 1, 1, 2, 2, 2))
	b.AddMeshNode(b.NewQuad().With("material", b.AddMaterial(`{"occlusionTexture": {"index": %d}}`, b.AddTexture(4097, make([]color.NRGBA, 4097)...))))
	b.Add("scenes", `{"nodes": [1, 2, 3]}`)
	b.Add("cameras", `{"name": "\u001b[2J", "type": "perspective", "perspective": {"yfov": 1, "znear": 1}}`)
	model, closeFiles, err := loader.LoadGeometry(t.Context(), loader.Input{Path: b.Write(t, "defective.glb")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(closeFiles)
	return animation.NewPose(model)
}

func TestSummaryHasCountsAndDiagnostics(t *testing.T) {
	pose := loadDefectiveModel(t)
	s := BuildSummary(pose, ValidateModel(t.Context(), pose.Model))
	if expected := (Counts{TriangleCount: 15, VertexCount: 31, DrawCallCount: 3}); s.Counts != expected || s.Bounds.Max[2] != 2 {
		t.Errorf("counts are %+v with bounds %v, expected %+v", s.Counts, s.Bounds, expected)
	}
	for _, expected := range []string{"/meshes/1: triangles without area: 1", "/images/0: 4097×1 pixels", `0 \x1b[2J`} {
		if !strings.Contains(s.FormatText(units.Auto), expected) {
			t.Errorf("%q is not in:\n%s", expected, s.FormatText(units.Auto))
		}
	}
}

func TestFindReferencingNodeResolvesPointers(t *testing.T) {
	pose := loadDefectiveModel(t)
	for pointer, expected := range map[string]int{
		"/nodes/0/scale": 0, "/meshes/0": 1, "/meshes/1/primitives/0": 2, "/materials/0": 3, "/images/0": 3,
		"/images/-1": scene.None, "/skins/-1": scene.None, "/nodes/4": scene.None, "/accessors/0": scene.None, "line 12": scene.None, "": scene.None,
	} {
		if actual := FindReferencingNode(pose, pointer); actual != expected {
			t.Errorf("%q: node is %d, expected %d", pointer, actual, expected)
		}
	}
}

func TestComparisonShowsRelativeChanges(t *testing.T) {
	first := Summary{TriangleCount: 200, VertexCount: 7, ByteCounts: scene.ByteCounts{Geometry: 3 << 20}}
	second := Summary{TriangleCount: 50, VertexCount: 7, ByteCounts: scene.ByteCounts{Geometry: 1536, Textures: 9}}
	actual := strings.Join(strings.Fields(FormatComparison(&first, &second)), " ")
	for _, expected := range []string{"triangles 200 50 -75.0%", "vertices 7 7 same", "geometry 3.0 MiB 1.5 KiB", "textures 0 B 9 B new"} {
		if !strings.Contains(actual, expected) {
			t.Errorf("%q is not in %q", expected, actual)
		}
	}
}
