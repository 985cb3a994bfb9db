//go:build unix

package source_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
)

func TestSymlinkTargetOutsideAllowedDirectoriesIsRejected(t *testing.T) {
	root := createFixtureDirectory(t)
	for name, target := range map[string]string{"out.png": "private/b.png", "link": "private", "in.bin": "download/model/data.bin"} {
		mustSucceed(0, os.Symlink(filepath.Join(root, target), filepath.Join(root, "download/model", name)))
	}
	src := openFixture(t, root)
	for _, reference := range []string{"out.png", "link/b.png"} {
		ft.AssertFailsWithoutAllocating(t, "outside", newOpenCall(src.OpenImage, reference))
	}
	for _, reference := range []string{"OUT.png", "LINK/B.png"} {
		ft.AssertFailsWithoutAllocating(t, "no such file", newOpenCall(src.OpenImage, reference))
	}
	ft.AssertEqual(t, "symlink within the model directory", string(mustSucceed(source.ReadAll(mustSucceed(src.OpenData("in.bin"))))), "download/model/data.bin")
}

func TestSpecialAndOversizedFilesAreRejected(t *testing.T) {
	root := createFixtureDirectory(t)
	modelDirectory := filepath.Join(root, "download/model")
	mustSucceed(0, syscall.Mkfifo(filepath.Join(modelDirectory, "pipe"), 0o600))
	mustSucceed(0, os.Truncate(filepath.Join(modelDirectory, "data.bin"), source.MaxFileBytes+1)) // the file is sparse, so it uses no disk space
	for name, expectedMessage := range map[string]string{"pipe": "not a regular file", "Maps": "is a directory", "data.bin": "limit of 4.00 GiB"} {
		ft.AssertFailsWithoutAllocating(t, expectedMessage, newOpenCall(openFixture(t, root).OpenData, name))
		ft.AssertFailsWithoutAllocating(t, expectedMessage, func() error {
			_, err := source.Open(t.Context(), filepath.Join(modelDirectory, name), source.Limits{})
			return err
		})
	}
}
