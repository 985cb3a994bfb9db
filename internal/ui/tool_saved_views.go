package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/ui/widget"
)

// savedViewsPanel is the state of the list of saved views (named snapshots of the camera, selection and tool state).
type savedViewsPanel struct {
	newName       string
	nameToConfirm string // name of the view whose deletion requires confirmation; empty if there is none
}

func (u *UI) drawSavedViewsPanel() {
	u.DrawHeading("Saved views")
	widget.DisableIf(u.Primary.Model == nil, u.drawSaveViewRow)
	imgui.PushIDStr("views")
	defer imgui.PopID()
	for index, name := range u.SavedViewNames {
		if name == u.savedViews.nameToConfirm {
			u.drawDeleteConfirmation(name)
			continue
		}
		imgui.SetNextItemAllowOverlap()
		area, isClicked := u.DrawButtonFrame(strconv.Itoa(index), u.ToPixelVec2(0, widget.RowHeight), widget.InsetColor)
		if u.DrawRowDeleteButton(index, &area) {
			u.savedViews.nameToConfirm = name
		} else if isClicked {
			u.emitCommand(command.RestoreView, name)
		}
		u.DrawText(u.InsetX(area, 8), widget.AlignLeft, widget.TextColor, name)
	}
}

func (u *UI) drawSaveViewRow() {
	panel, defaultName := &u.savedViews, ""
	for number := len(u.SavedViewNames) + 1; defaultName == "" || slices.Contains(u.SavedViewNames, defaultName); number++ {
		defaultName = fmt.Sprint("View ", number)
	}
	buttonWidth := u.MeasureButton("Replace")
	imgui.SetNextItemWidth(-buttonWidth - u.ToPixels(4))
	u.DrawTextInput("view name", defaultName, &panel.newName, imgui.InputTextFlagsEscapeClearsAll)
	isSubmitted, name := imgui.IsItemDeactivated() && imgui.IsKeyPressedBool(imgui.KeyEnter), cmp.Or(strings.TrimSpace(panel.newName), defaultName)
	imgui.SameLineV(0, u.ToPixels(4))
	if u.DrawSizedButton(widget.SelectIf(slices.Contains(u.SavedViewNames, name), "Replace", "Save"), buttonWidth, false) || isSubmitted {
		u.emitCommand(command.SaveView, name)
		*panel = savedViewsPanel{}
	}
}

// drawDeleteConfirmation draws the Delete and Keep buttons in the row of the view called name. Keep is at the position of the
// row's delete icon, so a double click on that icon deletes nothing.
func (u *UI) drawDeleteConfirmation(name string) {
	buttonWidth := u.MeasureButton("Delete")
	imgui.Dummy(imgui.NewVec2(imgui.ContentRegionAvail().X-2*(buttonWidth+u.ToPixels(4)), u.ToPixels(widget.RowHeight)))
	u.DrawText(u.InsetX(widget.GetItemRect(), 8), widget.AlignLeft, widget.WarningColor, name)
	for _, label := range [...]string{"Delete", "Keep"} {
		if imgui.SameLineV(0, u.ToPixels(4)); u.DrawSizedButton(label, buttonWidth, false) {
			if u.savedViews.nameToConfirm = ""; label == "Delete" {
				u.emitCommand(command.DeleteView, name)
			}
		}
	}
}
