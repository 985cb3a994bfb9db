//go:build linux

package main_test

import (
	"os"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
	"orbitviewer/internal/testutil/xserver"
)

func TestMissingDisplayIsReported(t *testing.T) {
	newParallelFixture(t).ExpectFailure(1, []string{"no display", "--output"})
}

func TestMissingOpenGL41IsReported(t *testing.T) {
	fixture := newSerialFixture(t)
	fixture.Env = append(fixture.Env, "MESA_GL_VERSION_OVERRIDE=3.3")
	fixture.ExpectFailure(1, []string{"OpenGL 4.1"}, "--output=out.png")
	xserver.Start(t)
	fixture.Env = append(fixture.Env, "DISPLAY="+os.Getenv("DISPLAY"))
	fixture.ExpectFailure(1, []string{"OpenGL 4.1"})
}

func TestFullDiskPreservesExistingImage(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewCube())
	original := gltftest.EncodePNG(1, red)
	fixture.WriteFile("images/out.png", original)
	// RLIMIT_FSIZE simulates a full disk. The shader cache is disabled because the limit would also apply to its files.
	fixture.CommandPrefix, fixture.Env = []string{"prlimit", "--fsize=100"}, append(fixture.Env, "MESA_SHADER_CACHE_DISABLE=true")
	fixture.ExpectFailure(1, []string{"out.png", "too large"}, "--resolution=64,64", "--view=normals", "--output=images/out.png", fixture.writeModel())
	assertEqual(t, "file contents", string(fixture.ReadFile("images/out.png")), string(original))
	assertDirectoryEntries(fixture, "images", "out.png")
}

func TestStdoutWriteErrorExitsWithCode1(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewCube())
	fixture.CommandPrefix = []string{"sh", "-c", `exec "$@" >/dev/full`, "sh"}
	for _, mode := range []string{"--output=-", "--info", "--info --json", "--bench=1", "--help"} {
		fixture.ExpectFailure(1, []string{"no space"}, append(strings.Fields(mode), "--resolution=8,8", fixture.writeModel())...)
	}
}

func TestUnwritableOutputPathIsReported(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewCube())
	original := gltftest.EncodePNG(1, red)
	requireNoError(t, os.Chmod(fixture.WriteFile("readonly.png", original), 0o444))
	fixture.WriteFile("directory.png/file", nil)
	for _, path := range []string{"readonly.png", "directory.png", "directory.png/file/out.png"} {
		fixture.ExpectFailure(1, []string{path, "cannot be written"}, "--resolution=8,8", "--output="+path, fixture.writeModel())
	}
	assertEqual(t, "read-only file contents", string(fixture.ReadFile("readonly.png")), string(original))
}

func TestOutputNeverOverwritesInput(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.newUnlitTexturedQuad(fixture.Add("textures", `{"source": %d}`, fixture.Add("images", `{"uri": "wood.png"}`))))
	fixture.Add("images", `{"uri": "unused.png"}`)
	inputs := map[string][]byte{
		"a.gltf": fixture.EncodeJSON("a.bin"), "a.bin": fixture.GetBuffer(), "wood.png": gltftest.EncodePNG(1, red),
		"unused.png": gltftest.EncodePNG(1, blue), "my.toml": []byte("grid = false\n"),
	}
	for name, data := range inputs {
		fixture.WriteFile(name, data)
	}
	requireNoError(t, os.Symlink("wood.png", fixture.GetPath("link.png")))
	for _, path := range []string{"a.gltf", "./a.bin", "wood.png", "unused.png", "link.png", "my.toml"} {
		result := fixture.Run("--resolution=8,8", "--config=my.toml", "--output="+path, "a.gltf")
		if result.ExitCode == 0 || !strings.Contains(result.Stderr, path) {
			t.Errorf("--output=%s: exit code %d, stderr %q; expected a failure that names the path", path, result.ExitCode, result.Stderr)
		}
	}
	for name, data := range inputs {
		assertEqual(t, name, string(fixture.ReadFile(name)), string(data))
	}
}

func TestConfigErrorReportsFileAndLine(t *testing.T) {
	fixture := newParallelFixture(t)
	for _, line := range []string{"damping = ", "dampign = 0.1", `damping = "soft"`, "damping = 7"} {
		fixture.WriteFile(".config/orbitviewer/config.toml", []byte("# comment\ngrid = false\n"+line+"\n"))
		fixture.ExpectFailure(2, []string{"config.toml", "line 3"}, "--info")
	}
	fixture.ExpectSuccess("--info", "--no-config")
}

func TestRenderingRequiresNoHomeDirectory(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.newUnlitQuad(green))
	fixture.Env = append(fixture.Env, "HOME="+fixture.WriteFile("not a directory", nil), "MESA_SHADER_CACHE_DIR=")
	assertEqual(t, "stderr", fixture.ExpectSuccess(append(baseFlags, "--resolution=64,64", "--output=out.png", fixture.writeModel())...).Stderr, "")
	assertColor(t, "model color", fixture.LoadImage("out.png").GetCenterPixel(), green, 0)
}
