// Package controls converts input events and elapsed time into camera poses.
// It does not depend on the window system, the renderer or the scene.
//
// Input accumulates pending motion instead of moving the camera. Each Update applies a fraction of the pending motion
// that depends on the elapsed time, so the camera path is independent of the frame rate. The goal is the pose that
// results from applying all pending motion.
package controls

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/controls/input"
)

// RaycastFunc returns the nearest surface point along ray. The ray may start at a pose that the camera has not yet
// reached. In an interactive application, the function must not block. It should report no hit while its acceleration
// structure is being built.
type RaycastFunc func(ray camera.Ray) (point mgl64.Vec3, found bool)

// Controller controls one camera. The caller updates the camera's Width and Height; the controller sets its other fields.
type Controller struct {
	// OnClick, if not nil, is called from HandleEvent for each click or tap.
	OnClick func(Click)

	camera   *camera.Camera
	raycast  RaycastFunc
	options  Options
	bindings map[input.ButtonChord]gesture

	center, halfSize, modelUp mgl64.Vec3
	radius                    float64
	hullPoints                []mgl64.Vec3
	framing                   FramingOptions
	basis                     orbitBasis

	current     orbitPose
	pending     motion
	isGoalDirty bool // input has changed the goal since the last Update
	transition  transition
	savedHome   *Pose // destination of Reset; if nil, Reset frames the model
	isFramed    bool
	fittedPose  orbitPose      // the last pose that LookFrom or FrameBounds computed
	fittedBox   *framingBounds // the bounds that fittedPose frames; nil for the whole model
	marker      pivotMarker

	cursor    mgl64.Vec2
	hasCursor bool // false before the first Move event; cursor is then the viewport centre
	drag      dragState
	touch     touchState
	lastClick clickRecord
	fly       flyState

	clock         float64   // elapsed time in seconds, for double-click detection
	wallTime      time.Time // wall-clock time at which clock was last advanced
	lastFrameTime time.Time
	wasMoving     bool // result of the last Update
}

// New returns a controller with the default options, and frames a unit cube with cam. raycast may be nil.
func New(cam *camera.Camera, raycast RaycastFunc) *Controller {
	c := &Controller{
		camera: cam, raycast: raycast, options: NewDefaultOptions(),
		modelUp: mgl64.Vec3{0, 1, 0}, halfSize: defaultHalfSize,
	}
	c.bindings, _ = c.options.buildDragBindings()
	c.radius, c.basis = c.halfSize.Len(), newOrbitBasis(c.modelUp)
	c.FrameModel()
	return c
}

// GetOptions returns the current options.
func (c *Controller) GetOptions() Options { return c.options }

// SetOptions applies o immediately. If o is invalid, it returns an *OptionError and changes nothing.
func (c *Controller) SetOptions(o Options) error {
	if err := o.Validate(); err != nil {
		return err
	}
	isModeChanged := o.Mode != c.options.Mode
	c.options = o
	c.bindings, _ = o.buildDragBindings()
	if isModeChanged {
		c.cancelTransition()
		c.pending, c.fly = motion{}, flyState{}
		c.resetRoll()
	}
	c.applyUpAxis()
	return nil
}

// defaultHalfSize applies before the first model, and to a model that is a single point.
var defaultHalfSize = mgl64.Vec3{0.5, 0.5, 0.5}

// SetModel sets the bounding box and the up axis of the model. The box determines the default limits and the default
// home view. SetModel does not reframe the camera. It ignores the box if it is empty, and ignores up unless it is an
// axis-aligned unit vector.
func (c *Controller) SetModel(boxMin, boxMax, up mgl64.Vec3) {
	if center, halfSize, ok := measureBox(boxMin, boxMax, defaultHalfSize); ok {
		c.center, c.halfSize, c.radius, c.hullPoints, c.fittedBox = center, halfSize, halfSize.Len(), nil, nil
	}
	if getMaxNorm(up) == 1 && up.LenSqr() == 1 {
		c.modelUp = up
	}
	c.applyUpAxis()
}

// GetUpAxis returns the current orbit axis: Options.Up, or the up axis of the model for AutoAxis.
func (c *Controller) GetUpAxis() mgl64.Vec3 { return c.basis.up }

// applyUpAxis rebuilds c.basis if the up axis has changed. The eye and target do not move, and the resulting roll is
// damped to 0. applyUpAxis always clamps the pose to the current limits.
func (c *Controller) applyUpAxis() {
	if up := c.options.Up.ToVector(c.modelUp); up != c.basis.up {
		right, _, back := c.basis.getCameraAxes(c.current)
		c.basis = newOrbitBasis(up)
		c.current = c.basis.withOrientation(c.current, right, back)
		c.pending, c.transition = motion{roll: -c.current.roll}, transition{}
	}
	c.current = c.clampPose(c.current)
	c.applyPose(c.camera, c.current)
}

// HandleEvent processes e and reports whether it was consumed. The caller may dispatch unconsumed keys to other commands.
func (c *Controller) HandleEvent(e input.Event) bool {
	const maxCoordinate = 1e6 // pixels or notches
	if math.IsNaN(e.X) || math.IsNaN(e.Y) {
		return false
	}
	position := mgl64.Vec2{mgl64.Clamp(e.X, -maxCoordinate, maxCoordinate), mgl64.Clamp(e.Y, -maxCoordinate, maxCoordinate)}
	if !c.hasCursor {
		c.cursor = c.getViewportCenter()
	}
	switch e.Kind {
	case input.Move:
		c.hasCursor = true
		return c.handleCursorMove(position)
	case input.Press:
		return c.handlePress(input.ButtonChord{Modifiers: e.Modifiers, Button: e.Button})
	case input.Release:
		return c.handleRelease(e.Button)
	case input.Wheel:
		c.handleScroll(position, e.Modifiers)
		return true
	case input.KeyDown, input.KeyUp:
		return c.handleFlyKey(e) || e.Kind == input.KeyDown && c.handleStepKey(e.GetChord())
	case input.TouchStart, input.TouchMove, input.TouchEnd:
		c.handleTouch(e.Kind, e.Finger, position)
		return true
	case input.FocusLost:
		c.drag, c.touch, c.fly = dragState{}, touchState{}, flyState{}
	}
	return false
}

// IsDragging reports whether a mouse drag or touch gesture is in progress.
func (c *Controller) IsDragging() bool { return c.drag.isActive || c.touch.pointCount > 0 }

// getTanHalfFOV returns the tangent of half the vertical field of view.
func (c *Controller) getTanHalfFOV() float64 {
	return math.Tan(mgl64.DegToRad(c.options.ViewAngle) / 2)
}

// getViewportSize returns the size in pixels, clamped to at least 1×1 because a minimised window has size 0.
func (c *Controller) getViewportSize() mgl64.Vec2 {
	return mgl64.Vec2{max(c.camera.Width, 1), max(c.camera.Height, 1)}
}

func (c *Controller) getViewportCenter() mgl64.Vec2 { return c.getViewportSize().Mul(0.5) }

func (c *Controller) applyPose(cam *camera.Camera, pose orbitPose) {
	_, up, back := c.basis.getCameraAxes(pose)
	cam.ViewAngle, cam.Orthographic = mgl64.DegToRad(c.options.ViewAngle), c.options.Orthographic
	cam.LookAt(pose.target.Add(back.Mul(pose.distance)), pose.target, up)
}

func (c *Controller) buildCamera(pose orbitPose) camera.Camera {
	cam := camera.Camera{Width: c.getViewportSize()[0], Height: c.getViewportSize()[1]}
	c.applyPose(&cam, pose)
	return cam
}
