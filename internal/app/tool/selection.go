package tool

import (
	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/controls"
	"orbitviewer/internal/controls/input"
)

// Selection selects the clicked node. It consumes every click, so it must be the last tool in a Set.
type Selection struct {
	baseTool
	Workspace *workspace.Workspace
}

// HandleClick selects the clicked node. With Ctrl or Super, it toggles the node's selection; with Shift, it adds the node to
// the selection. A click on the background without these modifiers clears the selection.
func (s *Selection) HandleClick(document *workspace.Document, click controls.Click) bool {
	w, camera := s.Workspace, s.Workspace.GetCamera()
	hit, found := w.CastRay(document, camera.GetRay(click.X, click.Y), true)
	isToggle, isAddition := click.Modifiers&(input.Ctrl|input.Super) != 0, click.Modifiers&input.Shift != 0
	switch {
	case found && isToggle:
		w.ToggleSelection(document, hit.Node)
	case found && isAddition:
		w.AddToSelection(document, hit.Node)
	case found:
		w.SelectNodes(document, hit.Node)
	case !isToggle && !isAddition:
		w.SelectNodes(nil)
	}
	return true
}

// Cancel clears the selection.
func (s *Selection) Cancel() bool {
	s.Workspace.SelectNodes(nil)
	return true
}
