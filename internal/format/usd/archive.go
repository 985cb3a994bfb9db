package usd

import (
	"path"
	"slices"
	"strings"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/usd/asset"
	"orbitviewer/internal/format/usd/layer"
)

// RemoveReferencedLayers returns names without the layers that another layer references. names contains entry names of
// archive, and is modified in place. A referenced layer is only a part of a model, even though it is usually larger
// than the root layer. If every layer is referenced, names is returned unchanged.
func RemoveReferencedLayers(src *source.Source, archive *source.Archive, names []string) []string {
	layerNames := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !asset.IsLayerPath(name) })
	if len(layerNames) < 2 {
		return names
	}
	referencedNames := make([][]string, len(layerNames))
	// An unreadable layer is treated as having no references. Read reports the error if that layer is later opened as
	// the model.
	_ = parallel.TryEach(src.GetContext(), len(layerNames), func(i int) error {
		entry, err := src.OpenArchiveEntry(archive, layerNames[i])
		if err != nil {
			return nil
		}
		budget := layer.NewBudget(entry)
		defer budget.Close()
		if l, err := asset.NewResolver(entry, budget).OpenRootLayer(); err == nil && !l.IsPackaged {
			for _, assetPath := range l.AssetPaths {
				referencedNames[i] = append(referencedNames[i], path.Join(path.Dir(layerNames[i]), strings.Clone(l.NormalizePath(assetPath))))
			}
		}
		return nil
	})
	isReferenced := map[string]bool{}
	for i, layerName := range layerNames {
		for _, name := range referencedNames[i] {
			isReferenced[name] = isReferenced[name] || name != layerName && asset.IsLayerPath(name)
		}
	}
	if !slices.ContainsFunc(layerNames, func(name string) bool { return !isReferenced[name] }) {
		return names // the layers form a cycle
	}
	return slices.DeleteFunc(names, func(name string) bool { return isReferenced[name] })
}
