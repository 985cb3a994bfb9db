package controls

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/controls/input"
)

const (
	// flyStepSeconds is the integration step of Fly mode. Steps are needed because the view direction can change during
	// a frame. The frame times at 30, 60 and 120 Hz are multiples of this step.
	flyStepSeconds    = 1.0 / 240
	maxFlyStepCount   = 2400
	flyImpulseSeconds = 0.03 // flight time added per key press, so that a press shorter than a frame has an effect
	fastFlyFactor     = 4
)

// handleStepKey handles the pan, dolly and rotate keys, which act once per press or repeat.
func (c *Controller) handleStepKey(chord input.Chord) bool {
	// drags contains the drag direction of each key of PanKeys. The left key moves the camera left, which equals a drag to the right.
	drags := [...]mgl64.Vec2{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}
	unmodified := input.Chord{Modifiers: chord.Modifiers &^ c.options.KeyRotateModifiers, Key: chord.Key}
	if i := slices.Index(c.options.PanKeys, chord); i >= 0 {
		if c.options.EnablePan {
			c.panByPixels(drags[i].Mul(c.options.KeyPanSpeed), c.findGoalAnchor(c.getViewportCenter()))
		}
	} else if i := slices.Index(c.options.DollyKeys, chord); i >= 0 {
		c.dollyByNotches(getSign(i == 1), c.getViewportCenter())
	} else if i := slices.Index(c.options.PanKeys, unmodified); i >= 0 {
		c.rotateByPixels(drags[i].Mul(c.options.KeyRotateSpeed))
	} else {
		return false
	}
	return true
}

// flyState stores the pressed state of each key of Options.FlyKeys, and of the speed modifier.
type flyState struct {
	isKeyDown [flyKeyCount]bool
	isFast    bool
}

// getDirection returns the sum of the directions of the pressed keys, as (right, up, forward).
func (f *flyState) getDirection() (direction mgl64.Vec3) {
	for key, step := range [flyKeyCount]mgl64.Vec3{{-1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}} {
		if f.isKeyDown[key] {
			direction = direction.Add(step)
		}
	}
	return direction
}

func (c *Controller) isFlying() bool { return c.fly.getDirection() != mgl64.Vec3{} }

func (c *Controller) handleFlyKey(e input.Event) bool {
	if c.options.Mode != Fly {
		return false
	}
	// Window systems differ on whether the event of a modifier key includes that modifier.
	modifiers := e.Modifiers &^ e.Key.ToModifier()
	if e.Kind == input.KeyDown {
		modifiers |= e.Key.ToModifier()
	}
	c.fly.isFast = modifiers&c.options.FlyFastModifiers != 0
	key := slices.IndexFunc(c.options.FlyKeys, func(binding input.Chord) bool {
		return binding.Key == e.Key && (e.Kind == input.KeyUp || (binding.Modifiers^modifiers)&^c.options.FlyFastModifiers == 0)
	})
	if key < 0 {
		return false
	}
	isNewPress := e.Kind == input.KeyDown && !c.fly.isKeyDown[key]
	c.fly.isKeyDown[key] = e.Kind == input.KeyDown
	if isNewPress && c.isFlying() {
		c.addFlyMotion(flyImpulseSeconds)
	}
	return true
}

// addFlyMotion adds the translation for a flight time of seconds to c.pending. The speed is proportional to the orbit
// distance, clamped to [c.radius/500, c.radius].
func (c *Controller) addFlyMotion(seconds float64) {
	c.beginUserMotion()
	goal := c.getGoal()
	speed := c.options.FlySpeed * mgl64.Clamp(goal.distance, c.radius/500, c.radius) / 2
	if c.fly.isFast {
		speed *= fastFlyFactor
	}
	displacement := c.fly.getDirection().Normalize().Mul(speed * seconds)
	right, _, back := c.basis.getCameraAxes(c.current)
	c.translateGoal(goal, addScaled(right, displacement[0], c.basis.up, displacement[1]).Sub(back.Mul(displacement[2])), goal.distance)
}

func (c *Controller) advanceFlight(dt float64) {
	stepCount := mgl64.Clamp(math.Round(dt/flyStepSeconds), 1, maxFlyStepCount)
	for range int(stepCount) {
		c.addFlyMotion(dt / stepCount)
		c.applyDamping(dt / stepCount)
	}
}
