package ui

import (
	"path/filepath"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/base/units"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/ui/humanize"
)

// formatElementCount formats the largest of the triangle, line, point and splat counts. PointCount includes the splats.
func formatElementCount(counts analysis.Counts) string {
	switch pointCount := counts.PointCount - counts.SplatCount; {
	case counts.SplatCount > max(counts.TriangleCount, counts.LineCount, pointCount):
		return humanize.FormatNounCount(counts.SplatCount, "splat")
	case pointCount > max(counts.TriangleCount, counts.LineCount):
		return humanize.FormatNounCount(pointCount, "point")
	case counts.LineCount > counts.TriangleCount:
		return humanize.FormatNounCount(counts.LineCount, "line")
	}
	return humanize.FormatNounCount(counts.TriangleCount, "triangle")
}

// formatDimensions formats the size of bounds along X, Y and Z.
func (u *UI) formatDimensions(bounds scene.Box) string {
	if bounds.IsEmpty() {
		return "nothing visible"
	}
	return u.getFormatter().FormatSize(bounds.GetSize())
}

func (d *Document) formatName() string {
	if d.IsSample {
		return "Sample"
	}
	return d.NamePrefix + filepath.Base(d.Model.Path)
}

// getFormatter returns the formatter for quantities in the primary model's units.
func (u *UI) getFormatter() units.Formatter {
	return u.Settings.GetFormatter(u.Primary.Model.MetresPerUnit)
}
