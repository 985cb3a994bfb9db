package widget

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/controls/input"
)

// focusState is the keyboard focus. It replaces ImGui's keyboard navigation, which requires key-up events and
// continuously built frames. After any click on a panel, that navigation would also consume the keys that move the camera.
type focusState struct {
	id           imgui.ID   // 0 if no widget has the focus
	index        int        // index of id in targets; if id is no longer drawn, targets[index] receives the focus
	isVisible    bool       // the focus ring is drawn; true if the focus was last moved with the keyboard
	shouldScroll bool       // the focused widget must be scrolled into view
	targets      []imgui.ID // the focusable widgets, in drawing order
	isInScope    bool       // the widgets being drawn are focusable; see WithFocusScope

	pendingKey input.Chord
	isMenuOpen bool // DrawMenu drew an open menu in the latest frame
	menuIndex  int  // index of the highlighted item of the open menu, or -1
}

// QueueKey makes chord, a key with its modifiers, available to ConsumeKey during the next frame.
func (t *Toolkit) QueueKey(chord input.Chord) {
	t.focus.pendingKey = chord
	t.RequestLayout()
}

// ConsumeKey reports whether the queued key is one of keys. A match clears the queued key.
func (t *Toolkit) ConsumeKey(keys ...input.Key) bool {
	if !slices.Contains(keys, t.focus.pendingKey.Key) {
		return false
	}
	t.focus.pendingKey.Key = ""
	return true
}

// ConsumeStep consumes the queued key if it is previousKey or nextKey. It returns -1 for previousKey, 1 for nextKey, and
// otherwise 0.
func (t *Toolkit) ConsumeStep(previousKey, nextKey input.Key) int {
	return SelectIf(t.ConsumeKey(nextKey), 1, 0) - SelectIf(t.ConsumeKey(previousKey), 1, 0)
}

// HasShiftModifier reports whether this frame's queued key has the Shift modifier.
func (t *Toolkit) HasShiftModifier() bool { return t.focus.pendingKey.Modifiers&input.Shift != 0 }

// GetFocus returns the focused widget's ID, which is 0 if no widget has the focus. isVisible is true if the focus ring is drawn.
func (t *Toolkit) GetFocus() (id imgui.ID, isVisible bool) { return t.focus.id, t.focus.isVisible }

// SetFocus focuses the widget with the given id. isVisible enables the focus ring. SetFocus(0, false) clears the focus, and
// SetFocus(0, true) focuses the first widget in WithFocusScope.
func (t *Toolkit) SetFocus(id imgui.ID, isVisible bool) {
	f := &t.focus
	f.id, f.index, f.isVisible, f.shouldScroll = id, 0, isVisible, isVisible
	t.RequestLayout()
}

// IsMenuOpen reports whether DrawMenu drew an open menu in the latest frame. An open menu consumes Up, Down and Enter.
func (t *Toolkit) IsMenuOpen() bool { return t.focus.isMenuOpen }

// WithFocusScope calls drawContent, and makes the widgets that it draws focusable. While the focus ring is drawn, Tab
// and unconsumed arrow keys move the focus. A click clears the focus.
func (t *Toolkit) WithFocusScope(drawContent func()) {
	f := &t.focus
	if f.id != 0 && slices.ContainsFunc([]imgui.MouseButton{imgui.MouseButtonLeft, imgui.MouseButtonMiddle, imgui.MouseButtonRight}, imgui.IsMouseClickedBool) {
		t.SetFocus(0, false)
	}
	f.targets, f.isInScope = f.targets[:0], true
	drawContent()
	f.isInScope = false
	index := slices.Index(f.targets, f.id)
	if len(f.targets) == 0 || index < 0 && !f.isVisible {
		f.id, f.isVisible = 0, false
		return
	}
	if index < 0 {
		index = min(f.index, len(f.targets)-1)
	}
	if f.isVisible && !f.isMenuOpen {
		step := t.ConsumeStep("Up", "Down") + t.ConsumeStep("Left", "Right")
		if t.ConsumeKey("Tab") {
			step = SelectIf(t.HasShiftModifier(), -1, 1)
		}
		index = (index + step + len(f.targets)) % len(f.targets)
	}
	if f.id != f.targets[index] {
		t.SetFocus(f.targets[index], true)
	}
	f.index = index
}

// WithoutFocusScope calls drawContent. The widgets that it draws are not focusable.
func (t *Toolkit) WithoutFocusScope(drawContent func()) {
	wasInScope := t.focus.isInScope
	t.focus.isInScope = false
	drawContent()
	t.focus.isInScope = wasInScope
}

// AddFocusTarget registers the last ImGui item as a focusable widget with the given id. It reports whether the widget
// should handle the queued key, which is true if it has the focus and no popup is open.
func (t *Toolkit) AddFocusTarget(id imgui.ID) (isFocused bool) {
	f := &t.focus
	if !f.isInScope {
		return false
	}
	// Without a focus ring, keys cannot move the focus, so only the focused widget is registered.
	if !f.isVisible && f.id != id || imgui.InternalItemFlags()&imgui.ItemFlags(imgui.ItemFlagsDisabled) != 0 {
		return false
	}
	if f.targets = append(f.targets, id); f.id != id {
		return false
	}
	if f.shouldScroll {
		// Centre the item, so that a virtual list also draws the adjacent rows and the focus can move to them.
		imgui.InternalScrollToItemV(imgui.ScrollFlagsAlwaysCenterY)
		f.shouldScroll = false
		t.RequestLayout()
	}
	if area := GetItemRect(); f.isVisible {
		margin := t.ToPixelVec2(2, 1)
		imgui.WindowDrawList().AddRectV(area.Min.Sub(margin), area.Max.Add(margin), AccentColor.Pack(), t.ToPixels(6), 0, t.ToPixels(2))
	}
	return !imgui.IsPopupOpenStrV("", imgui.PopupFlagsAnyPopup)
}

// AddButtonFocusTarget calls AddFocusTarget for the last item, a button. It reports whether Enter or Space activated the button.
func (t *Toolkit) AddButtonFocusTarget() (isActivated bool) {
	return t.focus.isInScope && t.AddFocusTarget(imgui.ItemID()) && t.ConsumeKey("Enter", "Space")
}

// addFieldFocusTarget calls AddFocusTarget for the last item, a text field or slider. Enter starts editing the item's value.
func (t *Toolkit) addFieldFocusTarget() (isFocused bool) {
	if isFocused = t.AddFocusTarget(imgui.ItemID()); isFocused && !imgui.IsItemActive() && t.ConsumeKey("Enter") {
		imgui.SetKeyboardFocusHereV(-1)
		t.RequestLayout()
	}
	return isFocused
}
