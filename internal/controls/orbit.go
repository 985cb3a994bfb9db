package controls

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// poleMargin is the minimum distance of the polar angle from 0 and from π after a rotation gesture, in radians.
const poleMargin = 1e-6

// orbitPose is a camera pose in spherical coordinates about target. Angles are in radians.
type orbitPose struct {
	target               mgl64.Vec3
	distance             float64
	azimuth, polar, roll float64
}

// orbitBasis is the reference frame of an orbitPose: polar is measured from up, and azimuth from front towards side.
type orbitBasis struct{ side, up, front mgl64.Vec3 }

// newOrbitBasis returns the basis for an axis-aligned unit vector up. front is -Y for up = +Z, +Y for up = -Z, and
// otherwise +Z.
func newOrbitBasis(up mgl64.Vec3) orbitBasis {
	front := mgl64.Vec3{0, -up[2], 1 - math.Abs(up[2])}
	return orbitBasis{up.Cross(front), up, front}
}

// computeSinCos is math.Sincos with exact results at multiples of π/2, so that axis views are exactly axis-aligned.
func computeSinCos(angle float64) (sin, cos float64) {
	sin, cos = math.Sincos(angle)
	if math.Abs(sin) < 1e-15 || math.Abs(cos) < 1e-15 {
		return math.Round(sin), math.Round(cos)
	}
	return sin, cos
}

// addScaled returns a·scaleA + b·scaleB.
func addScaled(a mgl64.Vec3, scaleA float64, b mgl64.Vec3, scaleB float64) mgl64.Vec3 {
	return a.Mul(scaleA).Add(b.Mul(scaleB))
}

// wrapAngle reduces angle to [-π, π], preserving both endpoints.
func wrapAngle(angle float64) float64 { return math.Remainder(angle, 2*math.Pi) }

// getCameraAxes returns the world-space camera axes of pose.
func (b *orbitBasis) getCameraAxes(pose orbitPose) (right, up, back mgl64.Vec3) {
	sinAzimuth, cosAzimuth := computeSinCos(pose.azimuth)
	sinPolar, cosPolar := computeSinCos(pose.polar)
	sinRoll, cosRoll := computeSinCos(pose.roll)
	back = addScaled(addScaled(b.side, sinAzimuth, b.front, cosAzimuth), sinPolar, b.up, cosPolar)
	unrolledRight := addScaled(b.side, cosAzimuth, b.front, -sinAzimuth)
	right = addScaled(unrolledRight, cosRoll, back.Cross(unrolledRight), sinRoll)
	return right, back.Cross(right), back
}

// withOrientation returns pose with its angles computed from the camera axes right and back, which need not be
// normalised. If right is the zero vector, the roll is 0.
func (b *orbitBasis) withOrientation(pose orbitPose, right, back mgl64.Vec3) orbitPose {
	x, z := back.Dot(b.side), back.Dot(b.front)
	pose.polar, pose.azimuth, pose.roll = math.Atan2(math.Hypot(x, z), back.Dot(b.up)), math.Atan2(x, z), 0
	if right == (mgl64.Vec3{}) {
		if x == 0 && z == 0 {
			pose.azimuth = 0
		}
		return pose
	}
	if math.Sin(pose.polar) < 2*poleMargin {
		// At a pole, roll and azimuth rotate about the same axis.
		pose.azimuth = math.Atan2(-right.Dot(b.front), right.Dot(b.side))
		return pose
	}
	unrolledRight, unrolledUp, _ := b.getCameraAxes(pose)
	if roll := math.Atan2(right.Dot(unrolledUp), right.Dot(unrolledRight)); math.Abs(roll) > 1e-9 {
		pose.roll = roll
	}
	return pose
}

// rotateTrackball rotates pose about its up and right axes as one axis-angle rotation,
// so that successive fractions of that rotation compose exactly.
func (b *orbitBasis) rotateTrackball(pose orbitPose, yaw, pitch float64) orbitPose {
	angle := math.Hypot(yaw, pitch)
	if angle == 0 {
		return pose
	}
	right, up, back := b.getCameraAxes(pose)
	rotation := mgl64.QuatRotate(angle, addScaled(up, yaw/angle, right, pitch/angle))
	return b.withOrientation(pose, rotation.Rotate(right), rotation.Rotate(back))
}
