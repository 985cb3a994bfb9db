package config

// MeasureMode is the kind of a measurement.
type MeasureMode string

// The measurement modes.
const (
	MeasureDistance MeasureMode = "distance"
	MeasureAngle    MeasureMode = "angle"
	MeasurePoint    MeasureMode = "point"
	MeasureEdge     MeasureMode = "edge"
	MeasureFace     MeasureMode = "face"
	MeasureRadius   MeasureMode = "radius"
)

// ListMeasureModes returns the modes in menu order.
func ListMeasureModes() []MeasureMode {
	return []MeasureMode{MeasureDistance, MeasureAngle, MeasurePoint, MeasureEdge, MeasureFace, MeasureRadius}
}

// GetFeatureCount returns the number of clicks that complete a measurement, or 0 if m is not a mode.
func (m MeasureMode) GetFeatureCount() int {
	switch m {
	case MeasurePoint, MeasureEdge, MeasureRadius:
		return 1
	case MeasureDistance, MeasureFace:
		return 2
	case MeasureAngle:
		return 3
	}
	return 0
}
