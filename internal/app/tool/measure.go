package tool

import (
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/render/overlay"
)

// The commands of the measure tool that the UI panels send.
const (
	ClearMeasure  command.Name = "clear-measure"
	DeleteMeasure command.Name = "delete-measure"
)

// Measure adds measurements to the workspace, and displays them. A measurement consists of one to three features: points,
// edges, circles or faces that the user has picked. The tool is active, and handles clicks, while the "measure" option is
// enabled.
type Measure struct {
	Workspace *workspace.Workspace
	Output    io.Writer // receives the JSON of the print-measure command

	// The current measurement is the one that addFeature last modified, and extends if it is incomplete. It exists only while
	// the version counter of the workspace's measurement list equals currentVersion, and is then the last element of that list.
	currentVersion uint64
	faceOutlines   []faceOutline // one per feature of the current measurement; only a face has segments
	display        measureDisplay
}

// faceOutline is the boundary of a picked face. It is drawn to show which face was picked.
type faceOutline struct {
	featureIndex int
	segments     [][2]mgl64.Vec3 // relative to the feature's point
}

// ListCommands implements Tool.
func (m *Measure) ListCommands() []command.Handler {
	return []command.Handler{
		command.NewNumericHandler("measure-point", "X Y Z", func(position []float64) error {
			point, err := toModelPoint(position)
			if err == nil {
				m.addFeature(config.MeasureAngle, pickedFeature{Point: point})
			}
			return err
		}),
		{Name: "measure", Usage: "KIND X Y Z", Run: m.measureNearPoint},
		{Name: DeleteMeasure, Usage: "[INDEX]", Run: func(args command.Args) error { return m.deleteMeasurement(args[0]) }},
		command.NewAction(ClearMeasure, m.HandleFileChange),
		command.NewFallibleAction("print-measure", func() error { return command.PrintJSON(m.Output, m.buildReport()) }),
	}
}

func toModelPoint(coordinates []float64) (mgl64.Vec3, error) {
	if slices.ContainsFunc(coordinates, func(x float64) bool { return math.Abs(x) > math.MaxFloat32 }) {
		return mgl64.Vec3{}, config.NewUsageError("the point %v is outside the range of float32", coordinates)
	}
	return mgl64.Vec3(coordinates), nil
}

// measureNearPoint implements the command "measure KIND X Y Z". It finds the surface point nearest to the model-space point
// (X, Y, Z), and adds the feature at that surface point. Unlike a click, it is independent of the camera.
func (m *Measure) measureNearPoint(args command.Args) error {
	kind := config.MeasureMode(args[0])
	if kind.GetFeatureCount() == 0 {
		return config.NewUsageError("%q is not one of %v", args[0], config.ListMeasureModes())
	}
	coordinates, err := args[1:].ParseNumbers()
	if err != nil {
		return err
	}
	point, err := toModelPoint(coordinates)
	if err != nil {
		return err
	}
	feature, err := m.findFeatureNearPoint(kind, point)
	if err == nil {
		m.addFeature(kind, feature)
	}
	return err
}

// HandleClick adds the feature under the cursor, if the tool is active.
func (m *Measure) HandleClick(document *workspace.Document, click controls.Click) bool {
	if !m.isActive() {
		return false
	}
	kind := m.Workspace.GetSettings().MeasureMode
	if feature, found := m.findFeatureAtPixel(document, kind, click.X, click.Y); found {
		m.addFeature(kind, feature)
	} else if kind == config.MeasureEdge || kind == config.MeasureRadius {
		m.Workspace.Messages.ShowNotice("No " + getFeatureName(kind) + " is near that point")
	}
	return true
}

// getCurrentMeasurement returns the measurement that addFeature last modified. It returns nil if that measurement has since
// been deleted or ended by finishCurrentMeasurement, or if code outside this tool has changed the measurement list.
func (m *Measure) getCurrentMeasurement() *workspace.Measurement {
	if measurements, version := m.Workspace.ListMeasurements(); version == m.currentVersion && len(measurements) > 0 {
		return &measurements[len(measurements)-1]
	}
	return nil
}

// CountPendingFeatures returns the number of features in the current measurement, or 0 if there is no incomplete current
// measurement.
func (m *Measure) CountPendingFeatures() int {
	if current := m.getCurrentMeasurement(); current != nil && len(current.Features) < current.Kind.GetFeatureCount() {
		return len(current.Features)
	}
	return 0
}

