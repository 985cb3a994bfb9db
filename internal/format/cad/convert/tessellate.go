package convert

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/cad/occt"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// getRelativeTolerance returns a tolerance whose deflection is a fraction of the diagonal of a part's bounding box.
func getRelativeTolerance(quality source.TessellationQuality) (occt.Tolerance, error) {
	switch quality {
	case source.CoarseTessellation:
		return occt.Tolerance{Deflection: 4e-3, Angle: 1}, nil
	case source.NormalTessellation, "":
		return occt.Tolerance{Deflection: 1e-3, Angle: 0.5}, nil
	case source.FineTessellation:
		return occt.Tolerance{Deflection: 2e-4, Angle: 0.25}, nil
	case source.FinestTessellation:
		return occt.Tolerance{Deflection: 4e-5, Angle: 0.12}, nil
	}
	return occt.Tolerance{}, fmt.Errorf("unknown tessellation quality %q", quality)
}

// tessellateParts tessellates every body. It heals all bodies first, because an unhealed face has no reliable bounds.
func (c *converter) tessellateParts(relative occt.Tolerance) error {
	c.progress.finishReading()
	var bodies []*body
	totalCost := 0.0
	for _, p := range c.parts {
		bodies = append(bodies, p.bodies...)
	}
	for _, b := range bodies {
		totalCost += b.estimateCost()
	}
	slices.SortStableFunc(bodies, func(a, b *body) int { return cmp.Compare(b.faceCount, a.faceCount) })
	ctx := c.src.GetContext()
	if err := parallel.TryEach(ctx, len(bodies), func(i int) error {
		bodies[i].healBody(c.progress.createTaskProgress(healWeight * bodies[i].estimateCost() / totalCost))
		return nil
	}); err != nil {
		return err
	}
	for _, p := range c.parts {
		p.assignTolerances(relative)
	}
	if err := parallel.TryEach(ctx, len(bodies), func(i int) error {
		costFraction := bodies[i].estimateCost() / totalCost
		// Mesh the faces of a body in parallel if its cost exceeds 0.25 × totalCost / GOMAXPROCS. On one thread, such a
		// body could finish long after the other bodies.
		isParallel := costFraction*float64(runtime.GOMAXPROCS(0)) > 0.25
		bodies[i].tessellateBody(isParallel, c.progress.createTaskProgress(tessellateWeight*costFraction))
		return nil
	}); err != nil {
		return err
	}
	return parallel.TryEach(ctx, len(c.parts), func(i int) error { return c.buildPrimitives(c.parts[i]) })
}

// estimateCost returns the relative time to process b, where one face costs 1. The term 0.1 gives a non-zero cost to a
// curve, which has no faces.
func (b *body) estimateCost() float64 { return float64(b.faceCount) + 0.1 }

func (b *body) healBody(progress occt.Progress) {
	b.healed, b.bounds = b.file.HealBody(b.shape, progress), scene.NewEmptyBox()
	if b.healed == nil {
		return
	}
	if b.healed.Bounds.GetRadius() < maxBodyRadius {
		b.bounds = b.healed.Bounds.Transform(&b.matrix)
	} else {
		b.healed.Close()
		b.healed = nil
	}
}

// maxBodyRadius is the limit on a body's bounding radius, in millimetres. It excludes infinite surfaces and curves;
// Open CASCADE sets their bounds to 1e100.
const maxBodyRadius = 1e15

// assignTolerances sets each body's absolute tolerance from the size of p. Surfaces and curves use separate bounding
// boxes, so that a long construction line does not increase the tolerance of the surfaces.
func (p *part) assignTolerances(relative occt.Tolerance) {
	const minDeflection = 1e-6 // millimetres; ten times Open CASCADE's length resolution
	boundsByIsCurve := map[bool]scene.Box{false: scene.NewEmptyBox(), true: scene.NewEmptyBox()}
	for _, b := range p.bodies {
		boundsByIsCurve[b.kind == occt.Curve] = boundsByIsCurve[b.kind == occt.Curve].Union(b.bounds)
	}
	for _, b := range p.bodies {
		diagonal, scale := 2*boundsByIsCurve[b.kind == occt.Curve].GetRadius(), b.matrix.Col(0).Len()
		b.tolerance = occt.Tolerance{Deflection: max(minDeflection, relative.Deflection*diagonal/scale), Angle: relative.Angle}
	}
}

// tessellateBody sets b.tessellation. If the first result is invalid, it runs the slow RepairShape and tessellates
// again.
func (b *body) tessellateBody(isParallel bool, progress occt.Progress) {
	if b.healed == nil {
		return
	}
	defer b.healed.Close()
	progress.Weight /= 3 // one third each for the first tessellation, the repair and the second tessellation
	b.tessellation = b.healed.Tessellate(b.tolerance, isParallel, progress)
	if b.kind == occt.Curve || b.tessellation != nil && isValidTessellation(b.tessellation, b.kind == occt.Solid) {
		progress.Counter.Add(2 * progress.Weight)
		return
	}
	b.healed.RepairShape(progress)
	repaired := b.healed.Tessellate(b.tolerance, isParallel, progress)
	if repaired != nil && (b.tessellation == nil || repaired.FailedFaceCount <= b.tessellation.FailedFaceCount) {
		b.tessellation = repaired
	}
}
