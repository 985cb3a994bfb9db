// Package libexec locates the importer and decoder executables. They link third-party libraries that the viewer does
// not link.
package libexec

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// installDirectory is the destination to which scripts/install copies the executables. It is relative to the directory
// of the viewer executable.
const installDirectory = "../libexec/orbitviewer"

// FindExecutable returns the path of the executable called name. library is used only in the error message. PATH is not
// searched, because an executable in PATH might belong to another version of the viewer.
func FindExecutable(name, library string) (string, error) {
	viewerPath, err := os.Executable()
	if err == nil {
		viewerPath, err = filepath.EvalSymlinks(viewerPath)
	}
	if err != nil {
		return "", fmt.Errorf("locating %s: %w", name, err)
	}
	directories := []string{filepath.Dir(viewerPath), filepath.Join(filepath.Dir(viewerPath), installDirectory)}
	for _, directory := range directories {
		if path, err := exec.LookPath(filepath.Join(directory, name)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("this format needs the executable %s, which is in neither %s nor %s; %s", name, directories[0], directories[1], FormatInstallHint(library))
}

// FormatInstallHint returns the part of an error message that explains how to install a missing executable. library is
// the library that the executable links.
func FormatInstallHint(library string) string {
	return fmt.Sprintf(`install the orbitviewer package, or install %s and run "make install" in the viewer's source directory`, library)
}
