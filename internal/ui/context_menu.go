package ui

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// nodeAction is a command that concerns node selection or visibility, shown as a button or a menu item.
type nodeAction struct {
	label           string
	command         command.Command
	isEnabled, isOn bool
}

func (u *UI) newHideAction() nodeAction {
	document := &u.Primary
	isVisible := func(node int) bool { return !document.Pose.IsHidden(node) }
	if nodes := document.SelectedNodes.ListNodes(); len(nodes) > 0 && !slices.ContainsFunc(nodes, isVisible) {
		return nodeAction{label: "Show", command: command.New(command.Show), isEnabled: true}
	}
	return u.newSelectionAction("Hide", command.Hide)
}

func (u *UI) newSelectionAction(label string, name command.Name) nodeAction {
	return nodeAction{label: label, command: command.New(name), isEnabled: u.Primary.SelectedNodes != nil}
}

// listNodeActions returns the actions that the Scene page and the context menu share.
func (u *UI) listNodeActions() [8]nodeAction {
	document := &u.Primary
	selectParent := nodeAction{label: "Parent"}
	if document.Selection != scene.None {
		parent := document.Model.Nodes[document.Selection].Parent
		selectParent.command, selectParent.isEnabled = command.New(command.Select, strconv.Itoa(parent)), parent != scene.None
	}
	return [...]nodeAction{
		u.newSelectionAction("Frame", command.FrameSelection),
		u.newHideAction(),
		u.newSelectionAction("Isolate", command.Isolate),
		{label: "Show all", command: command.New(command.ShowAll), isEnabled: true},
		selectParent,
		{label: "X-ray", command: command.New(command.Toggle, "x-ray"), isEnabled: true, isOn: u.Settings.Render.XRay},
		{label: "Undo", command: command.New(command.Undo), isEnabled: document.CanUndo},
		{label: "Redo", command: command.New(command.Redo), isEnabled: document.CanRedo},
	}
}

// formatSelectionName returns the selected node's name or, for several nodes, their count. At least one node must be selected.
func (u *UI) formatSelectionName() string {
	if nodeCount := len(u.Primary.SelectedNodes.ListNodes()); nodeCount > 1 {
		return humanize.FormatNounCount(nodeCount, "node")
	}
	return formatNodeName(u.Primary.Model, u.Primary.Selection)
}

// isViewportContextClick reports whether the right button was released over the viewport without a drag. It is always
// false if the unmodified right button is bound to selection (Controls.SelectButtons).
func (u *UI) isViewportContextClick() bool {
	return imgui.IsMouseReleased(imgui.MouseButtonRight) && !u.IsGestureCaptured() &&
		u.GetMaxDragDistance() <= input.MaxClickDistance*u.PixelRatio &&
		!slices.Contains(u.Settings.Controls.SelectButtons, input.ButtonChord{Button: input.Right})
}

// drawContextMenu draws the node menu, which opens at the cursor after a right click in the viewport or on a tree row.
func (u *UI) drawContextMenu() {
	shouldOpen := u.tree.isMenuRequested
	if u.tree.isMenuRequested = false; u.Primary.Model == nil {
		return
	}
	if position := imgui.MousePos(); u.isViewportContextClick() {
		shouldOpen = true
		u.emitCommand(command.SelectAt, config.FormatNumber(float64(position.X)/u.PixelRatio), config.FormatNumber(float64(position.Y)/u.PixelRatio))
	}
	u.DrawContextMenu("nodes", shouldOpen, 220, func() {
		title := "Nothing is selected"
		if u.Primary.Selection != scene.None {
			title = u.formatSelectionName()
		}
		u.DrawText(u.InsetX(u.AllocateRow(widget.RowHeight), 8), widget.AlignLeft, widget.SelectIf(u.Primary.Selection != scene.None, widget.AccentColor, widget.DisabledColor), title)
		longLabels := map[string]string{
			"Parent": "Select the parent", "Undo": "Undo hiding", "Redo": "Redo hiding",
			"X-ray": widget.SelectIf(u.Primary.Selection != scene.None, "X-ray the rest", "X-ray"),
		}
		for _, action := range u.listNodeActions() {
			keys := append(u.listBoundChords(action.command), "")
			widget.DisableIf(!action.isEnabled, func() {
				if u.DrawMenuItem(cmp.Or(longLabels[action.label], action.label), keys[0], action.isOn) {
					u.commands = append(u.commands, action.command)
				}
			})
		}
	})
}
