package ply

import "orbitviewer/internal/format/builder"

// colorStatistics contains the data for inferring the channel range of an element's colours. The property type does not
// determine the range: for example, a float channel may range to 1 or to 255.
type colorStatistics struct {
	// Each colour increments at most one of these counts, according to whether its values indicate the range [0, 1],
	// [0, 255] or [0, 65535]. The values 0 and 1 indicate no range, because they occur in all three.
	unitRangeCount, byteRangeCount, uint16RangeCount int

	maxAlpha        float64
	maxTransparency uint8 // 255 minus the smallest decoded alpha
}

func (s *colorStatistics) addStatistics(other colorStatistics) {
	s.unitRangeCount, s.byteRangeCount, s.uint16RangeCount = s.unitRangeCount+other.unitRangeCount, s.byteRangeCount+other.byteRangeCount, s.uint16RangeCount+other.uint16RangeCount
	s.maxAlpha, s.maxTransparency = max(s.maxAlpha, other.maxAlpha), max(s.maxTransparency, other.maxTransparency)
}

// colorDecoder converts the colours of one element to 8 bits.
type colorDecoder struct {
	valueType  scalarType
	hasAlpha   bool
	scale      float64 // maps a channel to [0, 1]
	alphaScale float64 // maps alpha to [0, 1]; 0 if every alpha is 0, in which case the colours are opaque
	isBlended  bool    // some alpha is low enough to require blending
}

// newColorDecoder returns a decoder for the colours of e, or nil if e has no colours.
func newColorDecoder(e *element) *colorDecoder {
	if !e.hasSemantics(semanticRed, semanticBlue) {
		return nil
	}
	return &colorDecoder{valueType: e.valueTypes[semanticRed], hasAlpha: e.hasSemantics(semanticAlpha, semanticAlpha)}
}

// decodeColor writes the colour of record to destination, and adds it to statistics.
func (d *colorDecoder) decodeColor(record *record, statistics *colorStatistics, destination *builder.Color) {
	red, green, blue := record.values[semanticRed], record.values[semanticGreen], record.values[semanticBlue]
	switch {
	case red > 256 || green > 256 || blue > 256:
		statistics.uint16RangeCount++
	case red >= 2 || green >= 2 || blue >= 2:
		statistics.byteRangeCount++
	case red > 0 && red < 1 || green > 0 && green < 1 || blue > 0 && blue < 1:
		statistics.unitRangeCount++
	}
	destination[0], destination[1], destination[2] = builder.QuantizeChannel(red*d.scale), builder.QuantizeChannel(green*d.scale), builder.QuantizeChannel(blue*d.scale)
	if destination[3] = 255; !d.hasAlpha {
		return
	}
	alpha := record.values[semanticAlpha]
	if alpha > statistics.maxAlpha {
		statistics.maxAlpha = alpha
	}
	if d.alphaScale > 0 {
		destination[3] = builder.QuantizeChannel(alpha * d.alphaScale)
		statistics.maxTransparency = max(statistics.maxTransparency, 255-destination[3])
	}
}

// updateRange sets the scales from statistics, and reports whether they changed.
func (d *colorDecoder) updateRange(statistics colorStatistics) bool {
	const minTransparency = 4 // out of 255; a lower transparency is treated as rounding error, and is not blended
	previous := *d
	isFloat := d.valueType >= typeFloat32
	switch s := statistics; {
	case s.uint16RangeCount > s.byteRangeCount+s.unitRangeCount, s.uint16RangeCount > 0 && d.valueType == typeUint16:
		d.scale = 1.0 / 65535
	case s.unitRangeCount > s.byteRangeCount, s.unitRangeCount == s.byteRangeCount && isFloat:
		d.scale = 1
	default:
		d.scale = 1.0 / 255
	}
	switch maxAlpha := statistics.maxAlpha; {
	case maxAlpha == 0:
		d.alphaScale = 0
	case maxAlpha < 2:
		d.alphaScale = 1
	case maxAlpha <= 256:
		d.alphaScale = 1.0 / 255
	default:
		d.alphaScale = 1.0 / 65535
	}
	d.isBlended = statistics.maxTransparency >= minTransparency
	return d.scale != previous.scale || d.alphaScale != previous.alphaScale
}

// updateColorRanges infers each element's colour range from the statistics in chunks. It reports whether any range
// changed, in which case chunks must be decoded again.
func (r *reader) updateColorRanges(chunks []chunkOutput) (hasChanged bool) {
	updateDecoder := func(decoder *colorDecoder, getStatistics func(*chunkOutput) colorStatistics) {
		if decoder != nil {
			var total colorStatistics
			for i := range chunks {
				total.addStatistics(getStatistics(&chunks[i]))
			}
			hasChanged = decoder.updateRange(total) || hasChanged
		}
	}
	updateDecoder(r.vertexColors, func(chunk *chunkOutput) colorStatistics { return chunk.vertexColors })
	for i, e := range r.indexedElements {
		updateDecoder(e.colors, func(chunk *chunkOutput) colorStatistics { return chunk.elements[i].colors })
	}
	return hasChanged
}

func decodeSplatColor(record *record) builder.Color {
	color := builder.GetWhite()
	for channel, coefficient := range record.values[semanticSplatRed : semanticSplatBlue+1] {
		color[channel] = builder.QuantizeChannel(float64(builder.DecodeSplatColor(float32(coefficient))))
	}
	return color
}
