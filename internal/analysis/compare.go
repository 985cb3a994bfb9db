package analysis

import (
	"fmt"
	"strings"

	"orbitviewer/internal/base/bytesize"
)

// FormatComparison formats the counts and sizes of two models as a text table, with the relative change of each.
func FormatComparison(first, second *Summary) string {
	var text strings.Builder
	const rowFormat = "  %-12s %12s %12s %9s\n"
	fmt.Fprintf(&text, "compared\n"+rowFormat, "", "first", "second", "change")
	formatCount := func(n int64) string { return fmt.Sprint(n) }
	for _, row := range []struct {
		label    string
		format   func(int64) string
		getValue func(*Summary) int64
	}{
		{"triangles", formatCount, func(s *Summary) int64 { return int64(s.TriangleCount) }},
		{"vertices", formatCount, func(s *Summary) int64 { return int64(s.VertexCount) }},
		{"draw calls", formatCount, func(s *Summary) int64 { return int64(s.DrawCallCount) }},
		{"materials", formatCount, func(s *Summary) int64 { return int64(s.MaterialCount) }},
		{"geometry", bytesize.Format[int64], func(s *Summary) int64 { return s.ByteCounts.Geometry }},
		{"textures", bytesize.Format[int64], func(s *Summary) int64 { return s.ByteCounts.Textures }},
		{"animation", bytesize.Format[int64], func(s *Summary) int64 { return s.ByteCounts.Animation }},
	} {
		a, b, change := row.getValue(first), row.getValue(second), "same"
		if a == 0 && b != 0 {
			change = "new"
		} else if a != b {
			change = fmt.Sprintf("%+.1f%%", 100*float64(b-a)/float64(a))
		}
		fmt.Fprintf(&text, rowFormat, row.label, row.format(a), row.format(b), change)
	}
	return text.String()
}
