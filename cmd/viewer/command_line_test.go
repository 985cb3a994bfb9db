package main_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/viewertest"
)

type infoReport struct {
	Triangles, Lines, Points int
	Bounds                   struct{ Min, Max vec3 }
	Warnings                 []string
}

func TestInfoCountsDefaultSceneWithoutOpenGL(t *testing.T) {
	fixture := newParallelFixture(t)
	// With this override, creating an OpenGL 4.1 context would fail.
	fixture.Env = append(fixture.Env, "MESA_GL_VERSION_OVERRIDE=2.1")
	cubes := fixture.AddNode(`{"mesh": %d, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": %d}}}}`,
		fixture.AddMesh(fixture.NewCube()), fixture.AddFloats("VEC3", 0, 0, 0, 3, 0, 0))
	outline := fixture.AddNode(`{"mesh": %d, "translation": [0, 4, -2]}`,
		fixture.AddMesh(fixture.NewTriangle().With("mode", 2), fixture.NewTriangle().With("mode", 0)))
	fixture.AddNode(`{"mesh": 0, "translation": [99, 0, 0]}`)
	fixture.Add("scenes", `{"nodes": [%d, %d]}`, cubes, outline)
	actual := viewertest.ParseJSON[infoReport](t, fixture.ExpectSuccess("--info", "--json", fixture.writeModel()).Stdout)
	assertEqual(t, "counts", [3]int{actual.Triangles, actual.Lines, actual.Points}, [3]int{24, 3, 3})
	assertEqual(t, "bounds", [2]vec3{actual.Bounds.Min, actual.Bounds.Max}, [2]vec3{{-0.5, -0.5, -2}, {3.5, 5, 0.5}})
	if actual.Warnings == nil || len(actual.Warnings) > 0 {
		t.Errorf("warnings = %#v, expected an empty list", actual.Warnings)
	}
	assertContainsAll(t, fixture.ExpectSuccess("--info", "model.glb").Stdout, "model.glb", "24 triangles", " 1 material,")
}

func TestInvalidFileExitsWithCode1(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewTriangle().With("indices", fixture.AddIndices(0, 1, 812)))
	fixture.writeModel()
	fixture.WriteFile("partial.glb", fixture.EncodeGLB()[:100])
	fixture.WriteFile("empty.gltf", nil)
	fixture.WriteFile("part.abc", []byte("Ogawa\xff"))
	for file, substrings := range map[string][]string{
		"model.glb": {"meshes[0].primitives[0]", "812"}, "partial.glb": {"truncated"},
		"empty.gltf": {"empty"}, "part.abc": {"Alembic"}, "absent.glb": {"no such file"},
	} {
		for _, mode := range []string{"--info", "--output=out.png", "--bench=1", "--headless --script=-"} {
			fixture.ExpectFailure(1, append(substrings, file), append(strings.Fields(mode), file)...)
		}
	}
	assertDirectoryEntries(fixture, ".", "empty.gltf", "model.glb", "part.abc", "partial.glb")
}

func TestUsageErrorExitsWithCode2(t *testing.T) {
	fixture := newParallelFixture(t)
	for flags, substring := range map[string]string{
		"--dampign=1": "dampign", "--damping=NaN": "damping", "--resolution=0,5": "resolution", "--up=sideways": "up",
		"--camera-view-angle=0": "camera-view-angle", "--min-distance=3 --max-distance=2": "min-distance",
		"--camera-position=1,2,3 --camera-focal-point=1,2,3": "camera-position",
	} {
		fixture.ExpectFailure(2, []string{substring}, append(strings.Fields(flags), "--output=out.png")...)
	}
}

func TestHelpAndVersionWriteToStdout(t *testing.T) {
	fixture := newParallelFixture(t)
	assertContainsAll(t, fixture.ExpectSuccess("--help").Stdout, "--output", "--info")
	assertContainsAll(t, fixture.ExpectSuccess("--version").Stdout, "viewer ")
}

