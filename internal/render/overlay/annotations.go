package overlay

import (
	"image/color"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// Label is one line of text that refers to a world-space point. It is omitted while Anchor is outside the view.
type Label struct {
	Anchor mgl64.Vec3
	Text   string
}

// Legend is a box with a title, a colour bar and rows of text, at the bottom left of the view. Each part is optional.
type Legend struct {
	Title string
	Ramp  []color.NRGBA // evenly spaced stops of a vertical colour bar, from its bottom to its top
	Ticks []LegendTick  // drawn to the right of the colour bar
	Rows  []LegendRow   // drawn below the colour bar
}

// LegendTick labels a position on a colour bar, from 0 at the bottom to 1 at the top.
type LegendTick struct {
	Position float64
	Text     string
}

// LegendRow is a line of text. It is preceded by a colour swatch unless the alpha of Swatch is 0.
type LegendRow struct {
	Swatch color.NRGBA
	Text   string
}

// IsEqual reports whether l and other have the same content.
func (l *Legend) IsEqual(other *Legend) bool {
	return l.Title == other.Title && slices.Equal(l.Ramp, other.Ramp) && slices.Equal(l.Ticks, other.Ticks) && slices.Equal(l.Rows, other.Rows)
}

// Clone returns a deep copy of l.
func (l *Legend) Clone() Legend {
	return Legend{l.Title, slices.Clone(l.Ramp), slices.Clone(l.Ticks), slices.Clone(l.Rows)}
}

// SampleRamp returns the colour at position, from 0 to 1, by linear interpolation of the sRGB-encoded stops.
func SampleRamp(stops []color.NRGBA, position float64) color.NRGBA {
	index, fraction := math.Modf(position * float64(len(stops)-1))
	low, high := stops[int(index)], stops[min(int(index)+1, len(stops)-1)]
	interpolateChannel := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*fraction + 0.5) }
	return color.NRGBA{interpolateChannel(low.R, high.R), interpolateChannel(low.G, high.G), interpolateChannel(low.B, high.B), interpolateChannel(low.A, high.A)}
}
