package assimp

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// uvTransform is Assimp's aiUVTransform, defined for a V axis that points up.
type uvTransform struct {
	translation, scale mgl64.Vec2
	rotation           float64 // in 3DS, counterclockwise radians; in other formats the unit and pivot depend on the exporter
}

// applyToTexture converts t to the UV transform of texture. The V axis of a scene.Texture points down. isExact is false
// if the result omits a rotation or a shear of t.
func (t uvTransform) applyToTexture(texture *scene.Texture, format Format) (isExact bool) {
	matrix, offset := mgl64.Diag2(t.scale), t.translation
	scale, rotation, isExact := t.scale, 0.0, t.rotation == 0
	if format == ThreeDS {
		// 3DS translates the UVs, then rotates and scales them about the centre of the image.
		centre := mgl64.Vec2{0.5, 0.5}
		matrix = matrix.Mul2(mgl64.Rotate2D(t.rotation))
		offset = matrix.Mul2x1(t.translation.Sub(centre)).Add(centre)
		if u, v := matrix.Cols(); t.rotation != 0 {
			scale, rotation = mgl64.Vec2{u.Len(), matrix.Det() / u.Len()}, math.Atan2(u[1], u[0])
			isExact = math.Abs(u.Dot(v)) <= 1e-4*u.Len()*v.Len()
		}
	}
	topLeft := matrix.Col(1).Add(offset)
	texture.Offset = [2]float32{toFinite(topLeft[0]), toFinite(1 - topLeft[1])}
	texture.Scale, texture.Rotation = [2]float32{toFinite(scale[0]), toFinite(scale[1])}, toFinite(rotation)
	return isExact
}
