package xform

import (
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/format/usd/timeline"
	"orbitviewer/internal/scene"
)

// Arrays contains the array attributes in which a PointInstancer or a SkelAnimation stores its transforms. Rotations
// and Scales are optional.
type Arrays struct{ Translations, Rotations, Scales stage.Attribute }

// Decode returns count finite transforms at time, reusing buffer if len(buffer) equals count. isValid is false if an
// array does not have count elements, or if the memory limit is reached.
func (a *Arrays) Decode(budget *layer.Budget, time float64, count int, buffer []scene.Transform) (transforms []scene.Transform, isValid bool) {
	translations, scales := stage.GetArray[float32](a.Translations, time, 3), stage.GetArray[float32](a.Scales, time, 3)
	rotations := stage.GetArray[float32](a.Rotations, time, 4)
	if len(translations) != 3*count || len(scales) > 0 && len(scales) != 3*count || len(rotations) > 0 && len(rotations) != 4*count {
		return nil, false
	}
	var err error
	if transforms = buffer; len(buffer) != count {
		transforms, err = layer.Allocate[scene.Transform](budget, count, "transforms")
	}
	getNumber := func(components []float32, i int) float64 {
		return float64(timeline.ToFiniteFloat32(float64(components[i])))
	}
	for i := range transforms {
		t := NewIdentity()
		for axis := range 3 {
			if t.Translation[axis] = getNumber(translations, 3*i+axis); len(scales) > 0 {
				t.Scale[axis] = getNumber(scales, 3*i+axis)
			}
		}
		if q := rotations; len(q) > 0 {
			t.Rotation = scene.NormalizeRotation(mgl64.Vec4{getNumber(q, 4*i), getNumber(q, 4*i+1), getNumber(q, 4*i+2), getNumber(q, 4*i+3)})
		}
		transforms[i] = t
	}
	return transforms, err == nil
}