func (m *Measure) addFeature(kind config.MeasureMode, feature pickedFeature) {
	next := workspace.Measurement{Kind: kind}
	if m.CountPendingFeatures() > 0 && m.getCurrentMeasurement().Kind == kind {
		next.Features = slices.Clip(m.getCurrentMeasurement().Features)
		m.deleteLastMeasurement()
	} else {
		m.finishCurrentMeasurement()
	}
	measurements, _ := m.Workspace.ListMeasurements()
	if len(measurements) == workspace.MaxMeasurementCount {
		m.Workspace.Messages.ShowNotice("The oldest of " + strconv.Itoa(len(measurements)) + " measurements was removed")
		measurements = measurements[1:]
	}
	m.faceOutlines = append(m.faceOutlines, faceOutline{len(next.Features), feature.outline})
	next.Features = append(next.Features, feature.AttachedFeature)
	m.Workspace.SetMeasurements(append(measurements, next))
	_, m.currentVersion = m.Workspace.ListMeasurements()
}

// finishCurrentMeasurement ends the current measurement, so that the next feature starts a new one. An incomplete measurement
// with only one feature has no distance or angle to display, and is deleted.
func (m *Measure) finishCurrentMeasurement() {
	if m.CountPendingFeatures() == 1 {
		m.deleteLastMeasurement()
	}
	m.currentVersion, m.faceOutlines = 0, nil
}

func (m *Measure) deleteLastMeasurement() {
	if measurements, _ := m.Workspace.ListMeasurements(); len(measurements) > 0 {
		m.Workspace.SetMeasurements(measurements[:len(measurements)-1])
	}
}

// deleteMeasurement deletes the measurement at the index in indexText, or the last measurement if indexText is empty.
func (m *Measure) deleteMeasurement(indexText string) error {
	if indexText == "" {
		m.deleteLastMeasurement()
		return nil
	}
	measurements, _ := m.Workspace.ListMeasurements()
	index, err := strconv.Atoi(indexText)
	if err != nil || index < 0 || index >= len(measurements) {
		return config.NewUsageError("index %q is out of range (measurement count %d)", indexText, len(measurements))
	}
	preservesCurrent := m.getCurrentMeasurement() != nil && index < len(measurements)-1
	if m.Workspace.SetMeasurements(slices.Concat(measurements[:index], measurements[index+1:])); preservesCurrent {
		_, m.currentVersion = m.Workspace.ListMeasurements()
	}
	return nil
}

// Cancel deletes the incomplete measurement or, if there is none, deactivates the tool. It preserves complete measurements.
func (m *Measure) Cancel() bool {
	switch {
	case m.CountPendingFeatures() > 0:
		m.deleteLastMeasurement()
	case m.isActive():
		m.Workspace.Messages.ReportError(m.Workspace.SetOption("measure", "false"))
	default:
		return false
	}
	return true
}

// AppendOverlay implements Tool.
func (m *Measure) AppendOverlay(list *overlay.List) {
	cached := &m.updateDisplay().overlay
	list.Lines, list.Points, list.Labels = append(list.Lines, cached.Lines...), append(list.Points, cached.Points...), append(list.Labels, cached.Labels...)
	current := m.getCurrentMeasurement()
	if current == nil || !m.isActive() {
		return
	}
	for _, outline := range m.faceOutlines {
		feature := &current.Features[outline.featureIndex]
		origin := feature.Point.Add(m.Workspace.GetFeatureOffset(feature))
		for _, segment := range outline.segments {
			list.Lines = append(list.Lines, overlay.Line{From: origin.Add(segment[0]), To: origin.Add(segment[1]), IsAuxiliary: true})
		}
	}
}

// GetCursor implements Tool.
func (m *Measure) GetCursor() input.CursorShape {
	if m.isActive() {
		return input.CursorCrosshair
	}
	return input.CursorArrow
}

// HandleFileChange deletes all measurements.
func (m *Measure) HandleFileChange() { m.Workspace.SetMeasurements(nil) }

// HandleSettingsChange finishes the current measurement when the tool is deactivated or its mode changes.
func (m *Measure) HandleSettingsChange(previous *config.Settings) {
	if previous.Measure && !m.isActive() || previous.MeasureMode != m.Workspace.GetSettings().MeasureMode {
		m.finishCurrentMeasurement()
	}
}

func (m *Measure) isActive() bool { return m.Workspace.GetSettings().Measure }
