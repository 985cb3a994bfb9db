package export

import (
	"image"
	"slices"
	"strings"

	"orbitviewer/internal/config"
)

// Request describes one export.
type Request struct {
	Path string // may contain {model} and {frame}; if empty, a new PNG file in the screenshot directory
	// Settings is a copy of the workspace's settings. Only the options in requestOptionNames may be overridden in it.
	Settings config.Settings
	Size     image.Point // in pixels; the zero value selects the size of the view
	// If MatchesWindow is set, the frames include the grid, shadows and ambient occlusion that Settings enables, and exclude
	// the panels and the selection outline. Otherwise they are rendered as for --output, which includes those effects and the
	// panels only if the user has enabled them explicitly.
	MatchesWindow bool
}

// requestOptionNames are the options that the export command can override.
const requestOptionNames = "resolution no-background motion turntable duration frame-rate grid floor-shadow shadows ambient-occlusion"

// ParseRequest returns the Request for the arguments of an export command. overrides has the form "NAME=VALUE NAME=VALUE".
func ParseRequest(path, overrides string, settings config.Settings) (Request, error) {
	request := Request{Path: path, Settings: settings, MatchesWindow: true}
	for override := range strings.FieldsSeq(overrides) {
		name, value, hasValue := strings.Cut(override, "=")
		if names := strings.Fields(requestOptionNames); !hasValue || !slices.Contains(names, name) {
			return request, config.NewUsageError("export: %q is not NAME=VALUE with one of the names %s", override, strings.Join(names, ", "))
		}
		if err := request.Settings.Set(name, value); err != nil {
			return request, config.ToUsageError(err)
		}
		if name == "resolution" {
			request.Size = image.Pt(request.Settings.Width, request.Settings.Height)
		}
	}
	return request, CheckImagePath(path)
}
