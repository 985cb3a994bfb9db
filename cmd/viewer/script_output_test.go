package main_test

import (
	"image/color"
	"strings"
	"testing"
)

func TestScriptRunsForEachFileFromInitialState(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.WriteFile("a.glb", []byte("glTF"))
	fixture.WriteFile("b.glb", encodeSquareModel(t, red))
	fixture.WriteFile("other/b.glb", encodeSquareModel(t, green))
	// If a file inherited the previous file's state, the toggle would alternate and the dolly would accumulate.
	const script = "toggle background-color 0,0,1\nwheel -1\nsettle\nprint-camera\nscreenshot {model}-during.png\nquit\nno-such-command\n"
	result := fixture.RunWithInput(script, buildFrontViewArguments("--script=-", "--output=out/{model}.png", "a.glb", "b.glb", "other/b.glb")...)
	assertEqual(t, "exit code", result.ExitCode, 1)
	assertContainsAll(t, result.Stderr, "a.glb", "[2/3] out/b.png", "[3/3] out/b-2.png")
	firstCamera, secondCamera, _ := strings.Cut(strings.TrimSpace(result.Stdout), "\n")
	assertEqual(t, "camera", secondCamera, firstCamera)
	assertDirectoryEntries(fixture, "out", "b-2.png", "b.png")
	for name, expected := range map[string]color.NRGBA{"out/b.png": red, "out/b-2.png": green, "b-during.png": red, "b-2-during.png": green} {
		assertColor(t, name, fixture.LoadImage(name).GetCenterPixel(), expected, 0)
		assertColor(t, "background of "+name, fixture.LoadImage(name).NRGBAAt(0, 0), blue, 0)
	}
}

func TestScriptRunsOnceWithoutModelPlaceholder(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.WriteFile("a.glb", encodeSquareModel(t, red))
	fixture.WriteFile("b.glb", encodeSquareModel(t, green))
	assertEqual(t, "line count", len(fixture.RunScript("next-file\nprint-camera", buildFrontViewArguments("--output=one.png", "a.glb", "b.glb")...)), 1)
	assertColor(t, "image", fixture.LoadImage("one.png").GetCenterPixel(), green, 0)
}

func TestSetOutputSelectsFinalImage(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.WriteFile("a.glb", encodeSquareModel(t, red))
	fixture.WriteFile("b.glb", encodeSquareModel(t, green))
	fixture.RunScript("set output out/new.png\nopen b.glb", buildFrontViewArguments("--output=out/old.png", "a.glb")...)
	fixture.RunScript("set output", buildFrontViewArguments("--output=out/cancelled.png", "a.glb")...)
	fixture.RunScript("set output out/{model}.png\nset turntable 1", buildFrontViewArguments("a.glb", "b.glb")...)
	assertDirectoryEntries(fixture, "out", "a-000.png", "b-000.png", "new.png")
	assertColor(t, "final image", fixture.LoadImage("out/new.png").GetCenterPixel(), green, 0)

	fixture.WriteFile("fixed", []byte("set output one.png"))
	fixture.ExpectFailure(2, []string{"{model}"}, "--script=fixed", "--output={model}.png", "a.glb", "b.glb")
	fixture.WriteFile("turntable", []byte("set turntable 2"))
	fixture.ExpectFailure(2, []string{"turntable"}, "--script=turntable", "--output=-", "a.glb")
}

func TestWindowWritesOutputWhenItCloses(t *testing.T) {
	fixture := newSerialFixture(t)
	window := fixture.OpenWindow(buildFrontViewArguments(fixture.WriteFile("a.glb", encodeSquareModel(t, red)))...)
	window.Execute("set output final.png\nset background-color 0,0,1")
	assertEqual(t, "exit code", window.Quit(), 0)
	assertColor(t, "model", fixture.LoadImage("final.png").GetCenterPixel(), red, 0)
	assertColor(t, "background", fixture.LoadImage("final.png").NRGBAAt(0, 0), blue, 0)
}
