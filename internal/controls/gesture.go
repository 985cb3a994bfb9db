package controls

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	notchRatio = 0.95 // distance factor per wheel notch at ZoomSpeed 1
	// translateAlongRay computes its step from max(orbit distance, minStepDistanceRadii × model radius).
	minStepDistanceRadii = 0.02
)

// getSign returns -1 if isNegative, and otherwise 1.
func getSign(isNegative bool) float64 {
	if isNegative {
		return -1
	}
	return 1
}

// beginUserMotion cancels any transition at the current pose, and records that input changed the goal.
func (c *Controller) beginUserMotion() {
	c.cancelTransition()
	c.isGoalDirty, c.isFramed = true, false
}

// resetRoll schedules a damped return to zero roll, except in Trackball mode.
func (c *Controller) resetRoll() {
	if c.options.Mode != Trackball {
		c.pending.roll = -c.current.roll
	}
}

// rotateByPixels converts a drag vector in pixels to a rotation, and adds the rotation to c.pending. The caller
// multiplies pixels by the speed option.
func (c *Controller) rotateByPixels(pixels mgl64.Vec2) {
	if !c.options.EnableRotate {
		return
	}
	c.beginUserMotion()
	c.resetRoll()
	radiansPerPixel := 2 * math.Pi / c.getViewportSize()[1]
	c.pending.azimuth -= radiansPerPixel * pixels[0] * getSign(c.options.InvertRotateX)
	c.pending.polar -= radiansPerPixel * pixels[1] * getSign(c.options.InvertRotateY)
}

// anchorPoint is the surface point whose depth scales a pan or dolly. If isFound is false, the depth of the target is used.
type anchorPoint struct {
	point   mgl64.Vec3
	isFound bool
}

func (c *Controller) castAnchorRay(pose orbitPose, pixel mgl64.Vec2) anchorPoint {
	if c.raycast == nil {
		return anchorPoint{}
	}
	cam := c.buildCamera(pose)
	point, found := c.raycast(cam.GetRay(pixel[0], pixel[1]))
	return anchorPoint{point, found && isValidPoint(point)}
}

// findGoalAnchor returns the surface point at pixel, or no point if Options.SurfaceAware is false. It casts the ray from
// the goal pose, so that the pending motion plus a new dolly cannot move the eye through a surface.
func (c *Controller) findGoalAnchor(pixel mgl64.Vec2) anchorPoint {
	if !c.options.SurfaceAware {
		return anchorPoint{}
	}
	c.cancelTransition()
	return c.castAnchorRay(c.getGoal(), pixel)
}

// acquireAnchor returns the surface point at pixel in the current pose. If it finds a point, it cancels the pending
// motion. If c.isGoalDirty is set or Options.SurfaceAware is false, it returns the result of findGoalAnchor instead.
func (c *Controller) acquireAnchor(pixel mgl64.Vec2) anchorPoint {
	if !c.options.SurfaceAware || c.isGoalDirty {
		return c.findGoalAnchor(pixel)
	}
	c.cancelTransition()
	anchor := c.castAnchorRay(c.current, pixel)
	if anchor.isFound {
		c.pending = motion{}
	}
	return anchor
}

// getAnchorDepth returns the view-space depth of anchor for a camera at pose. It returns pose.distance if anchor was
// not found or is behind the eye of a perspective camera.
func (c *Controller) getAnchorDepth(anchor anchorPoint, pose orbitPose) float64 {
	if !anchor.isFound {
		return pose.distance
	}
	_, _, back := c.basis.getCameraAxes(pose)
	depth := pose.distance - anchor.point.Sub(pose.target).Dot(back)
	if depth <= 0 && !c.options.Orthographic {
		return pose.distance
	}
	return depth
}

// toWorldOffset converts a screen offset in pixels to a world-space offset at the view-space depth, for a camera at
// pose. If isHorizontal is set, the Y offset maps to the plane perpendicular to the up axis.
func (c *Controller) toWorldOffset(pixels mgl64.Vec2, depth float64, pose orbitPose, isHorizontal bool) mgl64.Vec3 {
	if c.options.Orthographic {
		depth = pose.distance
	}
	right, up, _ := c.basis.getCameraAxes(pose)
	if isHorizontal {
		up = c.basis.up.Cross(right)
	}
	pixelSize := 2 * depth * c.getTanHalfFOV() / c.getViewportSize()[1]
	return addScaled(right, pixels[0]*pixelSize, up, -pixels[1]*pixelSize)
}

