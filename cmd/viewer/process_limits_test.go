//go:build linux

package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
)

func TestResourceLimitsReduceDefaultMemoryLimit(t *testing.T) {
	fixture := newLimitedFixture(t)
	// large.3mf has about four million nodes, which require 4 GiB. Without resource limits, the default memory limit would allow that.
	fixture.WriteFile("large.3mf", encodeNested3MF(t, 21, 1))
	fixture.WriteFile("small.3mf", encodeNested3MF(t, 4, 1))
	for _, limitFlag := range []string{fmt.Sprint("--data=", 1<<30), fmt.Sprint("--as=", 4<<30)} {
		fixture.CommandPrefix = []string{"prlimit", limitFlag, "--core=0"}
		fixture.ExpectFailure(1, []string{"large.3mf", "memory limit"}, "--resolution=8,8", "--output=out.png", "large.3mf")
		fixture.ExpectSuccess("--resolution=8,8", "--output=out.png", "small.3mf")
	}
}

func TestFileCountMayExceedDescriptorLimit(t *testing.T) {
	const descriptorLimit, fileCount = 64, 150
	fixture := newParallelFixture(t)
	fixture.CommandPrefix, fixture.Env = []string{"prlimit", fmt.Sprint("--nofile=", descriptorLimit)}, append(fixture.Env, "GOMAXPROCS=4")
	for i := range fileCount {
		name := fmt.Sprintf("maps/%d.png", i)
		fixture.WriteFile(name, gltftest.EncodePNG(1, green))
		fixture.WriteFile(fmt.Sprintf("parts/%d.obj", i), []byte(triangleOBJ))
		fixture.AddMeshNode(fixture.newUnlitTexturedQuad(fixture.Add("textures", `{"source": %d}`, fixture.Add("images", `{"uri": %q}`, name))))
	}
	for _, arguments := range [][]string{{fixture.writeModel()}, {"--multi-file-mode=all", "parts"}} {
		assertEqual(t, "stderr", fixture.ExpectSuccess(append(arguments, "--resolution=8,8", "--output=out.png")...).Stderr, "")
	}
}

func TestWindowClosesModelFilesAfterLoad(t *testing.T) {
	fixture := newSerialFixture(t)
	writeTexturedOBJ(fixture, "export/m", "map_Kd wood.png")
	fixture.WriteFile("export/wood.png", gltftest.EncodePNG(1, green))
	window := fixture.OpenWindow("--resolution=64,64", "export/m.obj")
	window.Execute("settle")
	window.WaitUntil("no descriptor refers to the model's directory", func() bool {
		links, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", window.GetPID()))
		requireNoError(t, err)
		return len(links) > 0 && !slices.ContainsFunc(links, func(link string) bool {
			target, _ := os.Readlink(link)
			return strings.Contains(target, "/export")
		})
	})
}
