package tool

import (
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/base/units"
	"orbitviewer/internal/config"
	"orbitviewer/internal/render/overlay"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/measure"
)

// MeasureResult is a measurement formatted for the UI panels.
type MeasureResult struct {
	Name, Value string // Value is empty while the measurement is incomplete
	Details     []scene.Property

	values measureValues
}

// measureValues is the JSON that the print-measure command writes for one measurement, in model units and degrees.
type measureValues struct {
	Kind     config.MeasureMode `json:"kind,omitzero"`
	Points   []mgl64.Vec3       `json:"points"`
	Distance *float64           `json:"distance,omitzero"` // from the first point to the second, or between parallel faces
	Metres   *float64           `json:"metres,omitzero"`   // Distance, Length or Radius, converted to metres
	Delta    *mgl64.Vec3        `json:"delta,omitzero"`
	Angle    *float64           `json:"angle,omitzero"` // at the second point, or between faces
	Length   float64            `json:"length,omitzero"`
	Radius   float64            `json:"radius,omitzero"`
	Normal   mgl64.Vec3         `json:"normal,omitzero"` // the axis of a circle

	IsOutdated bool `json:"outdated,omitzero"` // a reload has changed the measured geometry
}

// measureReport is the output of the print-measure command. The embedded measureValues describe the measurement that
// getCurrentMeasurement returns, and are zero if it returns nil.
type measureReport struct {
	measureValues
	Measurements []measureValues `json:"measurements,omitempty"`
}

// measureDisplay caches the results and the overlay of all measurements, to avoid formatting text in every frame.
type measureDisplay struct {
	key     measureDisplayKey
	results []MeasureResult
	overlay overlay.List
}

type measureDisplayKey struct {
	measurementVersion uint64
	formatter          units.Formatter
	explode            float64
	bounds             scene.Box // changes if a reload alters the model's extent, which affects the node offsets of the exploded view
}

// ListResults returns one result for each measurement of the workspace.
func (m *Measure) ListResults() []MeasureResult { return m.updateDisplay().results }

func (m *Measure) buildReport() (report measureReport) {
	for _, result := range m.ListResults() {
		if report.Measurements = append(report.Measurements, result.values); m.getCurrentMeasurement() != nil {
			report.measureValues = result.values
		}
	}
	return report
}

func (m *Measure) updateDisplay() *measureDisplay {
	w := m.Workspace
	measurements, version := w.ListMeasurements()
	if key := (measureDisplayKey{version, w.GetFormatter(), w.GetSettings().Explode, w.GetBounds()}); key != m.display.key {
		m.display = measureDisplay{key: key}
		for _, measurement := range measurements {
			m.display.addMeasurement(w, measurement)
		}
	}
	return &m.display
}

func (d *measureDisplay) addMeasurement(w *workspace.Workspace, measurement workspace.Measurement) {
	b := resultBuilder{overlay: &d.overlay, formatter: d.key.formatter}
	b.values.Kind, b.values.IsOutdated = measurement.Kind, measurement.IsOutdated
	for i := range measurement.Features {
		offset := w.GetFeatureOffset(&measurement.Features[i])
		b.features = append(b.features, measurement.Features[i].Translate(offset))
		if b.values.Points = append(b.values.Points, b.features[i].Point); offset != w.GetFeatureOffset(&measurement.Features[0]) {
			b.distanceSuffix = " (exploded)"
		}
	}
	switch measurement.Kind {
	case config.MeasurePoint:
		b.describePoint()
	case config.MeasureEdge:
		b.describeEdge()
	case config.MeasureRadius:
		b.describeCircle()
	case config.MeasureFace:
		b.describeFaces()
	default:
		b.describePolyline()
	}
	d.results = append(d.results, b.MeasureResult)
}

// resultBuilder computes the MeasureResult of one measurement, and adds its lines and labels to an overlay.
type resultBuilder struct {
	MeasureResult
	features  []measure.Feature // the picked points, edges, circles or faces, at their positions in the exploded view
	overlay   *overlay.List
	formatter units.Formatter
	// distanceSuffix is " (exploded)" if the exploded view moves the features relative to each other.
	distanceSuffix string
}

// setValue sets the result's name and value, and adds the value to the overlay as a label at the anchor point. It marks
// the value of an outdated measurement.
func (b *resultBuilder) setValue(name, value string, anchor mgl64.Vec3) {
	if b.values.IsOutdated {
		value += " (outdated)"
	}
	b.Name, b.Value = name, value
	b.overlay.Labels = append(b.overlay.Labels, overlay.Label{Anchor: anchor, Text: value})
}

