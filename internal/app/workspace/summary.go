package workspace

import (
	"context"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/config"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// BuildSummary returns the summary (statistics and diagnostics) of a scene as the file defines it, regardless of hidden nodes
// and playback. If clips is not nil, the model is posed by those animation clips at the time clipSeconds.
func BuildSummary(ctx context.Context, model *scene.Model, sceneIndex int, clips []int, clipSeconds float64, unit config.Unit) *analysis.Summary {
	pose := animation.NewPose(model)
	if pose.SetScene(sceneIndex); clips != nil {
		pose.Evaluate(clips, clipSeconds)
	}
	summary := analysis.BuildSummary(pose, analysis.ValidateModel(ctx, model))
	summary.MetresPerUnit = unit.ToMetres(model.MetresPerUnit)
	return &summary
}

// EnableSummaries makes the workspace build Document.Summary for every document.
func (w *Workspace) EnableSummaries() {
	w.needsSummaries = true
	for d := range w.VisitDocuments {
		w.updateSummary(d)
	}
}

// updateSummary builds d.Summary if --strict is set or EnableSummaries has been called. It does nothing until the textures are
// loaded. If Host.IsRealTime is true and --strict is not set, it also does nothing until the LODs are built.
func (w *Workspace) updateSummary(d *Document) {
	d.budgetLimits = w.settings.Budget
	sceneIndex, unit := d.SceneIndex, w.settings.Units
	buildSummary := func() *analysis.Summary { return BuildSummary(d.job.GetContext(), d.Model, sceneIndex, nil, 0, unit) }
	switch {
	case d.Phase < loader.TexturesLoaded:
	case w.settings.Strict: // synchronous, because closing d would cancel a background task and skip the check
		d.Summary = buildSummary()
		w.checkStrict(d)
	case w.needsSummaries && (d.Phase == loader.LODsBuilt || !w.host.IsRealTime()):
		w.host.RunTask(func() func() {
			summary := buildSummary()
			if w.host.IsRealTime() {
				memory.ReleaseUnused()
			}
			return func() {
				if d.SceneIndex == sceneIndex {
					d.Summary = summary
				}
			}
		})
	}
}
