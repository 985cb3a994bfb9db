// Package tool implements the interactive tools: selection, measurement, cross-section and analysis. A tool can define
// commands, handle clicks and draw an overlay on the 3D view.
package tool

import (
	"slices"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/render/overlay"
)

// Tool is a mode of interaction with the model. Embedding baseTool provides no-op defaults for the optional methods.
type Tool interface {
	ListCommands() []command.Handler
	// HandleClick receives a click and the document that is displayed under the cursor, and reports whether the tool consumed
	// the click.
	HandleClick(document *workspace.Document, click controls.Click) bool
	// Cancel aborts the tool's current operation or state, and reports whether the tool consumed the cancel request.
	Cancel() bool
	// AppendOverlay adds the tool's lines, points, labels and legends to list. It is called for every frame, so it should not
	// allocate.
	AppendOverlay(list *overlay.List)
	// GetCursor returns the tool's mouse cursor, or input.CursorArrow if the tool does not override the default cursor.
	GetCursor() input.CursorShape
	// HandleFileChange is called when the viewer switches to another file, but not after a reload.
	HandleFileChange()
	HandleSettingsChange(previous *config.Settings)
}

type baseTool struct{}

func (baseTool) ListCommands() []command.Handler       { return nil }
func (baseTool) AppendOverlay(*overlay.List)           {}
func (baseTool) GetCursor() input.CursorShape          { return input.CursorArrow }
func (baseTool) HandleFileChange()                     {}
func (baseTool) HandleSettingsChange(*config.Settings) {}

// Set dispatches calls to Tools, which is in descending order of priority.
type Set struct {
	Tools []Tool

	overlay, nextOverlay overlay.List
	overlayVersion       uint64
}

// ListCommands returns the commands of all tools.
func (s *Set) ListCommands() (handlers []command.Handler) {
	for _, tool := range s.Tools {
		handlers = append(handlers, tool.ListCommands()...)
	}
	return handlers
}

// HandleClick passes click to each tool in order until one consumes it, and reports whether any did.
func (s *Set) HandleClick(document *workspace.Document, click controls.Click) bool {
	return slices.ContainsFunc(s.Tools, func(tool Tool) bool { return tool.HandleClick(document, click) })
}

// Cancel calls Tool.Cancel on each tool in order until one handles it, and reports whether any did.
func (s *Set) Cancel() bool { return slices.ContainsFunc(s.Tools, Tool.Cancel) }

// GetCursor returns the cursor of the first tool that overrides the default cursor.
func (s *Set) GetCursor() input.CursorShape {
	for _, tool := range s.Tools {
		if cursor := tool.GetCursor(); cursor != input.CursorArrow {
			return cursor
		}
	}
	return input.CursorArrow
}

// UpdateOverlay returns the overlay of all tools, and a counter that is incremented whenever the overlay's lines or points change.
func (s *Set) UpdateOverlay() (*overlay.List, uint64) {
	next := &s.nextOverlay
	next.Reset()
	for _, tool := range s.Tools {
		tool.AppendOverlay(next)
	}
	if !slices.Equal(next.Lines, s.overlay.Lines) || !slices.Equal(next.Points, s.overlay.Points) {
		s.overlayVersion++
	}
	s.overlay, s.nextOverlay = s.nextOverlay, s.overlay
	return &s.overlay, s.overlayVersion
}
