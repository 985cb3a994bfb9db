package off

import (
	"slices"

	"orbitviewer/internal/format/builder"
)

// palette contains the colours for colour map indices. It substitutes for Geomview's colour map, which is a separate
// file in a Geomview installation.
var palette = [...]builder.Color{
	{200, 200, 200, 255}, {214, 64, 58, 255}, {72, 168, 84, 255}, {62, 112, 206, 255}, {232, 200, 62, 255}, {156, 88, 188, 255},
	{66, 188, 198, 255}, {236, 138, 52, 255}, {228, 128, 172, 255}, {142, 98, 66, 255}, {162, 202, 72, 255}, {96, 104, 122, 255},
}

// colorStatistics records the observations that determine whether a file's colour channels have a maximum of 1 or of
// 255. For example, "1 0 0" is red if the maximum is 1, and almost black if it is 255.
type colorStatistics struct {
	hasByteRangeChannel bool // an RGB channel is at least 2, which implies the range [0, 255]
	hasAmbiguousColor   bool // a colour is valid in both ranges; see isAmbiguous
}

// isAmbiguous reports whether a colour is not black, and has only 0 and 1 in its first three channels.
func isAmbiguous(channels []float64) bool {
	return !slices.ContainsFunc(channels[:3], func(channel float64) bool { return channel != 0 && channel != 1 }) && slices.Contains(channels[:3], 1)
}

// decodeColor converts channels to a colour, and updates s. channels contains either a colour map index, or RGB or RGBA
// values. isFloat is true if the values were written as floating-point numbers. An ambiguous colour (see isAmbiguous)
// is divided by 255 if isByteRange is true and isFloat is false.
func (s *colorStatistics) decodeColor(channels []float64, isFloat, isByteRange bool) builder.Color {
	if len(channels) == 1 && channels[0] >= 0 && channels[0] < 1<<31 {
		return palette[int(channels[0])%len(palette)]
	}
	if len(channels) < 3 {
		return builder.GetDefaultColor()
	}
	// A value between 1 and 2 is treated as a slightly out-of-range value of [0, 1], not as a value of [0, 255].
	const minByteValue = 2
	scale := 1.0
	if channels[0] >= minByteValue || channels[1] >= minByteValue || channels[2] >= minByteValue {
		s.hasByteRangeChannel, scale = true, 1.0/255
	} else if !isFloat && isAmbiguous(channels) {
		if s.hasAmbiguousColor = true; isByteRange {
			scale = 1.0 / 255
		}
	}
	color := builder.Color{builder.QuantizeChannel(channels[0] * scale), builder.QuantizeChannel(channels[1] * scale), builder.QuantizeChannel(channels[2] * scale), 255}
	if len(channels) == 4 {
		if color[3] = builder.QuantizeChannel(channels[3]); channels[3] >= minByteValue {
			color[3] = builder.QuantizeChannel(channels[3] / 255)
		}
	}
	return color
}

// needsBlending reports whether colors contains a translucent colour. It returns false if every alpha is 0, because
// some exporters write 0 for opaque colours.
func needsBlending(colors []builder.Color) bool {
	const maxBlendedAlpha = 251 // a higher alpha is treated as 255 with a rounding error
	return slices.ContainsFunc(colors, func(c builder.Color) bool { return c[3] <= maxBlendedAlpha }) &&
		slices.ContainsFunc(colors, func(c builder.Color) bool { return c[3] > 0 })
}
