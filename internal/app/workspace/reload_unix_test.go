//go:build unix

package workspace

import (
	"os"
	"path/filepath"
	"testing"
)

func TestReloadUsesOriginalPathAfterWorkingDirectoryIsReplaced(t *testing.T) {
	path := writeModel(t, "a.glb", defaultTargetNames, "first")
	directory := filepath.Dir(path)
	t.Chdir(directory)
	f := newFixture(t, "a.glb")
	assertNoError(t, os.Rename(directory, directory+".old"))
	assertNoError(t, os.Rename(filepath.Dir(writeModel(t, "a.glb", defaultTargetNames, "second")), directory))
	if f.ReloadChangedFiles(); f.GetPrimary().Model.Nodes[0].Name != "second" {
		t.Errorf("node %q after the reload, expected second; log %q", f.GetPrimary().Model.Nodes[0].Name, f.log)
	}
}
