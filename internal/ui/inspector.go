package ui

import (
	"math"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/config"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

type inspector struct {
	expandedHeadings map[string]bool
}

// GetInspectorWidth returns the width of the inspector, the tabbed panel at the right edge of the window. windowWidth and the
// result are in points (DPI-independent units).
func GetInspectorWidth(settings *config.Settings, windowWidth float64) float64 {
	const minViewWidth = 320
	return max(min(settings.InspectorWidth, windowWidth-minViewWidth), config.MinInspectorWidth)
}

func (u *UI) drawInspector() {
	width := GetInspectorWidth(u.Settings, float64(u.Viewport.Max.X/u.PixelsPerPoint))
	area := widget.NewRect(max(u.Viewport.Max.X-u.ToPixels(float32(width)), 0), 0, u.Viewport.Max.X, u.Viewport.Max.Y)
	u.Viewport.Max.X = area.Min.X
	clear(u.optionControls.handledNames)
	u.DrawBar("inspector", area, 0, func() {
		splitterArea := widget.NewSizedRect(area.Min, imgui.NewVec2(u.ToPixels(splitterSize), area.GetSize().Y))
		splitterLine := widget.NewSizedRect(area.Min, imgui.NewVec2(u.ToPixels(1), area.GetSize().Y))
		if offset, isDragged := u.DrawSplitter(splitterArea, splitterLine, imgui.MouseCursorResizeEW); isDragged {
			newWidth := math.Round(width - float64(offset.X/u.PixelsPerPoint))
			u.setDraggedOption("inspector-width", u.Settings.InspectorWidth, min(max(newWidth, config.MinInspectorWidth), config.MaxInspectorWidth))
		}
		u.drawTabBar(widget.NewSizedRect(area.Min, imgui.NewVec2(area.GetSize().X, u.ToPixels(tabBarHeight))))
		// The page's child window is offset by splitterSize, so that it does not cover the splitter.
		imgui.SetCursorPos(u.ToPixelVec2(splitterSize, tabBarHeight))
		imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, u.ToPixelVec2(widget.Margin-splitterSize, 10))
		widget.DrawScrollArea(string(u.Settings.InspectorPage), imgui.NewVec2(-u.ToPixels(splitterSize), 0), imgui.ChildFlagsAlwaysUseWindowPadding, func() {
			imgui.PushStyleVarVec2(imgui.StyleVarWindowPadding, u.ToPixelVec2(widget.Margin, 10))
			u.drawPage(u.Settings.InspectorPage)
			imgui.PopStyleVar()
		})
		imgui.PopStyleVar()
	})
}

// tabBarHeight is in points.
const tabBarHeight = 38

// splitterSize is the thickness of a splitter's hit area, in points.
const splitterSize = 6

func (u *UI) drawPage(page config.InspectorPage) {
	switch {
	case page == config.ViewPage:
		u.drawViewPage()
	case page == config.LightPage:
		u.drawLightPage()
	case page == config.CameraPage:
		u.drawCameraPage()
	case page == config.ToolsPage:
		u.drawToolsPage()
	case u.Primary.Model == nil:
		u.DrawParagraph(widget.MutedColor, "No model is open.")
	case page == config.ScenePage:
		u.drawScenePage()
	case page == config.TexturesPage:
		u.drawTexturesPage()
	case page == config.ReportPage:
		u.drawReportPage()
	}
}

func (u *UI) drawTabBar(area widget.Rect) {
	widget.FillRect(widget.NewRect(area.Min.X, area.Max.Y-u.ToPixels(1), area.Max.X, area.Max.Y), widget.SeparatorColor, 0)
	imgui.PushFont(u.Fonts.Regular, u.ToPixels(14))
	defer imgui.PopFont()
	area = u.InsetX(area, 5)
	totalPadding, x := area.GetSize().X, area.Min.X
	pages := config.ListInspectorPages()
	for _, page := range pages {
		totalPadding -= widget.MeasureText(humanize.FormatLabel(string(page)))
	}
	for _, page := range pages {
		name := humanize.FormatLabel(string(page))
		width := widget.MeasureText(name) + totalPadding/float32(len(pages))
		imgui.SetCursorScreenPos(imgui.NewVec2(widget.RoundToPixel(x), area.Min.Y))
		if x += width; imgui.InvisibleButton(name, imgui.NewVec2(max(widget.RoundToPixel(width), 1), area.GetSize().Y)) {
			u.setOption("inspector-page", string(page))
		}
		if imgui.IsItemHovered() {
			u.ShowTooltip(u.appendKeyHint(name, command.New(command.ShowPage, string(page))))
		}
		button, isActive := widget.GetItemRect(), u.Settings.InspectorPage == page
		u.DrawText(button, widget.AlignCenter, widget.SelectIf(isActive || imgui.IsItemHovered(), widget.TextColor, widget.MutedColor), name)
		if isActive {
			button.Min.Y = button.Max.Y - u.ToPixels(2)
			widget.FillRect(u.InsetX(button, 5), widget.AccentColor, 0)
		}
	}
}

// drawCollapsibleHeading draws the heading of a section that is initially collapsed.
func (u *UI) drawCollapsibleHeading(text string) (isExpanded bool) {
	if u.inspector.expandedHeadings == nil {
		u.inspector.expandedHeadings = map[string]bool{}
	}
	u.DrawHeading(text)
	area, isExpanded := widget.GetItemRect(), u.inspector.expandedHeadings[text]
	imgui.SetCursorScreenPos(area.Min)
	if isClicked := imgui.InvisibleButton(text, area.GetSize()); u.AddButtonFocusTarget() || isClicked {
		u.inspector.expandedHeadings[text] = !isExpanded
	}
	icon := widget.SelectIf(isExpanded, widget.ChevronDownIcon, widget.ChevronRightIcon)
	color := widget.SelectIf(imgui.IsItemHovered(), widget.TextColor, widget.MutedColor)
	u.DrawIcon(icon, imgui.NewVec2(area.Max.X-u.ToPixels(8), area.GetCenter().Y), color)
	return isExpanded
}
