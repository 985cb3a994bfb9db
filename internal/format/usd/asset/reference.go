package asset

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"orbitviewer/internal/format/source"
)

// TilePlaceholder marks the position of the tile number in the path of a UDIM texture. A UDIM texture has one image per
// unit square of UV space.
const TilePlaceholder = "<UDIM>"

// FirstTile is the UDIM number of the tile that covers [0, 1] in U and V.
const FirstTile = 1001

// joinPath joins directory and assetPath. It returns an absolute path or a URL unchanged.
func joinPath(directory, assetPath string) string {
	if directory == "." || strings.HasPrefix(assetPath, "/") || strings.Contains(assetPath, ":") {
		return assetPath
	}
	return path.Join(directory, strings.ReplaceAll(assetPath, `\`, "/"))
}

// splitPackagePath splits a path such as "chair.usdz[wood.png]" into "chair.usdz" and "wood.png". For any other path it
// returns assetPath and "".
func splitPackagePath(assetPath string) (packagePath, entryPath string) {
	if i := strings.Index(strings.ToLower(assetPath), ".usdz["); i >= 0 && i+len(".usdz[") < len(assetPath) && strings.HasSuffix(assetPath, "]") {
		return assetPath[:i+len(".usdz")], assetPath[i+len(".usdz[") : len(assetPath)-1]
	}
	return assetPath, ""
}

// OpenLayer returns the layer that l refers to as assetPath. The error names the file.
func (l *Layer) OpenLayer(assetPath string) (*Layer, error) {
	return loadOnce(l.resolver, l.resolver.layersByPath, anchoredPath{l.src, l.directory, assetPath}, func() (*Layer, error) {
		if strings.HasPrefix(assetPath, "`") {
			return nil, fmt.Errorf("%q: variable expressions are not evaluated", assetPath)
		}
		// File format arguments are discarded, because only OpenUSD's plug-ins for non-USD formats use them.
		filePath, _, _ := strings.Cut(assetPath, ":SDF_FORMAT_ARGS:")
		if packagePath, entryPath := splitPackagePath(filePath); entryPath != "" {
			defaultLayer, err := l.OpenLayer(packagePath)
			if err != nil {
				return nil, err
			}
			return defaultLayer.OpenLayer(entryPath)
		}
		filePath = joinPath(l.directory, filePath)
		file, err := l.src.OpenData(filePath)
		if err != nil {
			return nil, err
		}
		if !IsLayerPath(filePath) {
			return nil, fmt.Errorf("%q: %w", filePath, ErrUnsupportedFormat)
		}
		opened, err := l.resolver.loadLayer(l.src, file, path.Dir(strings.ReplaceAll(filePath, `\`, "/")))
		if err != nil {
			return nil, fmt.Errorf("%q: %w", filePath, err)
		}
		return opened, nil
	})
}

// ErrUnsupportedFormat is the error for a reference to a non-USD file, such as MaterialX or Alembic.
var ErrUnsupportedFormat = errors.New("only USD files are read as layers")

// OpenImage returns the image file that l refers to as assetPath. The error names the file.
func (l *Layer) OpenImage(assetPath string) (source.File, error) {
	packagePath, entryPath := splitPackagePath(assetPath)
	if entryPath == "" {
		return l.src.OpenImage(joinPath(l.directory, assetPath))
	}
	defaultLayer, err := l.OpenLayer(packagePath)
	if err != nil {
		return nil, err
	}
	return defaultLayer.OpenImage(entryPath)
}

// recordReferences adds the asset paths of l, except UDIM patterns, to the input paths of l.src. This prevents an
// output file from overwriting a referenced file, including a file that composition does not use.
func (l *Layer) recordReferences() error {
	slices.Sort(l.AssetPaths)
	l.AssetPaths = slices.Compact(l.AssetPaths)
	for _, assetPath := range l.AssetPaths {
		if filePath, _ := splitPackagePath(assetPath); filePath != "" && !strings.Contains(filePath, TilePlaceholder) {
			if err := l.src.RecordImageReference(joinPath(l.directory, filePath)); err != nil {
				return l.resolver.budget.RecordError(err)
			}
		}
	}
	return nil
}

// NormalizePath returns assetPath as a clean path relative to the main file, so that paths from layers in different
// directories can be compared. It returns "" for an empty assetPath.
func (l *Layer) NormalizePath(assetPath string) string {
	if assetPath == "" {
		return ""
	}
	return path.Clean(joinPath(l.directory, assetPath))
}
