package watch

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// dependencies are the directory entries that are traversed to resolve a set of paths. A change to any entry, such as a
// renamed ancestor or a retargeted symlink, can make a path refer to a different file. In the keys of both maps, only
// the last path component can be a symlink.
type dependencies struct {
	// entries maps each entry to the directory that it resolves to, or to "" if it is missing or a file.
	entries map[string]string
	// directories contains the parent directory of each entry. The value is false if all keys of entries in that
	// directory are directories. It is true if any of them is a file, a symlink or missing.
	directories map[string]bool
}

// findDependencies returns the dependencies of paths, which must be absolute.
func findDependencies(paths []string) *dependencies {
	d := &dependencies{entries: map[string]string{}, directories: map[string]bool{}}
	for _, path := range paths {
		d.resolvePath("", path)
	}
	return d
}

// resolvePath returns the directory that path resolves to, or "" if path is missing or not a directory. It records each
// traversed entry in d. A relative path is resolved against directory.
func (d *dependencies) resolvePath(directory, path string) string {
	const separator = string(filepath.Separator)
	if filepath.IsAbs(path) {
		volume := filepath.VolumeName(path)
		directory, path = volume+separator, path[len(volume):]
	}
	for component := range strings.SplitSeq(path, separator) {
		switch {
		case directory == "":
			return ""
		case component == "" || component == "." || component == "..":
			directory = filepath.Join(directory, component)
		default:
			directory = d.resolveEntry(directory, component)
		}
	}
	return directory
}

func (d *dependencies) resolveEntry(directory, name string) (resolved string) {
	entry := filepath.Join(directory, name)
	if resolved, isVisited := d.entries[entry]; isVisited {
		return resolved
	}
	d.entries[entry] = "" // terminates the recursion in a symlink cycle
	if info, err := os.Lstat(entry); err == nil && info.IsDir() {
		resolved = entry
	} else if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if target, err := os.Readlink(entry); err == nil {
			resolved = d.resolvePath(directory, target)
		}
	}
	d.entries[entry], d.directories[directory] = resolved, d.directories[directory] || resolved != entry
	return resolved
}