func (b *resultBuilder) addDetail(name, value string) {
	b.Details = append(b.Details, scene.Property{Name: name, Value: value})
}

func (b *resultBuilder) setDistance(name string, from, to mgl64.Vec3) {
	delta := to.Sub(from)
	b.values.Delta, b.values.Distance, b.values.Metres = &delta, new(delta.Len()), new(delta.Len()*b.formatter.MetresPerUnit)
	b.setValue(name, b.formatter.FormatLength(delta.Len())+b.distanceSuffix, from.Add(to).Mul(0.5))
}

func (b *resultBuilder) setAngle(degrees float64, anchor mgl64.Vec3) {
	b.values.Angle, b.Details = &degrees, nil
	b.setValue("Angle", strconv.FormatFloat(math.Round(degrees*100)/100, 'f', -1, 64)+"°", anchor)
}

func (b *resultBuilder) describePoint() {
	b.overlay.AppendPolyline(b.values.Points)
	b.setValue("Point", b.formatter.FormatPoint(b.features[0].Point), b.features[0].Point)
}

func (b *resultBuilder) describePolyline() {
	points := b.values.Points
	if b.overlay.AppendPolyline(points); len(points) < 2 {
		return
	}
	if b.setDistance("Distance", points[0], points[1]); len(points) == 2 {
		for axis, name := range [...]string{"Along X", "Along Y", "Along Z"} {
			b.addDetail(name, b.formatter.FormatComponent(math.Abs(b.values.Delta[axis]), *b.values.Distance))
		}
		return
	}
	firstLeg := b.Value
	b.setValue("", b.formatter.FormatLength(points[2].Sub(points[1]).Len())+b.distanceSuffix, points[1].Add(points[2]).Mul(0.5))
	secondLeg := b.Value
	b.setAngle(scene.ComputeAngle(points[0], points[1], points[2]), points[1])
	b.addDetail("First leg", firstLeg)
	b.addDetail("Second leg", secondLeg)
}

func (b *resultBuilder) describeEdge() {
	edge := &b.features[0]
	b.values.Length, b.values.Radius, b.values.Metres = edge.Length, edge.Radius, new(edge.Length*b.formatter.MetresPerUnit)
	if b.overlay.AppendPath(edge.Path); len(edge.Path) > 0 && !edge.IsClosed() {
		b.values.Points = []mgl64.Vec3{edge.Path[0], edge.Path[len(edge.Path)-1]}
		b.overlay.Points = append(b.overlay.Points, b.values.Points...)
	}
	if b.setValue("Edge", b.formatter.FormatLength(edge.Length), edge.Point); edge.Radius > 0 {
		b.addDetail("Radius", b.formatter.FormatLength(edge.Radius))
	}
}

func (b *resultBuilder) describeCircle() {
	circle, formatter := &b.features[0], b.formatter.WithUnitFor(b.features[0].Radius)
	b.values.Radius, b.values.Normal, b.values.Metres = circle.Radius, circle.Normal, new(circle.Radius*formatter.MetresPerUnit)
	anchor := circle.Point
	if b.overlay.AppendPolyline(b.values.Points); len(circle.Path) > 0 {
		anchor = circle.Path[len(circle.Path)/2]
		b.overlay.AppendPath(circle.Path)
		b.overlay.Lines = append(b.overlay.Lines, overlay.Line{From: circle.Point, To: anchor, IsAuxiliary: true})
	}
	if text := "R " + formatter.FormatLength(circle.Radius); circle.IsClosed() {
		b.setValue("Circle", text+",  Ø "+formatter.FormatLength(2*circle.Radius), anchor)
	} else {
		b.setValue("Arc", text, anchor)
	}
	b.addDetail("Center", b.formatter.FormatPoint(circle.Point))
}

func (b *resultBuilder) describeFaces() {
	points := b.values.Points
	if len(points) < 2 {
		b.overlay.AppendPolyline(points)
		return
	}
	angle, foot, isParallel := measure.CompareFaces(&b.features[0], &b.features[1])
	if isParallel {
		b.overlay.AppendPolyline([]mgl64.Vec3{points[0], foot})
		b.overlay.Lines = append(b.overlay.Lines, overlay.Line{From: foot, To: points[1], IsAuxiliary: true})
		b.setDistance("Faces", points[0], foot)
		return
	}
	vertex := measure.FindCommonPoint(&b.features[0], &b.features[1])
	b.overlay.AppendPolyline([]mgl64.Vec3{points[0], vertex, points[1]})
	b.setAngle(angle, vertex)
}
