package export

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/config"
)

const modelPlaceholder, framePlaceholder = "{model}", "{frame}"

// HasModelPlaceholder reports whether pattern contains {model}, and so expands to a different path for each model.
func HasModelPlaceholder(pattern string) bool { return strings.Contains(pattern, modelPlaceholder) }

// CheckBatchPattern returns a usage error if fileCount exceeds 1 and pattern lacks {model}, because all images would have the
// same path.
func CheckBatchPattern(pattern string, fileCount int) error {
	if fileCount > 1 && !HasModelPlaceholder(pattern) {
		return config.NewUsageError("output: %d files require %s in the file name", fileCount, modelPlaceholder)
	}
	return nil
}

// ListModelNames returns a distinct value of {model} for each file: its base name without the extension. A repeated name gets a
// numeric suffix: "chair", "chair-2".
func ListModelNames(files []string) (names []string) {
	// Both maps have lower-case keys, because some file systems ignore case.
	isUsed, lastSuffixes := map[string]bool{}, map[string]int{}
	for _, file := range files {
		stem := getFileStem(file)
		name, key := stem, strings.ToLower(stem)
		for isUsed[strings.ToLower(name)] {
			lastSuffixes[key] = max(lastSuffixes[key], 1) + 1
			name = fmt.Sprint(stem, "-", lastSuffixes[key])
		}
		isUsed[strings.ToLower(name)] = true
		names = append(names, name)
	}
	return names
}

// ExpandPath replaces {model} in pattern with the model name.
func (e *Exporter) ExpandPath(pattern string) string {
	return strings.ReplaceAll(pattern, modelPlaceholder, e.getModelName())
}

func (e *Exporter) getNumberedPrefix() string {
	return filepath.Join(e.Workspace.GetSettings().ScreenshotDirectory, e.getModelName()+"-")
}

// FindUnusedStem returns a numbered path without an extension, such as chair-001. It selects the lowest number for which no
// file exists with the default extension of any export format.
func (e *Exporter) FindUnusedStem() string {
	for number := 1; ; number++ {
		stem := fmt.Sprintf("%s%03d", e.getNumberedPrefix(), number)
		if !slices.ContainsFunc(ListFormats(), func(f Format) bool { _, err := os.Lstat(stem + f.Extensions[0]); return err == nil }) {
			return stem
		}
	}
}

func (e *Exporter) getModelName() string {
	if document := e.Workspace.GetPrimary(); e.ModelName == "" && document != nil {
		return getFileStem(document.Input.Path)
	}
	return cmp.Or(e.ModelName, "screenshot")
}

func getFileStem(path string) string {
	if path == workspace.SamplePath {
		return "sample"
	}
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}
