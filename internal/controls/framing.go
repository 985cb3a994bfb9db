package controls

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/camera"
)

// The home view is the destination of Reset. By default, its eye is in front of, to the right of and above the model.
const (
	homeAzimuth     = 30 * math.Pi / 180
	homePolar       = 70 * math.Pi / 180
	framingFraction = 0.88 // fraction of the unobscured viewport that the model fills on its limiting axis
)

// minFramingRadii is the minimum distance of a framed view, in bounding sphere radii. Without it, the eye would touch a
// thin model that is viewed along its long axis.
const minFramingRadii = 1.05

// measureBox returns the centre and half size of a box, and whether the box is valid.
// For a zero-size box it returns fallbackHalfSize, so that the box can be framed.
func measureBox(boxMin, boxMax, fallbackHalfSize mgl64.Vec3) (center, halfSize mgl64.Vec3, ok bool) {
	center, halfSize = boxMin.Add(boxMax).Mul(0.5), boxMax.Sub(boxMin).Mul(0.5)
	ok = isValidPoint(boxMin) && isValidPoint(boxMax) && min(halfSize[0], halfSize[1], halfSize[2]) >= 0
	if getMaxNorm(halfSize) < minLength {
		halfSize = fallbackHalfSize
	}
	return center, halfSize, ok
}

// FramingOptions are the parameters for fitting the model to the viewport.
type FramingOptions struct {
	BottomInset float64 // height of the panel that covers the bottom of the viewport, in pixels
	IsTurntable bool    // fit the model at every azimuth; Options.AutoRotate has the same effect
}

// SetFramingOptions stores options without moving the camera, and reports whether they changed.
func (c *Controller) SetFramingOptions(options FramingOptions) (hasChanged bool) {
	hasChanged, c.framing = options != c.framing, options
	return hasChanged
}

// SetHullPoints sets points whose convex hull approximates the model. With no points, the model's bounding box is
// framed. SetModel clears the points.
func (c *Controller) SetHullPoints(points []mgl64.Vec3) { c.hullPoints = points }

// framingBounds is the box and hull points that a view is fitted to.
type framingBounds struct {
	center, halfSize mgl64.Vec3
	hullPoints       []mgl64.Vec3
}

// computeSupport returns the maximum of direction·(p - b.center), where p is a hull point, or a box corner if b has no
// hull points. If sweepAxis is not nil, the maximum also covers every rotation of the points about that unit vector.
func (b *framingBounds) computeSupport(direction mgl64.Vec3, sweepAxis *mgl64.Vec3) float64 {
	support := math.Inf(-1)
	addOffset := func(offset mgl64.Vec3) {
		if sweepAxis == nil {
			support = max(support, offset.Dot(direction))
		} else {
			support = max(support, offset.Dot(*sweepAxis)*direction.Dot(*sweepAxis)+offset.Cross(*sweepAxis).Len()*direction.Cross(*sweepAxis).Len())
		}
	}
	for _, point := range b.hullPoints {
		addOffset(point.Sub(b.center))
	}
	for corner := 0; corner < 8 && len(b.hullPoints) == 0; corner++ {
		addOffset(mgl64.Vec3{b.halfSize[0] * getSign(corner&1 != 0), b.halfSize[1] * getSign(corner&2 != 0), b.halfSize[2] * getSign(corner&4 != 0)})
	}
	return support
}

