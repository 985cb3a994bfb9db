package las

import (
	"slices"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/builder"
)

// pointAttributes is the intensity and the class of a point. It is stored in reader.colors until assignColors runs.
// Bytes 0 and 1 are the little-endian intensity, and byte 2 is the class.
type pointAttributes builder.Color

func (a pointAttributes) getIntensity() float32 { return float32(uint16(a[0]) | uint16(a[1])<<8) }
func (a pointAttributes) getClass() uint8       { return a[2] }

// classColors is indexed by the ASPRS standard point class. getClassColor maps a class beyond the last index to one of
// the entries after groundClass.
var classColors = [...]builder.Color{
	{170, 170, 170, 255}, // never classified
	{200, 200, 200, 255}, // unclassified
	{166, 124, 82, 255},  // ground
	{168, 208, 110, 255}, // low vegetation
	{104, 176, 76, 255},  // medium vegetation
	{48, 134, 62, 255},   // high vegetation
	{226, 104, 66, 255},  // building
	{232, 72, 200, 255},  // low noise
	{240, 220, 90, 255},  // model key point
	{70, 130, 220, 255},  // water
	{150, 96, 176, 255},  // rail
	{112, 116, 128, 255}, // road surface
	{214, 196, 150, 255}, // overlap
	{150, 222, 226, 255}, // guard wire
	{64, 200, 210, 255},  // conductor
	{246, 176, 52, 255},  // transmission tower
	{246, 150, 170, 255}, // wire connector
	{132, 140, 226, 255}, // bridge deck
	{255, 110, 230, 255}, // high noise
}

const groundClass = 2

// These are the evenly spaced stops of the colour ramps. Every stop is bright enough to be visible against the
// background and under eye-dome lighting.
var (
	intensityStops = []builder.Color{{124, 124, 124, 255}, {255, 255, 255, 255}}
	heightStops    = []builder.Color{{72, 84, 190, 255}, {44, 150, 176, 255}, {72, 190, 116, 255}, {190, 216, 72, 255}, {253, 231, 96, 255}}
)

// assignColors replaces the pointAttributes in r.colors with colours. It derives them from the first attribute that
// varies, in this order: intensity, class, height. If none varies, it uses the height. It returns the name of the
// attribute used.
func (r *reader) assignColors() string {
	if intensity := r.fitRamp(intensityStops, func(i int) float32 { return pointAttributes(r.colors[i]).getIntensity() }); intensity.scale > 0 {
		r.fillColors(func(i int) builder.Color { return intensity.getColor(pointAttributes(r.colors[i]).getIntensity()) })
		return "intensity"
	}
	if r.hasSeveralClasses() {
		r.fillColors(func(i int) builder.Color { return getClassColor(int(pointAttributes(r.colors[i]).getClass())) })
		return "class"
	}
	height := r.fitRamp(heightStops, func(i int) float32 { return r.positions[i][2] })
	r.fillColors(func(i int) builder.Color { return height.getColor(r.positions[i][2]) })
	return "height"
}

func (r *reader) fillColors(getColor func(pointIndex int) builder.Color) {
	const pointsPerTask = 1 << 16
	parallel.ForEachRange(len(r.colors), pointsPerTask, func(start, end int) {
		for i := start; i < end; i++ {
			r.colors[i] = getColor(i)
		}
	})
}

// hasSeveralClasses reports whether the points have more than one class. It counts "never classified" as unclassified,
// and ignores the noise classes.
func (r *reader) hasSeveralClasses() bool {
	const unclassified, lowNoise, highNoise = 1, 7, 18
	var firstClass uint8
	for _, attributes := range r.colors {
		switch class := max(pointAttributes(attributes).getClass(), unclassified); {
		case class == firstClass || class == lowNoise || class == highNoise:
		case firstClass != 0:
			return true
		default:
			firstClass = class
		}
	}
	return false
}

func getClassColor(class int) builder.Color {
	if class >= len(classColors) {
		class = groundClass + 1 + class%(len(classColors)-groundClass-1)
	}
	return classColors[class]
}

// ramp maps a range of values to colours.
type ramp struct {
	minValue, scale float32 // index into colors = (value - minValue) * scale; scale is 0 if the values do not vary
	colors          [256]builder.Color
}

// fitRamp returns a ramp that spans the 2nd to the 98th percentile of a sample of the values. The percentiles prevent
// outliers from reducing the contrast.
func (r *reader) fitRamp(stops []builder.Color, getValue func(pointIndex int) float32) *ramp {
	const sampleCount = 4096
	var values []float32
	for i := range builder.IterateSampleIndices(len(r.positions), sampleCount) {
		values = append(values, getValue(i))
	}
	slices.Sort(values)
	outlierCount := len(values) / 50
	m := &ramp{minValue: values[outlierCount]}
	if extent := values[len(values)-1-outlierCount] - m.minValue; extent > 0 {
		m.scale = float32(len(m.colors)-1) / extent
	}
	for i := range m.colors {
		position := float64(i*(len(stops)-1)) / float64(len(m.colors)-1)
		stop := min(int(position), len(stops)-2)
		for channel := range m.colors[i] {
			low, high := float64(stops[stop][channel]), float64(stops[stop+1][channel])
			m.colors[i][channel] = uint8(low + (high-low)*(position-float64(stop)) + 0.5)
		}
	}
	return m
}

func (m *ramp) getColor(value float32) builder.Color {
	return m.colors[uint8(min(max((value-m.minValue)*m.scale, 0), 255))]
}
