package main

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// renderIcon draws a cube inside an orbit ring, on a rounded square of size×size pixels.
func renderIcon(size int) image.Image {
	const samplesPerAxis = 4                      // supersampling factor
	const cornerCenter, cornerRadius = 0.56, 0.38 // corner arcs of the rounded square, in coordinates from -1 to 1
	img := image.NewNRGBA(image.Rect(0, 0, size, size))
	for pixel := range size * size {
		var sum mgl64.Vec3
		coveredCount := 0
		for sample := range samplesPerAxis * samplesPerAxis {
			x, y := pixel%size*samplesPerAxis+sample%samplesPerAxis, pixel/size*samplesPerAxis+sample/samplesPerAxis
			p := mgl64.Vec2{float64(2*x+1)/float64(size*samplesPerAxis) - 1, 1 - float64(2*y+1)/float64(size*samplesPerAxis)}
			if math.Hypot(max(math.Abs(p[0])-cornerCenter, 0), max(math.Abs(p[1])-cornerCenter, 0)) < cornerRadius {
				sum, coveredCount = sum.Add(sampleIconColor(p)), coveredCount+1
			}
		}
		if coveredCount > 0 {
			c := toOpaqueColor(sum.Mul(1 / float64(coveredCount)))
			c.A = uint8(255 * coveredCount / (samplesPerAxis * samplesPerAxis))
			img.SetNRGBA(pixel%size, pixel/size, c)
		}
	}
	return img
}

// sampleIconColor returns the colour of the frontmost shape at p. Coordinates are in [-1, 1], with y up.
func sampleIconColor(p mgl64.Vec2) mgl64.Vec3 {
	rotated := mgl64.Rotate2D(mgl64.DegToRad(-20)).Mul2x1(p)
	isInEllipse := func(width, height float64) bool { return math.Hypot(rotated[0]/width, rotated[1]/height) < 1 }
	isOnOrbit := isInEllipse(0.84, 0.35) && !isInEllipse(0.75, 0.26)
	x := math.Abs(p[0])
	edgeHeight := x * math.Tan(math.Pi/6)
	isOnCube := x < 0.47 && math.Abs(p[1])+edgeHeight < 0.543
	switch {
	case rotated.Sub(mgl64.Vec2{0.6, -0.2}).Len() < 0.115: // the sphere on the orbit ring
		return mgl64.Vec3{1, 0.93, 0.74}
	case isOnOrbit && (rotated[1] < 0 || !isOnCube):
		return interpolateColor(mgl64.Vec3{1, 0.8, 0.34}, mgl64.Vec3{0.72, 0.48, 0.17}, 0.5+1.6*rotated[1])
	case isOnCube && p[1] > edgeHeight: // top face
		return mgl64.Vec3{0.6, 0.87, 0.98}
	case isOnCube && p[0] < 0: // left face
		return mgl64.Vec3{0.22, 0.61, 0.87}
	case isOnCube: // right face
		return mgl64.Vec3{0.12, 0.38, 0.68}
	}
	return interpolateColor(mgl64.Vec3{0.08, 0.1, 0.15}, mgl64.Vec3{0.18, 0.22, 0.31}, 0.5+p[1]/2)
}
