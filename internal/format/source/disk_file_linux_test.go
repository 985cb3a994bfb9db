package source_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
)

func countDescriptorsUnder(directory string) (count int) {
	for _, link := range mustSucceed(filepath.Glob("/proc/self/fd/*")) {
		if target, _ := os.Readlink(link); strings.HasPrefix(target, directory) {
			count++
		}
	}
	return count
}

func TestFileIsOpenOnlyWhileBeingRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		root := createFixtureDirectory(t)
		src := openFixture(t, root)
		f := mustSucceed(src.OpenData("data.bin"))
		mustSucceed(source.ReadAll(f))
		ft.AssertEqual(t, "descriptor count after one read", countDescriptorsUnder(root), 0)

		readRepeatedly := func() {
			for range 100 {
				ft.AssertEqual(t, "content", string(mustSucceed(source.ReadAll(f))), "download/model/data.bin")
			}
		}
		var readers sync.WaitGroup
		for range 4 {
			readers.Go(readRepeatedly)
		}
		readers.Wait()
		readRepeatedly()
		ft.AssertEqual(t, "descriptor count between consecutive reads", countDescriptorsUnder(root), 1)
		time.Sleep(time.Second)
		ft.AssertEqual(t, "descriptor count when idle", countDescriptorsUnder(root), 0)

		readRepeatedly()
		src.Close()
		ft.AssertEqual(t, "descriptor count after Close", countDescriptorsUnder(root), 0)
		if _, err := source.ReadAll(f); !errors.Is(err, fs.ErrClosed) {
			t.Errorf("read after Close: error %v, expected fs.ErrClosed", err)
		}
	})
}

func TestReadOfChangedFileFails(t *testing.T) {
	for expectedMessage, changeFile := range map[string]func(path string) error{
		"data.bin was modified":       func(path string) error { return os.Chtimes(path, time.Time{}, time.Unix(1, 0)) },
		"data.bin cannot be reopened": os.Remove,
		"escapes": func(path string) error {
			return errors.Join(os.Remove(path), os.Symlink("../../private/b.png", path))
		},
	} {
		root := createFixtureDirectory(t)
		f := mustSucceed(openFixture(t, root).OpenData("data.bin"))
		mustSucceed(0, changeFile(filepath.Join(root, "download/model/data.bin")))
		ft.AssertFailsWithoutAllocating(t, expectedMessage, func() error { _, err := source.ReadAll(f); return err })
	}
}

func TestRejectedPathsAreListedSeparately(t *testing.T) {
	root := createFixtureDirectory(t)
	src, privatePath := openFixture(t, root), filepath.Join(root, "private/b.png")
	ft.AssertFailsWithoutAllocating(t, "outside", newOpenCall(src.OpenImage, "../../private/b.png"))
	if !slices.Equal(src.ListRejectedPaths(), []string{privatePath}) || slices.Contains(src.ListPaths(), privatePath) {
		t.Errorf("rejected paths %q, accessed paths %q", src.ListRejectedPaths(), src.ListPaths())
	}
}
