package camera

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	// maxDepthRatio limits far/near. At this ratio, one step of a 24-bit depth buffer is at most 1/4096 of the depth,
	// which is less than the size of a pixel.
	maxDepthRatio = 4096
	// maxExplicitDepthRatio limits far/near if ClipPlanes.Near is set. At this ratio, one step is at most 1/16 of the
	// depth.
	maxExplicitDepthRatio = 1 << 20
	// The two far/near limits raise near to at most GetDistance() / targetToNearRatio, so they never clip the surface
	// at the target of a close-up view.
	targetToNearRatio = 32
	// A perspective view clips the outliers in front of InlierBounds at depths below GetDistance() /
	// targetToOutlierRatio.
	targetToOutlierRatio = 4
	// An orthographic view clips outliers outside the padded depth range of InlierBounds and the target. The padding is
	// maxOutlierDepth × max(view height, radius of InlierBounds).
	maxOutlierDepth = 8
	// clipMargin is the relative padding of the clip range, so that float32 rounding does not clip the faces of the box.
	clipMargin = 0.01
)

// ClipPlanes are explicit near and far distances, for example from a camera in a model file. They apply if Near < Far.
type ClipPlanes struct {
	Near float64 // in a perspective view, 0 selects an automatic near plane
	Far  float64 // may be +Inf
}

func (p ClipPlanes) isSet() bool { return p.Near < p.Far }

// InlierBounds is the bounding box of a model without its distant outlier vertices. It is zero if the model has no outliers.
type InlierBounds struct{ Min, Max mgl64.Vec3 }

// ComputeClipRange returns near and far distances that enclose the visible part of a world-space box, limited to
// ClipPlanes. If the eye is inside the box, near is small enough to show the target, even if that reduces the depth
// precision of distant surfaces. Parts of the box outside InlierBounds may be clipped to preserve the depth precision
// inside InlierBounds. For an orthographic camera, near may be negative, because the view volume extends behind the
// eye.
func (c *Camera) ComputeClipRange(boxMin, boxMax mgl64.Vec3) (near, far float64) {
	if !(boxMin[0] <= boxMax[0]) {
		boxMin, boxMax = c.Target, c.Target
	}
	if c.Orthographic {
		near, far = c.fitOrthographicRange(boxMin, boxMax)
	} else {
		near, far = c.fitPerspectiveRange(boxMin, boxMax)
	}
	planes := c.ClipPlanes
	if !planes.isSet() {
		return near, far
	}
	if near, far = max(near, planes.Near), min(far, planes.Far); near < far {
		return near, far
	}
	// The whole box is clipped, so any finite range between the planes is valid.
	length := min(planes.Far-planes.Near, max(c.GetDistance(), math.Abs(planes.Near)))
	return planes.Near + length/2, planes.Near + length
}

func (c *Camera) fitOrthographicRange(boxMin, boxMax mgl64.Vec3) (near, far float64) {
	distance, size := c.GetDistance(), boxMax.Sub(boxMin).Len()
	near, far = c.computeDepthRange(boxMin, boxMax)
	if c.InlierBounds != (InlierBounds{}) {
		inlierNear, inlierFar := c.computeDepthRange(c.InlierBounds.Min, c.InlierBounds.Max)
		padding := maxOutlierDepth * max(c.InlierBounds.Max.Sub(c.InlierBounds.Min).Len()/2, c.GetVisibleHeight())
		near = mgl64.Clamp(near, min(inlierNear, distance)-padding, inlierNear)
		far = mgl64.Clamp(far, inlierFar, max(inlierFar, distance)+padding)
		size = far - near
	}
	margin := clipMargin * max(size, distance)
	return near - margin, far + margin
}

func (c *Camera) fitPerspectiveRange(boxMin, boxMax mgl64.Vec3) (near, far float64) {
	distance := c.GetDistance()
	near, far = c.computeVisibleDepthRange(boxMin, boxMax)
	minNear, preciseFar, depthRatio := 0.0, far, float64(maxDepthRatio)
	if c.InlierBounds != (InlierBounds{}) {
		// Rounding may have excluded InlierBounds from the depth range of a box that is many orders of magnitude larger.
		inlierNear, inlierFar := c.computeVisibleDepthRange(c.InlierBounds.Min, c.InlierBounds.Max)
		near, far = min(near, inlierNear), max(far, inlierFar)
		minNear, preciseFar = min(inlierNear, distance/targetToOutlierRatio), min(max(inlierFar, distance), far)
	}
	if far <= 0 {
		return distance / targetToNearRatio, distance
	}
	if c.ClipPlanes.isSet() && c.ClipPlanes.Near > 0 {
		minNear, preciseFar, depthRatio = 0, min(preciseFar, c.ClipPlanes.Far), maxExplicitDepthRatio
	}
	near = max(min(max(near, minNear), far), min(preciseFar/depthRatio, distance/targetToNearRatio))
	return near * (1 - clipMargin), far * (1 + clipMargin)
}

// computeDepthRange returns the least and greatest depth of the corners of a box.
func (c *Camera) computeDepthRange(boxMin, boxMax mgl64.Vec3) (near, far float64) {
	_, _, back := c.GetBasis()
	for axis := range 3 {
		toMin, toMax := boxMin[axis]-c.Eye[axis], boxMax[axis]-c.Eye[axis]
		near += min(-toMin*back[axis], -toMax*back[axis])
		far += max(-toMin*back[axis], -toMax*back[axis])
	}
	return near, far
}

// computeVisibleDepthRange is like computeDepthRange, but it may return a greater near. Every point of the box that is
// inside the perspective frustum has a depth of at least near.
func (c *Camera) computeVisibleDepthRange(boxMin, boxMax mgl64.Vec3) (near, far float64) {
	near, far = c.computeDepthRange(boxMin, boxMax)
	var toBox mgl64.Vec3 // from the eye to the nearest point of the box
	for axis := range 3 {
		toBox[axis] = max(boxMin[axis]-c.Eye[axis], c.Eye[axis]-boxMax[axis], 0)
	}
	// A visible point has depth ≥ |toBox| × cos θ, where θ is the angle between the view direction and a corner edge of
	// the frustum. slope is tan θ.
	slope := math.Tan(c.ViewAngle/2) * math.Hypot(1, c.GetAspectRatio())
	return max(near, toBox.Len()/math.Hypot(1, slope)), far
}
