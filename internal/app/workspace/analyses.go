package workspace

import (
	"cmp"
	"fmt"
	"time"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/analysis/field"
	"orbitviewer/internal/base/budget"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/config"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/scene"
)

// analyses contains the results that are computed on demand from a document's geometry: the mesh analysis, the feature edges,
// and a scalar field (per-vertex values, such as wall thickness, that a view mode displays as colours).
type analyses struct {
	analyzer  *analysis.Analyzer
	meshTask  backgroundTask[analysis.Options, analysis.MeshAnalysis]
	edgeTask  backgroundTask[analysis.Options, analysis.FeatureEdges]
	fieldTask backgroundTask[field.Request, field.Field]

	budgetLimits budget.Amounts
	report       *analysis.Summary // the cached result of GetReport
	reportKey    reportKey
}

// reportKey is the cache key of analyses.report.
type reportKey struct {
	summary      *analysis.Summary
	meshAnalysis *analysis.MeshAnalysis
	budgetLimits budget.Amounts
}

// GetMeshAnalysis returns the mesh analysis, or nil until UpdateAnalyses or WaitForMeshAnalysis has stored the result.
func (d *Document) GetMeshAnalysis() *analysis.MeshAnalysis { return d.meshTask.result }

// GetFeatureEdges returns the creases and the defective edges, or nil until UpdateAnalyses has stored the result.
func (d *Document) GetFeatureEdges() *analysis.FeatureEdges { return d.edgeTask.result }

// GetField returns the scalar field of the current view mode or, if that mode has no field, of the last mode that had one. It
// returns nil until UpdateAnalyses has stored the result.
func (d *Document) GetField() *field.Field { return d.fieldTask.result }

// GetReport returns d.Summary, extended with the checks against d.budgetLimits and, if available, the mesh analysis. It returns
// nil while d.Summary is nil.
func (d *Document) GetReport() *analysis.Summary {
	if d.Summary == nil {
		return nil
	}
	if key := (reportKey{d.Summary, d.GetMeshAnalysis(), d.budgetLimits}); key != d.reportKey {
		if d.report, d.reportKey = d.Summary.WithBudget(d.budgetLimits), key; key.meshAnalysis != nil {
			d.report = d.report.WithAnalysis(key.meshAnalysis)
		}
	}
	return d.report
}

// NewAnalysisOptions returns the analysis options that the settings s specify for the scene at sceneIndex.
func NewAnalysisOptions(s *config.Settings, model *scene.Model, sceneIndex int) analysis.Options {
	options := analysis.Options{SceneIndex: sceneIndex, WeldTolerance: analysis.AutoWeldTolerance, MemoryBytes: s.GetLimits().MemoryBytes}
	if s.WeldTolerance.IsSet {
		options.WeldTolerance = s.WeldTolerance.Value.ToModelUnits(s.Units.ToMetres(model.MetresPerUnit))
	}
	return options
}

// UpdateAnalyses starts the analyses that the settings require, cancels the others, and stores the results of completed
// analyses. If shouldWait is set, it blocks until the required analyses are complete. The error of a failed analysis is
// returned once, and the analysis is not retried.
func (w *Workspace) UpdateAnalyses(shouldWait bool) (err error) {
	for d := range w.VisitDocuments {
		err = cmp.Or(err, w.updateDocumentAnalyses(d, shouldWait))
	}
	return err
}

func (w *Workspace) updateDocumentAnalyses(d *Document, shouldWait bool) error {
	if d.Phase < loader.TexturesLoaded {
		return nil
	}
	s, ctx := &w.settings, d.job.GetContext()
	// A model in a 3D printing format is analysed automatically once its summary is built, unless the user has set the analyze
	// option. The Report page of the UI displays the result.
	isAutomatic := d.Model.IsPrintFormat && !s.IsExplicit("analyze") && w.needsSummaries && d.Summary != nil
	w.requestMeshAnalysis(d, s.Analyze || isAutomatic)
	if d.edgeTask.requestResult(d.analyzer.Options, s.Render.FeatureEdges || s.Render.DefectEdges) {
		d.edgeTask.startTask(ctx, w.host, d.analyzer.FindFeatureEdges)
	}
	if d.fieldTask.requestResult(w.buildFieldRequest(d)) {
		request := d.fieldTask.key
		d.fieldTask.startTask(ctx, w.host, func(task *parallel.Task) (*field.Field, error) { return field.Compute(task, request) })
	}
	return d.wrapAnalysisError(cmp.Or(d.meshTask.collectResult(shouldWait), d.edgeTask.collectResult(shouldWait), d.fieldTask.collectResult(shouldWait)))
}

