// Package pathlabel distinguishes files that have the same base name.
package pathlabel

import (
	"path/filepath"
	"strings"
)

// ListPrefixes returns, for each path, the shortest directory prefix that makes its base name unique among paths, such
// as "chair/glTF/". The prefix is empty if the base name is already unique.
func ListPrefixes(paths []string) []string {
	const separator = string(filepath.Separator)
	labelOffsets := map[string]int{} // maps each cleaned path to the byte offset at which its label starts
	for _, path := range paths {
		path = filepath.Clean(path)
		labelOffsets[path] = strings.LastIndex(path, separator) + 1
	}
	for hasChanged := true; hasChanged; {
		labelCounts := map[string]int{}
		for path, start := range labelOffsets {
			labelCounts[path[start:]]++
		}
		hasChanged = false
		for path, start := range labelOffsets {
			if labelCounts[path[start:]] > 1 && start > 0 {
				labelOffsets[path], hasChanged = strings.LastIndex(path[:start-1], separator)+1, true
			}
		}
	}
	prefixes := make([]string, len(paths))
	for i, path := range paths {
		path = filepath.Clean(path)
		prefixes[i], _ = filepath.Split(path[labelOffsets[path]:])
	}
	return prefixes
}

// ListLabels returns, for each path, its prefix from ListPrefixes followed by its base name.
func ListLabels(paths []string) []string {
	labels := ListPrefixes(paths)
	for i, path := range paths {
		labels[i] += filepath.Base(path)
	}
	return labels
}
