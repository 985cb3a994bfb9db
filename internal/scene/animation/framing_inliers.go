package animation

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

const (
	sampleCount  = 2048
	inlierMargin = 1.5 // ratio of inlierCube.halfSize to the distance that encloses all inlier samples
)

// Each rule allows a fraction of the model's elements to be outliers. The rule applies if omitting those elements divides
// the bounding radius by at least radiusRatio.
var outlierRules = [...]struct{ fraction, radiusRatio float64 }{{0.01, minRadiusRatio}, {0.05, 25}, {0.2, 500}}

// elementSample is a sampled element. weight is the number of the model's elements that it represents.
type elementSample struct {
	bounds     scene.Box
	weight     float64
	isTriangle bool
}

// sampleElements returns a stratified, deterministic sample. Half of the samples are allocated in proportion to element
// count and half equally among parts, so that a large part with few elements is represented. The total weight of the
// triangle samples is redistributed among them in proportion to area.
func (p *Pose) sampleElements(parts []part) []elementSample {
	totalCount := 0.0
	for _, item := range parts {
		totalCount += float64(item.elementCount * item.instanceCount)
	}
	random, samples := rand.New(rand.NewPCG(1, 1)), make([]elementSample, 0, sampleCount)
	var start, triangleCount, totalArea float64
	position := random.Float64() // stratified sample position: one random value in each interval [i, i+1), for i < sampleCount
	for _, item := range parts {
		count, topology := item.elementCount*item.instanceCount, item.primitive.Topology
		partSampleCount := sampleCount * (float64(count)/totalCount + 1/float64(len(parts))) / 2
		var d deformer
		for ; position < start+partSampleCount; position = float64(int(position)+1) + random.Float64() {
			if d.geometry == nil {
				d = p.newDeformer(item.node, item.geometry)
			}
			index := min(int((position-start)/partSampleCount*float64(count)), count-1)
			if d.world = p.getInstanceMatrix(item.node, index/item.elementCount); d.jointMatrices == nil && isCollapsed(&d.world, topology) {
				continue
			}
			e := d.computeElement(topology, index%item.elementCount)
			sample := elementSample{e.computeBounds(), float64(count) / partSampleCount, topology == scene.Triangles}
			if sample.isTriangle {
				triangleCount += sample.weight
				sample.weight *= e.computeCompactArea()
				totalArea += sample.weight
			}
			samples = append(samples, sample)
		}
		start += partSampleCount
	}
	for i := range samples {
		if samples[i].isTriangle && totalArea > 0 {
			samples[i].weight = samples[i].weight / totalArea * triangleCount
		}
	}
	return samples
}

// computeCompactArea returns the area of a triangle, limited to the square of its smallest height. Without the limit, the
// sliver triangles around one displaced vertex can have more area than the rest of the mesh.
func (e *element) computeCompactArea() float64 {
	area := e.computeArea()
	if area == 0 {
		return 0
	}
	squaredLength := max(e[1].Sub(e[0]).LenSqr(), e[2].Sub(e[1]).LenSqr(), e[0].Sub(e[2]).LenSqr())
	return area * min(1, 4*area/squaredLength)
}

// inlierCube is an axis-aligned cube that contains the geometry of a model except its outliers.
type inlierCube struct {
	center       mgl64.Vec3
	halfSize     float64
	sampleBounds scene.Box // bounds of the samples inside the cube
}

// findInlierCube returns the smallest inlierCube that outlierRules allow for a model with the given bounds.
func findInlierCube(samples []elementSample, bounds scene.Box) (result inlierCube, found bool) {
	if isDispersed(samples, bounds) {
		return result, false
	}
	values := make([]weightedValue, len(samples))
	sortValues := func(getValue func(*scene.Box) float64) {
		for i := range samples {
			values[i] = weightedValue{getValue(&samples[i].bounds), samples[i].weight}
		}
		slices.SortFunc(values, func(a, b weightedValue) int { return cmp.Compare(a.value, b.value) })
	}
	var center mgl64.Vec3
	for axis := range center {
		sortValues(func(box *scene.Box) float64 { return (box.Min[axis] + box.Max[axis]) / 2 })
		center[axis] = findQuantile(values, 0.5)
	}
	sortValues(func(box *scene.Box) float64 { return getFarthestDistance(box, center) })
	for _, rule := range outlierRules {
		candidate := inlierCube{center, inlierMargin * findQuantile(values, 1-rule.fraction), scene.NewEmptyBox()}
		for i := range samples {
			if getFarthestDistance(&samples[i].bounds, center) <= candidate.halfSize {
				candidate.sampleBounds = candidate.sampleBounds.Union(samples[i].bounds)
			}
		}
		// Coincident points have no extent to frame.
		if radius := candidate.sampleBounds.GetRadius(); radius > 0 && bounds.GetRadius() >= rule.radiusRatio*radius {
			result, found, bounds = candidate, true, candidate.sampleBounds
		}
	}
	return result, found
}

// isDispersed reports whether samples are too widely distributed for any outlier rule to apply. This test avoids sorting
// for most models. On the longest axis, an inlierCube must span the quantiles f and 1 - f, where f is the largest fraction
// in outlierRules. A histogram estimates these quantiles.
func isDispersed(samples []elementSample, bounds scene.Box) bool {
	const binCount = 64
	size, fraction := bounds.GetSize(), outlierRules[len(outlierRules)-1].fraction
	axis := slices.Index(size[:], slices.Max(size[:]))
	if axis < 0 || size[axis] == 0 {
		return false
	}
	var bins [binCount]weightedValue
	for i := range bins {
		bins[i].value = size[axis] * float64(i) / binCount
	}
	for i := range samples {
		bin := int((samples[i].bounds.Min[axis] - bounds.Min[axis]) / size[axis] * binCount)
		bins[min(max(bin, 0), binCount-1)].weight += samples[i].weight
	}
	return findQuantile(bins[:], 1-fraction)-findQuantile(bins[:], fraction)-size[axis]/binCount > size.Len()/minRadiusRatio
}

type weightedValue struct{ value, weight float64 }

// findQuantile returns the first of the sorted values at which the cumulative weight exceeds fraction * total weight. If
// the total weight is 0, it returns the last value.
func findQuantile(values []weightedValue, fraction float64) (quantile float64) {
	var total, sum float64
	for _, v := range values {
		total += v.weight
	}
	for _, v := range values {
		if quantile, sum = v.value, sum+v.weight; sum > fraction*total {
			break
		}
	}
	return quantile
}
