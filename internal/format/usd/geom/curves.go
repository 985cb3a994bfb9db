package geom

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/scene"
)

// These constants are indices into curvesSchema.attributeNames.
const (
	curvePoints = iota
	curveVertexCounts
	curveType
	curveBasis
	curveWrap
	curveOrders
	curveKnots
	curvePointWeights
)

var curvesSchema = schema{
	attributeNames: []string{"points", "curveVertexCounts", "type", "basis", "wrap", "order", "knots", "pointWeights"},
	topology:       scene.Lines, decode: decodeCurves,
}

// maxCurveOrder limits the order (degree + 1) of a NURBS curve. Modelling programs write much lower orders.
const maxCurveOrder = 32

// curveBuilder converts curves to polylines.
type curveBuilder struct {
	*Plan
	g                 *scene.Geometry
	points            []mgl32.Vec3
	colors            colorData
	stepCount         int   // number of lines per curve segment
	curveIndex        int32 // index of the current curve
	firstVertex       int   // index in g.Positions of the current curve's first vertex
	firstVaryingIndex int32 // index of the current curve's first value in a varying primvar
}

// term is one term of the weighted sum of control points that defines a curve vertex.
type term struct {
	point  int32
	weight float32
}

func decodeCurves(p *Plan, time float64) (*scene.Geometry, error) {
	points, pointErr := decodeVectors(p.attributes[curvePoints], time)
	vertexCounts, countErr := stage.DecodeArray[int32](p.attributes[curveVertexCounts], time, 1)
	if err := cmp.Or(pointErr, countErr); err != nil {
		return nil, err
	}
	starts, err := p.computeStarts(vertexCounts, "curveVertexCounts", len(points), "points")
	if err != nil {
		return nil, err
	}
	// The step count decreases as the point count grows, to limit the line count of dense curves such as hair.
	const maxStepCount, minStepCount, targetLineCount = 16, 2, 1 << 20
	const vertexBytes = 2 * (vec3Bytes + vec4Bytes + 2*indexBytes) // doubled for the unused capacity that append allocates
	b := &curveBuilder{Plan: p, g: &scene.Geometry{Indices: []uint32{}}, points: points}
	b.stepCount = min(max(targetLineCount/max(1, len(points)), minStepCount), maxStepCount)
	if err := p.getBudget().Reserve(int64(len(points)+2*len(vertexCounts))*int64(b.stepCount)*vertexBytes, "curves"); err != nil {
		return nil, err
	}
	if p.prim.TypeName == "NurbsCurves" {
		return b.g, b.addNURBSCurves(starts, time)
	}
	b.addBasisCurves(starts, time)
	return b.g, nil
}

// addVertex appends the weighted sum of terms to the current curve. position is the curve parameter: the segment index
// plus the fraction within that segment. varyingCount is the curve's number of varying primvar values.
func (b *curveBuilder) addVertex(terms []term, position float32, varyingCount int32) {
	var vertex mgl32.Vec3
	for _, t := range terms {
		vertex = vertex.Add(b.points[t.point].Mul(t.weight))
	}
	if index := uint32(len(b.g.Positions)); int(index) > b.firstVertex {
		b.g.Indices = append(b.g.Indices, index-1, index)
	}
	if b.g.Positions = append(b.g.Positions, vertex); !b.colors.isPresent() {
		return
	}
	var color mgl32.Vec4
	segment := int32(position)
	for _, t := range terms {
		start := b.colors.getColor(corner{b.curveIndex, t.point, b.firstVaryingIndex + segment%varyingCount})
		end := b.colors.getColor(corner{b.curveIndex, t.point, b.firstVaryingIndex + (segment+1)%varyingCount})
		color = color.Add(start.Add(end.Sub(start).Mul(position - float32(segment))).Mul(t.weight))
	}
	for i, channel := range color {
		color[i] = float32(builder.ClampUnit(float64(channel)))
	}
	b.g.Colors = append(b.g.Colors, color)
}

// decodeCurveColors decodes the colours of the curves. It treats varying primvars as face-varying, so that
// corner.faceVertex indexes them.
func (b *curveBuilder) decodeCurveColors(time float64, curveCount, varyingCount int) {
	b.colors = b.decodeColors(&b.Parts[0], time, newElementCounts(curveCount, varyingCount, len(b.points), varyingCount))
	for _, d := range []*primvarData{b.colors.color, b.colors.opacity} {
		if d != nil && d.interpolation == layer.Varying {
			d.interpolation = layer.FaceVarying
		}
	}
}

// basisCurves contains the basis and the wrap mode of a BasisCurves prim.
type basisCurves struct {
	basis                string // "linear" or a cubic basis
	isPeriodic, isPinned bool
}

// countSegments returns the segment count and the varying primvar value count of a curve with pointCount control
// points.
func (c basisCurves) countSegments(pointCount int32) (segmentCount, varyingCount int32) {
	switch {
	case c.basis == "bezier" && c.isPeriodic:
		segmentCount = pointCount / 3
	case c.basis == "bezier":
		segmentCount = (pointCount - 1) / 3
	case c.isPeriodic:
		segmentCount = pointCount
	case c.basis == "linear" || c.isPinned:
		segmentCount = pointCount - 1
	default:
		segmentCount = pointCount - 3
	}
	if segmentCount = max(0, segmentCount); c.isPeriodic || pointCount == 0 {
		return segmentCount, segmentCount
	}
	return segmentCount, segmentCount + 1
}

