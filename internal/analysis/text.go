package analysis

import (
	"cmp"
	"fmt"
	"strings"

	"orbitviewer/internal/base/bytesize"
	"orbitviewer/internal/base/sanitize"
	"orbitviewer/internal/base/units"
)

// FormatText formats the summary for a terminal, escaping control characters.
func (s *Summary) FormatText(displayUnit units.Unit) string {
	var text strings.Builder
	text.WriteString(sanitize.EscapeLine(s.File) + "\n")
	writeRow := func(label string, values ...string) {
		for _, value := range values {
			fmt.Fprintf(&text, "  %-12s %s\n", sanitize.EscapeLine(label), sanitize.EscapeLine(value))
			label = ""
		}
	}
	formatter := units.Formatter{MetresPerUnit: s.MetresPerUnit, Display: displayUnit}
	size, minPoint, maxPoint := s.Bounds.GetSize(), s.Bounds.Min, s.Bounds.Max
	writeRow("format", s.Format)
	for _, property := range s.Metadata {
		writeRow(property.Name, property.Value)
	}
	writeRow("draws", fmt.Sprintf("%s, %s, %s; %s in %s", formatNounCount(s.TriangleCount, "triangle"), formatNounCount(s.LineCount, "line"),
		formatNounCount(s.PointCount, "point"), formatNounCount(s.VertexCount, "vertex"), formatNounCount(s.DrawCallCount, "draw call")))
	if s.SplatCount > 0 {
		writeRow("splats", fmt.Sprintf("%d of the points, with spherical harmonics of degree %d", s.SplatCount, s.SplatDegree))
	}
	writeRow("size", formatter.FormatSize(size))
	writeRow("unit", units.Formatter{MetresPerUnit: s.MetresPerUnit}.FormatLength(1))
	writeRow("bounds", fmt.Sprintf("%.9g,%.9g,%.9g to %.9g,%.9g,%.9g", minPoint[0], minPoint[1], minPoint[2], maxPoint[0], maxPoint[1], maxPoint[2]))
	writeRow("holds", fmt.Sprintf("%s, %s, %s, %s, %s", formatNounCount(s.NodeCount, "node"), formatNounCount(s.MeshCount, "mesh"),
		formatNounCount(s.MaterialCount, "material"), formatNounCount(s.SkinCount, "skin"), formatNounCount(s.LightCount, "light")))
	writeRow("bytes", fmt.Sprintf("geometry %s, textures %s, animation %s", bytesize.Format(s.ByteCounts.Geometry), bytesize.Format(s.ByteCounts.Textures), bytesize.Format(s.ByteCounts.Animation)))
	var images []string
	for _, image := range s.Images {
		description := "unreadable"
		if image.Format != "" {
			description = fmt.Sprintf("%d×%d %s, %s (%s decoded)", image.Width, image.Height, image.Format, bytesize.Format(image.ByteCount), bytesize.Format(image.MemoryByteCount))
		}
		images = append(images, description+" "+image.Name)
	}
	writeRow("images", formatIndexedNames(images)...)
	if len(s.Scenes) > 1 {
		writeRow("scenes", formatIndexedNames(s.Scenes)...)
	}
	writeRow("cameras", formatIndexedNames(s.Cameras)...)
	writeRow("animations", formatIndexedNames(s.Clips)...)
	writeRow("variants", formatIndexedNames(s.Variants)...)
	writeRow("extensions", s.Extensions...)
	if s.Usage != nil {
		writeRow("meshes", formatUsageRows(s.Usage.Meshes)...)
		writeRow("materials", formatUsageRows(s.Usage.Materials)...)
	}
	var checks []string
	for _, check := range s.Budget {
		format := check.Metric.FormatAmount
		checks = append(checks, fmt.Sprintf("%s: %s of %s (%.0f%%)", check.Name, format(check.Amount), format(check.Limit), 100*float64(check.Amount)/float64(check.Limit)))
	}
	writeRow("budget", checks...)
	if s.Analysis != nil {
		s.Analysis.writeRows(writeRow, formatter)
	}
	if d := s.Deviation; d != nil {
		writeRow("deviation", fmt.Sprintf("max %s, mean %s, from this surface to the other file's", formatter.FormatLength(d.Max), formatter.FormatLength(d.Mean)))
	}
	writeRow("warnings", s.Warnings...)
	return text.String()
}

func (m *MeshAnalysis) writeRows(writeRow func(label string, values ...string), formatter units.Formatter) {
	watertightText, qualifier := "yes", ""
	if !m.IsWatertight {
		watertightText, qualifier = "no", "about "
	}
	writeRow("watertight", watertightText)
	writeRow("edges", fmt.Sprintf("%d open, %d non-manifold, %d flipped", m.OpenEdgeCount, m.NonManifoldEdgeCount, m.FlippedEdgeCount))
	if m.InvertedMeshCount > 0 {
		writeRow("inside out", fmt.Sprint(m.InvertedMeshCount, " of the meshes"))
	}
	writeRow("shells", fmt.Sprint(m.ShellCount))
	writeRow("area", formatter.FormatArea(m.Area))
	if m.CenterOfMass == nil {
		writeRow("volume", "none enclosed")
	} else {
		writeRow("volume", qualifier+formatter.FormatVolume(m.Volume))
		writeRow("mass centre", formatter.FormatPoint(*m.CenterOfMass))
	}
}

// formatUsageRows returns the first rows of a table as text lines. It omits a table of one row, which would repeat the totals.
func formatUsageRows(rows []Usage) (lines []string) {
	const maxRowCount = 5
	if len(rows) < 2 {
		return nil
	}
	const rowFormat = "%10v %10v %10v  %s"
	lines = append(lines, strings.TrimRight(fmt.Sprintf(rowFormat, "triangles", "draw calls", "memory", ""), " "))
	for _, row := range rows[:min(len(rows), maxRowCount)] {
		lines = append(lines, fmt.Sprintf(rowFormat, row.TriangleCount, row.DrawCallCount, bytesize.Format(row.ByteCount), strings.TrimSpace(fmt.Sprint(row.Index, " ", row.Name))))
	}
	if len(rows) > maxRowCount {
		lines = append(lines, fmt.Sprint(len(rows)-maxRowCount, " more; --json lists them"))
	}
	return lines
}

// formatNounCount returns, for example, "1 mesh" or "1200 meshes". The count has no thousands separators, because scripts
// parse it.
func formatNounCount(count int, noun string) string {
	if count != 1 {
		noun = cmp.Or(map[string]string{"mesh": "meshes", "vertex": "vertices"}[noun], noun+"s")
	}
	return fmt.Sprint(count, " ", noun)
}

func formatIndexedNames(names []string) (lines []string) {
	for i, name := range names {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(i, " ", name)))
	}
	return lines
}
