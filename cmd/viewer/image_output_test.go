package main_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
	"orbitviewer/internal/testutil/viewertest"
)

func TestBatchContinuesAfterInvalidFile(t *testing.T) {
	fixture := newParallelFixture(t)
	for i, baseColor := range []color.NRGBA{red, green, blue} {
		fixture.Builder = gltftest.New()
		fixture.AddNode(`{"mesh": %d, "translation": [%d, 0, 0]}`, fixture.AddMesh(fixture.NewCube().
			With("material", fixture.addUnlitTexturedMaterial(`{"index": %d}`, fixture.AddTexture(1, baseColor)))), 100*i)
		fixture.WriteFile([]string{"models/a.glb", "models/c.glb", "other/a.glb"}[i], fixture.EncodeGLB())
	}
	fixture.WriteFile("models/b.glb", []byte("glTF"))
	fixture.WriteFile("models/notes.txt", []byte("not a model"))
	result := fixture.Run(append(baseFlags, "--resolution=32,32", "--output=thumbs/{model}.png", "models", "other/a.glb")...)
	assertEqual(t, "exit code", result.ExitCode, 1)
	assertEqual(t, "stdout", result.Stdout, "")
	assertContainsAll(t, result.Stderr, "b.glb", "[1/4]", "[4/4]")
	assertDirectoryEntries(fixture, "thumbs", "a-2.png", "a.png", "c.png")
	for name, expected := range map[string]color.NRGBA{"a": red, "c": green, "a-2": blue} {
		assertColor(t, name, fixture.LoadImage("thumbs/"+name+".png").GetCenterPixel(), expected, 0)
	}
	assertImagesMatch(t, "batch image against single-file image", fixture.LoadImage("thumbs/c.png"),
		fixture.RenderImage(append(baseFlags, "--resolution=32,32", "models/c.glb")...), 0)
	fixture.ExpectFailure(2, []string{"{model}"}, "--output=one.png", "models")
}

func TestTransparentBackgroundHasStraightAlpha(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddNode(`{"mesh": %d, "translation": [0, 0.5, 0], "rotation": [0, 0, 0.1, 0.995]}`, fixture.AddMesh(fixture.newUnlitQuad(green)))
	fixture.AddNode(`{"mesh": %d, "translation": [0, -0.75, 0]}`, fixture.AddMesh(fixture.NewQuad().With("material",
		fixture.AddMaterial(`{"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 0.4]}, "extensions": {"KHR_materials_unlit": {}}}`))))
	frame := fixture.renderFrontView("--no-background", "--background-color=1,0,1")
	assertEqual(t, "background alpha", frame.NRGBAAt(0, 0).A, 0)
	assertColor(t, "opaque", sampleFrontView(frame, 0, 0.5), green, 0)
	assertColor(t, "blended", sampleFrontView(frame, 0, -0.75), color.NRGBA{0, 255, 0, 102}, 1)
	edgeCount, _ := frame.FindPixels(func(x, y int) bool { alpha := frame.NRGBAAt(x, y).A; return y < 32 && alpha > 0 && alpha < 255 })
	fringeCount, _ := frame.FindPixels(func(x, y int) bool {
		pixel := frame.NRGBAAt(x, y)
		return pixel.A > 0 && (pixel.R > 0 || pixel.G < 250)
	})
	if edgeCount < 32 || fringeCount > 0 {
		t.Errorf("%d anti-aliased edge pixels and %d pixels with a wrong color, expected at least 32 and 0", edgeCount, fringeCount)
	}
}

// Mesa, like most drivers, limits the viewport to 16,384 pixels per side.
func TestImageLargerThanMaxViewportIsTiled(t *testing.T) {
	t.Parallel()
	for _, size := range []image.Point{{32000, 8}, {8, 32000}} {
		t.Run(size.String(), func(t *testing.T) {
			fixture := newParallelFixture(t)
			// The view covers [-1, 1] vertically. The textured quad covers 3/4 of the width and height.
			fixture.AddNode(`{"mesh": %d, "scale": [%g, 1.5, 1]}`,
				fixture.AddMesh(fixture.newUnlitTexturedQuad(addQuadrantTexture(fixture))), 1.5*float64(size.X)/float64(size.Y))
			frame := fixture.renderFrontView(fmt.Sprintf("--resolution=%d,%d", size.X, size.Y))
			assertEqual(t, "size", frame.Rect.Max, size)
			quadrantSize := size.Mul(3).Div(8)
			for i, texel := range []color.NRGBA{red, green, blue, white} {
				topLeft := size.Div(8).Add(image.Pt(i%2*quadrantSize.X, i/2*quadrantSize.Y))
				count, bounds := frame.FindColor(texel, 0)
				assertEqual(t, fmt.Sprint("bounds of ", texel), bounds, image.Rectangle{topLeft, topLeft.Add(quadrantSize)})
				assertEqual(t, fmt.Sprint("pixel count of ", texel), count, quadrantSize.X*quadrantSize.Y)
			}
		})
	}
}

