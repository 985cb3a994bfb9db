package tool

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"strconv"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/analysis/field"
	"orbitviewer/internal/base/sanitize"
	"orbitviewer/internal/base/units"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/render/overlay"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/scene"
)

// legendKey contains every input of the legends. The legends are rebuilt only when the key changes.
type legendKey struct {
	view       settings.View // empty unless the view colours the surface by a scalar value
	scale      settings.ColorScale
	statistics [2]*field.Statistics
	formatter  units.Formatter
	// densityUnit is the length unit in the denominator of triangle and texel densities. densityLength is the size of that unit
	// in model units.
	densityUnit   units.Unit
	densityLength float64
	jointName     string

	isAnalyzing, isComparing, isDifference bool
	score                                  overlay.DifferenceScore
	edges                                  [2]*analysis.FeatureEdges // per model; nil unless defective edges are highlighted
}

// AppendOverlay implements Tool.
func (a *Analysis) AppendOverlay(list *overlay.List) {
	if key := a.buildLegendKey(); key != a.legendKey {
		a.legendKey = key
		a.legends = a.legendKey.buildLegends()
	}
	list.Legends = append(list.Legends, a.legends...)
}

func (a *Analysis) buildLegendKey() (key legendKey) {
	w, s := a.Workspace, a.Workspace.GetSettings()
	primary := w.GetPrimary()
	if !s.Legend || primary == nil {
		return key
	}
	if w.IsShowingDifference() {
		return legendKey{isDifference: true, score: a.DifferenceScore}
	}
	if view := s.Render.View; view.IsScalar() {
		key.view, key.scale, key.statistics, key.formatter = view, w.GetColorScale(), w.GetFieldStatistics(), w.GetFormatter()
		key.isAnalyzing, key.isComparing = w.IsAnalyzing(), w.IsComparing()
		if key.densityUnit, key.densityLength = w.GetDensityUnit(); view == settings.SkinWeights && primary.Selection != scene.None {
			key.jointName = primary.Model.Nodes[primary.Selection].Name
		}
	}
	if s.Render.DefectEdges {
		if key.edges[0] = primary.GetFeatureEdges(); w.IsComparing() {
			key.edges[1] = w.GetSecondary().GetFeatureEdges()
		}
	}
	return key
}

func (k *legendKey) buildLegends() (legends []overlay.Legend) {
	switch {
	case k.isDifference:
		legends = append(legends, k.buildDifferenceLegend())
	case k.view == settings.Overhang:
		legends = append(legends, k.buildOverhangLegend())
	case k.view != "":
		legends = k.buildFieldLegends()
	}
	if k.edges[0] != nil {
		legends = append(legends, k.buildDefectLegend())
	}
	return legends
}

// newRampLegend returns a legend with a vertical colour ramp and evenly spaced ticks. bottomPosition and topPosition are the
// positions in the colour map, from 0 to 1, of the ends of the ramp.
func newRampLegend(title string, bottomPosition, topPosition float64, tickCount int, formatTick func(position float64) string) overlay.Legend {
	const stopCount = 25
	legend, colorMap := overlay.Legend{Title: title}, settings.ListColorMap()
	for i := range stopCount {
		legend.Ramp = append(legend.Ramp, overlay.SampleRamp(colorMap, bottomPosition+(topPosition-bottomPosition)*float64(i)/(stopCount-1)))
	}
	for i := range tickCount {
		fraction := float64(i) / float64(tickCount-1)
		legend.Ticks = append(legend.Ticks, overlay.LegendTick{Position: fraction, Text: formatTick(bottomPosition + (topPosition-bottomPosition)*fraction)})
	}
	return legend
}

func newGrayRow(level uint8, text string) overlay.LegendRow {
	return overlay.LegendRow{Swatch: color.NRGBA{level, level, level, 255}, Text: text}
}

// formatRounded formats value with three significant digits, or as an integer if 100 ≤ value < 1e7.
func formatRounded(value float64) string {
	if value >= 100 && value < 1e7 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}

func (k *legendKey) buildDifferenceLegend() overlay.Legend {
	// The difference image looks up the colour map at sqrt(difference), so a tick's label is the square of its position.
	legend := newRampLegend("Image difference", 0, 1, 5, func(position float64) string { return fmt.Sprintf("%.0f%%", 100*position*position) })
	changed, rootMeanSquare := "…", "…"
	if k.score.PixelCount > 0 {
		changed, rootMeanSquare = formatRounded(100*k.score.GetChangedFraction())+"%", formatRounded(100*k.score.GetRootMeanSquare())+"%"
	}
	legend.Rows = []overlay.LegendRow{{Text: "Changed: " + changed}, {Text: "RMS: " + rootMeanSquare}}
	return legend
}

func (k *legendKey) buildOverhangLegend() overlay.Legend {
	legend := newRampLegend("Overhang", k.scale.Threshold/k.scale.EndValue, 1, 4, func(position float64) string {
		return fmt.Sprintf("%.0f°", k.scale.GetValue(position))
	})
	legend.Rows = []overlay.LegendRow{newGrayRow(settings.BelowThresholdGray, "Self-supporting"), {Swatch: settings.ListColorMap()[0], Text: "On build plate"}}
	return legend
}

