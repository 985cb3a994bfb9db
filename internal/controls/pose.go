package controls

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Pose is a camera pose in the form of the camera-* options.
type Pose struct {
	Eye    mgl64.Vec3 // camera-position
	Target mgl64.Vec3 // camera-focal-point
	Up     mgl64.Vec3 // camera-view-up; the zero vector means no roll
}

// Validate returns an *OptionError for a non-finite or degenerate pose.
func (p Pose) Validate() error {
	names := [...]string{"camera-position", "camera-focal-point", "camera-view-up"}
	for i, v := range [...]mgl64.Vec3{p.Eye, p.Target, p.Up} {
		if !isValidPoint(v) {
			return newValueError(names[i], "%s is not three numbers within ±%v", formatVector(v), maxLength)
		}
	}
	eyeOffset := p.Eye.Sub(p.Target)
	if getMaxNorm(eyeOffset) < minLength {
		return newConflictError([]string{"camera-position", "camera-focal-point"}, "%s is the same point as camera-focal-point", formatVector(p.Eye))
	}
	if p.Up != (mgl64.Vec3{}) && !(p.Up.Normalize().Cross(eyeOffset.Normalize()).Len() > 1e-9) {
		return newConflictError([]string{"camera-view-up", "camera-position", "camera-focal-point"}, "%s is parallel to the view direction", formatVector(p.Up))
	}
	return nil
}

func (c *Controller) toOrbitPose(p Pose) orbitPose {
	eyeOffset := p.Eye.Sub(p.Target)
	return c.basis.withOrientation(orbitPose{target: p.Target, distance: eyeOffset.Len()}, p.Up.Cross(eyeOffset), eyeOffset)
}

// SetPose moves the camera to p without a transition, clamped to the limits. It returns an *OptionError if p is invalid.
// Call SaveHomeView afterwards to make p the destination of Reset.
func (c *Controller) SetPose(p Pose) error {
	if err := p.Validate(); err != nil {
		return err
	}
	c.isFramed = false
	c.setCurrentPose(c.toOrbitPose(p))
	return nil
}

// GetPose returns the current pose. Up is zero if Eye and Target determine the orientation. That requires zero roll and
// a view direction that is not nearly parallel to the up axis.
func (c *Controller) GetPose() Pose {
	cam := c.buildCamera(c.current)
	if c.current.roll == 0 && math.Sin(c.current.polar) > 0.01 {
		cam.Up = mgl64.Vec3{}
	}
	return Pose{cam.Eye, cam.Target, cam.Up}
}

// formatVector formats v as "x,y,z". Adding 0 converts -0 to 0.
func formatVector(v mgl64.Vec3) string { return fmt.Sprintf("%v,%v,%v", v[0]+0, v[1]+0, v[2]+0) }