// appendTerms appends the terms of the curve point at parameter t of segment. t is in [0, 1]. The point indices are
// relative to the curve's first control point.
func (c basisCurves) appendTerms(terms []term, segment, pointCount int32, t float32) []term {
	s, first := 1-t, segment
	var weights [4]float32
	switch c.basis {
	case "linear":
		return append(terms, term{segment, s}, term{(segment + 1) % pointCount, t})
	case "bezier":
		weights, first = [4]float32{s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t}, 3*segment
	case "catmullRom":
		weights = [4]float32{-s * s * t / 2, 1 + t*t*(3*t-5)/2, 1 + s*s*(3*s-5)/2, -t * t * s / 2}
	default:
		weights = [4]float32{s * s * s / 6, (4 + t*t*(3*t-6)) / 6, (4 + s*s*(3*s-6)) / 6, t * t * t / 6}
	}
	isPinned := c.isPinned && c.basis != "bezier"
	if isPinned {
		first--
	}
	for i, weight := range weights {
		// A pinned curve has an implicit control point beyond each end: the reflection of the adjacent interior point
		// about the end point.
		switch point := first + int32(i); {
		case point < 0:
			terms = append(terms, term{0, 2 * weight}, term{1, -weight})
		case isPinned && point == pointCount:
			terms = append(terms, term{point - 1, 2 * weight}, term{point - 2, -weight})
		default:
			terms = append(terms, term{point % pointCount, weight})
		}
	}
	return terms
}

func (b *curveBuilder) addBasisCurves(starts []int32, time float64) {
	wrap := b.attributes[curveWrap].GetString(time)
	curves := basisCurves{cmp.Or(b.attributes[curveBasis].GetString(time), "bezier"), wrap == "periodic", wrap == "pinned"}
	if b.attributes[curveType].GetString(time) == "linear" {
		curves.basis, b.stepCount = "linear", 1
	}
	totalVaryingCount := 0
	for i := range len(starts) - 1 {
		_, varyingCount := curves.countSegments(starts[i+1] - starts[i])
		totalVaryingCount += int(varyingCount)
	}
	b.decodeCurveColors(time, len(starts)-1, totalVaryingCount)
	var terms []term
	for i := range len(starts) - 1 {
		pointCount := starts[i+1] - starts[i]
		segmentCount, varyingCount := curves.countSegments(pointCount)
		b.curveIndex, b.firstVertex = int32(i), len(b.g.Positions)
		for step := 0; segmentCount > 0 && step <= int(segmentCount)*b.stepCount; step++ {
			segment := min(int32(step/b.stepCount), segmentCount-1)
			t := float32(step-int(segment)*b.stepCount) / float32(b.stepCount)
			terms = curves.appendTerms(terms[:0], segment, pointCount, t)
			for j := range terms {
				terms[j].point += starts[i]
			}
			b.addVertex(terms, float32(segment)+t, varyingCount)
		}
		b.firstVaryingIndex += varyingCount
	}
}

func (b *curveBuilder) addNURBSCurves(starts []int32, time float64) error {
	orders := stage.GetArray[int32](b.attributes[curveOrders], time, 1)
	knots, weights := stage.GetArray[float64](b.attributes[curveKnots], time, 1), stage.GetArray[float32](b.attributes[curvePointWeights], time, 1)
	if len(orders) < len(starts)-1 {
		return errors.New("order has fewer elements than curveVertexCounts")
	}
	b.decodeCurveColors(time, len(starts)-1, 1) // only the first value of a varying primvar is used
	var terms []term
	for i := range len(starts) - 1 {
		order, pointCount := int(orders[i]), int(starts[i+1]-starts[i])
		if order < 2 || order > min(pointCount, maxCurveOrder) || len(knots) < pointCount+order {
			return fmt.Errorf("curve %d has order %d, %d points and %d knots; expected an order from 2 to %d, and at least points + order knots",
				i, order, pointCount, len(knots), min(pointCount, maxCurveOrder))
		}
		b.curveIndex, b.firstVertex = int32(i), len(b.g.Positions)
		for span := order - 1; span < pointCount; span++ {
			for step := min(1, len(b.g.Positions)-b.firstVertex); step <= b.stepCount && knots[span+1] > knots[span]; step++ {
				basis := evaluateBSplineBasis(knots, span, order, knots[span]+(knots[span+1]-knots[span])*float64(step)/float64(b.stepCount))
				terms = appendRationalTerms(terms[:0], basis[:order], starts[i]+int32(span+1-order), weights)
				b.addVertex(terms, 0, 1)
			}
		}
		knots = knots[pointCount+order:]
	}
	return nil
}

// evaluateBSplineBasis evaluates the B-spline basis functions at u, which must be in [knots[span], knots[span+1]]. It
// stores the functions that can be non-zero in basis[:order] (Piegl and Tiller, The NURBS Book, algorithm A2.2).
func evaluateBSplineBasis(knots []float64, span, order int, u float64) (basis [maxCurveOrder]float64) {
	basis[0] = 1
	for degree := 1; degree < order; degree++ {
		carry := 0.0
		for i := range degree {
			left, right := u-knots[span+1+i-degree], knots[span+1+i]-u
			quotient := basis[i] / (left + right)
			basis[i], carry = carry+right*quotient, left*quotient
		}
		basis[degree] = carry
	}
	return basis
}

// appendRationalTerms appends one term per element of basis, starting at control point firstPoint. It multiplies basis
// in place by the control point weights; a missing weight is 1. The weights of the appended terms sum to 1.
func appendRationalTerms(terms []term, basis []float64, firstPoint int32, weights []float32) []term {
	sum := 0.0
	for i := range basis {
		if point := int(firstPoint) + i; point < len(weights) {
			basis[i] *= float64(weights[point])
		}
		sum += basis[i]
	}
	for i, weight := range basis {
		terms = append(terms, term{firstPoint + int32(i), float32(weight / sum)})
	}
	return terms
}