func TestTurntableWritesNumberedFrames(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewCube())
	fixture.ExpectSuccess(slices.Concat(baseFlags, frontViewFlags,
		[]string{"--view=normals", "--resolution=64,64", "--turntable=4", "--output=turn/cube.png", fixture.writeModel()})...)
	assertDirectoryEntries(fixture, "turn", "cube-000.png", "cube-001.png", "cube-002.png", "cube-003.png")
	for frameIndex, normal := range []vec3{{0, 0, 1}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}} {
		assertColorRect(t, fixture.LoadImage(fmt.Sprintf("turn/cube-%03d.png", frameIndex)), encodeDirection(normal), -0.5, -0.5, 0.5, 0.5)
	}
}

func TestStdoutContainsOnlyPNG(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewCube())
	fixture.Set("extensionsUsed", `["ACME_glitter"]`)
	result := fixture.ExpectSuccess("--resolution=48,32", "--output=-", fixture.writeModel())
	fixture.ExpectSuccess("--resolution=48,32", "--output=file.png", "model.glb")
	assertEqual(t, "stdout equals file.png", result.Stdout == string(fixture.ReadFile("file.png")), true)
	assertEqual(t, "size", viewertest.DecodePNG(t, []byte(result.Stdout)).Rect.Max, image.Pt(48, 32))
	assertEqual(t, "warning count", strings.Count(result.Stderr, "ACME_glitter"), 1)
}

func TestScreenshotKeyNeverOverwritesFile(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.newUnlitQuad(green))
	fixture.WriteFile("screenshots/model-002.png", []byte("original"))
	fixture.RunScript("key F12\nkey F12", buildFrontViewArguments("--screenshot-folder=screenshots", fixture.writeModel())...)
	assertDirectoryEntries(fixture, "screenshots", "model-001.png", "model-002.png", "model-003.png")
	assertEqual(t, "existing file contents", string(fixture.ReadFile("screenshots/model-002.png")), "original")
	assertImagesMatch(t, "screenshot", fixture.LoadImage("screenshots/model-003.png"), fixture.renderFrontView(), 0)
	fixture.ExpectFailure(2, []string{"x.bmp", "PNG"}, "--output=x.bmp", fixture.writeModel())
}

// A long batch of small images has several workers on a software rasteriser.
func TestLongBatchLogsInOrderAndLoadsLargeModelsCompletely(t *testing.T) {
	const fileCount, invalidIndex, largeIndex = 12, 5, 1 // a secondary worker starts with the file at index 1
	fixture, colors := newParallelFixture(t), [...]color.NRGBA{red, green, blue}
	var expectedLines []string
	for i := range fileCount {
		fixture.Builder = gltftest.New()
		imageData := gltftest.EncodePNG(1, colors[i%len(colors)])
		if i == largeIndex { // 171 MiB with mipmaps, which exceeds a secondary worker's eighth of --memory-limit
			var buffer bytes.Buffer
			requireNoError(t, png.Encode(&buffer, image.NewPaletted(image.Rect(0, 0, 8192, 4096), color.Palette{colors[i]})))
			imageData = buffer.Bytes()
		}
		fixture.AddMeshNode(fixture.newUnlitTexturedQuad(fixture.Add("textures", `{"source": %d}`, fixture.AddImage("image/png", imageData))))
		modelData, expectedLine := fixture.EncodeGLB(), fmt.Sprintf("[%d/%d] thumbs/%02d.png", i+1, fileCount, i)
		if i == invalidIndex {
			modelData, expectedLine = []byte("glTF"), "05.glb"
		}
		fixture.WriteFile(fmt.Sprintf("models/%02d.glb", i), modelData)
		expectedLines = append(expectedLines, expectedLine)
	}
	result := fixture.Run(buildFrontViewArguments("--memory-limit=1024", "--output=thumbs/{model}.png", "models")...)
	assertEqual(t, "exit code", result.ExitCode, 1)
	lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(result.Stderr), "\n"), func(line string) bool { return strings.Contains(line, "warning") })
	if len(lines) != fileCount {
		t.Fatalf("stderr = %q, expected %d lines besides warnings", result.Stderr, fileCount)
	}
	for i, line := range lines {
		if assertContainsAll(t, line, expectedLines[i]); i != invalidIndex {
			assertColor(t, line, fixture.LoadImage(fmt.Sprintf("thumbs/%02d.png", i)).GetCenterPixel(), colors[i%len(colors)], 0)
		}
	}
}
