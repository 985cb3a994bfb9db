package workspace

import (
	"math"

	"orbitviewer/internal/analysis/field"
	"orbitviewer/internal/base/units"
	"orbitviewer/internal/config"
	"orbitviewer/internal/render/settings"
)

// GetFieldStatistics returns the statistics of the current view mode's scalar field (per-vertex values, such as wall
// thickness), indexed by document slot. An element is nil if its document has no such field.
func (w *Workspace) GetFieldStatistics() (statistics [slotCount]*field.Statistics) {
	for i := range w.slots {
		if d := w.slots[i].active; d != nil && d.fieldTask.key.View == w.settings.Render.View && d.GetField() != nil && d.GetField().Model != nil {
			statistics[i] = &d.GetField().Statistics
		}
	}
	return statistics
}

// GetDensityUnit returns the length unit in the denominator of triangle and texel densities, and the size of that unit in model
// units.
func (w *Workspace) GetDensityUnit() (unit units.Unit, unitSize float64) {
	unit, factor := w.GetFormatter().ChooseUnit(2 * w.GetBounds().GetRadius())
	return unit, 1 / factor
}

// GetColorScale returns the colour scale that maps the values of the current view mode to colours. All documents share it.
// Limits that are derived from the field statistics are rounded in the display unit.
func (w *Workspace) GetColorScale() settings.ColorScale {
	s := &w.settings
	if s.Render.View == settings.Overhang {
		return settings.ColorScale{EndValue: 90, Threshold: s.OverhangAngle}
	}
	low, high := math.Inf(1), 0.0
	for _, statistics := range w.GetFieldStatistics() {
		if statistics != nil {
			fieldLow, fieldHigh := getTypicalRange(s.Render.View, statistics)
			low, high = min(low, fieldLow), max(high, fieldHigh)
		}
	}
	switch s.Render.View {
	case settings.Thickness:
		return settings.ColorScale{StartValue: w.chooseMaxLength(s.MaxThickness, high)}
	case settings.Deviation:
		return settings.ColorScale{EndValue: w.chooseMaxLength(s.MaxDeviation, high)}
	case settings.TriangleDensity, settings.TexelDensity:
		if high == 0 {
			break
		}
		_, unitSize := w.GetDensityUnit()
		if s.Render.View == settings.TriangleDensity {
			unitSize *= unitSize
		}
		// The scale is logarithmic: its five ticks are 2^(startExponent + i·exponentStep) for i = 0…4, where both variables are
		// integers. The last assignment to startExponent centres the ticks on [low, high]. 1e-3 is a tolerance for rounding
		// errors.
		startExponent := math.Floor(math.Log2(low*unitSize) + 1e-3)
		exponentStep := max(math.Ceil((math.Log2(high*unitSize)-startExponent-1e-3)/4), 1)
		startExponent -= math.Floor((startExponent + 4*exponentStep - math.Log2(high*unitSize)) / 2)
		return settings.ColorScale{StartValue: math.Exp2(startExponent) / unitSize, EndValue: math.Exp2(startExponent+4*exponentStep) / unitSize, IsLogarithmic: true}
	}
	return settings.ColorScale{EndValue: 1}
}

// getTypicalRange returns the field's value range without outliers. Examples of outliers are the density of a sliver triangle,
// and a thickness measured by a ray that is parallel to a thin wall. The factors 1.5 and 1.25 are heuristic.
func getTypicalRange(view settings.View, s *field.Statistics) (low, high float64) {
	geometricMean, spreadFactor := math.Exp(s.LogMean), math.Exp(1.5*s.LogDeviation)
	switch view {
	case settings.Deviation:
		return 0, s.Max
	case settings.Thickness:
		return 0, min(1.5*geometricMean, max(s.Max, 1.25*s.Min))
	}
	return max(s.Min, geometricMean/spreadFactor), min(s.Max, geometricMean*spreadFactor)
}

// chooseMaxLength returns explicitLength in model units if it is set and positive. Otherwise it returns fieldMaximum, rounded
// up to 1, 2, 4, 6 or 8 times a power of ten in the display unit, or 1 if fieldMaximum is 0.
func (w *Workspace) chooseMaxLength(explicitLength config.Optional[units.Length], fieldMaximum float64) float64 {
	formatter := w.GetFormatter()
	if explicitLength.IsSet && explicitLength.Value.Value > 0 {
		return explicitLength.Value.ToModelUnits(formatter.MetresPerUnit)
	} else if fieldMaximum == 0 {
		return 1
	}
	_, factor := formatter.ChooseUnit(fieldMaximum)
	magnitude := math.Pow(10, math.Floor(math.Log10(fieldMaximum*factor)))
	for _, mantissa := range [...]float64{1, 2, 4, 6, 8} { // the legend divides the range by 4, so these give short tick labels
		if mantissa*magnitude >= fieldMaximum*factor*0.999 {
			return mantissa * magnitude / factor
		}
	}
	return 10 * magnitude / factor
}

// IsShowingDifference reports whether two documents are compared with compare-mode=difference.
func (w *Workspace) IsShowingDifference() bool {
	return w.IsComparing() && w.settings.Render.Comparison == settings.Difference
}
