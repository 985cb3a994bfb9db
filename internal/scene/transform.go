package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// NormalizeRotation normalises the quaternion q (x, y, z, w). A zero q gives the identity.
func NormalizeRotation(q mgl64.Vec4) mgl64.Quat {
	length := math.Sqrt(q[0]*q[0] + q[1]*q[1] + q[2]*q[2] + q[3]*q[3])
	if length == 0 {
		return mgl64.QuatIdent()
	}
	return mgl64.Quat{W: q[3] / length, V: mgl64.Vec3{q[0] / length, q[1] / length, q[2] / length}}
}

// Compose returns the matrix T·R·S. Rotation must be a unit quaternion.
func (t *Transform) Compose() (m mgl64.Mat4) {
	t.ComposeInto(&m)
	return m
}

// ComposeInto writes the result of Compose to m, which avoids a matrix copy in loops over many nodes.
func (t *Transform) ComposeInto(m *mgl64.Mat4) {
	w, x, y, z := t.Rotation.W, t.Rotation.V[0], t.Rotation.V[1], t.Rotation.V[2]
	scaleX, scaleY, scaleZ := 2*t.Scale[0], 2*t.Scale[1], 2*t.Scale[2]
	m[0], m[1], m[2], m[3] = (0.5-y*y-z*z)*scaleX, (x*y+w*z)*scaleX, (x*z-w*y)*scaleX, 0
	m[4], m[5], m[6], m[7] = (x*y-w*z)*scaleY, (0.5-x*x-z*z)*scaleY, (y*z+w*x)*scaleY, 0
	m[8], m[9], m[10], m[11] = (x*z+w*y)*scaleZ, (y*z-w*x)*scaleZ, (0.5-x*x-y*y)*scaleZ, 0
	m[12], m[13], m[14], m[15] = t.Translation[0], t.Translation[1], t.Translation[2], 1
}

// DecomposeMatrix converts m to translation, rotation and scale, discarding shear.
func DecomposeMatrix(m *mgl64.Mat4) Transform {
	t := Transform{Translation: m.Col(3).Vec3()}
	t.Scale[0], t.Scale[1], t.Scale[2] = mgl64.Extract3DScale(*m)
	if m.Det() < 0 {
		t.Scale[0] = -t.Scale[0]
	}
	rotation := mgl64.Ident4()
	for axis, scale := range t.Scale {
		if scale != 0 {
			rotation.SetCol(axis, m.Col(axis).Mul(1/scale))
		}
	}
	q := mgl64.Mat4ToQuat(rotation)
	t.Rotation = NormalizeRotation(q.V.Vec4(q.W))
	return t
}
