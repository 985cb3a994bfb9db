package controls

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	transitionSeconds = 0.4
	markerSeconds     = 0.9 // how long the pivot marker is visible
)

// transition is an eased interpolation between two poses. Input can cancel it.
type transition struct {
	isActive       bool
	from, to       orbitPose
	elapsedSeconds float64
}

// startTransition starts a transition from the current pose to the given pose. If Options.Damping is 0, the transition
// completes immediately.
func (c *Controller) startTransition(to orbitPose) {
	c.pending, c.isFramed = motion{}, false
	c.transition = transition{isActive: true, from: c.current, to: c.clampPose(to)}
	if c.options.Damping == 0 {
		c.FinishMotion()
		c.isGoalDirty = true
	}
}

// getDestination returns the pose after the transition or pending motion ends. FrameBounds and LookFrom start from that
// pose, so that their result does not depend on the progress of an earlier transition.
func (c *Controller) getDestination() orbitPose {
	if c.transition.isActive {
		return c.clampPose(c.transition.to)
	}
	return c.getGoal()
}

// FinishMotion completes any transition or damped motion immediately.
func (c *Controller) FinishMotion() { c.setCurrentPose(c.getDestination()) }

func (c *Controller) setCurrentPose(pose orbitPose) {
	c.current, c.pending, c.transition = c.clampPose(pose), motion{}, transition{}
	c.applyPose(c.camera, c.current)
}

func (c *Controller) cancelTransition() {
	if c.transition.isActive {
		c.transition, c.isFramed = transition{}, false
		c.resetRoll()
	}
}

// advanceTransition advances the transition by dt seconds, and returns the part of dt that remains after it ends.
func (c *Controller) advanceTransition(dt float64) float64 {
	state := &c.transition
	state.elapsedSeconds += dt
	if state.elapsedSeconds >= transitionSeconds-1e-9 {
		c.current, state.isActive = c.clampPose(state.to), false
		return max(state.elapsedSeconds-transitionSeconds, 0)
	}
	t := state.elapsedSeconds / transitionSeconds
	t = t * t * (3 - 2*t) // smoothstep

	// Interpolate the distance exponentially and the target in proportion to the distance, so that the zoom rate is constant.
	logRatio, targetFraction := math.Log(state.to.distance/state.from.distance), t
	if math.Abs(logRatio) > 1e-6 {
		targetFraction = math.Expm1(logRatio*t) / math.Expm1(logRatio)
	}
	c.current = c.clampPose(orbitPose{
		target:   state.from.target.Add(state.to.target.Sub(state.from.target).Mul(targetFraction)),
		distance: state.from.distance * math.Exp(logRatio*t),
		azimuth:  wrapAngle(state.from.azimuth + c.options.getAzimuthDelta(state.from.azimuth, state.to.azimuth)*t),
		polar:    state.from.polar + (state.to.polar-state.from.polar)*t,
		roll:     wrapAngle(state.from.roll + wrapAngle(state.to.roll-state.from.roll)*t),
	})
	return 0
}

// getAzimuthDelta returns the shortest signed rotation between two azimuths that does not cross an azimuth limit.
func (o *Options) getAzimuthDelta(from, to float64) float64 {
	low, high, isLimited := o.getAzimuthRange()
	if !isLimited {
		return wrapAngle(to - from)
	}
	midpoint := (low + high) / 2
	if low > high {
		midpoint += math.Pi
	}
	return wrapAngle(to-midpoint) - wrapAngle(from-midpoint)
}

type pivotMarker struct {
	point            mgl64.Vec3
	remainingSeconds float64
}

// GetPivotMarker returns the point last passed to SetPivot, and the opacity of its marker. The opacity is 1 for
// transitionSeconds after SetPivot, and then fades to 0.
func (c *Controller) GetPivotMarker() (point mgl64.Vec3, opacity float64) {
	return c.marker.point, min(c.marker.remainingSeconds/(markerSeconds-transitionSeconds), 1)
}

// SetPivot starts a transition that makes point the target, preserving the on-screen size of objects at point.
func (c *Controller) SetPivot(point mgl64.Vec3) {
	if !isValidPoint(point) {
		return
	}
	to := c.current
	if !c.options.Orthographic {
		to.distance = c.getAnchorDepth(anchorPoint{point, true}, c.current)
	}
	to.target = point
	c.marker = pivotMarker{point, markerSeconds}
	c.startTransition(to)
}

// Side is one of the six axis views, relative to the current up axis.
type Side uint8

// The axis views. Opposite views differ in the lowest bit.
const (
	Front Side = iota
	Back
	Right
	Left
	Top
	Bottom
)

// LookFromSide starts a transition to an axis view.
func (c *Controller) LookFromSide(side Side) {
	axes := [...]mgl64.Vec3{c.basis.front, c.basis.side, c.basis.up}
	c.LookFrom(axes[side/2].Mul(getSign(side%2 == 1)))
}

// LookFrom starts a transition to a pose with zero roll in which eye - target points along the world-space direction.
// If direction is parallel to the up axis, the azimuth is 0, so the right side of the model is on the right of the
// screen. If the view frames the model or a box, the new view frames the same bounds.
func (c *Controller) LookFrom(direction mgl64.Vec3) {
	if !isValidPoint(direction) || direction == (mgl64.Vec3{}) {
		return
	}
	from := c.getDestination()
	to := c.basis.withOrientation(from, mgl64.Vec3{}, direction)
	if c.isFramed || from.target == c.fittedPose.target && from.distance == c.fittedPose.distance {
		if c.isFramed || c.fittedBox == nil {
			to, c.fittedBox = c.fitToModel(to), nil
		} else {
			to = c.fitToBounds(to, *c.fittedBox)
		}
		c.fittedPose = to
	}
	c.startTransition(to)
}
