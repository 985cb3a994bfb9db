package ui

import (
	"testing"

	"orbitviewer/internal/analysis"
)

func TestElementCountNamesTheMostFrequentKind(t *testing.T) {
	for expected, counts := range map[string]analysis.Counts{
		"15 triangles": {TriangleCount: 15, PointCount: 20, SplatCount: 10},
		"16 points":    {TriangleCount: 15, PointCount: 20, SplatCount: 4},
		"16 splats":    {TriangleCount: 15, PointCount: 20, SplatCount: 16},
	} {
		if actual := formatElementCount(counts); actual != expected {
			t.Errorf("formatElementCount(%+v) = %q, expected %q", counts, actual, expected)
		}
	}
}
