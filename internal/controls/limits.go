package controls

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	// Default dolly range, in model radii. Below minDistanceRadii, float32 vertices jitter visibly.
	minDistanceRadii = 1e-5
	maxDistanceRadii = 100
	// Minimum ratio of the orbit distance to the largest target coordinate. At this ratio, float64 still resolves
	// the view direction to 0.1 pixel.
	minRelativeDistance = 4e-12
)

func getMaxNorm(v mgl64.Vec3) float64 { return max(math.Abs(v[0]), math.Abs(v[1]), math.Abs(v[2])) }

// isValidPoint reports whether every coordinate of point is within ±maxLength. It is false for NaN.
func isValidPoint(point mgl64.Vec3) bool { return getMaxNorm(point) <= maxLength }

// clampDistance clamps distance to Options.MinDistance, Options.MaxDistance and the float64 precision limits. Unlike
// the default dolly range, these limits apply to every pose.
func (c *Controller) clampDistance(distance float64, target mgl64.Vec3) float64 {
	if c.options.MaxDistance > 0 {
		distance = min(distance, c.options.MaxDistance)
	}
	return max(min(distance, maxLength), c.options.MinDistance, minRelativeDistance*getMaxNorm(target), minLength)
}

// clampDollyDistance applies the default dolly range (minDistanceRadii and maxDistanceRadii) and then clampDistance.
// The range is extended to include from.distance, so that a dolly does not jump if from is outside the range.
func (c *Controller) clampDollyDistance(distance float64, from orbitPose) float64 {
	if c.options.MinDistance == 0 {
		distance = max(distance, min(minDistanceRadii*c.radius, from.distance))
	}
	if c.options.MaxDistance == 0 {
		distance = min(distance, max(maxDistanceRadii*c.radius/c.getTanHalfFOV(), from.distance))
	}
	return c.clampDistance(distance, from.target)
}

func (c *Controller) clampTarget(target mgl64.Vec3) mgl64.Vec3 {
	offset := target.Sub(c.center)
	length := offset.Len()
	clampedLength := mgl64.Clamp(length, c.options.MinTargetRadius, min(c.options.MaxTargetRadius, maxLength))
	switch {
	case clampedLength == length:
		return target
	case length == 0:
		return c.center.Add(c.basis.front.Mul(clampedLength))
	}
	return c.center.Add(offset.Mul(clampedLength / length))
}

// getAzimuthRange returns the azimuth limits in radians, each within ±π. If low > high, the range wraps through π.
func (o *Options) getAzimuthRange() (low, high float64, isLimited bool) {
	low, high = o.MinAzimuthAngle, o.MaxAzimuthAngle
	if o.Mode == Trackball || math.IsInf(low, 0) && math.IsInf(high, 0) {
		return 0, 0, false
	}
	if math.IsInf(low, 0) {
		low = -180
	}
	if math.IsInf(high, 0) {
		high = 180
	}
	// A range of 360° or more is unlimited, except for exactly [-180, 180], which stops the camera at ±180°.
	isFullCircle := high-low >= 360 && (low != -180 || high != 180)
	return wrapAngle(mgl64.DegToRad(low)), wrapAngle(mgl64.DegToRad(high)), !isFullCircle
}

// clampAngles applies the polar and azimuth limits, except in Trackball mode.
func (o *Options) clampAngles(pose orbitPose) orbitPose {
	if o.Mode != Trackball {
		pose.polar = mgl64.Clamp(pose.polar, mgl64.DegToRad(o.MinPolarAngle), mgl64.DegToRad(o.MaxPolarAngle))
	}
	switch low, high, isLimited := o.getAzimuthRange(); {
	case !isLimited:
	case low <= high:
		pose.azimuth = mgl64.Clamp(pose.azimuth, low, high)
	case pose.azimuth > (low+high)/2:
		pose.azimuth = mgl64.Clamp(pose.azimuth, low, high+2*math.Pi)
	default:
		pose.azimuth = mgl64.Clamp(pose.azimuth, low-2*math.Pi, high)
	}
	pose.azimuth = wrapAngle(pose.azimuth)
	return pose
}

func (c *Controller) clampPose(pose orbitPose) orbitPose {
	pose.target = c.clampTarget(pose.target)
	pose.distance = c.clampDistance(pose.distance, pose.target)
	return c.options.clampAngles(pose)
}
