package atomicfile

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func assertFileContent(t *testing.T, path, expected string) {
	t.Helper()
	if actual, err := os.ReadFile(path); string(actual) != expected {
		t.Errorf("%s contains %q (error %v), expected %q", path, actual, err, expected)
	}
}

func TestWriteCreatesDirectoriesFollowsSymlinksAndRemovesTemporaryFile(t *testing.T) {
	directory := t.TempDir()
	path, linkPath := filepath.Join(directory, "new", "file"), filepath.Join(directory, "link")
	if err := Write(path, []byte("first")); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(path, linkPath); err != nil {
		t.Skip(err)
	}
	if err := Write(linkPath, []byte("second")); err != nil {
		t.Fatal(err)
	}
	assertFileContent(t, path, "second")
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("directory entries = %v, expected only the written file", entries)
	}
}

func TestWriteErrorNamesDestinationPath(t *testing.T) {
	readOnlyPath := filepath.Join(t.TempDir(), "protected")
	if err := os.WriteFile(readOnlyPath, []byte("original"), 0o444); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{readOnlyPath, filepath.Join(readOnlyPath, "child"), t.TempDir()} {
		if err := Write(path, []byte("other")); err == nil || !strings.HasPrefix(err.Error(), path+": cannot be written") || strings.Contains(err.Error(), ".viewer-") {
			t.Errorf("Write(%q) = %v, expected an error that names only that path", path, err)
		}
	}
	assertFileContent(t, readOnlyPath, "original")
}

func TestConcurrentWriteNewUsesDistinctPaths(t *testing.T) {
	prefix, contents := filepath.Join(t.TempDir(), "screenshot-"), strings.Split("abcdefgh", "")
	paths := make([]string, len(contents))
	var writers sync.WaitGroup
	for i, content := range contents {
		writers.Go(func() { paths[i], _ = WriteNew(prefix, ".png", []byte(content)) })
	}
	writers.Wait()
	for i, path := range paths {
		assertFileContent(t, path, contents[i])
	}
}
