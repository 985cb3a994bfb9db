package ui

import (
	"orbitviewer/internal/app/command"
	"orbitviewer/internal/config"
	"orbitviewer/internal/ui/humanize"
)

func (u *UI) drawCameraPage() {
	actions := []command.Name{command.ResetCamera, command.FrameSelection, command.CopyView}
	if clickedIndex := u.DrawButtonGrid([]string{"Reset camera", "Frame", "Copy as flags"}, len(actions), -1); clickedIndex >= 0 {
		u.emitCommand(actions[clickedIndex])
	}
	var viewLabels []string
	for _, view := range u.AxisViews {
		viewLabels = append(viewLabels, humanize.FormatLabel(view.Name))
	}
	if clickedIndex := u.DrawButtonGrid(viewLabels, len(viewLabels), -1); clickedIndex >= 0 {
		u.emitCommand(command.LookFrom, u.AxisViews[clickedIndex].Name)
	}
	// The options of the initial camera pose have no controls, because the user can move the camera directly and copy its
	// pose with the "Copy as flags" button.
	u.markOptionsHandled("camera-position", "camera-focal-point", "camera-view-up")
	u.markOptionsHandled("camera") // its only control is the dropdown below, which requires a camera in the model
	if document := &u.Primary; len(document.ItemNames.Cameras) > 0 {
		u.DrawLabel("Look through")
		u.drawSelector("camera", 0, "Camera", "Free camera", document.ItemNames.Cameras, document.CameraIndex)
	}
	u.drawSavedViewsPanel()
	u.DrawHeading("Projection")
	u.drawOptions("camera-view-angle", "camera-orthographic")
	u.DrawHeading(string(config.OrbitGroup))
	u.drawOptions("up", "orbit-mode", "auto-rotate")
	u.drawRemainingOptions(config.CameraGroup, "")
	if u.drawCollapsibleHeading("Speed and direction") {
		u.drawRemainingOptions(config.OrbitGroup, "")
	}
	for _, group := range []config.Group{config.LimitsGroup, config.BindingsGroup} {
		if u.drawCollapsibleHeading(string(group)) {
			u.drawRemainingOptions(group, "")
		}
	}
}
