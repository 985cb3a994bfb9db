package settings

import (
	"image/color"
	"math"
)

// ListColorMap returns the evenly spaced sRGB stops of the colour map, in order of position. The map runs from blue
// through yellow to red, which are distinguishable with red-green colour blindness.
func ListColorMap() []color.NRGBA {
	return []color.NRGBA{
		{48, 72, 184, 255}, {56, 140, 220, 255}, {112, 204, 200, 255}, {245, 232, 110, 255}, {250, 170, 55, 255}, {234, 96, 38, 255}, {190, 20, 40, 255},
	}
}

// The 8-bit sRGB grey levels of surfaces that have no value, or a value below ColorScale.Threshold.
const (
	NoValueGray        = 128
	BelowThresholdGray = 214
)

// ColorScale maps scalar values on a surface, such as wall thickness, to the colour map. StartValue maps to the first
// stop and EndValue to the last. StartValue may be greater than EndValue.
type ColorScale struct {
	StartValue, EndValue float64
	Threshold            float64 // values below Threshold are drawn in BelowThresholdGray
	IsLogarithmic        bool
}

// GetValue returns the value at a position in the colour map. The position ranges from 0 to 1.
func (s *ColorScale) GetValue(position float64) float64 {
	if s.IsLogarithmic {
		return s.StartValue * math.Pow(s.EndValue/s.StartValue, position)
	}
	return s.StartValue + (s.EndValue-s.StartValue)*position
}

// DefectStyle is the legend label and the line colour of one kind of defective edge.
type DefectStyle struct {
	Name  string
	Color color.NRGBA
}

// ListDefectStyles returns the styles of open edges, non-manifold edges and edges between triangles of opposite winding,
// in that order.
func ListDefectStyles() [3]DefectStyle {
	return [...]DefectStyle{
		{"Open edges", color.NRGBA{255, 51, 89, 255}}, {"Non-manifold edges", color.NRGBA{170, 70, 255, 255}}, {"Flipped edges", color.NRGBA{0, 215, 130, 255}},
	}
}
