package render

import (
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// UploadEdges replaces the line geometry for model's creases and its open, non-manifold and flipped edges. All geometry
// of model must have been uploaded.
func (r *Renderer) UploadEdges(model *Model, byPrimitive map[*scene.Primitive]*topology.FeatureEdges) {
	r.cancelRefinement()
	model.UploadEdges(byPrimitive)
}

// UploadNormalLines uploads the lines that visualise model's normals if Settings.NormalLines is set. Call it once, after
// all geometry of model is uploaded.
func (r *Renderer) UploadNormalLines(model *Model) {
	r.cancelRefinement()
	model.UploadNormalLines()
}

// SetScalarField sets the scalar field of model. fieldModel is geometry derived from model, with one value per vertex, such as
// wall thickness. The shading modes that show these values through the colour map draw fieldModel instead of model. Call
// SetScalarField(model, nil) before closing fieldModel.
func (r *Renderer) SetScalarField(model, fieldModel *Model) {
	if r.cancelRefinement(); fieldModel == nil {
		model.SetScalarField(nil)
	} else {
		model.SetScalarField(fieldModel.Model)
	}
}

// HasPendingUploads reports whether any upload is queued for ProcessUploads.
func (r *Renderer) HasPendingUploads() bool { return !r.context.Uploads.IsEmpty() }
