package watch

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

type fileOperation struct {
	name  string
	apply func(path string) error
}

// listFileOperations returns operations to apply in order to a path whose parent directory does not initially exist.
func listFileOperations() []fileOperation {
	writeText := func(path, text string) error { return os.WriteFile(path, []byte(text), 0o644) }
	createFile := func(path string) error {
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), writeText(path, "1"))
	}
	return []fileOperation{
		{"created", createFile},
		{"rewritten", func(path string) error { return writeText(path, "22") }},
		{"replaced with equal size and modification time", func(path string) error {
			modTime := lookupFileInfo(path).ModTime()
			return errors.Join(writeText(path+".tmp", "33"), os.Chtimes(path+".tmp", modTime, modTime), os.Rename(path+".tmp", path))
		}},
		{"removed with its directory", func(path string) error { return os.RemoveAll(filepath.Dir(path)) }},
		{"recreated", createFile},
		{"renamed with its directory", func(path string) error { return os.Rename(filepath.Dir(path), filepath.Dir(path)+"~") }},
	}
}

func TestEveryFileOperationNotifiesAndChangesSnapshot(t *testing.T) {
	notifications := make(chan bool, 100)
	watcher := New(func() { notifications <- true })
	defer watcher.Close()
	paths := []string{filepath.Join(t.TempDir(), "export", "maps", "file")}
	for _, operation := range listFileOperations() {
		snapshot := NewSnapshot(paths)
		if watcher.SetPaths(paths); snapshot.HasChanged() {
			t.Fatalf("%s: HasChanged() = true before the operation", operation.name)
		}
		if err := operation.apply(paths[0]); err != nil {
			t.Fatal(err)
		}
		select {
		case <-notifications:
		case <-time.After(time.Minute):
			t.Fatalf("%s: timeout waiting for onChange", operation.name)
		}
		if !snapshot.HasChanged() {
			t.Errorf("%s: HasChanged() = false, expected true", operation.name)
		}
	}
}

func TestFileModifiedDuringReadCountsAsChanged(t *testing.T) {
	paths, now := []string{filepath.Join(t.TempDir(), "file")}, time.Now()
	for age, expected := range map[time.Duration]bool{time.Hour: false, time.Second: true, -time.Hour: false} {
		if err := errors.Join(os.WriteFile(paths[0], nil, 0o644), os.Chtimes(paths[0], now, now.Add(-age))); err != nil {
			t.Fatal(err)
		}
		if actual := NewSnapshot(nil).UpdateAfterRead(paths, now.Add(-time.Minute)).HasChanged(); actual != expected {
			t.Errorf("modified %v ago, read started 1m ago: HasChanged() = %t, expected %t", age, actual, expected)
		}
	}
}
