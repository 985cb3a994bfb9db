package source

import (
	"errors"
	"fmt"
	"io"

	"orbitviewer/internal/base/bytesize"
)

// File is a read-only file that is safe for concurrent use. A read beyond Size returns io.EOF. If the file has become
// shorter than Size, a read of the missing bytes returns a truncation error. A read fails if the file has changed on
// disk since it was opened.
type File interface {
	io.ReaderAt
	Size() int64
	Name() string
}

type sizedFile struct {
	content io.ReaderAt
	name    string
	size    int64
}

func (f *sizedFile) Size() int64  { return f.size }
func (f *sizedFile) Name() string { return f.name }

func (f *sizedFile) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 {
		return 0, fmt.Errorf("%s: read offset %d is negative", f.name, offset)
	}
	availableBytes := int(max(0, min(int64(len(p)), f.size-offset)))
	if n, err := f.content.ReadAt(p[:availableBytes], offset); n < availableBytes {
		if errors.Is(err, io.EOF) {
			err = newTruncationError(f.name)
		}
		return n, err
	}
	if availableBytes < len(p) {
		return availableBytes, io.EOF
	}
	return availableBytes, nil
}

func newTruncationError(name string) error {
	return fmt.Errorf("%s was truncated while being read", name)
}

// ReadAll returns a copy of the content of f. The caller must first reserve f.Size() bytes with Source.Reserve.
func ReadAll(f File) ([]byte, error) { return ReadHeader(f, f.Size()) }

// ReadHeader returns the first byteCount bytes of f, or the whole file if it is shorter.
func ReadHeader(f File, byteCount int64) ([]byte, error) {
	data := make([]byte, min(byteCount, f.Size()))
	if _, err := f.ReadAt(data, 0); err != nil {
		return nil, err
	}
	return data, nil
}

func checkFileSize(byteCount uint64) error {
	if byteCount > uint64(MaxFileBytes) {
		return fmt.Errorf("file size %s exceeds the limit of %s", bytesize.Format(byteCount), bytesize.Format(uint64(MaxFileBytes)))
	}
	return nil
}
