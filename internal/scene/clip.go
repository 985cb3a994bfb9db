package scene

// Clip is one animation.
type Clip struct {
	Name     string
	Duration float64 // seconds
	// StartTime is the offset, in seconds, of the clip within the file's timeline. It is 0 unless the clip is a range of a
	// longer timeline.
	StartTime float64
	Channels  []Channel
}

// Interpolation is the method of interpolating between consecutive keyframes.
type Interpolation uint8

// The interpolation modes of glTF.
const (
	InterpolationLinear Interpolation = iota // slerp for rotations
	InterpolationStep
	InterpolationCubic
)

// Channel animates one target. Channels may alias each other's slices.
type Channel struct {
	Target        Target
	Interpolation Interpolation
	Times         []float32 // seconds; non-empty and non-decreasing
	// Values contains the components of the target for each keyframe, all finite.
	// A cubic keyframe has three groups of components: in-tangent, value and out-tangent.
	Values []float32
}
