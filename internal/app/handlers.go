package app

import (
	"fmt"
	"strings"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/config"
)

// listHandlers returns the commands that depend on the host, the panels or the exporter in addition to the workspace.
func (a *application) listHandlers() []command.Handler {
	return []command.Handler{
		command.NewFallibleAction(command.Cancel, a.cancelInteraction),
		command.NewAction(command.Quit, func() { a.shouldQuit = true }),
		{Name: command.Screenshot, Usage: "[FILE]", Run: func(args command.Args) error { return a.exporter.SaveScreenshot(args[0]) }},
		command.NewFallibleAction(command.CopyView, a.copyView),
		command.NewFallibleAction("print-stats", func() error { return command.PrintJSON(a.streams.Out, a.buildStatsReport()) }),
		command.NewNumericHandler(command.SelectAt, "X Y", a.selectAtPosition),
		{Name: command.ShowPage, Usage: "PAGE", Run: func(args command.Args) error { return a.panels.showPage(args[0], false) }},
		command.NewFallibleAction(command.FocusSearch, func() error { return a.panels.showPage(string(config.ScenePage), true) }),
		command.NewAction("settle", func() { a.host.waitUntilIdle(a) }),
		command.NewNumericHandler("advance", "SECONDS", func(seconds []float64) error {
			if seconds[0] < 0 {
				return config.NewUsageError("time cannot advance by %g", seconds[0])
			}
			a.host.advanceTime(a, seconds[0])
			return nil
		}),
	}
}

// cancelInteraction cancels or closes the first of these that is active: export, export panel, file browser, key help,
// thumbnail browser, pending load, error message. If none is active, it cancels the current tool operation or clears the
// selection.
func (a *application) cancelInteraction() error {
	switch {
	case a.exports.cancelExport():
	case a.exports.isPanelOpen:
		a.exports.isPanelOpen = false
	case a.chooser.isBrowserOpen:
		a.chooser.isBrowserOpen = false
	case a.workspace.GetSettings().KeyHelp:
		return a.workspace.SetOption("key-help", "false")
	case a.workspace.GetSettings().ThumbnailBrowser:
		return a.workspace.SetOption("thumbnails", "false")
	case a.workspace.CancelLoad():
	case a.workspace.Messages.Err != nil:
		a.workspace.Messages.Err = nil
	default:
		a.tools.Cancel()
	}
	return nil
}

// selectAtPosition selects the node at position, which is X and Y in window pixels, unless that node or one of its ancestors is
// already selected.
func (a *application) selectAtPosition(position []float64) error {
	if w := a.workspace; a.checkPickable(w.GetDocumentAt(position[0])) {
		if document, hit, found := w.Pick(position[0], position[1]); found && !document.SelectedNodes.ContainsSelfOrAncestor(hit.Node) {
			w.SelectNodes(document, hit.Node)
		}
	}
	return nil
}

func (a *application) copyView() error {
	controller, size := a.workspace.GetController(), a.GetViewSize()
	flags := config.FormatViewFlags(controller.GetPose(), controller.GetOptions())
	line := fmt.Sprintf("%s --resolution=%d,%d", strings.Join(flags, " "), size.X, size.Y)
	a.host.setClipboard(line)
	_, err := fmt.Fprintln(a.streams.Out, line)
	return err
}
