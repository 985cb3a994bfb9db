package assets

import (
	"image"
	"testing"

	"orbitviewer/internal/format/gltf"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

func TestSampleIsValidSmallAndStatic(t *testing.T) {
	model, err := gltf.Read(source.NewFromBytes(t.Context(), SampleName, Sample, source.Limits{}))
	if err != nil {
		t.Fatal(err)
	}
	triangleCount := 0
	for _, node := range model.Nodes {
		if node.Name == "" {
			t.Error("a node has no name")
		}
		if node.Mesh == scene.None {
			continue
		}
		primitive := model.Meshes[node.Mesh].Primitives[0]
		if primitive.GetGeometry() == nil {
			geometry, err := primitive.Decode()
			if err != nil {
				t.Fatal(err)
			}
			primitive.Publish(geometry)
		}
		triangleCount += primitive.GetGeometry().GetIndexCount() / 3
	}
	if diagnostics := model.Report.ListDiagnostics(); len(diagnostics) > 0 {
		t.Errorf("unexpected diagnostics: %v", diagnostics)
	}
	height := animation.NewPose(model).ComputeBounds(scene.None).GetSize().Y()
	if triangleCount > 40_000 || len(Sample) > 400_000 || len(model.Clips) > 0 || height < 0.28 || height > 0.32 {
		t.Errorf("%d triangles, %d bytes, %d clips, height %v m; expected at most 40000 triangles and 400000 bytes, no clips, height 0.3 m",
			triangleCount, len(Sample), len(model.Clips), height)
	}
}

func TestIconDecodes(t *testing.T) {
	if icon := DecodeIcon(); icon == nil || icon.Bounds() != image.Rect(0, 0, 64, 64) {
		t.Error("the icon is not a 64×64 image")
	}
}
