package ui

import (
	"cmp"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/base/budget"
	"orbitviewer/internal/base/bytesize"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// budgetItem is one row of a model's resource usage.
type budgetItem struct {
	name           string
	amount         int64
	isByteCount    bool
	hasLimitOption bool // an option can limit amount, so the Report page lists the item under "Budget" instead of "Contents"
}

func (b budgetItem) formatAmount() string {
	return widget.SelectIf(b.isByteCount, bytesize.Format(b.amount), humanize.FormatCount(int(b.amount)))
}

// fileSizeItemCount is the number of items, at the end of the result of listBudgetItems, that break down the file size.
const fileSizeItemCount = 3

func listBudgetItems(summary *analysis.Summary) []budgetItem {
	return []budgetItem{
		{"Triangles", int64(summary.TriangleCount), false, true},
		{"Lines", int64(summary.LineCount), false, false},
		{"Points", int64(summary.PointCount - summary.SplatCount), false, false},
		{"Splats", int64(summary.SplatCount), false, false},
		{"Vertices", int64(summary.VertexCount), false, true},
		{"Draw calls", int64(summary.DrawCallCount), false, true},
		{"Nodes", int64(summary.NodeCount), false, false},
		{"Meshes", int64(summary.MeshCount), false, false},
		{"Materials", int64(summary.MaterialCount), false, true},
		{"Images", int64(len(summary.Images)), false, false},
		{"Texture memory", sumTextureMemory(summary.Images), true, true},
		{"Geometry", summary.ByteCounts.Geometry, true, false},
		{"Textures", summary.ByteCounts.Textures, true, false},
		{"Animation", summary.ByteCounts.Animation, true, false},
	}
}

func sumTextureMemory(images []analysis.ImageInfo) (byteCount int64) {
	for _, info := range images {
		byteCount += info.MemoryByteCount
	}
	return byteCount
}

// drawBudget draws two sections: "Budget" compares each metric with its limit, and "Usage" lists the resource usage of each
// mesh, material or texture.
func (u *UI) drawBudget(summary *analysis.Summary) {
	u.DrawHeading("Budget")
	for metric, amount := range summary.MeasureBudget() {
		u.drawBudgetRow(budget.Metric(metric), amount)
	}
	u.DrawHeading("Usage")
	u.drawUsageTable(summary.Usage)
}

// drawBudgetRow draws the metric's measured amount and a text field for its limit. If a limit is set, it also draws a bar
// filled to amount/limit. It draws nothing if amount is 0 and no limit is set.
func (u *UI) drawBudgetRow(metric budget.Metric, amount int64) {
	option, limit := u.findOption(metric.GetOptionName()), u.Settings.Budget[metric]
	if amount == 0 && limit == 0 {
		return
	}
	u.DrawLabel(humanize.FormatLabel(metric.GetName()), option.Help, option.FormatFlag())
	imgui.Dummy(imgui.NewVec2(widget.RoundToPixel(imgui.ContentRegionAvail().X*0.52), u.ToPixels(widget.RowHeight)))
	cell, isExceeded := widget.GetItemRect(), limit > 0 && amount > limit
	item := budgetItem{amount: amount, isByteCount: metric.IsByteCount()}
	u.DrawText(cell, widget.AlignLeft, widget.SelectIf(isExceeded, widget.WarningColor, widget.TextColor), item.formatAmount())
	if bar := cell; limit > 0 {
		bar.Min.Y = bar.Max.Y - u.ToPixels(2)
		widget.FillRect(bar, widget.ControlColor, 0)
		bar.Max.X = bar.Min.X + bar.GetSize().X*min(float32(amount)/float32(limit), 1)
		widget.FillRect(bar, widget.SelectIf(isExceeded, widget.WarningColor, widget.SuccessColor), 0)
	}
	imgui.SameLineV(0, u.ToPixels(8))
	imgui.SetNextItemWidth(-1)
	if text, isCommitted := u.DrawTextField(option.Name, "no limit", widget.SelectIf(limit > 0, option.GetValue(u.Settings), "")); isCommitted {
		u.setOption(option.Name, cmp.Or(strings.TrimSpace(text), "none"))
	} else if imgui.IsItemClickedV(imgui.MouseButtonRight) {
		u.setOption(option.Name, "none")
	}
}