// buildFieldRequest returns the scalar field request for the current view mode. For a mode without a field, it builds the
// request for the last mode that had one, so that the cached field is not discarded.
func (w *Workspace) buildFieldRequest(d *Document) (request field.Request, isNeeded bool) {
	view := w.settings.Render.View
	if isNeeded = view.HasScalarField(); !isNeeded {
		view = d.fieldTask.key.View
	}
	request = field.Request{Source: field.Source{Model: d.Model, SceneIndex: d.SceneIndex}, View: view, MemoryBytes: d.analyzer.MemoryBytes}
	switch view {
	case settings.TexelDensity:
		request.Variant = d.Variant
	case settings.SkinWeights:
		request.Joint, isNeeded = d.Selection, isNeeded && d.Selection != scene.None
	case settings.Deviation:
		for other := range w.VisitDocuments {
			if other != d && other.Phase >= loader.GeometryLoaded {
				request.Reference = field.Source{Model: other.Model, SceneIndex: other.SceneIndex}
			}
		}
		isNeeded = isNeeded && request.Reference.Model != nil
	}
	return request, isNeeded
}

// AnalysisProgress describes a running analysis. The zero value means that none is running.
type AnalysisProgress struct {
	Name      string
	Fraction  float64
	StartTime time.Time
}

// GetAnalysisProgress returns the progress of the first running analysis, in the order: scalar field, mesh analysis, feature
// edges.
func (w *Workspace) GetAnalysisProgress() AnalysisProgress {
	for d := range w.VisitDocuments {
		switch {
		case d.fieldTask.isRunning():
			return d.fieldTask.describeProgress("Computing the view")
		case d.meshTask.isRunning():
			return d.meshTask.describeProgress("Analysing the mesh")
		case d.edgeTask.isRunning():
			return d.edgeTask.describeProgress("Finding edges")
		}
	}
	return AnalysisProgress{}
}

// IsAnalyzing reports whether an analysis is running.
func (w *Workspace) IsAnalyzing() bool { return w.GetAnalysisProgress().Name != "" }

// CancelAnalyses disables each option whose analysis is running.
func (w *Workspace) CancelAnalyses() error {
	return w.TryUpdateSettings(func(s *config.Settings) (err error) {
		for d := range w.VisitDocuments {
			if d.fieldTask.isRunning() {
				err = cmp.Or(err, s.Set("view", string(settings.Shaded)))
			}
			if d.meshTask.isRunning() {
				err = cmp.Or(err, s.Set("analyze", "false"))
			}
			if d.edgeTask.isRunning() {
				s.Render.FeatureEdges, s.Render.DefectEdges = false, false
			}
		}
		return err
	})
}

// applyDefectEdgeDefault sets the defect-edges option to s.Analyze if s.Analyze differs from wasAnalyzeEnabled, unless the user
// has set defect-edges.
func applyDefectEdgeDefault(s *config.Settings, wasAnalyzeEnabled bool) {
	if s.Analyze != wasAnalyzeEnabled && !s.IsExplicit("defect-edges") {
		s.Render.DefectEdges = s.Analyze
	}
}

// checkStrict implements --strict: it marks the run as failed if d has a diagnostic. As with --info, the diagnostics of the
// mesh analysis are included only if the analyze option is set.
func (w *Workspace) checkStrict(d *Document) {
	if !w.settings.Analyze {
		w.Messages.CheckStrict(d.Summary.WithBudget(d.budgetLimits))
	} else if _, err := w.WaitForMeshAnalysis(d); err != nil {
		w.Messages.ReportError(err)
		w.Messages.HasFailed = true
	} else {
		w.Messages.CheckStrict(d.GetReport())
	}
}

// WaitForMeshAnalysis computes and returns the mesh analysis of d, regardless of the analyze option. The geometry of d must be
// loaded.
func (w *Workspace) WaitForMeshAnalysis(d *Document) (*analysis.MeshAnalysis, error) {
	if w.requestMeshAnalysis(d, true); d.meshTask.result == nil && !d.meshTask.isRunning() {
		d.meshTask.startTask(d.job.GetContext(), w.host, d.analyzer.AnalyzeMeshes) // retries an analysis that has failed
	}
	err := d.meshTask.collectResult(true)
	return d.meshTask.result, d.wrapAnalysisError(err)
}

// requestMeshAnalysis starts the mesh analysis of d if isNeeded is true and it has not been started. If isNeeded is false, it
// cancels a running analysis. It first replaces the analyzer if the analysis options have changed.
func (w *Workspace) requestMeshAnalysis(d *Document, isNeeded bool) {
	if options := NewAnalysisOptions(&w.settings, d.Model, d.SceneIndex); d.analyzer == nil || d.analyzer.Options != options {
		d.analyzer = analysis.NewAnalyzer(d.Model, options)
	}
	if d.meshTask.requestResult(d.analyzer.Options, isNeeded) {
		d.meshTask.startTask(d.job.GetContext(), w.host, d.analyzer.AnalyzeMeshes)
	}
}

func (d *Document) wrapAnalysisError(err error) error {
	if err != nil {
		return fmt.Errorf("%s: analysis: %w", d.Model.Path, err)
	}
	return nil
}