func TestFlagsOverrideConfigFile(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.Env = append(fixture.Env, "XDG_CONFIG_HOME="+fixture.GetPath("settings"))
	const config = "background-color = [0, 0, 1]\r\n"
	fixture.WriteFile("settings/orbitviewer/config.toml", []byte(config))
	fixture.AddMeshNode(fixture.newUnlitQuad(green))
	renderModel := func(flags ...string) renderedImage {
		return fixture.RenderImage(append(flags, fixture.writeModel())...)
	}
	assertColor(t, "background from the config file", renderModel().NRGBAAt(0, 0), blue, 0)
	assertColor(t, "background from a flag", renderModel("--background-color=1,0,0").NRGBAAt(0, 0), red, 0)
	assertColor(t, "default background with --no-config", renderModel("--no-config").NRGBAAt(0, 0), quantizeColor(vec3{0.36, 0.372, 0.396}), 0)
	assertEqual(t, "config file contents", string(fixture.ReadFile("settings/orbitviewer/config.toml")), config)
}

func TestBenchReportsTimingsAndWritesFrameAt180Degrees(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewCube())
	report := viewertest.ParseJSON[map[string]any](t, fixture.ExpectSuccess(slices.Concat(baseFlags, frontViewFlags,
		[]string{"--bench=6", "--adaptive=false", "--view=normals", "--resolution=64,64", "--output=half.png", fixture.writeModel()})...).Stdout)
	getTiming := func(name string) float64 {
		value, _ := report[name].(float64)
		if !(value > 0) {
			t.Errorf("%s = %v, expected a positive number", name, report[name])
		}
		return value
	}
	getTiming("open_ms")
	getTiming("prepare_ms")
	median, maximum, total := getTiming("frame_ms_median"), getTiming("frame_ms_max"), getTiming("frame_ms_total")
	if median > maximum || total < maximum+2*median || total > 6*maximum+1e-9 {
		t.Errorf("inconsistent timings for 6 frames: %v", report)
	}
	assertColorRect(t, fixture.LoadImage("half.png"), encodeDirection(vec3{0, 0, -1}), -0.5, -0.5, 0.5, 0.5)
}

func TestScriptOpensPicksAndWritesScreenshot(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddNode(`{"name": "box \"one\"", "mesh": %d}`, fixture.AddMesh(fixture.NewCube()))
	fixture.WriteFile("steps.txt", []byte("\uFEFF# a comment\r\nopen my model.glb\r\n\r\nset view normals\r\nset camera-position 0,0,10\r\npick 40 24\r\npick 1 1\r\nprint-camera\r\nscreenshot a b.png\r\n"))
	fixture.WriteFile("my model.glb", fixture.EncodeGLB())
	flags := slices.Concat(frontViewFlags, []string{"--resolution=64,64"})
	lines := strings.Split(fixture.ExpectSuccess(append(flags, "--camera-position=1,1,1", "--headless", "--script=steps.txt")...).Stdout, "\n")
	hit := viewertest.ParseJSON[viewertest.Hit](t, lines[0])
	assertVectorNear(t, "hit point", hit.Point, vec3{0.25, 0.25, 0.5}, 1e-9)
	assertEqual(t, "hit node", hit.Node, `box "one"`)
	assertEqual(t, "pick on the background", lines[1], "null")
	if camera := viewertest.ParseJSON[viewertest.Camera](t, lines[2]); math.Abs(camera.Height-2) > 1e-9 {
		t.Errorf("camera = %v, expected height 2", camera)
	}
	assertImagesMatch(t, "screenshot", fixture.LoadImage("a b.png"), fixture.RenderImage(append(flags, "--view=normals", "my model.glb")...), 0)

	fixture.WriteFile("invalid.txt", []byte("move 1 1\nno-such-command\n"))
	fixture.ExpectFailure(2, []string{"invalid.txt", "line 2", "no-such-command"}, "--headless", "--script=invalid.txt")
}
