package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// profile is a polyline of (radius, height) points, in millimetres. The normal of an edge is its direction rotated 90°
// clockwise.
type profile []mgl64.Vec2

// newArc returns a counter-clockwise circular arc about (centerX, centerY). Angles are in degrees.
func newArc(centerX, centerY, radius, startAngle, endAngle float64, segmentCount int) (p profile) {
	for i := range segmentCount + 1 {
		sin, cos := math.Sincos(mgl64.DegToRad(startAngle + (endAngle-startAngle)*float64(i)/float64(segmentCount)))
		p = append(p, mgl64.Vec2{centerX + radius*cos, centerY + radius*sin})
	}
	return p
}

// newBezierCurve returns a cubic Bézier curve with control points a, b, c and d.
func newBezierCurve(a, b, c, d mgl64.Vec2, segmentCount int) profile {
	return mgl64.MakeBezierCurve2D(segmentCount+1, []mgl64.Vec2{a, b, c, d})
}

func newSphereProfile(radius float64, segmentCount int) profile {
	return newArc(0, 0, radius, -90, 90, segmentCount)
}

// newRingProfile returns a closed rectangle with bevelled corners.
func newRingProfile(innerRadius, outerRadius, thickness float64) profile {
	const bevel = 0.5
	top := thickness / 2
	return profile{
		{innerRadius + bevel, -top}, {outerRadius - bevel, -top}, {outerRadius, bevel - top}, {outerRadius, top - bevel},
		{outerRadius - bevel, top}, {innerRadius + bevel, top}, {innerRadius, top - bevel}, {innerRadius, bevel - top}, {innerRadius + bevel, -top},
	}
}

// computeNormal returns the normal at point i. The two adjacent edges are weighted by squared length, so a short bevel
// edge has little effect on the normals of a long face.
func (p profile) computeNormal(i int) mgl64.Vec2 {
	last := len(p) - 1
	previous, next := max(i-1, 0), min(i+1, last)
	if p[0] == p[last] {
		previous, next = (i+last-1)%last, (i+1)%last
	} else if p[i][0] < 1e-9 {
		return mgl64.Vec2{0, math.Copysign(1, float64(i)-0.5)} // a pole on the axis: -Y for the first point, +Y for the last
	}
	incoming, outgoing := p[i].Sub(p[previous]), p[next].Sub(p[i])
	tangent := incoming.Mul(incoming.Len()).Add(outgoing.Mul(outgoing.Len())).Normalize()
	return mgl64.Vec2{tangent[1], -tangent[0]}
}

type surface struct {
	positions, normals []mgl32.Vec3
	uvs                []mgl32.Vec2
	indices            []uint16
}

// uvFunc returns the texture coordinates of a vertex. u increases from 0 to 1 over the sweep, and v from 0 to 1 along
// the profile.
type uvFunc func(u, v float32, position mgl32.Vec3) mgl32.Vec2

// newCylindricalMapping returns a uvFunc that repeats a texture repeatCount times around the axis.
func newCylindricalMapping(repeatCount float32) uvFunc {
	return func(u, v float32, _ mgl32.Vec3) mgl32.Vec2 { return mgl32.Vec2{u * repeatCount, 1 - v} }
}

// buildRevolution sweeps the profile about +Y, from +X towards -Z, and returns a surface in metres. computeUV may be nil.
func (p profile) buildRevolution(degrees float64, segmentCount int, computeUV uvFunc) (s surface) {
	const metresPerMillimetre = 1e-3
	for i, point := range p {
		normal := p.computeNormal(i)
		for j := range segmentCount + 1 {
			u := float64(j) / float64(segmentCount)
			sin, cos := math.Sincos(mgl64.DegToRad(math.Mod(degrees*u, 360)))
			rotatePoint := func(v mgl64.Vec2) mgl32.Vec3 {
				return mgl32.Vec3{float32(v[0] * cos), float32(v[1]), float32(-v[0] * sin)}
			}
			position := rotatePoint(point.Mul(metresPerMillimetre))
			s.positions, s.normals = append(s.positions, position), append(s.normals, rotatePoint(normal))
			if computeUV != nil {
				s.uvs = append(s.uvs, computeUV(float32(u), float32(i)/float32(len(p)-1), position))
			}
			if i == 0 || j == 0 {
				continue
			}
			vertex, rowLength := uint16(len(s.positions)-1), uint16(segmentCount+1)
			if p[i-1][0] > 1e-9 { // At a pole, one triangle of each quad is degenerate.
				s.indices = append(s.indices, vertex-rowLength-1, vertex-rowLength, vertex)
			}
			if point[0] > 1e-9 {
				s.indices = append(s.indices, vertex-rowLength-1, vertex, vertex-1)
			}
		}
	}
	return s
}
