package tangent

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/scene"
)

// normalizeOrZero returns the unit vector along v. Unlike v.Normalize, it returns zero for a NaN as well as for a zero v.
func normalizeOrZero(v scene.Vector) scene.Vector {
	if squaredLength := v.Dot(v); squaredLength > 0 {
		return v.Scale(1 / math.Sqrt(squaredLength))
	}
	return scene.Vector{}
}

// projectOntoPlane returns v without its component along the unit vector normal.
func projectOntoPlane(v, normal scene.Vector) scene.Vector {
	return v.Subtract(normal.Scale(v.Dot(normal)))
}

// edge is the difference in position and UV between two vertices. It is float64 so that products of edge lengths
// neither overflow nor underflow.
type edge struct {
	position scene.Vector
	u, v     float64
}

func newEdge(positions []mgl32.Vec3, uvs []mgl32.Vec2, from, to uint32) edge {
	start, end := &uvs[from], &uvs[to]
	return edge{scene.NewVector(&positions[to]).Subtract(scene.NewVector(&positions[from])), float64(end[0]) - float64(start[0]), float64(end[1]) - float64(start[1])}
}

func hasCoincidentVertices(a, b *edge) bool {
	return a.position == scene.Vector{} || b.position == scene.Vector{} || a.position == b.position
}

// computeContribution returns a triangle's unit tangent multiplied by the angle of one corner. The tangent and the angle
// are both measured in the plane perpendicular to normal. a and b are the edges from the corner to the next and the
// previous vertex. handedness is the tangent's w, or 0 if the triangle is degenerate in position or UV.
func computeContribution(mapping *Mapping, normal scene.Vector, a, b *edge) (contribution scene.Vector, handedness float32) {
	uvArea := a.u*b.v - a.v*b.u
	if uvArea == 0 || hasCoincidentVertices(a, b) {
		return scene.Vector{}, 0
	}
	// V increases downwards in the image, so an unmirrored triangle has a negative area.
	if handedness = -1; uvArea < 0 != mapping.IsMirrored {
		handedness = 1
	}
	// The derivative of the position along mapping.Direction, times uvArea.
	u, v := mapping.Direction[0], mapping.Direction[1]
	tangent := projectOntoPlane(a.position.Scale(u*b.v-v*b.u).Subtract(b.position.Scale(u*a.v-v*a.u)), normal)
	sideA, sideB := projectOntoPlane(a.position, normal), projectOntoPlane(b.position, normal)
	squaredLength, squaredSides := tangent.Dot(tangent), sideA.Dot(sideA)*sideB.Dot(sideB)
	if squaredLength == 0 {
		return scene.Vector{}, handedness
	}
	cosine := 0.0
	if squaredSides > 0 {
		cosine = sideA.Dot(sideB) / math.Sqrt(squaredSides)
	}
	return tangent.Scale(math.Copysign(computeAngle(cosine)/math.Sqrt(squaredLength), uvArea)), handedness
}

// computeAngle approximates math.Acos within 1e-7, several times faster (Abramowitz and Stegun, 4.4.46).
func computeAngle(cosine float64) float64 {
	x := math.Abs(cosine)
	if x > 1 {
		x = 1
	}
	polynomial := 1.5707963050 + x*(-0.2145988016+x*(0.0889789874+x*(-0.0501743046+x*(0.0308918810+x*(-0.0170881256+x*(0.0066700901-x*0.0012624911))))))
	// The identity acos(-x) = π - acos(x), without a branch.
	return math.Pi/2 - math.Copysign(math.Pi/2-math.Sqrt(1-x)*polynomial, cosine)
}

// toTangent normalises the sum of a group's contributions. If the UVs define no direction, an arbitrary direction
// perpendicular to normal is used.
func toTangent(sum, normal scene.Vector, handedness float32) mgl32.Vec4 {
	tangent := normalizeOrZero(sum)
	if tangent == (scene.Vector{}) {
		if tangent.X = 1; math.Abs(normal.X) > 0.999 {
			tangent = scene.Vector{Y: 1}
		}
		tangent = normalizeOrZero(projectOntoPlane(tangent, normal))
	}
	return scene.ToFloat32(tangent.ToVec3()).Vec4(handedness)
}
