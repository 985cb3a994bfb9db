package tool

import (
	"io"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/base/units"
	"orbitviewer/internal/controls"
	"orbitviewer/internal/render/overlay"
	"orbitviewer/internal/scene/measure"
)

// Section reports the position of the section plane and the area of the cross-section.
type Section struct {
	baseTool
	Workspace *workspace.Workspace
	Output    io.Writer // receives the JSON of the print-section command
	// IsExporting is set while a frame is prepared for export as an image. UpdateResult then blocks until the area is computed,
	// and the legend is drawn only if the user has set the section-legend option explicitly.
	IsExporting bool

	key    sectionResultKey
	result SectionResult
	legend overlay.Legend
}

// SectionResult is the cross-section formatted for the UI panels. It is zero if the section plane is disabled.
type SectionResult struct {
	AxisName        string // "X", "Y", "Z" or, for an oblique plane, "distance"
	Position, Area  string
	Unit            units.Unit // the unit of Position
	HasOpenContours bool       // the plane also intersects open surfaces, which Area excludes
}

type sectionResultKey struct {
	axis             mgl64.Vec3
	position, extent float64
	section          measure.Section
	isReady          bool
	formatter        units.Formatter
}

type sectionReport struct {
	Normal          mgl64.Vec3 `json:"normal"`
	Position        float64    `json:"position"`
	Area            float64    `json:"area"`
	SquareMetres    float64    `json:"square_metres"`
	HasOpenContours bool       `json:"open"`
}

// ListCommands implements Tool.
func (s *Section) ListCommands() []command.Handler {
	return []command.Handler{command.NewFallibleAction("print-section", func() error {
		var report *sectionReport
		w := s.Workspace
		if section, isReady := w.GetSection(true); isReady {
			normal, _ := w.GetSectionPlane()
			report = &sectionReport{normal, w.GetSectionPosition(), section.Area, section.Area * math.Pow(w.GetFormatter().MetresPerUnit, 2), section.HasOpenContours}
		}
		return command.PrintJSON(s.Output, report)
	})}
}

// HandleClick implements Tool.
func (s *Section) HandleClick(*workspace.Document, controls.Click) bool { return false }

// Cancel implements Tool.
func (s *Section) Cancel() bool { return false }

// UpdateResult returns the formatted cross-section, and starts computing its area if that is out of date.
func (s *Section) UpdateResult() SectionResult {
	w := s.Workspace
	if !w.GetSettings().Render.Section || w.GetPrimary() == nil || w.GetBounds().IsEmpty() {
		return SectionResult{}
	}
	key := sectionResultKey{axis: w.GetSectionAxis(), position: w.GetSectionPosition(), extent: w.GetBounds().GetRadius(), formatter: w.GetFormatter()}
	if key.section, key.isReady = w.GetSection(s.IsExporting); key != s.key {
		s.key, s.result = key, formatSection(&key)
		s.legend = overlay.Legend{Rows: []overlay.LegendRow{{Text: "Section at " + s.result.AxisName + " = " + s.result.Position}, {Text: "Cut area " + s.result.Area}}}
		if s.result.HasOpenContours {
			s.legend.Rows = append(s.legend.Rows, overlay.LegendRow{Text: "Open surfaces are not counted"})
		}
	}
	return s.result
}

func formatSection(key *sectionResultKey) SectionResult {
	// The unit is chosen from the model's size instead of the plane's position, so that it does not change while the user drags
	// the plane.
	formatter := key.formatter.WithUnitFor(key.extent)
	result := SectionResult{AxisName: "distance", Position: formatter.FormatComponent(key.position, key.extent), Area: "…", Unit: formatter.Display}
	for axis, name := range [...]string{"X", "Y", "Z"} {
		if key.axis[axis] == 1 {
			result.AxisName = name
		}
	}
	if key.isReady {
		result.Area, result.HasOpenContours = formatter.FormatArea(key.section.Area), key.section.HasOpenContours
	}
	return result
}

// AppendOverlay adds a legend with the plane's position and the cross-section area, if that legend is enabled.
func (s *Section) AppendOverlay(list *overlay.List) {
	settings := s.Workspace.GetSettings()
	if settings.SectionLegend && (!s.IsExporting || settings.IsExplicit("section-legend")) && s.UpdateResult() != (SectionResult{}) {
		list.Legends = append(list.Legends, s.legend)
	}
}
