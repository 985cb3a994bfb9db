package app

import (
	"cmp"

	"orbitviewer/internal/config"
)

// panelState holds the state of the UI panels that does not depend on ImGui. The panels type embeds it on every platform.
type panelState struct {
	app                *application
	isOpen             bool
	wasRequestedAtOpen bool
	needsRedraw        bool

	shouldFocusPage, shouldFocusSearch bool // focus requests for the next layout pass
}

// isRequested reports whether an option explicitly enables a part of the UI. Exported images include the UI only in that case.
// In a window, it uses the options at the time when the UI was created.
func (p *panelState) isRequested() bool {
	if p.isOpen && p.app.host.IsRealTime() {
		return p.wasRequestedAtOpen // panels opened interactively are excluded from screenshots
	}
	s := p.app.workspace.GetSettings()
	return s.Panels && s.IsExplicit("panels") || s.Axes && s.IsExplicit("axis") || s.KeyHelp && s.IsExplicit("key-help") || s.ThumbnailBrowser && !p.app.host.IsRealTime()
}

// showPage opens the inspector (the side panel) at the given page, and requests the keyboard focus for the page or, if
// focusesSearch is set, for its search field.
func (p *panelState) showPage(page string, focusesSearch bool) error {
	err := p.app.workspace.TryUpdateSettings(func(s *config.Settings) error { return cmp.Or(s.Set("inspector-page", page), s.Set("panels", "true")) })
	p.shouldFocusPage, p.shouldFocusSearch = err == nil, err == nil && focusesSearch
	return err
}

// createUIIfNeeded creates the UI once, if the host is a window or isRequested is true.
func (p *panels) createUIIfNeeded() {
	if p.isOpen || !p.app.host.IsRealTime() && !p.isRequested() {
		return
	}
	p.wasRequestedAtOpen = p.isRequested()
	p.isOpen = true
	p.createUI()
	p.app.workspace.EnableSummaries()
	p.app.workspace.FitCamera()
}

// updateLayoutUntilIdle calls updateLayout until ImGui has processed its input and the layout is stable, at most maxPassCount
// times.
func (p *panels) updateLayoutUntilIdle() {
	const maxPassCount = 8
	for passCount := 1; p.updateLayout() && passCount < maxPassCount; passCount++ {
	}
}
