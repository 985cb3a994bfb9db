package thumbnail

import (
	"bytes"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFileNameMatchesSpecificationExample(t *testing.T) {
	if name := formatFileName(formatFileURI("/home/jens/photos/me.png")); name != "c6ee772d9e49320e97ec29a7eb5b1697.png" {
		t.Errorf("file name %s", name)
	}
	const expected = "file:///a%20b/(1)!,+&/%C3%A9%23%25%3F%3B%5B.glb"
	if uri := formatFileURI("/a b/(1)!,+&/é#%?;[.glb"); uri != expected {
		t.Errorf("URI %s, expected %s", uri, expected)
	}
}

// writeCachedModel writes a model file, and a thumbnail of the given width in a new cache directory.
func writeCachedModel(t *testing.T, width int) (modelPath string, entry cacheEntry) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	modelPath = filepath.Join(t.TempDir(), "a.stl")
	requireNoError(t, os.WriteFile(modelPath, []byte("solid"), 0o644))
	requireNoError(t, os.Chtimes(modelPath, time.Time{}, time.Unix(2000, 0)))
	entry, err := newCacheEntry(modelPath)
	requireNoError(t, err)
	var data bytes.Buffer
	requireNoError(t, png.Encode(&data, image.NewNRGBA(image.Rect(0, 0, width, 1))))
	requireNoError(t, entry.writeFile(data.Bytes()))
	return modelPath, entry
}

func TestCacheFileHasSpecifiedPathAndPermissions(t *testing.T) {
	modelPath, _ := writeCachedModel(t, Size)
	for name, expected := range map[string]fs.FileMode{"thumbnails": 0o700, "thumbnails/large": 0o700, "thumbnails/large/" + formatFileName(formatFileURI(modelPath)): 0o600} {
		info, err := os.Stat(filepath.Join(os.Getenv("XDG_CACHE_HOME"), name))
		if requireNoError(t, err); info.Mode().Perm() != expected {
			t.Errorf("%s has mode %v, expected %v", name, info.Mode().Perm(), expected)
		}
	}
	if thumbnail, err := ReadCached(modelPath); thumbnail == nil || thumbnail.Bounds().Dx() != Size {
		t.Errorf("thumbnail %v, error %v", thumbnail, err)
	}
}

func TestInvalidThumbnailIsACacheMiss(t *testing.T) {
	assertMiss := func(description, modelPath string) {
		t.Helper()
		if thumbnail, err := ReadCached(modelPath); thumbnail != nil || err != nil {
			t.Errorf("%s: thumbnail %T, error %v", description, thumbnail, err)
		}
	}
	modelPath, _ := writeCachedModel(t, Size+1)
	assertMiss("oversized thumbnail", modelPath)

	modelPath, _ = writeCachedModel(t, 1)
	requireNoError(t, os.Chtimes(modelPath, time.Time{}, time.Unix(1000, 0)))
	assertMiss("earlier modification time", modelPath)
	requireNoError(t, os.Truncate(modelPath, 1))
	requireNoError(t, os.Chtimes(modelPath, time.Time{}, time.Unix(2000, 0)))
	assertMiss("different file size", modelPath)

	modelPath, entry := writeCachedModel(t, 1)
	info, err := os.Stat(entry.path)
	requireNoError(t, err)
	for size := info.Size() - 1; size >= 0; size-- {
		requireNoError(t, os.Truncate(entry.path, size))
		assertMiss("truncated thumbnail", modelPath)
	}
}

func TestCacheIsNotUsedForAMissingModel(t *testing.T) {
	modelPath, _ := writeCachedModel(t, 1)
	requireNoError(t, os.Remove(modelPath))
	if thumbnail, err := ReadCached(modelPath); thumbnail != nil || err == nil {
		t.Errorf("thumbnail %T, error %v", thumbnail, err)
	}
}
