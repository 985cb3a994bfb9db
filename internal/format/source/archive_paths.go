package source

import (
	"path"
	"slices"
	"strings"
)

// archiveFileSystem is the fileSystem of a model in an archive. Absolute names resolve from the archive root.
type archiveFileSystem struct {
	archive        *Archive
	modelDirectory string
}

func (f archiveFileSystem) resolvePath(name string) string {
	if path.IsAbs(name) {
		return name[1:]
	}
	return path.Join(f.modelDirectory, name)
}

func (f archiveFileSystem) openFile(name string, isImage bool) (File, error) {
	return f.archive.openEntry(f.resolvePath(name), isImage)
}

func (f archiveFileSystem) listDirectory(name string, _ bool) []string {
	return f.archive.directories[f.resolvePath(name)]
}

// findByBaseName returns the path, relative to the model's directory, of an entry with the same base name as name, or
// "". If several entries match, these criteria are applied in order:
// 1. The entry shares the most leading directories with the model's path.
// 2. The entry shares the most trailing directories with name.
// 3. The entry is in a directory named "textures".
// 4. The entry has the fewest path components.
func (f archiveFileSystem) findByBaseName(name string) string {
	modelComponents, nameComponents := strings.Split(f.modelDirectory, "/"), splitReversed(toFoldedName(name))
	var nearestName string
	var bestRank []int
	for _, entryName := range f.archive.namesByBaseName[nameComponents[0]] {
		directories := splitReversed(toFoldedName(entryName))[1:]
		rank := []int{
			countCommonComponents(strings.Split(entryName, "/"), modelComponents), countCommonComponents(directories, nameComponents[1:]),
			countCommonComponents(directories, []string{"textures"}), -len(directories),
		}
		if slices.Compare(rank, bestRank) > 0 {
			nearestName, bestRank = entryName, rank
		}
	}
	if nearestName == "" || f.modelDirectory == "." {
		return nearestName
	}
	entryComponents := strings.Split(nearestName, "/")
	commonCount := min(countCommonComponents(entryComponents, modelComponents), len(entryComponents)-1)
	return strings.Repeat("../", len(modelComponents)-commonCount) + path.Join(entryComponents[commonCount:]...)
}

func splitReversed(name string) []string {
	components := strings.Split(name, "/")
	slices.Reverse(components)
	return components
}

// countCommonComponents returns the length of the common prefix of a and b.
func countCommonComponents(a, b []string) (count int) {
	for count < min(len(a), len(b)) && a[count] == b[count] {
		count++
	}
	return count
}