// moveTargetToAnchorDepth moves the target along the view direction to the depth of anchor. The move does not change
// the image. It is skipped if the world-space view height exceeds the model radius, so that a distant view still orbits
// the model's centre.
func (c *Controller) moveTargetToAnchorDepth(anchor anchorPoint) {
	goal := c.getGoal()
	depth := c.getAnchorDepth(anchor, goal)
	minDepth := goal.distance
	if !c.options.Orthographic {
		minDepth = min(minDepth, depth)
	}
	if !anchor.isFound || 2*minDepth*c.getTanHalfFOV() > c.radius {
		return
	}
	distance := goal.distance
	if !c.options.Orthographic {
		depth = c.clampDollyDistance(depth, goal)
		distance = depth
	}
	_, _, back := c.basis.getCameraAxes(goal)
	// Skip the move if the target radius limits would clamp it, because clamping would also move the eye.
	if translation := back.Mul(goal.distance - depth); c.clampTarget(goal.target.Add(translation)) == goal.target.Add(translation) {
		c.translateGoal(goal, translation, distance)
	}
}

// panByPixels moves the camera so that anchor moves by pixels on screen.
func (c *Controller) panByPixels(pixels mgl64.Vec2, anchor anchorPoint) {
	if !c.options.EnablePan {
		return
	}
	c.beginUserMotion()
	c.moveTargetToAnchorDepth(anchor)
	goal, from := c.getGoal(), c.current
	if c.options.SurfaceAware {
		from = goal
	}
	pixels = mgl64.Vec2{-pixels[0] * getSign(c.options.InvertPanX), -pixels[1] * getSign(c.options.InvertPanY)}
	translation := c.toWorldOffset(pixels, c.getAnchorDepth(anchor, from), from, !c.options.ScreenSpacePanning)
	if c.options.DampPan {
		c.translateGoal(goal, translation, goal.distance)
	} else {
		c.current.target = c.clampTarget(c.current.target.Add(translation))
	}
}

// getDollyCenter returns the window position that is the fixed point of a dolly.
func (c *Controller) getDollyCenter(cursor mgl64.Vec2) mgl64.Vec2 {
	if c.options.ZoomToCursor {
		return cursor
	}
	return c.getViewportCenter()
}

// getDollyRatio returns the distance factor for a wheel movement of notches.
func (c *Controller) getDollyRatio(notches float64) float64 {
	return math.Pow(notchRatio, c.options.ZoomSpeed*notches*getSign(c.options.InvertZoom))
}

// dollyByRatio scales the pose about the point that is at pixel and at the depth of anchor. The distance from the eye
// to that point is multiplied by ratio, so the eye never passes that point.
func (c *Controller) dollyByRatio(ratio float64, pixel mgl64.Vec2, anchor anchorPoint) {
	if !c.options.EnableZoom {
		return
	}
	const maxRatio = 1e9 // with a ratio below 1/maxRatio, rounding would dominate current.distance + pending.distance
	c.beginUserMotion()
	c.moveTargetToAnchorDepth(anchor)
	goal := c.getGoal()
	depth := c.getAnchorDepth(anchor, goal)
	distance := c.clampDollyDistance(goal.distance*mgl64.Clamp(ratio, 1/maxRatio, maxRatio), goal)
	_, _, back := c.basis.getCameraAxes(goal)
	toAnchor := c.toWorldOffset(pixel.Sub(c.getViewportCenter()), depth, goal, false).Add(back.Mul(goal.distance - depth))
	c.translateGoal(goal, toAnchor.Mul(1-distance/goal.distance), distance)
	c.moveTargetToAnchorDepth(anchor)
}

// dollyByNotches dollies towards the surface point at getDollyCenter(cursor).
func (c *Controller) dollyByNotches(notches float64, cursor mgl64.Vec2) {
	if c.options.EnableZoom {
		pixel := c.getDollyCenter(cursor)
		c.dollyByRatio(c.getDollyRatio(notches), pixel, c.findGoalAnchor(pixel))
	}
}

// translateAlongRay translates the eye and the target along the ray through getDollyCenter(c.cursor), by a constant
// step per notch. Unlike a dolly, it can move the eye through a surface.
func (c *Controller) translateAlongRay(notches float64) {
	if !c.options.EnableZoom {
		return
	}
	c.beginUserMotion()
	goal := c.getGoal()
	distance := c.clampDistance(max(goal.distance, minStepDistanceRadii*c.radius), goal.target)
	step := distance * c.options.ZoomSpeed * (1 - notchRatio) * notches * getSign(c.options.InvertZoom)
	cam := c.buildCamera(goal)
	pixel := c.getDollyCenter(c.cursor)
	_, _, back := c.basis.getCameraAxes(goal)
	c.translateGoal(goal, addScaled(cam.GetRay(pixel[0], pixel[1]).Direction, step, back, goal.distance-distance), distance)
}
