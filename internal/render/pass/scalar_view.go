package pass

import (
	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/render/drawlist"
	"orbitviewer/internal/render/settings"
)

// selectScalarFieldModel replaces desc.Model by Model.Field if the view mode shows a scalar field, that is, per-vertex
// values computed on the CPU. Model.Field is a derived model that contains those values. The draw lists of other passes
// use the original model.
func (f *Frame) selectScalarFieldModel(desc *drawlist.Desc) {
	if f.Model != nil && f.Model.Field != nil && f.Settings.View.HasScalarField() {
		// Anchor is the origin of a model's float32 matrices. Both models need the same Anchor, since the camera
		// uniform block stores only one.
		desc.Model, f.Model.Field.Anchor = f.Model.Field, f.Model.Anchor
		desc.Model.UpdatePose(f.Pose, &f.Camera, f.View.WorldToLight)
	}
}

// getColorScaleParameter returns the uniform arguments[4] of scalar_view.glsl: the colour scale's start value, end
// value and threshold in x, y and z. In the overhang view, w is the height of the 3D printer's build plate relative to
// the eye. In other views, w is 1 for a logarithmic scale.
func (f *Frame) getColorScaleParameter() mgl32.Vec4 {
	// A face is on the build plate if its height above the bottom of f.Bounds is less than this fraction of the model's
	// radius.
	const plateTolerance = 5e-4
	scale := &f.ColorScale
	parameter := mgl32.Vec4{float32(scale.StartValue), float32(scale.EndValue), float32(scale.Threshold)}
	if f.Settings.View == settings.Overhang && f.hasFloor() {
		parameter[3] = float32(min(f.Bounds.Min.Dot(f.Up), f.Bounds.Max.Dot(f.Up)) + plateTolerance*f.Bounds.GetRadius() - f.View.Eye.Dot(f.Up))
	} else if scale.IsLogarithmic {
		parameter[3] = 1
	}
	return parameter
}
