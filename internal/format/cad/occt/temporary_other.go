//go:build !linux

package occt

import (
	"errors"
	"os"
)

// writeTemporaryFile writes data to a temporary file. It returns the file's path and a function that removes the file.
func writeTemporaryFile(data []byte) (path string, remove func(), err error) {
	file, err := os.CreateTemp("", "orbitviewer-*")
	if err != nil {
		return "", nil, err
	}
	remove = func() { _ = os.Remove(file.Name()) } // on error, the operating system eventually deletes the temporary file
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		remove()
		return "", nil, err
	}
	return file.Name(), remove, nil
}
