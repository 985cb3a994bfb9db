package tool

import (
	"context"
	"io"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/analysis/field"
	"orbitviewer/internal/app/command"
	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls"
	"orbitviewer/internal/render/overlay"
	"orbitviewer/internal/render/settings"
)

// CancelAnalysis is the command that stops the running analyses.
const CancelAnalysis command.Name = "cancel-analysis"

// Analysis draws three kinds of legend: for a view that colours the surface by a scalar value (such as wall thickness), for
// defective mesh edges, and for the image difference between two compared models. Its commands print analysis results as JSON.
type Analysis struct {
	baseTool
	Workspace *workspace.Workspace
	Output    io.Writer
	// MeasureDifference renders the per-pixel difference between the two models at the viewport size, and returns its
	// statistics.
	MeasureDifference func() (overlay.DifferenceScore, error)
	// DifferenceScore contains the statistics that the legend shows for the displayed difference image. It is zero until that
	// image has been fully rendered.
	DifferenceScore overlay.DifferenceScore

	legendKey legendKey
	legends   []overlay.Legend
}

// ListCommands implements Tool.
func (a *Analysis) ListCommands() []command.Handler {
	return []command.Handler{
		command.NewFallibleAction(CancelAnalysis, a.Workspace.CancelAnalyses),
		command.NewFallibleAction("print-analysis", a.printAnalysis),
		command.NewFallibleAction("print-budget", a.printBudget),
		command.NewFallibleAction("print-field", a.printField),
		command.NewFallibleAction("print-difference", a.printDifference),
	}
}

// HandleClick implements Tool.
func (a *Analysis) HandleClick(*workspace.Document, controls.Click) bool { return false }

// Cancel implements Tool.
func (a *Analysis) Cancel() bool {
	isAnalyzing := a.Workspace.IsAnalyzing()
	if isAnalyzing {
		a.Workspace.Messages.ReportError(a.Workspace.CancelAnalyses())
	}
	return isAnalyzing
}

func (a *Analysis) printAnalysis() error {
	w := a.Workspace
	if w.GetPrimary() == nil {
		return command.PrintJSON(a.Output, (*analysis.MeshAnalysis)(nil))
	}
	result, err := w.WaitForMeshAnalysis(w.GetPrimary())
	if err != nil {
		return err
	}
	return command.PrintJSON(a.Output, result)
}

type budgetReport struct {
	Budget []analysis.BudgetCheck `json:"budget"`
	Usage  *analysis.UsageTables  `json:"usage"`
}

func (a *Analysis) printBudget() error {
	d, s := a.Workspace.GetPrimary(), a.Workspace.GetSettings()
	if d == nil {
		return command.PrintJSON(a.Output, (*budgetReport)(nil))
	}
	summary := workspace.BuildSummary(context.Background(), d.Model, d.SceneIndex, nil, 0, s.Units).WithBudget(s.Budget)
	return command.PrintJSON(a.Output, budgetReport{summary.Budget, summary.Usage.SortBy(s.SortKey)})
}

type fieldReport struct {
	View   settings.View       `json:"view"`
	Scale  [2]float64          `json:"scale"` // the scalar values at the start and the end of the colour map
	Models []*field.Statistics `json:"models"`
}

func (a *Analysis) printField() error {
	w := a.Workspace
	if view := w.GetSettings().Render.View; !view.HasScalarField() {
		return config.NewUsageError("the view %q has no field", view)
	}
	if err := w.UpdateAnalyses(true); err != nil {
		return err
	}
	scale, statistics, modelCount := w.GetColorScale(), w.GetFieldStatistics(), 1
	if w.IsComparing() {
		modelCount = 2
	}
	return command.PrintJSON(a.Output, fieldReport{w.GetSettings().Render.View, [2]float64{scale.StartValue, scale.EndValue}, statistics[:modelCount]})
}

type differenceReport struct {
	ChangedFraction float64 `json:"changed_fraction"`
	RootMeanSquare  float64 `json:"rms"`
	Max             float64 `json:"max"`
}

func (a *Analysis) printDifference() error {
	if !a.Workspace.IsComparing() {
		return config.NewUsageError(`there is one file; "compare FILE" names the other`)
	}
	score, err := a.MeasureDifference()
	if err != nil {
		return err
	}
	return command.PrintJSON(a.Output, differenceReport{score.GetChangedFraction(), score.GetRootMeanSquare(), score.GetMax()})
}
