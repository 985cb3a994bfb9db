//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestUmaskAppliesOnlyToNewFile(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	path := filepath.Join(t.TempDir(), "file")
	assertModeAfterWrite := func(expected fs.FileMode) {
		writeErr := Write(path, []byte("content"))
		info, err := os.Stat(path)
		if err := errors.Join(writeErr, err); err != nil {
			t.Fatal(err)
		}
		if info.Mode() != expected {
			t.Errorf("mode %v, expected %v", info.Mode(), expected)
		}
	}
	assertModeAfterWrite(0o640)
	for _, mode := range []fs.FileMode{0o666, 0o600, 0o755} {
		if err := os.Chmod(path, mode); err != nil {
			t.Fatal(err)
		}
		assertModeAfterWrite(mode)
	}
}
