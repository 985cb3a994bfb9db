package obj

import (
	"sync"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
)

// lazyColors stores the vertex colours, and allocates them on the first call of setColor.
type lazyColors struct {
	once   sync.Once
	err    error
	values []builder.Color
}

// A file's channel range is [0, 1] or [0, 255], whichever most of its colours use. setColor stores one of these tags in
// the alpha channel of each colour, and resolveColors counts the tags.
const (
	tagUnset     = iota
	tagUnitRange // all channels below 2; stored multiplied by 255
	tagByteRange // a channel of 2 or more; stored unscaled
)

func (l *lazyColors) setColor(src *source.Source, vertexCount, vertexIndex int, rgb [3]float64) error {
	l.once.Do(func() { l.values, l.err = builder.AllocateSlice[builder.Color](src, vertexCount, "vertex colours") })
	if l.err != nil {
		return l.err
	}
	tag, scale := uint8(tagUnitRange), 1.0
	if rgb[0] >= 2 || rgb[1] >= 2 || rgb[2] >= 2 {
		tag, scale = tagByteRange, 1.0/255
	}
	l.values[vertexIndex] = builder.Color{builder.QuantizeChannel(rgb[0] * scale), builder.QuantizeChannel(rgb[1] * scale), builder.QuantizeChannel(rgb[2] * scale), tag}
	return nil
}

// resolveColors converts the colours to the file's channel range, and replaces the tags with an opaque alpha. Vertices
// without a colour become white. It returns nil if no vertex has a colour.
func (l *lazyColors) resolveColors() []builder.Color {
	var tagCounts [tagByteRange + 1]int
	for _, color := range l.values {
		tagCounts[color[3]]++
	}
	for i := range l.values {
		switch color := &l.values[i]; {
		case color[3] == tagUnset:
			*color = builder.GetWhite()
		case color[3] == tagUnitRange && tagCounts[tagByteRange] > tagCounts[tagUnitRange]:
			*color = builder.Color{color[0] / 255, color[1] / 255, color[2] / 255, 255}
		default:
			color[3] = 255
		}
	}
	return l.values
}