// describeField returns the legend text for the view's scalar field (its per-vertex values): the title, the label for areas
// without a value, and the function that formats a value.
func (k *legendKey) describeField() (title, noValueText string, formatValue func(float64) string) {
	symbol := k.densityUnit.GetSymbol()
	formatLength := func(length float64) string {
		unit, factor := k.formatter.ChooseUnit(max(k.scale.StartValue, k.scale.EndValue))
		return formatRounded(length*factor) + " " + unit.GetSymbol()
	}
	switch k.view {
	case settings.Thickness:
		return "Wall thickness", "Open: no far side", formatLength
	case settings.Deviation:
		return "Deviation", "", formatLength
	case settings.TriangleDensity:
		return "Triangles per " + symbol + "²", "", func(density float64) string { return formatRounded(density * k.densityLength * k.densityLength) }
	case settings.TexelDensity:
		return "Texels per " + symbol, "No texture", func(density float64) string { return formatRounded(density * k.densityLength) }
	}
	return "Skin weight", "Not in this skin", formatRounded
}

// explainMissingField returns the legend text that states why no model has a scalar field.
func (k *legendKey) explainMissingField() string {
	switch {
	case k.isAnalyzing:
		return "Computing…"
	case k.view == settings.Deviation && !k.isComparing:
		return "Compare with a second file"
	case k.view == settings.SkinWeights:
		return "Select a joint of a skin"
	case k.view == settings.TexelDensity:
		return "No triangle has a texture"
	case k.view == settings.Thickness:
		return "No surface encloses a wall"
	}
	return "There are no triangles to measure"
}

// buildFieldLegends returns the legends of the scalar field. When two models are compared, the statistics are in a second
// legend, so that their long rows do not widen the legend that contains the colour ramp.
func (k *legendKey) buildFieldLegends() []overlay.Legend {
	title, noValueText, formatValue := k.describeField()
	if k.statistics == [2]*field.Statistics{} {
		return []overlay.Legend{{Title: title, Rows: []overlay.LegendRow{{Text: k.explainMissingField()}}}}
	}
	low, high, hasUnmeasuredArea := math.Inf(1), 0.0, false
	for _, s := range k.statistics {
		if s != nil {
			low, high, hasUnmeasuredArea = min(low, s.Min), max(high, s.Max), hasUnmeasuredArea || s.HasUnmeasuredArea
		}
	}
	// The legend's values increase upwards, even if the scale is descending.
	bottom, top := 0.0, 1.0
	if k.scale.StartValue > k.scale.EndValue {
		bottom, top = 1, 0
	}
	legends := make([]overlay.Legend, 1, 2)
	legends[0] = newRampLegend(title, bottom, top, 5, func(position float64) string {
		value := k.scale.GetValue(position)
		// The top tick is prefixed with ≥, or the bottom tick with ≤, if the field has values beyond that tick. The 0.1%
		// tolerance ignores rounding errors.
		if position == top && high > 1.001*value {
			return "≥ " + formatValue(value)
		} else if position == bottom && low < 0.999*value {
			return "≤ " + formatValue(value)
		}
		return formatValue(value)
	})
	prefixes := [2]string{}
	if k.isComparing {
		legends, prefixes = legends[:2], [2]string{"Left · ", "Right · "}
	}
	for i, s := range k.statistics {
		if last := &legends[len(legends)-1]; s != nil {
			last.Rows = append(last.Rows, overlay.LegendRow{Text: prefixes[i] + k.summarizeField(s, formatValue)})
		}
	}
	if hasUnmeasuredArea && noValueText != "" {
		legends[0].Rows = append(legends[0].Rows, newGrayRow(settings.NoValueGray, noValueText))
	}
	return legends
}

func (k *legendKey) summarizeField(s *field.Statistics, formatValue func(float64) string) string {
	const maxNameLength = 40
	switch k.view {
	case settings.Thickness:
		return "Thinnest: " + formatValue(s.Min)
	case settings.Deviation:
		return "Max " + formatValue(s.Max) + ", mean " + formatValue(s.Mean)
	case settings.SkinWeights:
		return fmt.Sprintf("%.*s", maxNameLength, sanitize.EscapeLine(cmp.Or(k.jointName, "Unnamed joint")))
	}
	return "Mean: " + formatValue(s.Mean)
}

func (k *legendKey) buildDefectLegend() (legend overlay.Legend) {
	for i, style := range settings.ListDefectStyles() {
		kind := topology.OpenEdge + topology.EdgeKind(i)
		text := fmt.Sprint(style.Name, ": ", k.edges[0].Counts[kind])
		if k.edges[1] != nil {
			text += fmt.Sprint(" left, ", k.edges[1].Counts[kind], " right")
		}
		legend.Rows = append(legend.Rows, overlay.LegendRow{Swatch: style.Color, Text: text})
	}
	return legend
}
