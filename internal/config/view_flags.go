package config

import (
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/controls"
)

// FormatViewFlags returns the command-line flags that reproduce pose, and the projection and up axis in options.
func FormatViewFlags(pose controls.Pose, options controls.Options) []string {
	flags := []string{"--camera-position=" + FormatVector(pose.Eye), "--camera-focal-point=" + FormatVector(pose.Target)}
	if pose.Up != (mgl64.Vec3{}) {
		flags = append(flags, "--camera-view-up="+FormatVector(pose.Up))
	}
	flags = append(flags, "--camera-view-angle="+FormatNumber(options.ViewAngle))
	if options.Orthographic {
		flags = append(flags, "--camera-orthographic")
	}
	if options.Up != controls.AutoAxis {
		flags = append(flags, "--up="+string(options.Up))
	}
	return flags
}
