package app

import (
	"cmp"
	"time"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/analysis/field"
	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/render"
	"orbitviewer/internal/render/overlay"
	"orbitviewer/internal/render/settings"
)

// uploadedAnalyses records which of a document's analysis results have been uploaded to its GPU model.
type uploadedAnalyses struct {
	edges          *analysis.FeatureEdges
	hasNormalLines bool

	// A scalar field is an analysis result with one value per vertex. It is drawn as a separate model, field.Model.
	field        *field.Field
	fieldJob     *loader.Job // builds the draw batches of field.Model; nil when no job is running
	fieldModel   *render.Model
	isFieldDrawn bool // fieldModel has its full-detail batches, and has been passed to Renderer.SetScalarField
}

// updateAnalyses uploads the workspace's analysis results to the renderer. If shouldWait is set, it blocks until all results
// can be drawn. Otherwise hasMore reports whether frameTaskBudget expired before the uploads were complete.
func (a *application) updateAnalyses(shouldWait bool) (hasMore bool, err error) {
	w, g := a.workspace, &a.graphics
	err = w.UpdateAnalyses(shouldWait)
	for d := range w.VisitDocuments {
		if d.Phase < loader.TexturesLoaded {
			continue
		}
		model, uploaded := g.models[d], g.analyses[d]
		if uploaded == nil {
			uploaded = &uploadedAnalyses{}
			g.analyses[d] = uploaded
		}
		if edges := d.GetFeatureEdges(); edges != nil && edges != uploaded.edges {
			uploaded.edges = edges
			g.renderer.UploadEdges(model, edges.ByPrimitive)
		}
		if w.GetSettings().Render.NormalLines && !uploaded.hasNormalLines {
			uploaded.hasNormalLines = true
			g.renderer.UploadNormalLines(model)
		}
		if next := d.GetField(); next != uploaded.field {
			if g.releaseField(d); next != nil && next.Model != nil {
				uploaded.fieldJob = loader.StartDerived(next.Model, a.needsLODs, a.host.Wake)
			}
			uploaded.field = next
		}
		// With shouldWait set, a window blocks only until the field can be drawn. A headless run also waits for the field's
		// levels of detail, so that its images are deterministic.
		for start := time.Now(); uploaded.fieldJob != nil && !hasMore; hasMore = !shouldWait && time.Since(start) > frameTaskBudget {
			if mustWait := shouldWait && !(uploaded.isFieldDrawn && a.host.IsRealTime()); !mustWait && len(uploaded.fieldJob.Events) == 0 {
				break
			}
			err = cmp.Or(err, g.uploadFieldEvent(model, uploaded))
		}
	}
	return hasMore, err
}

// uploadFieldEvent waits for the next event of uploaded.fieldJob, and uploads its data.
func (g *graphics) uploadFieldEvent(model *render.Model, uploaded *uploadedAnalyses) error {
	event := <-uploaded.fieldJob.Events
	switch {
	case event.Plan != nil:
		uploaded.fieldModel = g.renderer.NewModel(uploaded.field.Model, event.Plan)
	case event.Batch != nil:
		g.renderer.UploadBatch(uploaded.fieldModel, event.Batch)
	case event.Phase == loader.GeometryLoaded:
		g.renderer.SetScalarField(model, uploaded.fieldModel)
		uploaded.isFieldDrawn = true
	default: // the job has completed or failed
		uploaded.fieldJob.Close()
		uploaded.fieldJob = nil
	}
	return cmp.Or(event.Err, g.renderer.TakeError())
}

// isUploadingField reports whether the upload job of a scalar field is still running.
func (g *graphics) isUploadingField() bool {
	for _, uploaded := range g.analyses {
		if uploaded.fieldJob != nil {
			return true
		}
	}
	return false
}

func (g *graphics) releaseField(d *workspace.Document) {
	uploaded := g.analyses[d]
	if uploaded == nil {
		return
	}
	if uploaded.fieldJob != nil {
		uploaded.fieldJob.Close()
	}
	if uploaded.fieldModel != nil {
		g.renderer.SetScalarField(g.models[d], nil)
		g.renderer.CloseModel(uploaded.fieldModel)
		d.Pose.ClearGeometryCaches()
	}
	*uploaded = uploadedAnalyses{edges: uploaded.edges, hasNormalLines: uploaded.hasNormalLines}
}

// measureDifference renders the per-pixel difference of the two compared documents, regardless of the compare-mode option, and
// returns its statistics.
func (a *application) measureDifference() (overlay.DifferenceScore, error) {
	params, err := a.prepareStillParams(a.workspace.GetCamera())
	if err != nil {
		return overlay.DifferenceScore{}, err
	}
	params.Settings.Comparison, params.Camera.Width = settings.Difference, float64(a.GetViewSize().X)
	return a.graphics.offscreen.MeasureDifference(params)
}

// updateDifferenceScore updates the image difference statistics that the legend shows. It resets them if hasImageChanged is
// set, and recomputes them once isMoving is false and the viewport has finished rendering.
func (l *frameLoop) updateDifferenceScore(hasImageChanged, isMoving bool) {
	score := &l.app.analysis.DifferenceScore
	if hasImageChanged {
		*score = overlay.DifferenceScore{}
	}
	if score.PixelCount == 0 && !isMoving && l.app.workspace.IsShowingDifference() && l.host.viewport.IsComplete() {
		if l.app.graphics.renderer.AddDifferences(score); score.PixelCount > 0 {
			l.host.Wake() // requests a frame that draws the new score in the legend
		}
	}
}
