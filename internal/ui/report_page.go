package ui

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/app/command"
	"orbitviewer/internal/base/bytesize"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// maxListedCount limits the length of a list with variable row heights. Such a list cannot be virtualised, so its cost
// per frame is proportional to its length.
const maxListedCount = 200

func (u *UI) drawReportPage() {
	summary := u.Primary.Summary
	if summary == nil {
		u.DrawParagraph(widget.MutedColor, "Checking the model…")
		return
	}
	if len(summary.Diagnostics) == 0 {
		u.DrawHeading("Warnings")
		if summary.Analysis == nil && u.Primary.Model.IsPrintFormat {
			u.DrawParagraph(widget.MutedColor, "The file is valid. Its mesh has not been analysed yet.")
		} else {
			u.DrawParagraph(widget.SuccessColor, "Nothing wrong was found.")
		}
	} else {
		u.DrawHeading(humanize.FormatNounCount(len(summary.Diagnostics), "warning"))
	}
	// The list has its own scroll area with a maximum height, so that the budget section remains visible.
	imgui.SetNextWindowSizeConstraints(imgui.Vec2{}, imgui.NewVec2(imgui.WindowWidth(), imgui.WindowHeight()*0.45))
	widget.DrawScrollArea("diagnostics", imgui.Vec2{}, imgui.ChildFlagsAutoResizeY, func() {
		for i, diagnostic := range summary.Diagnostics[:min(len(summary.Diagnostics), maxListedCount)] {
			imgui.PushIDInt(int32(i))
			u.drawDiagnostic(diagnostic)
			imgui.PopID()
		}
		if omittedCount := len(summary.Diagnostics) - maxListedCount; omittedCount > 0 {
			u.DrawParagraph(widget.MutedColor, humanize.FormatCount(omittedCount)+" more; see --info.")
		}
	})

	if u.Primary.Model.IsPrintFormat {
		u.drawMeshAnalysis(summary.Analysis)
		u.drawBudget(summary)
	} else {
		u.drawBudget(summary)
		u.drawMeshAnalysis(summary.Analysis)
	}

	u.DrawHeading("Contents")
	items := listBudgetItems(summary)
	firstFileSizeItem := len(items) - fileSizeItemCount
	for _, item := range items[:firstFileSizeItem] {
		if item.amount > 0 && !item.hasLimitOption {
			u.DrawProperty(item.name, item.formatAmount())
		}
	}
	u.DrawHeading("Bytes in the file")
	u.drawStackedBar(items[firstFileSizeItem:])

	u.DrawHeading("File")
	u.DrawProperty("Format", summary.Format)
	for _, property := range summary.Metadata[:min(len(summary.Metadata), maxListedCount)] {
		u.DrawProperty(property.Name, property.Value)
	}
	for i, name := range summary.Extensions[:min(len(summary.Extensions), maxListedCount)] {
		u.DrawProperty(widget.SelectIf(i == 0, "Extensions", ""), name)
	}
}

func (u *UI) drawDiagnostic(diagnostic scene.Diagnostic) {
	message, wrapWidth := u.Fonts.PrepareText(diagnostic.Message), max(imgui.ContentRegionAvail().X-u.ToPixels(16), 1)
	height := imgui.CalcTextSizeV(message, false, wrapWidth).Y + u.ToPixels(32)
	area, isClicked := u.DrawButtonFrame("diagnostic", imgui.NewVec2(0, height), widget.ControlColor)
	if isClicked && diagnostic.Kind.IsMeshDefect() {
		u.setOption("defect-edges", "true")
		u.setOption("view", string(widget.SelectIf(diagnostic.Kind == scene.FlippedFaces, settings.FaceOrientation, u.Settings.Render.View)))
	}
	// Do not select a node for a mesh defect if the model has only one mesh, because the selection outline would hide the
	// highlighted defect edges.
	if isClicked && (len(u.Primary.Model.Meshes) > 1 || !diagnostic.Kind.IsMeshDefect()) && analysis.FindReferencingNode(u.Primary.Pose, diagnostic.Location) != scene.None {
		u.emitCommand(command.SelectReferencingNode, diagnostic.Location)
	}
	if !imgui.IsItemVisible() {
		return
	}
	header := u.InsetX(widget.NewSizedRect(area.Min.Add(u.ToPixelVec2(0, 4)), imgui.NewVec2(area.GetSize().X, u.ToPixels(20))), 8)
	isError := diagnostic.Kind == scene.InvalidData || diagnostic.Kind == scene.MissingFile
	kindColor := widget.SelectIf(isError, widget.ErrorColor, widget.WarningColor)
	u.WithSmallFont(func() {
		header.Min.X += u.DrawText(header, widget.AlignLeft, kindColor, humanize.FormatLabel(string(diagnostic.Kind))) + u.ToPixels(8)
		u.DrawText(header, widget.AlignRight, widget.MutedColor, diagnostic.Location)
	})
	clipRect := imgui.Vec4{X: area.Min.X, Y: area.Min.Y, Z: area.Max.X, W: area.Max.Y}
	position := area.Min.Add(u.ToPixelVec2(8, 25))
	imgui.WindowDrawList().AddTextFontPtrV(u.Fonts.Regular, imgui.FontSize(), position, widget.TextColor.Pack(), message, wrapWidth, &clipRect)
}

// drawStackedBar draws a stacked bar and its legend. The width of each segment is proportional to the item's amount.
// len(items) must be at most 3.
func (u *UI) drawStackedBar(items []budgetItem) {
	colors, total := [...]widget.Color{widget.AccentColor, widget.WarningColor, widget.SuccessColor}, int64(0)
	for _, item := range items {
		total += item.amount
	}
	bar := u.AllocateRow(8)
	widget.FillRect(bar, widget.ControlColor, 0)
	x := bar.Min.X
	for i, item := range items {
		width := bar.GetSize().X * float32(item.amount) / float32(max(total, 1))
		widget.FillRect(widget.NewRect(widget.RoundToPixel(x), bar.Min.Y, widget.RoundToPixel(x+width), bar.Max.Y), colors[i], 0)
		x += width
		row := u.AllocateRow(16)
		imgui.WindowDrawList().AddCircleFilled(imgui.NewVec2(row.Min.X+u.ToPixels(4), row.GetCenter().Y), u.ToPixels(4), colors[i].Pack())
		u.DrawText(u.InsetX(row, 16), widget.AlignLeft, widget.MutedColor, item.name)
		row.Min.X += widget.RoundToPixel(row.GetSize().X * widget.LabelWidthRatio)
		u.DrawText(row, widget.AlignLeft, widget.TextColor, bytesize.Format(item.amount))
	}
}
