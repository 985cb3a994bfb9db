package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Vector is a float64 vector for loops over many triangles. The compiler allocates the fields of a struct to registers, but
// not the elements of an array such as mgl64.Vec3.
type Vector struct{ X, Y, Z float64 }

// NewVector converts a float32 vertex attribute to a Vector.
func NewVector(v *mgl32.Vec3) Vector { return Vector{float64(v[0]), float64(v[1]), float64(v[2])} }

// ToVec3 converts v to mgl64.Vec3.
func (v Vector) ToVec3() mgl64.Vec3 { return mgl64.Vec3{v.X, v.Y, v.Z} }

// Add returns v + w.
func (v Vector) Add(w Vector) Vector { return Vector{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Subtract returns v - w.
func (v Vector) Subtract(w Vector) Vector { return Vector{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times factor.
func (v Vector) Scale(factor float64) Vector { return Vector{v.X * factor, v.Y * factor, v.Z * factor} }

// Dot returns the dot product.
func (v Vector) Dot(w Vector) float64 { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }

// Cross returns the cross product.
func (v Vector) Cross(w Vector) Vector {
	return Vector{v.Y*w.Z - v.Z*w.Y, v.Z*w.X - v.X*w.Z, v.X*w.Y - v.Y*w.X}
}

// GetLength returns the Euclidean norm.
func (v Vector) GetLength() float64 { return math.Sqrt(v.Dot(v)) }

// Normalize returns the unit vector along v, or zero if v is zero.
func (v Vector) Normalize() Vector { return v.Scale(1 / max(v.GetLength(), 1e-300)) }

// Triangle is three points in counterclockwise order.
type Triangle struct{ A, B, C Vector }

// NewTriangle returns the triangle with the vertex positions a, b and c.
func NewTriangle(a, b, c *mgl32.Vec3) Triangle {
	return Triangle{NewVector(a), NewVector(b), NewVector(c)}
}

// ComputeAreaVector returns the face normal, with a length of twice the area.
func (t Triangle) ComputeAreaVector() Vector { return t.B.Subtract(t.A).Cross(t.C.Subtract(t.A)) }

// ComputeArea returns the area of t.
func (t Triangle) ComputeArea() float64 { return t.ComputeAreaVector().GetLength() / 2 }
