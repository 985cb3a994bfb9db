package format

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"orbitviewer/internal/format/source"
)

// maxComponentScanBytes limits the total size of the entries that removeComponents decompresses. removeComponents scans
// the smallest entries first, because an assembly's root file is usually small.
const maxComponentScanBytes = 64 << 20

// removeComponents returns names without the entries that another entry includes, so only the root file of each
// assembly remains. Entries are matched by base name, ignoring case.
func (r *registry) removeComponents(src *source.Source, archive *source.Archive, names []string) []string {
	candidates := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return r.importers[r.findByPath(name)].ListComponents == nil })
	if len(candidates) < 2 {
		return names
	}
	slices.SortStableFunc(candidates, func(a, b string) int { return cmp.Compare(archive.GetSize(a), archive.GetSize(b)) })
	toFoldedBaseName := func(name string) string { return strings.ToLower(path.Base(strings.ReplaceAll(name, `\`, "/"))) }
	isComponent, remainingBytes := map[string]bool{}, uint64(maxComponentScanBytes)
	for _, name := range candidates {
		if archive.GetSize(name) > remainingBytes {
			break
		}
		remainingBytes -= archive.GetSize(name)
		file, err := archive.Open(name)
		if err != nil {
			continue // the error is reported when the entry is loaded
		}
		references, _ := r.importers[r.findByPath(name)].ListComponents(src, file) // the error is reported when the entry is loaded
		for _, reference := range references {
			isComponent[toFoldedBaseName(reference)] = isComponent[toFoldedBaseName(reference)] || toFoldedBaseName(reference) != toFoldedBaseName(name)
		}
	}
	if roots := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return isComponent[toFoldedBaseName(name)] }); len(roots) > 0 {
		return roots
	}
	return names // every entry is a component, so the references form a cycle
}
