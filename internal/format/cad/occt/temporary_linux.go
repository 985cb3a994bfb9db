package occt

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// writeTemporaryFile writes data to an anonymous file, which is deleted even if the process is killed. It returns the
// file's path and a function that removes the file.
func writeTemporaryFile(data []byte) (path string, remove func(), err error) {
	descriptor, err := unix.MemfdCreate("model", unix.MFD_CLOEXEC)
	if err != nil {
		return "", nil, err
	}
	file := os.NewFile(uintptr(descriptor), "model")
	remove = func() { _ = file.Close() } // a Close error is irrelevant, because the content is discarded
	if _, err := file.Write(data); err != nil {
		remove()
		return "", nil, err
	}
	return fmt.Sprintf("/proc/self/fd/%d", descriptor), remove, nil
}