// fitToBounds returns pose with a new target and distance. The result centres bounds in the part of the viewport above
// FramingOptions.BottomInset. Its distance is the smallest at which bounds fills at most framingFraction of that part.
func (c *Controller) fitToBounds(pose orbitPose, bounds framingBounds) orbitPose {
	pose = c.options.clampAngles(pose)
	right, up, back := c.basis.getCameraAxes(pose)
	size, tanHalfFOV := c.getViewportSize(), c.getTanHalfFOV()
	inset := min(c.framing.BottomInset/size[1], 0.5)
	var sweepAxis *mgl64.Vec3
	if c.framing.IsTurntable || c.options.AutoRotate {
		sweepAxis = &c.basis.up
	}
	// slopes contains the distances from the view axis to the right, left, top and bottom edges of the framing
	// rectangle, at depth 1.
	halfWidth, halfHeight := framingFraction*tanHalfFOV*size[0]/size[1], framingFraction*tanHalfFOV*(1-inset)
	slopes := [...]float64{halfWidth, halfWidth, halfHeight + tanHalfFOV*inset, halfHeight - tanHalfFOV*inset}
	// With the target shifted by s along an edge's direction, bounds is inside that edge if support ≤ s + slope·distance.
	var supports [len(slopes)]float64
	for edge, direction := range [...]mgl64.Vec3{right, right.Mul(-1), up, up.Mul(-1)} {
		if !c.options.Orthographic {
			direction = direction.Add(back.Mul(slopes[edge]))
		}
		supports[edge] = bounds.computeSupport(direction, sweepAxis)
	}
	pose.distance = max((supports[0]+supports[1])/(2*halfWidth), (supports[2]+supports[3])/(2*halfHeight), minFramingRadii*bounds.halfSize.Len())
	getShift := func(edge int) float64 {
		return (supports[edge] - supports[edge+1] - pose.distance*(slopes[edge]-slopes[edge+1])) / 2
	}
	pose.target = bounds.center.Add(right.Mul(getShift(0))).Add(up.Mul(getShift(2)))
	// Move the target along the view direction until the orbit axis passes through the centre of bounds. This does not
	// change the image. The move is skipped if the view direction is within 30° of the orbit axis (sine ≤ 0.5).
	if sine := up.Dot(c.basis.up); sine > 0.5 {
		depthOffset := getShift(2) * back.Dot(c.basis.up) / sine
		if pose.target = pose.target.Add(back.Mul(depthOffset)); !c.options.Orthographic {
			pose.distance -= depthOffset
		}
	}
	return pose
}

// FrameBounds starts a transition that fits a box to the viewport, preserving the view direction. It ignores an empty box.
func (c *Controller) FrameBounds(boxMin, boxMax mgl64.Vec3) {
	if center, halfSize, ok := measureBox(boxMin, boxMax, c.halfSize); ok {
		c.fittedBox = &framingBounds{center, halfSize, nil}
		c.fittedPose = c.fitToBounds(c.getDestination(), *c.fittedBox)
		c.startTransition(c.fittedPose)
	}
}

func (c *Controller) fitToModel(pose orbitPose) orbitPose {
	return c.fitToBounds(pose, framingBounds{c.center, c.halfSize, c.hullPoints})
}

func (c *Controller) getHomePose() orbitPose {
	if c.savedHome != nil {
		return c.toOrbitPose(*c.savedHome)
	}
	return c.fitToModel(orbitPose{azimuth: homeAzimuth, polar: homePolar})
}

// FrameModel moves to the default home view without a transition, and discards any saved home view.
func (c *Controller) FrameModel() {
	c.savedHome, c.isFramed = nil, true
	c.setCurrentPose(c.getHomePose())
}

// ComputeHomeCamera returns a copy of base at the default home view, computed with framing and hullPoints. If
// hullPoints is nil, the points from SetHullPoints are used. The controller is not modified.
func (c *Controller) ComputeHomeCamera(base camera.Camera, framing FramingOptions, hullPoints []mgl64.Vec3) camera.Camera {
	controllerCopy := *c
	if controllerCopy.camera, controllerCopy.framing = &base, framing; hullPoints != nil {
		controllerCopy.hullPoints = hullPoints
	}
	controllerCopy.FrameModel()
	return base
}

// SaveHomeView makes the current pose the destination of Reset.
func (c *Controller) SaveHomeView() {
	pose := c.GetPose()
	c.savedHome, c.isFramed = &pose, false
}

// Reset starts a transition to the saved home view or, if there is none, to the default home view
// for the current viewport and up axis.
func (c *Controller) Reset() {
	c.startTransition(c.getHomePose())
	c.isFramed = c.savedHome == nil
}

// IsFramed reports whether the camera is at, or in transition to, the default home view. If it is, the caller can call
// FrameModel for new bounds or a new window size without discarding user input.
func (c *Controller) IsFramed() bool { return c.isFramed }
