package controls

import (
	"cmp"
	"math"
	"slices"

	"orbitviewer/internal/controls/input"
)

// Limits of a length, chosen so that squares and products of lengths neither overflow nor underflow.
const (
	minLength = 1e-60
	maxLength = 1e60
)

const maxSpeed = 1e6

// Validate returns an *OptionError for the first invalid option.
func (o Options) Validate() error {
	if !slices.Contains(Modes, o.Mode) {
		return newValueError("orbit-mode", "%q is not one of %v", o.Mode, Modes)
	}
	if !slices.Contains(Axes, o.Up) {
		return newValueError("up", "%q is not one of %v", o.Up, Axes)
	}
	if err := o.validateNumbers(); err != nil {
		return err
	}
	for _, list := range []struct {
		name, order   string
		keys          input.Chords
		expectedCount int
	}{
		{"pan-keys", "left, right, up, down", o.PanKeys, 4},
		{"dolly-keys", "closer, farther", o.DollyKeys, 2},
		{"fly-keys", "left, right, up, down, forward, back", o.FlyKeys, flyKeyCount},
	} {
		if len(list.keys) != 0 && len(list.keys) != list.expectedCount {
			return newValueError(list.name, "expected %d keys (%s) or none, found %d", list.expectedCount, list.order, len(list.keys))
		}
	}
	_, err := o.buildDragBindings()
	return err
}

func (o Options) validateNumbers() error {
	inf := math.Inf(1)
	for _, option := range []struct {
		name                       string
		value, min, max, unlimited float64 // the value unlimited is accepted even if it is outside [min, max]
	}{
		{"camera-view-angle", o.ViewAngle, 0.01, 179, 179},
		{"rotate-speed", o.RotateSpeed, -maxSpeed, maxSpeed, 0},
		{"pan-speed", o.PanSpeed, -maxSpeed, maxSpeed, 0},
		{"zoom-speed", o.ZoomSpeed, -maxSpeed, maxSpeed, 0},
		{"key-pan-speed", o.KeyPanSpeed, -maxSpeed, maxSpeed, 0},
		{"key-rotate-speed", o.KeyRotateSpeed, -maxSpeed, maxSpeed, 0},
		{"auto-rotate-speed", o.AutoRotateSpeed, -maxSpeed, maxSpeed, 0},
		{"fly-speed", o.FlySpeed, 0, maxSpeed, 0},
		{"damping", o.Damping, 0, 1, 0},
		{"min-distance", o.MinDistance, 0, maxLength, 0},
		{"max-distance", o.MaxDistance, 0, maxLength, inf},
		{"min-polar-angle", o.MinPolarAngle, 0, 180, 0},
		{"max-polar-angle", o.MaxPolarAngle, 0, 180, 0},
		{"min-azimuth-angle", o.MinAzimuthAngle, -360, 360, -inf},
		{"max-azimuth-angle", o.MaxAzimuthAngle, -360, 360, inf},
		{"min-target-radius", o.MinTargetRadius, 0, maxLength, 0},
		{"max-target-radius", o.MaxTargetRadius, 0, maxLength, inf},
	} {
		if !(option.value >= option.min && option.value <= option.max) && option.value != option.unlimited {
			return newValueError(option.name, "%v is not between %v and %v", option.value, option.min, option.max)
		}
	}
	for _, limit := range []struct {
		minName, maxName string
		min, max         float64
	}{
		{"min-distance", "max-distance", o.MinDistance, cmp.Or(o.MaxDistance, inf)},
		{"min-polar-angle", "max-polar-angle", o.MinPolarAngle, o.MaxPolarAngle},
		{"min-target-radius", "max-target-radius", o.MinTargetRadius, o.MaxTargetRadius},
	} {
		if limit.min > limit.max {
			return newConflictError([]string{limit.minName, limit.maxName}, "%v is above %s, %v", limit.min, limit.maxName, limit.max)
		}
	}
	return nil
}
