package view

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

const (
	// maxCascadeCount is the maximum number of cascades that AppendCascades appends.
	maxCascadeCount = 3
	cascadeRatio    = 4 // ratio between the far depths of consecutive cascades
	// cascadeOverlap is the fraction of a cascade's far depth at which the next cascade begins.
	cascadeOverlap = 0.75
	// marginTexelCount is the width in texels of a shadow map's border. The border is needed because normal offset bias
	// and shadow filtering read texels outside the fitted area.
	marginTexelCount = 6
)

// Cascade is the part of a model within one depth range of a view. A directional shadow map is fitted to each cascade.
type Cascade struct {
	Near, Far float64
	corners   [8]mgl64.Vec3 // corners of the cascade's bounding box
}

// NewBoundsCascade returns a cascade that contains all of bounds.
func NewBoundsCascade(bounds scene.Box) (cascade Cascade) {
	for i := range cascade.corners {
		cascade.corners[i] = GetCorner(bounds, i)
	}
	return cascade
}

// AppendCascades divides the part of bounds that is in v's frustum into depth ranges, and appends them, nearest first.
// Each cascade after the first begins at cascadeOverlap times the previous cascade's Far.
func (v *View) AppendCascades(cascades []Cascade, bounds scene.Box) []Cascade {
	toView := mgl64.Mat3FromRows(v.Right, v.Up, v.Forward).Mat4().Mul4(mgl64.Translate3D(v.Eye.Mul(-1).Elem()))
	toWorld, viewBounds, count := toView.Inv(), bounds.Transform(&toView), 1
	near, far := max(viewBounds.Min[2], v.Near), viewBounds.Max[2]
	for !v.IsOrthographic && count < maxCascadeCount && far/math.Pow(cascadeRatio, float64(count)) > near {
		count++
	}
	for i := range count {
		cascade := Cascade{Near: near, Far: far / math.Pow(cascadeRatio, float64(count-1-i))}
		box := viewBounds
		box.Min[2], box.Max[2] = cascade.Near, cascade.Far
		for axis, direction := range [2]mgl64.Vec3{v.Right, v.Up} {
			// getLimit returns the view-space coordinate of a side plane on this axis. That coordinate is linear in
			// depth, so its extremes are at cascade.Near and cascade.Far.
			getLimit := func(plane mgl64.Vec4, depth float64) float64 {
				return -(plane.Vec3().Dot(v.Forward)*depth + plane[3]) / plane.Vec3().Dot(direction)
			}
			upper, lower := v.FrustumPlanes[2*axis], v.FrustumPlanes[2*axis+1]
			box.Min[axis] = max(box.Min[axis], min(getLimit(lower, cascade.Near), getLimit(lower, cascade.Far)))
			box.Max[axis] = max(min(box.Max[axis], max(getLimit(upper, cascade.Near), getLimit(upper, cascade.Far))), box.Min[axis])
		}
		for corner := range cascade.corners {
			cascade.corners[corner] = scene.TransformPoint(&toWorld, GetCorner(box, corner))
		}
		cascades, near = append(cascades, cascade), cascade.Far*cascadeOverlap
	}
	return cascades
}

func (v *View) newShadowView(eye, forward mgl64.Vec3, size int) View {
	reference := mgl64.Vec3{0, 1, 0}
	if math.Abs(forward[1]) > 0.9 {
		reference = mgl64.Vec3{1, 0, 0}
	}
	right := forward.Cross(reference).Normalize()
	return View{
		Size: image.Pt(size, size), Eye: eye, Right: right, Up: right.Cross(forward), Forward: forward, ResolutionScale: 1,
		WorldToLight: v.WorldToLight, SectionPlane: v.SectionPlane,
	}
}

// NewDirectionalShadow returns an orthographic view of size × size texels, for a directional light; toLight is the unit
// vector towards the light. It covers the intersection of bounds and the given cascade. If clipPoint is nil, the depth
// range includes every caster within bounds. Otherwise the range excludes the casters that are nearer to the light than
// clipPoint.
func (v *View) NewDirectionalShadow(toLight mgl64.Vec3, bounds scene.Box, cascade *Cascade, size int, clipPoint *mgl64.Vec3) View {
	s := v.newShadowView(bounds.GetCenter(), toLight.Mul(-1), size)
	toShadow := mgl64.Mat3FromRows(s.Right, s.Up, s.Forward)
	casters, receivers := scene.NewEmptyBox(), scene.NewEmptyBox()
	for i := range cascade.corners {
		casters = casters.Extend(toShadow.Mul3x1(GetCorner(bounds, i).Sub(s.Eye)))
		receivers = receivers.Extend(toShadow.Mul3x1(cascade.corners[i].Sub(s.Eye)))
	}
	side := 1e-6 * bounds.GetRadius()
	for axis, direction := range [2]mgl64.Vec3{s.Right, s.Up} {
		low, high := max(casters.Min[axis], receivers.Min[axis]), min(casters.Max[axis], receivers.Max[axis])
		s.Eye, side = s.Eye.Add(direction.Mul((low+high)/2)), max(side, high-low)
	}
	s.IsOrthographic, s.PixelSize = true, side/float64(size-2*marginTexelCount)
	margin := 0.01 * bounds.GetRadius()
	if s.Near, s.Far = casters.Min[2]-margin, casters.Max[2]+margin; clipPoint != nil {
		s.Near = min(max(s.Near, clipPoint.Sub(s.Eye).Dot(s.Forward)), s.Far-margin)
	}
	halfSide := s.PixelSize * float64(size) / 2
	s.setProjection(mgl64.Ortho(-halfSide, halfSide, -halfSide, halfSide, s.Near, s.Far), 1)
	return s
}

// NewPerspectiveShadow returns a view of size × size texels from a light at position. Its field of view is given by
// tanHalfAngle, plus a border of marginTexelCount texels.
func (v *View) NewPerspectiveShadow(position, forward mgl64.Vec3, tanHalfAngle, near, far float64, size int) View {
	s := v.newShadowView(position, forward, size)
	s.Near, s.Far, s.PixelSize = near, far, 2*tanHalfAngle/float64(size-2*marginTexelCount)
	s.setProjection(mgl64.Perspective(2*math.Atan(s.PixelSize*float64(size)/2), 1, near, far), 1)
	return s
}
