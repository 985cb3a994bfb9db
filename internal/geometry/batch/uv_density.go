package batch

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/scene"
)

// ComputeMinUVDensity returns a lower bound of the batch's UV density over all triangles, UV sets and directions. UV density is
// the UV distance per unit of distance along the surface. The result is 0 for lines, points and deformable geometry.
func (b *Batch) ComputeMinUVDensity() float32 {
	const rangeSize = 1 << 14
	g := b.Geometry
	if b.Primitive.Topology != scene.Triangles || b.IsDeformable() {
		return 0
	}
	triangleCount := g.GetIndexCount() / 3
	minima := slices.Repeat([]float64{math.MaxFloat32}, triangleCount/rangeSize+1)
	parallel.ForEachRange(triangleCount, rangeSize, func(start, end int) {
		minimum := &minima[start/rangeSize]
		for _, uvs := range g.UVs {
			for triangle := start; uvs != nil && triangle < end && *minimum > 0; triangle++ {
				i, j, k := g.GetVertexIndex(3*triangle), g.GetVertexIndex(3*triangle+1), g.GetVertexIndex(3*triangle+2)
				*minimum = min(*minimum, computeUVDensity(g.Positions[j].Sub(g.Positions[i]), g.Positions[k].Sub(g.Positions[i]), uvs[j].Sub(uvs[i]), uvs[k].Sub(uvs[i])))
			}
		}
	})
	return float32(slices.Min(minima))
}

// computeUVDensity returns a lower bound of a triangle's UV density, given two edges in object space and in UV space.
// The bound is the reciprocal of the Frobenius norm of the Jacobian from UV to object space.
func computeUVDensity(edge1, edge2 mgl32.Vec3, uvEdge1, uvEdge2 mgl32.Vec2) float64 {
	if edge1.Cross(edge2) == (mgl32.Vec3{}) {
		return math.MaxFloat32 // a triangle without area is not rasterised, so it must not lower the minimum
	}
	determinant := math.Abs(float64(uvEdge1[0])*float64(uvEdge2[1]) - float64(uvEdge1[1])*float64(uvEdge2[0]))
	alongU, alongV := edge1.Mul(uvEdge2[1]).Sub(edge2.Mul(uvEdge1[1])), edge2.Mul(uvEdge1[0]).Sub(edge1.Mul(uvEdge2[0]))
	if density := determinant / math.Sqrt(float64(alongU.LenSqr()+alongV.LenSqr())); density < math.MaxFloat32 {
		return density
	}
	return 0
}
