package camera

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func newRandomPoint(random *rand.Rand, halfSize float64) mgl64.Vec3 {
	return mgl64.Vec3{2*random.Float64() - 1, 2*random.Float64() - 1, 2*random.Float64() - 1}.Mul(halfSize)
}

func newRandomCamera(random *rand.Rand) Camera {
	return Camera{
		Eye: newRandomPoint(random, 3), Target: newRandomPoint(random, 1), Up: newRandomPoint(random, 1),
		ViewAngle: 0.2 + 1.5*random.Float64(), Orthographic: random.IntN(2) == 0, Width: 300 + 900*random.Float64(), Height: 600,
	}
}

func TestRayAndProjectMatchProjectionMatrix(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		c := newRandomCamera(random)
		x, y := c.Width*random.Float64(), c.Height*random.Float64()
		ray := c.GetRay(x, y)
		point := ray.GetPoint(2)
		ndc := mgl64.TransformCoordinate(point, c.GetProjection(0.1, 10).Mul4(mgl64.LookAtV(c.Eye, c.Target, c.Up)))
		actualX, actualY, isInFront := c.Project(point)
		neighbor := point.Add(c.getCenterOffset(x+1, y).Sub(c.getCenterOffset(x, y)).Mul(c.GetPixelSize(c.GetDepth(point))))
		errorSum := math.Hypot(actualX-x, actualY-y) + math.Hypot((1+ndc[0])*c.Width/2-x, (1-ndc[1])*c.Height/2-y) +
			math.Abs(neighbor.Sub(point).Len()-(ray.Width+2*ray.Spread))
		if !isInFront || !(errorSum < 1e-6) {
			t.Fatalf("%+v at %v, %v: error is %v", c, x, y, errorSum)
		}
		if _, _, isInFront := c.Project(ray.GetPoint(-1)); isInFront != c.Orthographic {
			t.Fatalf("%+v: isInFront is %v for a point behind the eye, expected %v", c, isInFront, c.Orthographic)
		}
	}
}

func TestBasisIsValidWhenUpIsParallelToViewDirection(t *testing.T) {
	for _, axis := range []mgl64.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}} {
		c := Camera{Eye: axis, Up: axis}
		if right, up, back := c.GetBasis(); right.Cross(up) != back || back != axis {
			t.Errorf("axis %v: right %v, up %v and back %v are not a right-handed basis with back = axis", axis, right, up, back)
		}
	}
}

func TestClipRangeContainsVisiblePoints(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 1))
	for range 1000 {
		c := newRandomCamera(random)
		near, far := c.ComputeClipRange(mgl64.Vec3{-1, -1, -1}, mgl64.Vec3{1, 1, 1})
		if !(near < far) || !c.Orthographic && !(near > 0) {
			t.Fatalf("%+v: clip range %v to %v is invalid", c, near, far)
		}
		for range 100 {
			point := newRandomPoint(random, 1)
			x, y, isInFront := c.Project(point)
			if depth := c.GetDepth(point); isInFront && x >= 0 && x <= c.Width && y >= 0 && y <= c.Height && (depth < near || depth > far) {
				t.Fatalf("%+v: depth %v is outside %v to %v", c, depth, near, far)
			}
		}
	}
}

func TestClipRangeGivesSubpixelDepthResolution(t *testing.T) {
	center, halfSize := mgl64.Vec3{6e6, 0, 0}, mgl64.Vec3{1, 1, 1}
	for _, scale := range []float64{1e-3, 1, 1e5} {
		// Each pair is the eye's z and the target's z: outside the box, inside the box, and a close-up inside the box.
		for _, z := range [][2]float64{{5, 0}, {0.5, 0}, {0.5, 0.4999}} {
			c := Camera{Up: mgl64.Vec3{0, 1, 0}, ViewAngle: 0.5, Width: 1920, Height: 1080}
			c.LookAt(center.Add(mgl64.Vec3{0, 0, z[0] * scale}), center.Add(mgl64.Vec3{0, 0, z[1] * scale}), c.Up)
			near, far := c.ComputeClipRange(center.Sub(halfSize.Mul(scale)), center.Add(halfSize.Mul(scale)))
			for _, depth := range []float64{c.GetDistance(), min(far, 100*c.GetDistance())} {
				if step := depth * depth * (1/near - 1/far) / (1 << 24); near >= c.GetDistance() || step > c.GetPixelSize(depth) {
					t.Errorf("scale %v, z %v: near %v gives depth steps of %v at %v", scale, z, near, step, depth)
				}
			}
		}
	}
}

func TestClipRangeOfEmptyBoxContainsTarget(t *testing.T) {
	c := Camera{Eye: mgl64.Vec3{0, 0, 2}, Up: mgl64.Vec3{0, 1, 0}, ViewAngle: 1, Width: 1, Height: 1}
	if near, far := c.ComputeClipRange(mgl64.Vec3{math.Inf(1)}, mgl64.Vec3{math.Inf(-1)}); !(near > 0 && near < 2 && far > 2) {
		t.Errorf("clip range is %v to %v, expected a positive range that contains depth 2", near, far)
	}
}
