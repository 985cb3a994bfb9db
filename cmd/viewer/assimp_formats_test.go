package main_test

import (
	"strings"
	"testing"

	"orbitviewer/internal/format/assimp/assimptest"
	"orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/testutil/gltftest"
	"orbitviewer/internal/testutil/viewertest"
)

func newAssimpViewer(t *testing.T) *viewertest.Viewer {
	t.Parallel()
	viewer := viewertest.New(t)
	viewer.RequireImporter("viewer-import-assimp")
	return viewer
}

// buildTexturedCOLLADA returns a COLLADA document with an unlit square, textured with the image at imagePath.
func buildTexturedCOLLADA(imagePath string) string {
	return assimptest.BuildCOLLADA(`<library_images><image id="image"><init_from>`+imagePath+`</init_from></image></library_images>`+
		assimptest.BuildMaterial(`<constant><emission><texture texture="image" texcoord="uv"/></emission></constant>`)+
		"<library_geometries>"+assimptest.BuildGeometry("square", "0 0 0 1 0 0 1 1 0 0 1 0", "0 1 2 3")+"</library_geometries>",
		"<node>"+assimptest.BuildInstance("square")+"</node>")
}

func TestCOLLADATextureOnDiskAndInArchives(t *testing.T) {
	viewer := newAssimpViewer(t)
	files := map[string]string{"scene/b c.dae": buildTexturedCOLLADA("../images/green.png"), "images/green.png": string(gltftest.EncodePNG(1, green))}
	for name, content := range files {
		viewer.WriteFile("disk/"+name, []byte(content))
	}
	viewer.WriteFile("model.zip", []byte(formattest.BuildZip(t, files)))
	files["a.dae"], files["manifest.xml"] = "not the root", "<dae_root>./scene/b%20c.dae#scene</dae_root>"
	viewer.WriteFile("model.zae", []byte(formattest.BuildZip(t, files)))
	for _, path := range []string{"disk/scene/b c.dae", "model.zip", "model.zae"} {
		if r, g, _, _ := viewer.RenderImage("--strict", path).At(32, 32).RGBA(); g>>8 < 200 || r>>8 > 120 {
			t.Errorf("%s: the centre has red %d and green %d, expected the texture's green", path, r>>8, g>>8)
		}
	}
	viewer.ExpectFailure(1, []string{"green.png", "an input refers to it"}, "--output=disk/images/green.png", "disk/scene/b c.dae")
}

func TestImporterExecutableEnforcesFileAccessRule(t *testing.T) {
	viewer := newAssimpViewer(t)
	viewer.WriteFile("private.png", gltftest.EncodePNG(1, green))
	viewer.WriteFile("a/b/model.dae", []byte(buildTexturedCOLLADA("../../private.png")))
	if output := viewer.ExpectSuccess("--info", "a/b/model.dae").Stdout; !strings.Contains(output, "outside the allowed directories") {
		t.Errorf("expected the image outside the allowed directories to be rejected:\n%s", output)
	}
	viewer.ExpectSuccess("--info", "--strict", "--allow-folder=.", "a/b/model.dae")
}

func TestAssimpFormatsAreDetectedByContent(t *testing.T) {
	viewer, f := newAssimpViewer(t), assimptest.NewFBX()
	f.AddMesh(f.AddNode(0, "triangle", nil), []float64{0, 0, 0, 1, 0, 0, 0, 1, 0}, []int32{0, 1, ^2})
	mesh := assimptest.Mesh{Name: "triangle", Positions: [][3]float32{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, Faces: [][4]uint16{{0, 1, 2}}}
	for content, expected := range map[string]string{
		f.EncodeText(): "FBX 7.4", f.EncodeBinary(): "FBX 7.4", buildTexturedCOLLADA("a.png"): "COLLADA 1.4.1", assimptest.Build3DS(mesh.ToChunk(), nil): "3DS",
	} {
		output := viewer.ExpectSuccess("--info", "--json", viewer.WriteFile("model.bin", []byte(content))).Stdout
		formattest.AssertEqual(t, "format", viewertest.ParseJSON[struct{ Format string }](t, output).Format, expected)
	}
}

func TestAnimationTimeIsKeyTimeOfFBXTake(t *testing.T) {
	viewer, f := newAssimpViewer(t), assimptest.NewFBX()
	node := f.AddNode(0, "triangle", nil)
	f.AddMesh(node, []float64{0, 0, 0, 1, 0, 0, 0, 1, 0}, []int32{0, 1, ^2})
	f.AddCurves(f.AddClip("take", 5, 9), node, "Lcl Translation", assimptest.Curve{Component: "d|X", Seconds: []float64{5, 9}, Values: []float32{0, 4}, Flags: assimptest.Linear})
	output := viewer.ExpectSuccess("--info", "--json", "--animation-time=6", viewer.WriteFile("model.fbx", []byte(f.EncodeBinary()))).Stdout
	formattest.AssertEqual(t, "minimum x", viewertest.ParseJSON[struct{ Bounds scene.Box }](t, output).Bounds.Min.X(), 1)
}

func TestAssimpFailureAffectsOnlyOneFile(t *testing.T) {
	viewer := newAssimpViewer(t)
	viewer.WriteFile("valid.dae", []byte(buildTexturedCOLLADA("a.png")))
	viewer.WriteFile("cycle.dae", []byte(assimptest.BuildCOLLADA(`<library_nodes><node id="a"><instance_node url="#a"/></node></library_nodes>`, `<node><instance_node url="#a"/></node>`)))
	result := viewer.Run("--info", "--memory-limit=256", "cycle.dae", "valid.dae")
	if result.ExitCode != 1 || !strings.HasPrefix(result.Stderr, "viewer: cycle.dae: ") || strings.Count(result.Stderr, "\n") != 1 || !strings.Contains(result.Stdout, "2 triangles") {
		t.Errorf("exit code %d, stderr %q, stdout %q", result.ExitCode, result.Stderr, result.Stdout)
	}
}
