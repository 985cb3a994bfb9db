package scene

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// ToFloat64 converts a vertex attribute to float64, the precision of transforms.
func ToFloat64(v mgl32.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])}
}

// ToFloat32 converts v to float32, the precision of the GPU. Make positions relative to a nearby origin first.
func ToFloat32(v mgl64.Vec3) mgl32.Vec3 {
	return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])}
}

// TransformPoint applies the affine transform m to the point p.
func TransformPoint(m *mgl64.Mat4, p mgl64.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{
		m[0]*p[0] + m[4]*p[1] + m[8]*p[2] + m[12],
		m[1]*p[0] + m[5]*p[1] + m[9]*p[2] + m[13],
		m[2]*p[0] + m[6]*p[1] + m[10]*p[2] + m[14],
	}
}

// IsMirrored reports whether m has a negative determinant, which reverses the winding order of triangles.
func IsMirrored(m *mgl64.Mat4) bool { return ComputeDeterminant(m) < 0 }

// ComputeDeterminant returns the determinant of the affine transform m.
func ComputeDeterminant(m *mgl64.Mat4) float64 {
	return m[0]*(m[5]*m[10]-m[6]*m[9]) - m[4]*(m[1]*m[10]-m[2]*m[9]) + m[8]*(m[1]*m[6]-m[2]*m[5])
}

// SpreadMortonBits inserts two zero bits after each of the low ten bits of v, which must be below 1024.
func SpreadMortonBits(v uint32) uint32 {
	v = (v | v<<16) & 0x030000ff
	v = (v | v<<8) & 0x0300f00f
	v = (v | v<<4) & 0x030c30c3
	return (v | v<<2) & 0x09249249
}
