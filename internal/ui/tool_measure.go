package ui

import (
	"strconv"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/tool"
	"orbitviewer/internal/config"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// measurePrompts maps each measurement mode to its prompts, indexed by the number of points, edges or faces already picked.
var measurePrompts = map[config.MeasureMode][]string{
	config.MeasureDistance: {"Click a point on the model.", "Click the second point."},
	config.MeasureAngle:    {"Click a point on the first leg.", "Click the vertex of the angle.", "Click a point on the second leg."},
	config.MeasurePoint:    {"Click a point for its coordinates."},
	config.MeasureEdge:     {"Click near an edge for its length."},
	config.MeasureFace:     {"Click a flat face.", "Click the second face."},
	config.MeasureRadius:   {"Click a hole, a shaft or a fillet."},
}

func (u *UI) drawMeasurePanel() {
	u.DrawHeading("Measure")
	u.drawOptions("measure")
	u.drawMeasureControls(len(u.MeasureResults))
}

// drawMeasureCard draws the measure controls over the viewport, if the measure tool is active and the Tools page is hidden.
func (u *UI) drawMeasureCard() {
	const fixedHeight = 290 // height of the card without its result rows, in points
	maxResultCount := min(max(int((u.Viewport.GetSize().Y/u.PixelsPerPoint-fixedHeight)/(widget.RowHeight+5)), 1), 5)
	if u.Settings.Measure && !(u.Settings.Panels && u.Settings.InspectorPage == config.ToolsPage) {
		top := widget.SelectIf[float32](u.Secondary.Model != nil, 44, widget.Margin) // in a comparison, the card is below the file name labels at the top of the viewport
		u.DrawCard("measure", u.ToPixelVec2(widget.Margin, top), imgui.Vec2{}, u.ToPixelVec2(290, 0), func() {
			u.DrawHeading("Measure")
			if u.DrawCloseButton() {
				u.setOption("measure", "false")
			}
			u.drawMeasureControls(maxResultCount)
		})
	}
}

func (u *UI) drawMeasureControls(maxResultCount int) {
	settings := u.Settings
	if drawChoiceButtons(u, "measure-mode", config.ListMeasureModes(), widget.SelectIf(settings.Measure, settings.MeasureMode, ""), 3) {
		u.setOption("measure", "true")
	}
	u.drawOptions("display-units")
	if prompts := measurePrompts[settings.MeasureMode]; settings.Measure {
		u.DrawText(u.AllocateRow(20), widget.AlignLeft, widget.AccentColor, prompts[min(u.PendingFeatureCount, len(prompts)-1)])
	}
	firstIndex := max(len(u.MeasureResults)-maxResultCount, 0)
	for index := firstIndex; index < len(u.MeasureResults); index++ {
		u.drawMeasureResult(index)
	}
	if len(u.MeasureResults) > 0 && u.DrawButton("Clear all") {
		u.emitCommand(tool.ClearMeasure)
	}
	if firstIndex > 0 {
		imgui.SameLine()
		u.DrawText(u.AllocateRow(widget.RowHeight), widget.AlignRight, widget.DisabledColor, humanize.FormatCount(firstIndex)+" more on the Tools page")
	}
}

// drawMeasureResult draws the row of one result. The details of the last result are below its row; the details of earlier
// results are in a tooltip.
func (u *UI) drawMeasureResult(index int) {
	result, isLast := &u.MeasureResults[index], index == len(u.MeasureResults)-1
	if result.Value == "" {
		return
	}
	drawColumns := func(area widget.Rect, color widget.Color, name, value string) {
		u.DrawText(area, widget.AlignLeft, color, name)
		area.Min.X += u.ToPixels(74)
		u.DrawText(area, widget.AlignLeft, widget.SelectIf(color == widget.MutedColor, widget.TextColor, widget.MutedColor), value)
	}
	area := u.AllocateRow(widget.RowHeight)
	if !isLast && result.Details != nil && imgui.IsItemHovered() {
		lines := []string{result.Value}
		for _, detail := range result.Details {
			lines = append(lines, detail.Name+": "+detail.Value)
		}
		u.ShowTooltip(lines...)
	}
	isDeleted := u.DrawRowDeleteButton(index, &area)
	if drawColumns(area, widget.MutedColor, result.Name, result.Value); isDeleted {
		u.emitCommand(tool.DeleteMeasure, strconv.Itoa(index))
	}
	for _, detail := range widget.SelectIf(isLast, result.Details, nil) {
		u.WithSmallFont(func() { drawColumns(u.AllocateRow(14), widget.DisabledColor, detail.Name, detail.Value) })
	}
}
