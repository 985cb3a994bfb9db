package ui

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/config"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/ui/widget"
)

// treeFocusID identifies the scene tree for keyboard focus. Other widgets use their ImGui item ID, but the tree has none.
const treeFocusID imgui.ID = 1

// applyFocusRequest handles ShouldFocusPage: on the Scene page it focuses the scene tree, and on any other page the first
// control.
func (u *UI) applyFocusRequest() {
	if u.ShouldFocusPage {
		u.SetFocus(widget.SelectIf(u.Settings.InspectorPage == config.ScenePage, treeFocusID, 0), true)
	}
}

// dispatchKey queues chord, a key with its modifiers, for the next frame if it is a navigation key of the open menu, the open
// dialog or the focused widget. It also handles Escape if that key clears the focus. It reports whether chord is consumed.
func (u *UI) dispatchKey(chord input.Chord, isModal, hasDismissiblePanel bool) (isConsumed bool) {
	if chord.Modifiers&^input.Shift != 0 {
		return false
	}
	key := chord.Key
	isVertical, isHorizontal := key == "Up" || key == "Down", key == "Left" || key == "Right"
	switch focusID, isFocusVisible := u.GetFocus(); {
	case u.IsMenuOpen():
		isConsumed = isVertical || isHorizontal || key == "Enter"
	case u.IsBrowserOpen:
		isConsumed = isVertical || key == "PageUp" || key == "PageDown" || u.fileBrowser.highlightedIndex >= 0 && (isHorizontal || key == "Enter")
	case u.Export.IsPanelOpen:
		isConsumed = key == "Tab" || key == "Enter" || isFocusVisible && !u.IO.WantTextInput() && (isVertical || isHorizontal || key == "Space")
	case isModal || imgui.IsPopupOpenStrV("", imgui.PopupFlagsAnyPopup):
	case u.IO.WantTextInput():
		isConsumed = u.tree.isSearchActive && (key == "Down" || key == "Enter" || key == "Tab")
	case focusID == 0:
	case key == "Escape" && !hasDismissiblePanel:
		u.SetFocus(0, false)
		return isFocusVisible
	default:
		// A click in the tree focuses it without a focus ring (isFocusVisible is false). Only the arrow keys are then consumed, so
		// that Tab and Enter still run their bound commands.
		isConsumed = isVertical || isHorizontal || isFocusVisible && (key == "Tab" || key == "Enter" || key == "Space" && focusID != treeFocusID)
	}
	if isConsumed {
		u.QueueKey(chord)
	}
	return isConsumed
}
