package camera

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func TestClipPlanesLimitRangeAndRays(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 2000 {
		c, center := newRandomCamera(random), newRandomPoint(random, 4)
		c.ClipPlanes.Near = 0.001 + 3*random.Float64()
		c.ClipPlanes.Far = [...]float64{c.ClipPlanes.Near + 3*random.Float64(), math.Inf(1)}[random.IntN(2)]
		near, far := c.ComputeClipRange(center.Sub(mgl64.Vec3{1, 1, 1}), center.Add(mgl64.Vec3{1, 1, 1}))
		if !(c.ClipPlanes.Near <= near && near < far && far <= c.ClipPlanes.Far+1e-12 && far < 100) {
			t.Fatalf("%+v: range is %g to %g", c, near, far)
		}
		point := center.Add(newRandomPoint(random, 1))
		x, y, isInFront := c.Project(point)
		if !isInFront || x < 0 || y < 0 || x > c.Width || y > c.Height {
			continue
		}
		ray, depth := c.GetRay(x, y), c.GetDepth(point)
		distance, expected := point.Sub(ray.Origin).Dot(ray.Direction), c.ClipPlanes.Near < depth && depth < c.ClipPlanes.Far
		if isDrawn, isPickable := near < depth && depth < far, ray.Near < distance && distance < ray.GetFar(); isDrawn != expected || isPickable != expected {
			t.Fatalf("%+v: depth %g is drawn: %v, and pickable: %v; expected %v", c, depth, isDrawn, isPickable, expected)
		}
	}
}

func TestOutliersDoNotReduceDepthPrecisionOfInliers(t *testing.T) {
	inliers := InlierBounds{mgl64.Vec3{-1, -1, -1}, mgl64.Vec3{1, 1, 1}}
	// getDepthSlope returns the change of the normalised depth per unit of distance at the target.
	getDepthSlope := func(c Camera, near, far float64) float64 {
		project := func(depth float64) float64 {
			return mgl64.TransformCoordinate(mgl64.Vec3{0, 0, -depth}, c.GetProjection(near, far))[2]
		}
		return (project(c.GetDistance()+0.01) - project(c.GetDistance())) / 0.01
	}
	for _, isOrthographic := range []bool{false, true} {
		for _, outlier := range []float64{100, 1e6, 1e30} {
			c := Camera{Eye: mgl64.Vec3{0, 0, 5}, Up: mgl64.Vec3{0, 1, 0}, ViewAngle: 0.5, Orthographic: isOrthographic, Width: 1, Height: 1}
			near, far := c.ComputeClipRange(inliers.Min, inliers.Max)
			slopeWithoutOutliers := getDepthSlope(c, near, far)
			c.InlierBounds = inliers
			near, far = c.ComputeClipRange(inliers.Min.Mul(outlier), inliers.Max.Mul(outlier))
			if loss := slopeWithoutOutliers / getDepthSlope(c, near, far); !(near < 4 && far > 6 && loss < 32) {
				t.Errorf("orthographic %v, outlier at %g: range %g to %g loses a factor of %g, expected less than 32", isOrthographic, outlier, near, far, loss)
			}
			if c.LookAt(mgl64.Vec3{0, 0, outlier * 1.001}, mgl64.Vec3{0, 0, outlier}, c.Up); outlier < 1e30 {
				if near, far = c.ComputeClipRange(inliers.Min, mgl64.Vec3{1, 1, outlier}); !(near < c.GetDistance() && far > outlier) {
					t.Errorf("orthographic %v: range %g to %g clips the target, an outlier at %g, or the inliers", isOrthographic, near, far, outlier)
				}
			}
		}
	}
}
