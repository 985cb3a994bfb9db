// Package thumbnail renders thumbnails of models in a child process, and caches them as the freedesktop.org Thumbnail
// Managing Standard 0.9 specifies.
package thumbnail

import (
	"bytes"
	"cmp"
	"crypto/md5"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"orbitviewer/internal/base/userdir"
)

// Size is the width and height of a thumbnail in pixels. It is the standard's "large" size.
const Size = 256

// The keys of the PNG text attributes that identify a version of the model file.
const (
	uriKey              = "Thumb::URI"
	modificationTimeKey = "Thumb::MTime"
	byteCountKey        = "Thumb::Size"
)

// cacheEntry is the path and the PNG text attributes of the thumbnail for one version of a model file.
type cacheEntry struct {
	path       string // empty if there is no cache directory
	attributes map[string]string
}

// newCacheEntry returns the entry for the current version of modelPath. It returns an error if the model is unreadable, because
// the standard forbids reading or writing the thumbnail of an unreadable file.
func newCacheEntry(modelPath string) (cacheEntry, error) {
	info, err := os.Stat(modelPath)
	if err != nil {
		return cacheEntry{}, err
	}
	if !info.Mode().IsRegular() { // os.Open would block on a named pipe
		return cacheEntry{}, fmt.Errorf("%s: not a regular file", modelPath)
	}
	file, err := os.Open(modelPath)
	if err != nil {
		return cacheEntry{}, err
	}
	file.Close()
	absolutePath, err := filepath.Abs(modelPath)
	if err != nil {
		return cacheEntry{}, err
	}
	uri := formatFileURI(absolutePath)
	entry := cacheEntry{attributes: map[string]string{
		uriKey: uri, modificationTimeKey: strconv.FormatInt(info.ModTime().Unix(), 10), byteCountKey: strconv.FormatInt(info.Size(), 10),
		"Software": "orbitviewer",
	}}
	if directory, err := userdir.GetCacheDirectory(); err == nil {
		if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
			directory = filepath.Join(directory, "orbitviewer")
		}
		entry.path = filepath.Join(directory, "thumbnails", "large", formatFileName(uri))
	}
	return entry, nil
}

func formatFileName(uri string) string { return fmt.Sprintf("%x.png", md5.Sum([]byte(uri))) }

// formatFileURI returns the file URI of absolutePath, escaping only the bytes that RFC 2396 disallows in a path. net/url also
// escapes !'()*, which would change the URI's MD5 hash. That hash is the thumbnail's file name, so file managers would not find
// the thumbnail.
func formatFileURI(absolutePath string) string {
	uri := []byte("file:///")
	for _, c := range []byte(strings.TrimPrefix(filepath.ToSlash(absolutePath), "/")) {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("-_.!~*'():@&=+$,/", c) >= 0 {
			uri = append(uri, c)
		} else {
			uri = fmt.Appendf(uri, "%%%02X", c)
		}
	}
	return string(uri)
}

// ReadCached returns the cached thumbnail of the current version of a model. It returns nil and no error if there is none.
func ReadCached(modelPath string) (image.Image, error) {
	entry, err := newCacheEntry(modelPath)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(entry.path)
	if err != nil || !entry.matchesAttributes(readTextChunks(data)) {
		return nil, nil
	}
	thumbnail, _ := decodeThumbnail(data) // a corrupt file is a cache miss
	return thumbnail, nil
}

func (e cacheEntry) matchesAttributes(attributes map[string]string) bool {
	isEqual := func(key string) bool { return attributes[key] == e.attributes[key] }
	return isEqual(uriKey) && isEqual(modificationTimeKey) && (attributes[byteCountKey] == "" || isEqual(byteCountKey))
}

func decodeThumbnail(data []byte) (image.Image, error) {
	if header, err := png.DecodeConfig(bytes.NewReader(data)); err == nil && max(header.Width, header.Height) > Size {
		return nil, fmt.Errorf("thumbnail size %dx%d exceeds %d", header.Width, header.Height, Size)
	}
	return png.Decode(bytes.NewReader(data))
}

// writeFile atomically writes the PNG image in data to e.path, and adds e.attributes as text chunks. The file and its directory
// are created with the permissions that the standard requires: 0600 and 0700.
func (e cacheEntry) writeFile(data []byte) error {
	if e.path == "" {
		return errors.New("there is no cache directory")
	}
	directory := filepath.Dir(e.path)
	if err := os.MkdirAll(directory, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(directory, "orbitviewer-*") // mode 0600
	if err != nil {
		return err
	}
	_, err = file.Write(insertTextChunks(data, e.attributes))
	if err = cmp.Or(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), e.path)
	}
	if err != nil {
		os.Remove(file.Name())
	}
	return err
}
