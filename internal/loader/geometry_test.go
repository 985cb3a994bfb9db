package loader

import (
	"image/color"
	"strings"
	"testing"

	"orbitviewer/internal/format"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/testutil/gltftest"
)

func TestTangentsCountAgainstMemoryLimitOfTheirFile(t *testing.T) {
	const memoryBytes = 1 << 20
	b := gltftest.New()
	b.AddMeshNode(b.NewQuad().With("material", b.AddMaterial(`{"normalTexture": {"index": %d}}`, b.AddTexture(1, color.NRGBA{}))))
	path := b.Write(t, "quad.glb")
	var files fileSet
	model, err := files.openModel(t.Context(), Input{Path: path, MergedPaths: []string{path}, Limits: source.Limits{MemoryBytes: memoryBytes}}, format.Read)
	if err != nil {
		t.Fatal(err)
	}
	defer files.closeSources()
	process := files.newTangentProcessor(t.Context(), model)
	var results []*scene.Geometry
	for _, ref := range listPrimitives(model) {
		decoded, err := ref.getPrimitive(model).Decode()
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, process(ref, decoded))
		for files.sources[1].Reserve(64, "exhausting the second file's limit") == nil {
		}
	}
	if results[0].Tangents == nil || results[1].Tangents != nil {
		t.Errorf("tangents are %v and %v, expected tangents only in the first file", results[0].Tangents, results[1].Tangents)
	}
	if diagnostics := model.Report.ListDiagnostics(); len(diagnostics) != 1 || !strings.Contains(diagnostics[0].String(), "/meshes/1/primitives/0: per-triangle tangents") {
		t.Errorf("diagnostics are %v, expected one for the second mesh", diagnostics)
	}
}
