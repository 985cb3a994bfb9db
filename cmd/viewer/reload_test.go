package main_test

import (
	"bufio"
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"io"
	"os"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
	"orbitviewer/internal/testutil/viewertest"
)

type statsReport struct {
	Frames      int
	Objects     int `json:"gl_objects"`
	Heap        int `json:"heap_bytes"`
	Finished    bool
	File, Error string
}

// scriptSession is a headless viewer process that receives its script incrementally on stdin.
type scriptSession struct {
	fixture *renderFixture
	stdin   io.Writer
	stdout  *bufio.Scanner
}

func startScriptSession(fixture *renderFixture, arguments ...string) *scriptSession {
	command := fixture.NewCommand(append([]string{"--headless", "--script=-"}, buildFrontViewArguments(arguments...)...)...)
	stdin, err := command.StdinPipe()
	requireNoError(fixture.t, err)
	stdout, err := command.StdoutPipe()
	requireNoError(fixture.t, err)
	requireNoError(fixture.t, command.Start())
	fixture.t.Cleanup(func() { _ = command.Wait() }) // the cancellation of t.Context kills the process
	session := &scriptSession{fixture, stdin, bufio.NewScanner(stdout)}
	session.queryLine("print-stats")
	return session
}

// queryLine executes commands and returns the line that they print. They must print exactly one line.
func (s *scriptSession) queryLine(commands string) string {
	s.fixture.t.Helper()
	fmt.Fprintln(s.stdin, commands)
	if !s.stdout.Scan() {
		s.fixture.t.Fatalf("viewer exited while executing %q", commands)
	}
	return s.stdout.Text()
}

// assertStateAfter executes commands. It then asserts that the centre pixel is expectedColor, and that the error from
// print-stats contains errorSubstring. If errorSubstring is empty, it asserts that there is no error.
func (s *scriptSession) assertStateAfter(description, commands string, expectedColor color.NRGBA, errorSubstring string) {
	s.fixture.t.Helper()
	actualError := viewertest.ParseJSON[statsReport](s.fixture.t, s.queryLine(commands+"\nscreenshot current.png\nprint-stats")).Error
	assertColor(s.fixture.t, description, s.fixture.LoadImage("current.png").GetCenterPixel(), expectedColor, 4)
	if (actualError == "") != (errorSubstring == "") || !strings.Contains(actualError, errorSubstring) {
		s.fixture.t.Errorf("%s: error = %q, expected %q", description, actualError, errorSubstring)
	}
}

func encodeSquareModel(t *testing.T, baseColor color.NRGBA) []byte {
	fixture := &renderFixture{Builder: gltftest.New(), t: t}
	fixture.AddMeshNode(fixture.newUnlitQuad(baseColor))
	return fixture.EncodeGLB()
}

func TestReloadAfterValidTruncatedAndAtomicWrites(t *testing.T) {
	fixture := newParallelFixture(t)
	path := fixture.WriteFile("model.glb", encodeSquareModel(t, red))
	session := startScriptSession(fixture, path)
	fixture.WriteFile("model.glb", encodeSquareModel(t, green))
	session.assertStateAfter("before the clock advances", "", red, "")
	session.assertStateAfter("valid file", "advance 0", green, "")

	data := encodeSquareModel(t, blue)
	for _, length := range []int{0, 10, len(data) / 2, len(data) - 8} {
		fixture.WriteFile("model.glb", data[:length])
		session.assertStateAfter(fmt.Sprint("file truncated to length ", length), "advance 0", green, "model.glb")
	}
	requireNoError(t, os.Rename(fixture.WriteFile("model.tmp", data), path))
	session.assertStateAfter("atomic rename", "advance 0", blue, "")

	requireNoError(t, os.Rename(path, path+"~"))
	session.assertStateAfter("file renamed to a backup", "advance 0", blue, "model.glb")
	fixture.WriteFile("model.glb", encodeSquareModel(t, red))
	session.assertStateAfter("watch disabled", "set watch false\ndismiss\nadvance 0", blue, "")
	session.assertStateAfter("watch re-enabled", "set watch true\nadvance 0", red, "")
}

func TestReloadWatchesBuffersAndTextures(t *testing.T) {
	fixture := newParallelFixture(t)
	texture := fixture.Add("textures", `{"source": %d}`, fixture.Add("images", `{"uri": "maps/paint.png"}`))
	fixture.AddMeshNode(fixture.newUnlitTexturedQuad(texture))
	fixture.AddNode(`{"mesh": %d, "translation": [9, 0, 0]}`, fixture.AddMesh(fixture.NewTriangle()))
	fixture.WriteFile("model.bin", fixture.GetBuffer())
	session := startScriptSession(fixture, fixture.WriteFile("model.gltf", fixture.EncodeJSON("model.bin")))
	session.assertStateAfter("missing texture", "advance 0", white, "")
	fixture.WriteFile("maps/paint.png", gltftest.EncodePNG(1, green))
	session.assertStateAfter("texture created in a new directory", "advance 0", green, "")

	redImage, encoded := image.NewNRGBA(image.Rect(0, 0, 256, 256)), new(bytes.Buffer)
	draw.Draw(redImage, redImage.Rect, image.NewUniform(red), image.Point{}, draw.Src)
	requireNoError(t, jpeg.Encode(encoded, redImage, &jpeg.Options{Quality: 100}))
	for format, data := range map[string][]byte{"PNG": gltftest.EncodePNG(1, red), "JPEG": encoded.Bytes()} {
		fixture.WriteFile("maps/paint.png", data[:len(data)*2/3])
		session.assertStateAfter("truncated "+format, "advance 0", green, "/images/0")
	}
	fixture.WriteFile("maps/paint.png", gltftest.EncodePNG(1, blue))
	fixture.WriteFile("model.bin", fixture.GetBuffer()[:len(fixture.GetBuffer())-12])
	session.assertStateAfter("buffer truncated in its last mesh", "advance 0", green, "model.gltf")
	fixture.WriteFile("model.gltf", fixture.EncodeJSON("new.bin"))
	session.assertStateAfter("missing buffer", "advance 0", green, "new.bin")
	fixture.WriteFile("new.bin", fixture.GetBuffer())
	session.assertStateAfter("buffer created", "advance 0", blue, "")

	requireNoError(t, os.Remove(fixture.GetPath("maps/paint.png")))
	session.assertStateAfter("texture removed", "advance 0", blue, "paint.png")
	session.assertStateAfter("explicit reload without the texture", "key F5", white, "")
}

