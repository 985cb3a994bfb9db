package main_test

import (
	"os"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
)

const triangleOBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"

// writeTexturedOBJ writes stem.obj and stem.mtl. statements is the body of the only material.
func writeTexturedOBJ(fixture *renderFixture, stem, statements string) {
	fixture.WriteFile(stem+".obj", []byte("mtllib "+stem[strings.LastIndex(stem, "/")+1:]+".mtl\nusemtl a\n"+triangleOBJ))
	fixture.WriteFile(stem+".mtl", []byte("newmtl a\n"+statements+"\n"))
}

func assertFileContent(fixture *renderFixture, name string, expected []byte) {
	fixture.t.Helper()
	if actual := fixture.ReadFile(name); string(actual) != string(expected) {
		fixture.t.Errorf("%s contains %.40q, expected %.40q", name, actual, expected)
	}
}

func TestOutputRejectsExtensionOfAnotherFormat(t *testing.T) {
	fixture := newParallelFixture(t)
	for _, path := range []string{"x.mov", "x.GLB", "x.blend", "x.mtl", "x.zip", "x.tga", "x.pdf"} {
		fixture.ExpectFailure(2, []string{path, "PNG"}, "--output="+path)
	}
	for _, line := range []string{"screenshot x.mp4", "capture-window x.gif", "set output x.mov", "export x.mov"} {
		fixture.ExpectFailure(2, []string{"line 1", line[strings.LastIndex(line, " ")+1:], "PNG"}, "--resolution=8,8", "--headless", "--script="+fixture.WriteFile("script", []byte(line)))
	}
	assertDirectoryEntries(fixture, ".", "script")
}

func TestOutputReplacesOnlyEmptyFileOrImage(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.WriteFile("m.obj", []byte(triangleOBJ))
	for name, content := range map[string][]byte{"tmp.Xk3fQ81zPa": nil, "png-without-extension": gltftest.EncodePNG(1, red), "x.png.part": []byte("\xff\xd8\xff\xe0")} {
		fixture.ExpectSuccess("--resolution=8,8", "--output="+fixture.WriteFile(name, content), "m.obj")
		assertEqual(t, "width of "+name, fixture.LoadImage(name).Rect.Dx(), 8)
	}
	fixture.ExpectSuccess("--resolution=8,8", "--output="+os.DevNull, "m.obj")

	fixture.WriteFile("script", []byte("screenshot notes-001.png"))
	for _, content := range []string{"BMW door handle\n", "BLENDER-v403\x00\x01"} {
		fixture.WriteFile("notes-001.png", []byte(content))
		for _, mode := range []string{"--output=notes-001.png", "--output=notes.png --turntable=2", "--output=notes-001.png --bench=1", "--headless --script=script"} {
			fixture.ExpectFailure(1, []string{"notes-001.png", "neither empty nor an image"}, append(strings.Fields(mode), "--resolution=8,8", "m.obj")...)
		}
		assertFileContent(fixture, "notes-001.png", []byte(content))
	}
}

func TestBatchPreservesTexturesOfOtherInputs(t *testing.T) {
	fixture, texture := newParallelFixture(t), gltftest.EncodePNG(1, red)
	// a.png is referenced by a later input, c.png by a later input that fails to load, and z.png by an earlier input.
	for _, stem := range []string{"a", "b", "c", "z"} {
		fixture.WriteFile("models/"+stem+".obj", []byte(triangleOBJ))
	}
	fixture.AddMeshNode(fixture.NewTriangle())
	fixture.Add("images", `{"uri": "z.png"}`)
	fixture.WriteFile("models/d.glb", fixture.EncodeGLB())
	writeTexturedOBJ(fixture, "models/m", "map_Kd A.PNG")
	writeTexturedOBJ(fixture, "models/n", "map_Kd c.png")
	fixture.WriteFile("models/n.obj", append(fixture.ReadFile("models/n.obj"), "f 1 2 99\n"...))
	protectedNames := []string{"models/a.png", "models/c.png", "models/z.png"}
	for _, name := range protectedNames {
		fixture.WriteFile(name, texture)
	}
	for _, resolution := range []string{"8,8", "16,16"} {
		result := fixture.Run("--resolution="+resolution, "--output=models/{model}.png", "models")
		assertEqual(t, "exit code", result.ExitCode, 1)
		assertEqual(t, "overwrite error count", strings.Count(result.Stderr, "an input refers to it"), len(protectedNames))
	}
	for _, name := range protectedNames {
		assertFileContent(fixture, name, texture)
	}
	for _, name := range []string{"models/b.png", "models/d.png", "models/m.png"} {
		assertEqual(t, "width of "+name+" after the second run", fixture.LoadImage(name).Rect.Dx(), 16)
	}
}

func TestOutputPreservesReferencedFileThatIsNotRead(t *testing.T) {
	fixture, texture := newParallelFixture(t), gltftest.EncodePNG(1, red)
	writeTexturedOBJ(fixture, "a/b/m", "map_Kd ../../outside.png\nmap_Ke missing.png")
	fixture.WriteFile("outside.png", texture)
	requireNoError(t, os.Symlink("a/b", fixture.GetPath("link")))
	for _, path := range []string{"outside.png", "link/../../outside.png", "link/missing.png"} {
		assertContainsAll(t, fixture.Run("--resolution=8,8", "--output="+path, "a/b/m.obj").Stderr, path+": not written")
	}
	assertFileContent(fixture, "outside.png", texture)
	assertDirectoryEntries(fixture, "a/b", "m.mtl", "m.obj")
}

func TestScreenshotPreservesTextureOfClosedModel(t *testing.T) {
	fixture, texture := newParallelFixture(t), gltftest.EncodePNG(1, red)
	writeTexturedOBJ(fixture, "first", "map_Kd wood.png")
	fixture.WriteFile("second.obj", []byte(triangleOBJ))
	fixture.WriteFile("wood.png", texture)
	fixture.WriteFile("script", []byte("open first.obj\nopen second.obj\nscreenshot wood.png"))
	fixture.ExpectFailure(1, []string{"line 3", "wood.png"}, "--resolution=8,8", "--headless", "--script=script")
	assertFileContent(fixture, "wood.png", texture)
}

func TestLongBatchDoesNotCreateTheMissingTextureOfAnEarlierModel(t *testing.T) {
	fixture := newParallelFixture(t)
	// a.obj loads slowly, so that a second worker renders b.obj first.
	const triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
	fixture.WriteFile("a.obj", []byte("mtllib a.mtl\nusemtl paint\n"+triangle+strings.Repeat("v 0.1234 0.5678 0.9012\n", 1_000_000)))
	fixture.WriteFile("a.mtl", []byte("newmtl paint\nmap_Kd b.png\n"))
	for _, name := range "bcdefgh" {
		fixture.WriteFile(string(name)+".obj", []byte(triangle))
	}
	result := fixture.Run(".", "--output={model}.png", "--resolution=16,16")
	assertEqual(t, "exit code", result.ExitCode, 1)
	assertContainsAll(t, result.Stderr, "b.png: not written", "[8/8] h.png")
}
