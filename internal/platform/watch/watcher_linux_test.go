package watch

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestPathResolutionChangesNotifyWithoutPolling(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile := func(path, text string) error {
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
	}
	setLink := func(path, target string) error { return errors.Join(os.Symlink(target, "new"), os.Rename("new", path)) }
	path, err := filepath.Abs("latest/export/model")
	if err := errors.Join(err, writeFile("a/v1/export/model", "1"), writeFile("a/v2/export/model", "2"), writeFile("store/file", "3"),
		setLink("a/current", "v1"), setLink("latest", "a/current")); err != nil {
		t.Fatal(err)
	}
	notifications := make(chan bool, 100)
	watcher := New(func() { notifications <- true })
	defer watcher.Close()
	watcher.isReliable = func(string) bool { return true } // the temporary directory may be on any file system
	for _, step := range []struct {
		name  string
		apply func() error
	}{
		{"write to the target", func() error { return writeFile("a/v1/export/model", "11") }},
		{"retarget the inner link", func() error { return setLink("a/current", "v2") }},
		{"write to the new target", func() error { return writeFile("a/v2/export/model", "22") }},
		{"swap two ancestors", func() error {
			return errors.Join(os.Rename("a/v1", "a/v0"), os.Rename("a/v2", "a/v1"), os.Rename("a/v0", "a/v2"))
		}},
		{"write after the swap", func() error { return writeFile("a/v2/export/model", "111") }},
		{"rename a distant ancestor", func() error { return os.Rename("a", "b") }},
		{"restore the ancestor", func() error { return os.Rename("b", "a") }},
		{"replace the file with a link", func() error { return setLink("a/v2/export/model", "../../../store/file") }},
		{"write to the linked file", func() error { return writeFile("store/file", "33") }},
		{"make a link cycle", func() error { return setLink("a/current", "../latest") }},
		{"break the cycle", func() error { return setLink("latest", "a/v1") }},
	} {
		watcher.SetPaths([]string{path})
		snapshot := NewSnapshot([]string{path})
		if err := step.apply(); err != nil {
			t.Fatal(err)
		}
		select {
		case <-notifications:
		case <-time.After(time.Minute):
			t.Fatalf("%s: timeout waiting for onChange", step.name)
		}
		if isPolling := watcher.stopPolling != nil; isPolling || !snapshot.HasChanged() {
			t.Errorf("%s: polling = %t and HasChanged() = %t, expected false and true", step.name, isPolling, snapshot.HasChanged())
		}
	}
}

func TestOnlyUnreliableParentDirectoryIsPolled(t *testing.T) {
	directory, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	watcher := New(func() {})
	defer watcher.Close()
	for unreliableDirectory, expected := range map[string]bool{directory: true, filepath.Dir(directory): false} {
		watcher.isReliable = func(candidate string) bool { return candidate != unreliableDirectory }
		if watcher.SetPaths([]string{filepath.Join(directory, "model")}); (watcher.stopPolling != nil) != expected {
			t.Errorf("%s is unreliable: polling = %t, expected %t", unreliableDirectory, !expected, expected)
		}
	}
}
