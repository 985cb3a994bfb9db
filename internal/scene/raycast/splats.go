package raycast

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

const (
	// splatFilterVariance, in squared pixels, is the variance of the low-pass filter that the renderer applies to each splat.
	splatFilterVariance = 0.3
	// splatPickRadius, in pixels, is at least SplatCutoff standard deviations of the low-pass filter.
	splatPickRadius = 2
	// minSplatOpacity is the accumulated opacity below which a ray does not hit the splats that it passes through.
	minSplatOpacity = 0.25
)

// splatSample is a splat that a ray passes through.
type splatSample struct {
	distance, opacity   float64
	node, instanceIndex int
	primitive           *scene.Primitive
	element             uint32
}

func (m *meshBVH) extendSplatBounds(b *box32, elements []uint32) {
	for _, element := range elements {
		center, radius := m.geometry.Positions[element], scene.SplatCutoff*m.geometry.Splats.Shapes[element].GetMaxScale()
		low, high := center.Sub(mgl32.Vec3{radius, radius, radius}), center.Add(mgl32.Vec3{radius, radius, radius})
		b.extendTo(&low, &high)
	}
}

// computeSplatBounds returns the world-space box of the splats' full extents; the pose's bounds contain only their centres.
func (o *sceneObject) computeSplatBounds(pose *animation.Pose) scene.Box {
	nodes := o.mesh.nodes
	if o.instanceBVH.nodes != nil {
		nodes = o.instanceBVH.nodes
	}
	return nodes[0].toBox64().Transform(&pose.WorldMatrices[o.node])
}

// sampleSplat computes the opacity of a splat along the ray, and appends a sample to q.splatSamples. The sample is at the
// point on the ray where the splat's density is highest.
func (q *rayQuery) sampleSplat(instance *meshInstance, space *traversalSpace, element uint32) {
	g := instance.mesh.geometry
	center, shape := scene.TransformPoint(&space.toRay, scene.ToFloat64(g.Positions[element])), &g.Splats.Shapes[element]
	pixelSize, toRay := q.getPixelSize(center[2]), space.toRay.Mat3()
	maxOffset := scene.SplatCutoff*float64(shape.GetMaxScale())*mgl64.ExtractMaxScale(space.toRay) + splatPickRadius*pixelSize
	if center.Vec2().LenSqr() > maxOffset*maxOffset || center[2] <= q.ray.Near {
		return
	}
	rotation := shape.GetRotation()
	axes := toRay.Mul3(mgl64.Quat{W: float64(rotation.W), V: scene.ToFloat64(rotation.V)}.Mat4().Mat3()).Mul3(mgl64.Diag3(scene.ToFloat64(shape.GetScale())))
	covariance := axes.Mul3(axes.Transpose())
	filtered := covariance.Mat2().Add(mgl64.Ident2().Mul(splatFilterVariance * pixelSize * pixelSize))
	determinant := filtered.Det()
	weightedOffset := mgl64.Vec2{filtered[3]*center[0] - filtered[1]*center[1], filtered[0]*center[1] - filtered[1]*center[0]}.Mul(1 / determinant)
	squaredDistance := weightedOffset.Dot(center.Vec2())
	if !(determinant > 0 && squaredDistance <= scene.SplatCutoff*scene.SplatCutoff) {
		return
	}
	opacity := float64(g.Splats.Opacities[element]) / 255 * math.Exp(-squaredDistance/2)
	if g.Splats.IsAntialiased {
		opacity *= math.Sqrt(max(covariance.Mat2().Det(), 0) / determinant)
	}
	if distance := center[2] - covariance.Row(2).Vec2().Dot(weightedOffset); distance > q.ray.Near && q.evaluateSection(mgl64.Vec3{2: distance}) <= 0 {
		q.splatSamples = append(q.splatSamples, splatSample{distance, opacity, instance.node, instance.instanceIndex, instance.primitive, element})
	}
}

// resolveSplats moves q.hit to the median depth of the splats in front of it, if their total opacity is high enough. At the
// median depth, the accumulated opacity reaches half of its total. The nearest splat is not used, because it is often a
// low-opacity outlier.
func (q *rayQuery) resolveSplats() {
	samples := slices.DeleteFunc(q.splatSamples, func(s splatSample) bool { return s.distance >= q.hit.Distance })
	transmittance := 1.0
	for _, sample := range samples {
		transmittance *= 1 - sample.opacity
	}
	if 1-transmittance < minSplatOpacity || q.hit.Primitive != nil && transmittance > 0.5 {
		return
	}
	slices.SortFunc(samples, func(a, b splatSample) int { return cmp.Compare(a.distance, b.distance) })
	medianTransmittance, remaining := (1+transmittance)/2, 1.0
	for _, s := range samples {
		if remaining *= 1 - s.opacity; remaining <= medianTransmittance {
			point := q.ray.GetPoint(s.distance)
			q.hit = Hit{
				Point: point, NearestVertex: point, Distance: s.distance, Normal: q.ray.Direction.Mul(-1),
				Node: s.node, Instance: s.instanceIndex, Primitive: s.primitive, Element: int(s.element),
			}
			return
		}
	}
}
