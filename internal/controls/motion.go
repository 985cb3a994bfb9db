package controls

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/controls/input"
)

const (
	// Damping ends when the pending motion, in pixels, is below restThresholdPixels. The remainder is then applied in
	// one step.
	restThresholdPixels = 0.01
	// maxFrameTime limits the camera movement in the first frame after a stall.
	maxFrameTime     = 250 * time.Millisecond
	resumeFrameTime  = time.Second / 60
	maxUpdateSeconds = 1e6
)

// motion is a difference between two poses. Damping applies the same fraction of translation and of distance, so the
// anchor point of a dolly does not move on screen.
type motion struct {
	translation          mgl64.Vec3 // moves the target, or the eye in Fly mode
	distance             float64
	azimuth, polar, roll float64
}

func (m motion) scaleBy(factor float64) motion {
	return motion{m.translation.Mul(factor), m.distance * factor, m.azimuth * factor, m.polar * factor, m.roll * factor}
}

// applyMotion returns the pose that results from applying m to from, clamped to the limits.
func (c *Controller) applyMotion(from orbitPose, m motion) orbitPose {
	to := from
	to.roll += m.roll
	if c.options.Mode == Trackball {
		to = c.basis.rotateTrackball(to, m.azimuth, m.polar)
	} else {
		to.azimuth += m.azimuth
		if m.polar != 0 {
			to.polar = mgl64.Clamp(to.polar+m.polar, poleMargin, math.Pi-poleMargin)
		}
		to = c.options.clampAngles(to)
	}
	to.distance += m.distance
	if c.options.Mode == Fly {
		_, _, oldBack := c.basis.getCameraAxes(from)
		_, _, newBack := c.basis.getCameraAxes(to)
		m.translation = m.translation.Add(addScaled(oldBack, from.distance, newBack, -to.distance))
	}
	to.target = to.target.Add(m.translation)
	return c.clampPose(to)
}

// getGoal returns the pose after all pending motion.
func (c *Controller) getGoal() orbitPose { return c.applyMotion(c.current, c.pending) }

// translateGoal adds the pending motion that translates the target of goal and changes its distance to distance.
func (c *Controller) translateGoal(goal orbitPose, translation mgl64.Vec3, distance float64) {
	if requested := goal.target.Add(translation); c.clampTarget(requested) != requested {
		translation = c.clampTarget(requested).Sub(goal.target)
	}
	distanceDelta := distance - goal.distance
	if c.options.Mode == Fly {
		_, _, back := c.basis.getCameraAxes(goal)
		translation = translation.Add(back.Mul(distanceDelta))
	}
	c.pending.translation = c.pending.translation.Add(translation)
	c.pending.distance += distanceDelta
}

// Update advances the motion by dt seconds, updates the camera, and reports whether another frame is needed.
func (c *Controller) Update(dt float64) (isMoving bool) {
	if !(dt > 0) {
		dt = 0
	}
	dt = min(dt, maxUpdateSeconds)
	c.clock += dt
	c.marker.remainingSeconds = max(c.marker.remainingSeconds-dt, 0)
	if c.transition.isActive {
		dt = c.advanceTransition(dt)
	}
	if !c.transition.isActive {
		c.applyAutoRotation(dt)
		if c.isFlying() {
			c.advanceFlight(dt)
		} else {
			c.applyDamping(dt)
		}
	}
	c.applyPose(c.camera, c.current)
	c.isGoalDirty = false
	c.wasMoving = c.IsMoving()
	return c.wasMoving
}

// IsMoving reports whether the next Update would change the camera or the pivot marker.
func (c *Controller) IsMoving() bool {
	return c.isGoalDirty || c.pending != motion{} || c.transition.isActive || c.marker.remainingSeconds > 0 || c.isFlying() || c.isAutoRotating()
}

func (c *Controller) applyDamping(dt float64) {
	if c.pending == (motion{}) {
		return
	}
	remainingFraction := 0.0
	if c.options.Damping > 0 {
		// Damping is the fraction that is applied per 1/60 s.
		remainingFraction = math.Pow(1-c.options.Damping, 60*dt)
	}
	if c.isNegligible(c.pending.scaleBy(remainingFraction)) {
		remainingFraction = 0
	}
	c.current = c.applyMotion(c.current, c.pending.scaleBy(1-remainingFraction))
	c.pending = c.pending.scaleBy(remainingFraction)
	if remainingFraction == 0 && math.Abs(c.current.roll) < 1e-9 {
		c.current.roll = 0
	}
}

func (c *Controller) isNegligible(m motion) bool {
	threshold := restThresholdPixels / c.getViewportSize()[1]
	distance := max(c.current.distance+c.pending.distance, minLength)
	return max(math.Abs(m.azimuth), math.Abs(m.polar), math.Abs(m.roll), math.Abs(m.distance)/distance) < threshold &&
		m.translation.Len() < threshold*2*distance*c.getTanHalfFOV()
}

func (c *Controller) isAutoRotating() bool {
	if !c.options.AutoRotate || c.options.AutoRotateSpeed == 0 || c.IsDragging() {
		return false
	}
	// Auto-rotation stops at an azimuth limit, so test whether a small step is clamped.
	const testAngle = 1e-6
	next := c.current
	next.azimuth -= math.Copysign(testAngle, c.options.AutoRotateSpeed)
	return c.options.Mode == Trackball || math.Abs(wrapAngle(c.options.clampAngles(next).azimuth-c.current.azimuth)) > testAngle/1000
}

func (c *Controller) applyAutoRotation(dt float64) {
	if !c.isAutoRotating() {
		return
	}
	// AutoRotateSpeed is in revolutions per minute.
	angle := -2 * math.Pi * c.options.AutoRotateSpeed / 60 * dt
	if c.options.Mode == Trackball {
		c.current.azimuth = wrapAngle(c.current.azimuth + angle)
	} else {
		c.current = c.applyMotion(c.current, motion{azimuth: angle})
	}
}

// HandleEventAt is like HandleEvent, but first advances the clock to now, so that double-click detection includes the
// idle time between frames.
func (c *Controller) HandleEventAt(e input.Event, now time.Time) bool {
	c.advanceClock(now)
	return c.HandleEvent(e)
}

// UpdateAt calls Update with the time since the previous UpdateAt. Idle time is not applied as motion:
// the first frame after idling advances by at most resumeFrameTime.
func (c *Controller) UpdateAt(now time.Time) (isMoving bool) {
	c.advanceClock(now)
	dt := min(now.Sub(c.lastFrameTime), maxFrameTime)
	if !c.wasMoving {
		dt = min(dt, resumeFrameTime)
	}
	// advanceClock has already added the elapsed time, so discard the increment that Update makes.
	clock := c.clock
	isMoving = c.Update(dt.Seconds())
	c.clock, c.lastFrameTime = clock, now
	return isMoving
}

func (c *Controller) advanceClock(now time.Time) {
	if !c.wallTime.IsZero() {
		c.clock += max(now.Sub(c.wallTime).Seconds(), 0)
	}
	c.wallTime = now
}
