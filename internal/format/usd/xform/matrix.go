package xform

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/scene"
)

// NewIdentity returns the identity transform.
func NewIdentity() scene.Transform {
	return scene.Transform{Rotation: mgl64.QuatIdent(), Scale: mgl64.Vec3{1, 1, 1}}
}

// ToAffine converts a USD matrix (row-major, for row vectors) to an mgl64.Mat4 (column-major, for column vectors). Both
// conventions have the same memory layout. ToAffine discards any projective part.
func ToAffine(components [16]float64) mgl64.Mat4 {
	components[3], components[7], components[11], components[15] = 0, 0, 0, 1
	return components
}

// IsFinite reports whether m has no infinite or NaN element.
func IsFinite(m *mgl64.Mat4) bool {
	return !slices.ContainsFunc(m[:], func(element float64) bool { return !layer.IsFinite(element) })
}

// Decompose returns the translation, rotation and scale of m. isExact is false if they do not reproduce m, because m
// has a shear.
func Decompose(m *mgl64.Mat4) (t scene.Transform, isExact bool) {
	const maxRelativeError = 1e-4 // matrices are often rounded to float32 or to six digits
	t = scene.DecomposeMatrix(m)
	recomposed := t.Compose()
	for axis, scale := range t.Scale {
		if !(recomposed.Col(axis).Sub(m.Col(axis)).Len() <= maxRelativeError*math.Abs(scale)) {
			return t, false
		}
	}
	return t, true
}

// multiplyTransforms returns outer·inner. isExact is false if outer has a non-uniform scale and inner has a rotation,
// because the product may then have a shear.
func multiplyTransforms(outer, inner scene.Transform) (product scene.Transform, isExact bool) {
	s := outer.Scale
	applyScale := func(v mgl64.Vec3) mgl64.Vec3 { return mgl64.Vec3{s[0] * v[0], s[1] * v[1], s[2] * v[2]} }
	product = scene.Transform{
		Translation: outer.Translation.Add(outer.Rotation.Rotate(applyScale(inner.Translation))),
		Rotation:    outer.Rotation.Mul(inner.Rotation), Scale: applyScale(inner.Scale),
	}
	return product, s[0] == s[1] && s[1] == s[2] || inner.Rotation.V == mgl64.Vec3{}
}
