package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// ComputeAngle returns the angle at vertex between the directions to from and to, in degrees.
func ComputeAngle(from, vertex, to mgl64.Vec3) float64 {
	a, b := from.Sub(vertex), to.Sub(vertex)
	return mgl64.RadToDeg(math.Atan2(a.Cross(b).Len(), a.Dot(b)))
}
