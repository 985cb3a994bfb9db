// Package curve evaluates the animation curves of FBX and COLLADA, and chooses the times at which to sample them for
// linear interpolation. Assimp ignores the interpolation modes of both formats.
package curve

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
)

// Interpolation is the shape of the segment between two keys.
type Interpolation uint8

// The interpolation modes.
const (
	Linear Interpolation = iota
	Step
	Bezier
)

// Curve is a function of time with one or more components.
type Curve struct {
	Times, Values  []float64 // Times is in seconds; Values has ComponentCount values per time
	ComponentCount int
	Interpolations []Interpolation // the mode of the segment that starts at each key
	// InTangents and OutTangents are the Bézier control points before and after each key, as a (time, value) pair per
	// component.
	InTangents, OutTangents []float64
}

// New returns a linear curve.
func New(times, values []float64) (*Curve, error) {
	if len(times) == 0 || len(values) == 0 || len(values)%len(times) != 0 {
		return nil, fmt.Errorf("%d key times do not match %d values", len(times), len(values))
	}
	if !slices.IsSorted(times) || slices.ContainsFunc(times, func(time float64) bool { return !(math.Abs(time) <= math.MaxFloat32) }) {
		return nil, errors.New("key times are not finite and in ascending order")
	}
	return &Curve{Times: times, Values: values, ComponentCount: len(values) / len(times), Interpolations: make([]Interpolation, len(times))}, nil
}

// EvaluateAt writes the value at time to the first ComponentCount elements of dst.
func (c *Curve) EvaluateAt(time float64, dst []float64) {
	next := sort.Search(len(c.Times), func(i int) bool { return c.Times[i] > time })
	key := max(next-1, 0)
	if copy(dst, c.Values[key*c.ComponentCount:][:c.ComponentCount]); next == 0 || next == len(c.Times) || c.Times[key] == time {
		return
	}
	for i := range c.ComponentCount {
		from, to := key*c.ComponentCount+i, next*c.ComponentCount+i
		switch c.Interpolations[key] {
		case Linear:
			dst[i] += (c.Values[to] - c.Values[from]) * (time - c.Times[key]) / (c.Times[next] - c.Times[key])
		case Bezier:
			parameter := solveBezier([4]float64{c.Times[key], c.OutTangents[2*from], c.InTangents[2*to], c.Times[next]}, time)
			dst[i] = evaluateBezier([4]float64{c.Values[from], c.OutTangents[2*from+1], c.InTangents[2*to+1], c.Values[to]}, parameter)
		}
	}
}

func evaluateBezier(p [4]float64, s float64) float64 {
	r := 1 - s
	return p[0] + 3*r*s*(r*(p[1]-p[0])+s*(p[2]-p[0])) + s*s*s*(p[3]-p[0])
}

// solveBezier returns the parameter s for which evaluateBezier(p, s) equals value. It uses bisection, so the curve must
// be increasing.
func solveBezier(p [4]float64, value float64) float64 {
	parameter := 0.5
	for step := 0.25; step > 1e-7; step /= 2 {
		parameter += math.Copysign(step, value-evaluateBezier(p, parameter))
	}
	return parameter
}

// Parameters of MergeSampleTimes. A step is approximated by a linear ramp that lasts at most stepTransitionSeconds.
const (
	samplesPerSecond      = 30
	maxSamplesPerSegment  = 256
	stepTransitionSeconds = 1e-4
)

// MergeSampleTimes returns the sorted union of times and the curve's sample times. It may modify times. The sample
// times are the key times, plus subdivisions of the Bézier and step segments.
// If isAngle is true, linear segments are subdivided too. Quaternion interpolation between two keys cannot reproduce
// several revolutions, combined Euler angles or a rotation about a pivot.
func (c *Curve) MergeSampleTimes(times []float64, isAngle bool) []float64 {
	initialCount := len(times)
	if !slices.Equal(times, c.Times) {
		times = append(times, c.Times...)
	}
	for key := range len(c.Times) - 1 {
		start, duration := c.Times[key], c.Times[key+1]-c.Times[key]
		switch interpolation := c.Interpolations[key]; {
		case c.isConstant(key):
		case interpolation == Step:
			times = append(times, start+max(duration/2, duration-stepTransitionSeconds))
		case interpolation == Bezier || isAngle:
			sampleCount := min(math.Round(duration*samplesPerSecond), maxSamplesPerSegment)
			for i := 1.0; i < sampleCount; i++ {
				times = append(times, start+duration*i/sampleCount)
			}
		}
	}
	if len(times) > initialCount {
		slices.Sort(times)
	}
	return slices.Compact(times)
}

// isConstant reports whether the curve is constant over the segment that starts at key.
func (c *Curve) isConstant(key int) bool {
	for from := key * c.ComponentCount; from < (key+1)*c.ComponentCount; from++ {
		to, value := from+c.ComponentCount, c.Values[from]
		if c.Values[to] != value || c.Interpolations[key] == Bezier && (c.OutTangents[2*from+1] != value || c.InTangents[2*to+1] != value) {
			return false
		}
	}
	return true
}