func TestReloadWatchesUSDSublayers(t *testing.T) {
	fixture := newParallelFixture(t)
	writeSublayer := func(color string) {
		fixture.WriteFile("layers/paint.usda", []byte("#usda 1.0\nover \"Box\" { color3f[] primvars:displayColor = [("+color+")] }"))
	}
	writeSublayer("1, 0, 0")
	session := startScriptSession(fixture, fixture.WriteFile("model.usda", []byte("#usda 1.0\n( subLayers = [@layers/paint.usda@] )\ndef Cube \"Box\" {}")))
	session.assertStateAfter("initial sublayer", "set view base-color\nadvance 0", red, "")
	writeSublayer("0, 1, 0")
	session.assertStateAfter("modified sublayer", "advance 0", green, "")
	fixture.WriteFile("layers/paint.usda", []byte("#usda 1.0\nover \"Box\" {"))
	session.assertStateAfter("truncated sublayer", "advance 0", green, "paint.usda")
	writeSublayer("0, 0, 1")
	session.assertStateAfter("complete sublayer", "advance 0", blue, "")
}

func TestReloadPreservesCameraSelectionVisibilityAndTime(t *testing.T) {
	fixture := newParallelFixture(t)
	addAdjacentSquares(fixture)
	addTranslationClip(fixture, "translate", 1, "LINEAR", 0, 1)
	session := startScriptSession(fixture, fixture.writeModel())
	camera := session.queryLine("wheel -1\nsettle\nselect right\nhide left\nplay\nadvance 1\nprint-camera")

	fixture.Builder = gltftest.New()
	fixture.AddNode(`{"name": "new", "mesh": %d, "translation": [0, 50, 0]}`, fixture.AddMesh(fixture.newUnlitQuad(blue)))
	addAdjacentSquares(fixture)
	addTranslationClip(fixture, "translate", 2, "LINEAR", 0, 1)
	fixture.writeModel()
	type selectionWithBounds struct {
		selectionReport
		Bounds struct{ Min vec3 }
	}
	actual := viewertest.ParseJSON[selectionWithBounds](t, session.queryLine("advance 0.5\nprint-selection"))
	assertEqual(t, "selection with its new node index", actual.selectionReport, selectionReport{2, "right", true})
	assertVectorNear(t, "selection bounds at 1.5 s", actual.Bounds.Min, vec3{0.25, -0.5, 0}, 1e-6)
	assertEqual(t, "hidden node", viewertest.ParseJSON[selectionReport](t, session.queryLine("select left\nprint-selection")),
		selectionReport{1, "left", false})
	assertEqual(t, "camera", session.queryLine("print-camera"), camera)
}

func TestWindowReloadsOnFileChange(t *testing.T) {
	fixture := newSerialFixture(t)
	path := fixture.WriteFile("export/model.glb", nil)
	window := fixture.OpenWindow(append(buildFrontViewArguments(path), noOverlayFlags...)...)
	waitForCenterColor := func(description string, expected color.NRGBA) {
		window.WaitUntil(description, func() bool {
			return viewertest.GetColorDistance(window.CaptureScreen().Crop(image.Rect(0, 0, 64, 64)).GetCenterPixel(), expected) < 4
		})
	}
	fixture.WriteFile("export/model.glb", encodeSquareModel(t, red))
	waitForCenterColor("the initially invalid file is displayed", red)

	fixture.WriteFile("export/model.glb", encodeSquareModel(t, green)[:100])
	window.WaitUntil("the truncated file is reported", func() bool { return viewertest.ParseJSON[statsReport](t, window.Query("print-stats")).Error != "" })
	window.Execute("dismiss")
	waitForCenterColor("the previous model is displayed", red)
	requireNoError(t, os.Rename(fixture.WriteFile("export/model.tmp", encodeSquareModel(t, green)), path))
	waitForCenterColor("the atomically replaced file is displayed", green)

	requireNoError(t, os.RemoveAll(fixture.GetPath("export")))
	window.WaitUntil("the removed directory is reported", func() bool { return viewertest.ParseJSON[statsReport](t, window.Query("print-stats")).Error != "" })
	fixture.WriteFile("export/model.glb", encodeSquareModel(t, blue))
	waitForCenterColor("the file in the recreated directory is displayed", blue)
	assertEqual(t, "exit code", window.Quit(), 0)
}
