package config

import (
	"fmt"

	"orbitviewer/internal/base/units"
)

func listAnalysisOptions() []Option {
	return []Option{
		newBoolOption("analyze", "Add area, volume, shells and watertightness to --info and the Report page, and mark defective edges",
			func(c *Config) *bool { return &c.Analyze }).markCommon(),
		newBoolOption("defect-edges", "Mark open, non-manifold and flipped edges, also behind surfaces; unless it is set, it follows analyze",
			func(c *Config) *bool { return &c.Render.DefectEdges }).withLabel("Mark them on the model"),
		newLengthOption("weld-tolerance", "Join open edges whose vertices are this close, such as 0.01mm; auto is 1/100,000 of each mesh's size",
			func(c *Config) *Optional[units.Length] { return &c.WeldTolerance }),
		newNumberOption("overhang-angle", "The overhang view colours faces that lean further than this from the vertical, in degrees", 1, 89,
			func(c *Config) *float64 { return &c.OverhangAngle }),
		newLengthOption("max-thickness", "The end of the thickness view's colour scale, such as 2mm",
			func(c *Config) *Optional[units.Length] { return &c.MaxThickness }).withLabel("Scale up to"),
		newLengthOption("max-deviation", "The end of the deviation view's colour scale, such as 0.1mm",
			func(c *Config) *Optional[units.Length] { return &c.MaxDeviation }).withLabel("Scale up to"),
		newBoolOption("legend", "Draw the legend of a colour-mapped view, of defective edges and of the image difference",
			func(c *Config) *bool { return &c.Legend }),
	}
}

// newLengthOption declares a non-negative length. A value without a unit suffix is in model units.
func newLengthOption(name, help string, getField fieldAccessor[Optional[units.Length]]) Option {
	const maxValue = 1e30
	return bindOptional(Option{Name: name, Help: help, Kind: Text, Placeholder: "LENGTH"}, getField, func(text string) (units.Length, error) {
		length, err := units.ParseLength(text)
		if err == nil && !(length.Value >= 0 && length.Value <= maxValue) {
			err = fmt.Errorf("%q is not between 0 and %g", text, maxValue)
		}
		return length, err
	}, units.Length.String)
}
