package ui

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

func (u *UI) drawComparisonPanel() {
	u.DrawHeading("Compare")
	u.markOptionsHandled("compare-mode", "wipe-position") // these options have no controls without a second model
	if u.Secondary.Model == nil {
		u.DrawParagraph(widget.MutedColor, "See two files with one camera and one clock.")
		widget.DisableIf(u.Primary.Model == nil, u.drawCompareButton)
		return
	}
	drawChoiceButtons(u, "compare-mode", settings.Comparisons, u.Settings.Render.Comparison, len(settings.Comparisons))
	// The difference mode subtracts the two models' images. That is meaningless in the deviation view, which colours each model
	// by its distance to the other, so selecting the difference mode switches to the shaded view.
	selectsDifference := func(c command.Command) bool {
		return slices.Equal(c.Args, []string{"compare-mode", string(settings.Difference)})
	}
	if u.Settings.Render.View == settings.Deviation && slices.ContainsFunc(u.commands, selectsDifference) {
		u.setOption("view", string(settings.Shaded))
	}
	if u.Settings.Render.Comparison == settings.Wipe {
		u.drawOptions("wipe-position")
	}
	u.drawDeviationControls()
	u.drawCompareButton()
	if imgui.SameLine(); u.DrawButton("Stop comparing") {
		u.setOption("compare", "false")
	}
	if u.Primary.Summary == nil || u.Secondary.Summary == nil {
		u.DrawParagraph(widget.MutedColor, "Counting…")
		return
	}
	u.drawComparisonRow(widget.MutedColor, "", u.Primary.formatName(), u.Secondary.formatName(), "")
	secondaryItems := listBudgetItems(u.Secondary.Summary)
	for i, primary := range listBudgetItems(u.Primary.Summary) {
		if secondary := secondaryItems[i]; primary.amount != 0 || secondary.amount != 0 {
			changeColor := widget.SelectIf(secondary.amount < primary.amount, widget.SuccessColor, widget.WarningColor)
			change := humanize.FormatChange(primary.amount, secondary.amount)
			u.drawComparisonRow(changeColor, primary.name, primary.formatAmount(), secondary.formatAmount(), change)
		}
	}
}

func (u *UI) drawCompareButton() {
	if u.DrawButton("Compare with…") {
		u.emitCommand(command.Compare)
	}
}

func (u *UI) drawComparisonRow(changeColor widget.Color, name, primary, secondary, change string) {
	area := u.AllocateRow(18)
	getCellRect := func(startFraction, endFraction float32) widget.Rect {
		width := area.GetSize().X
		return widget.NewRect(area.Min.X+startFraction*width, area.Min.Y, area.Min.X+endFraction*width, area.Max.Y)
	}
	imgui.PushFont(u.Fonts.Regular, u.ToPixels(14))
	defer imgui.PopFont()
	u.DrawText(getCellRect(0, 0.31), widget.AlignLeft, widget.MutedColor, name)
	u.DrawText(getCellRect(0.31, 0.56), widget.AlignRight, widget.TextColor, primary)
	u.DrawText(getCellRect(0.58, 0.83), widget.AlignRight, widget.TextColor, secondary)
	u.DrawText(getCellRect(0.84, 1), widget.AlignRight, changeColor, change)
}

// drawComparisonMarkers draws the two file names over the viewport. In side-by-side and wipe modes, it also draws the
// divider between the two models. In wipe mode, the divider has a drag handle.
func (u *UI) drawComparisonMarkers() {
	if u.Secondary.Model == nil {
		return
	}
	renderSettings, width, margin := &u.Settings.Render, float32(u.ViewWidth), u.ToPixels(widget.Margin)
	if renderSettings.Comparison == settings.Difference {
		u.DrawBadge(imgui.NewVec2(margin, margin), imgui.Vec2{}, widget.TextColor, u.Primary.formatName()+" against "+u.Secondary.formatName())
		return
	}
	isWipe := renderSettings.Comparison == settings.Wipe
	x := widget.RoundToPixel(width * widget.SelectIf(isWipe, float32(renderSettings.WipePosition), 0.5))
	divider := widget.NewRect(x-u.ToPixels(1), 0, x+u.ToPixels(1), float32(u.FrameSize.Y))
	imgui.BackgroundDrawList().AddRectFilled(divider.Min, divider.Max, widget.SelectIf(isWipe, widget.AccentColor, widget.PanelColor).Pack())
	u.DrawBadge(imgui.NewVec2(x-margin, margin), imgui.NewVec2(1, 0), widget.TextColor, u.Primary.formatName())
	u.DrawBadge(imgui.NewVec2(x+margin, margin), imgui.Vec2{}, widget.TextColor, u.Secondary.formatName())
	if isWipe {
		// The section plane's drag handle is initially at the viewport centre. While the plane is visible, the wipe handle is at
		// 80% of the viewport's height, so that the handles do not overlap.
		y := u.Viewport.GetCenter().Y * widget.SelectIf[float32](u.isSectionVisible(), 1.6, 1)
		u.DrawDragHandle("wipe", imgui.NewVec2(x, y), imgui.NewVec2(1, 0), imgui.MouseCursorResizeEW, func() {
			u.setDraggedOption("wipe-position", renderSettings.WipePosition, mgl64.Clamp(float64(imgui.MousePos().X/width), 0, 1))
		})
	}
}
