package geom

import (
	"orbitviewer/internal/base/srgb"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/scene"
)

var pointsSchema = schema{attributeNames: []string{"points"}, topology: scene.Points, decode: decodePoints}

// decodePoints returns the geometry of a Points prim at time. It stores colours as 8-bit sRGB, like the other point
// cloud importers.
func decodePoints(p *Plan, time float64) (*scene.Geometry, error) {
	const tableSize = 4096 // large enough that every 8-bit sRGB value occurs in encodedValues
	points, err := decodeVectors(p.attributes[0], time)
	if err != nil {
		return nil, err
	}
	g := &scene.Geometry{Positions: points}
	colors := p.decodeColors(&p.Parts[0], time, newElementCounts(1, len(points), len(points), len(points)))
	if !colors.isPresent() {
		return g, nil
	}
	if g.ByteColors, err = layer.Allocate[builder.Color](p.getBudget(), len(points), "geometry"); err != nil {
		return nil, err
	}
	var encodedValues [tableSize]uint8 // linear-to-sRGB table, filled lazily; an entry of 0 is recomputed on each use
	for i := range int32(len(points)) {
		color := colors.getColor(corner{point: i, faceVertex: i})
		for channel, linear := range color[:3] {
			index := int(linear*(tableSize-1) + 0.5)
			if encodedValues[index] == 0 {
				encodedValues[index] = builder.QuantizeChannel(srgb.Encode(float64(index) / (tableSize - 1)))
			}
			g.ByteColors[i][channel] = encodedValues[index]
		}
		g.ByteColors[i][3] = builder.QuantizeChannel(float64(color[3]))
	}
	return g, nil
}
