package stage

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"orbitviewer/internal/format/usd/asset"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/scene"
)

// maxWarningCount limits the number of distinct messages. It is larger than the diagnostic limit of scene.Report.
const maxWarningCount = 2000

// Warnings collects warnings, and merges the warnings of different prims that have the same message. It is safe for
// concurrent use.
type Warnings struct {
	mutex  sync.Mutex
	groups map[warning]warningGroup
}

type warning struct {
	kind    scene.DiagnosticKind
	message string
}

type warningGroup struct {
	firstPath        layer.Path // the lexicographically smallest path, so that goroutine scheduling does not affect the message
	hasMultiplePaths bool
}

// Warn records a warning about the prim at path. An empty path denotes the whole file.
func (w *Warnings) Warn(kind scene.DiagnosticKind, path layer.Path, format string, arguments ...any) {
	key := warning{kind, fmt.Sprintf(format, arguments...)}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.groups == nil {
		w.groups = map[warning]warningGroup{}
	}
	if group, exists := w.groups[key]; exists {
		w.groups[key] = warningGroup{min(group.firstPath, path), group.hasMultiplePaths || path != group.firstPath}
	} else if len(w.groups) < maxWarningCount {
		w.groups[key] = warningGroup{firstPath: path}
	}
}

// WarnUnsupported records a warning about a feature that the viewer does not support.
func (w *Warnings) WarnUnsupported(path layer.Path, format string, arguments ...any) {
	w.Warn(scene.IgnoredExtension, path, format, arguments...)
}

// WarnOpenError records a warning about a file that could not be read. fileKind, such as "texture", prefixes the
// message.
func (w *Warnings) WarnOpenError(path layer.Path, fileKind string, err error) {
	kind := scene.InvalidData
	if errors.Is(err, fs.ErrNotExist) {
		kind = scene.MissingFile
	} else if errors.Is(err, asset.ErrUnsupportedFormat) {
		kind = scene.IgnoredExtension
	}
	w.Warn(kind, path, "%s %v", fileKind, err)
}

// WriteWarnings adds one diagnostic for each message to report.
func (w *Warnings) WriteWarnings(report *scene.Report) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for key, group := range w.groups {
		prefix := ""
		if group.hasMultiplePaths {
			prefix = group.firstPath.String() + " and others: "
		} else if group.firstPath != "" {
			prefix = group.firstPath.String() + ": "
		}
		report.Add(key.kind, "", prefix+strings.ToValidUTF8(key.message, ""))
	}
}
