// Package camera computes projections, rays and clip planes from a camera pose. It uses float64 throughout,
// so that models far from the origin render without jitter.
package camera

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Camera is a camera pose, projection and viewport size. Two values that compare equal with == render the same image.
type Camera struct {
	Eye, Target, Up mgl64.Vec3
	ViewAngle       float64 // vertical field of view, in radians
	Orthographic    bool    // selects an orthographic projection, whose height is GetVisibleHeight()
	Width, Height   float64 // viewport size, in window pixels
	ClipPlanes      ClipPlanes
	InlierBounds    InlierBounds // bounds of the model without outliers, for ComputeClipRange
}

// LookAt sets the pose. up need not be perpendicular to the view direction.
func (c *Camera) LookAt(eye, target, up mgl64.Vec3) { c.Eye, c.Target, c.Up = eye, target, up }

// GetBasis returns the orthonormal camera axes in world space. The view direction is -back.
func (c *Camera) GetBasis() (right, up, back mgl64.Vec3) {
	back = c.Eye.Sub(c.Target).Normalize()
	right = c.Up.Cross(back)
	if right.LenSqr() <= 1e-24*c.Up.LenSqr() {
		// Up is parallel to the view direction: use an arbitrary perpendicular axis.
		right = mgl64.Vec3{1, 0, 0}
		if math.Abs(back[0]) > 0.9 {
			right = mgl64.Vec3{0, 0, -1}
		}
		right = right.Sub(back.Mul(right.Dot(back)))
	}
	right = right.Normalize()
	return right, back.Cross(right), back
}

// GetDistance returns the distance from Eye to Target.
func (c *Camera) GetDistance() float64 { return c.Eye.Sub(c.Target).Len() }

// GetAspectRatio returns Width / Height.
func (c *Camera) GetAspectRatio() float64 { return c.Width / c.Height }

// GetVisibleHeight returns the world-space height of the view volume at Target.
func (c *Camera) GetVisibleHeight() float64 { return 2 * c.GetDistance() * math.Tan(c.ViewAngle/2) }

// GetPixelSize returns the world-space size of one pixel at a view-space depth.
func (c *Camera) GetPixelSize(depth float64) float64 {
	if c.Orthographic {
		depth = c.GetDistance()
	}
	return 2 * depth * math.Tan(c.ViewAngle/2) / c.Height
}

// GetDepth returns the signed distance from Eye to p along the view direction.
func (c *Camera) GetDepth(p mgl64.Vec3) float64 {
	return p.Sub(c.Eye).Dot(c.Target.Sub(c.Eye).Normalize())
}

// GetProjection returns the matrix from view space to OpenGL clip space.
func (c *Camera) GetProjection(near, far float64) mgl64.Mat4 {
	if c.Orthographic {
		top := c.GetVisibleHeight() / 2
		right := top * c.GetAspectRatio()
		return mgl64.Ortho(-right, right, -top, top, near, far)
	}
	return mgl64.Perspective(c.ViewAngle, c.GetAspectRatio(), near, far)
}

// Ray is a world-space ray through a pixel.
type Ray struct {
	Origin    mgl64.Vec3
	Direction mgl64.Vec3 // unit length
	Near      float64    // minimum hit distance; -Inf for an orthographic camera without ClipPlanes
	Length    float64    // maximum hit distance minus Near; 0 is unlimited

	// The pixel size at distance t is Width + Spread·t.
	Width, Spread float64
}

// GetPoint returns Origin + distance·Direction.
func (r Ray) GetPoint(distance float64) mgl64.Vec3 { return r.Origin.Add(r.Direction.Mul(distance)) }

// GetFar returns the maximum hit distance, which may be +Inf.
func (r Ray) GetFar() float64 {
	if r.Length == 0 {
		return math.Inf(1)
	}
	return r.Near + r.Length
}

// GetRay returns the ray through the window position (x, y), in pixels from the top left.
func (c *Camera) GetRay(x, y float64) Ray {
	_, _, back := c.GetBasis()
	pixelSize := c.GetPixelSize(1)
	offset := c.getCenterOffset(x, y).Mul(pixelSize)
	ray, distancePerDepth := Ray{Origin: c.Eye.Add(offset), Direction: back.Mul(-1), Near: math.Inf(-1), Width: pixelSize}, 1.0
	if !c.Orthographic {
		direction := offset.Sub(back)
		distancePerDepth = direction.Len()
		ray = Ray{Origin: c.Eye, Direction: direction.Normalize(), Spread: pixelSize / distancePerDepth}
	}
	if planes := c.ClipPlanes; planes.isSet() {
		ray.Near, ray.Length = planes.Near*distancePerDepth, (planes.Far-planes.Near)*distancePerDepth
	}
	return ray
}

// getCenterOffset returns the world-space vector from the window centre to the window position (x, y), scaled to one
// unit per pixel.
func (c *Camera) getCenterOffset(x, y float64) mgl64.Vec3 {
	right, up, _ := c.GetBasis()
	return right.Mul(x - c.Width/2).Add(up.Mul(c.Height/2 - y))
}

// Project returns the window position of p, in pixels from the top left. x and y are valid only if isInFront,
// which is always true for an orthographic camera.
func (c *Camera) Project(p mgl64.Vec3) (x, y float64, isInFront bool) {
	right, up, back := c.GetBasis()
	relative := p.Sub(c.Eye)
	pixelSize := c.GetPixelSize(-relative.Dot(back))
	if pixelSize <= 0 {
		return 0, 0, false
	}
	return c.Width/2 + relative.Dot(right)/pixelSize, c.Height/2 - relative.Dot(up)/pixelSize, true
}
