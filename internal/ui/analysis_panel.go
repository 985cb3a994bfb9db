package ui

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/app/command"
	"orbitviewer/internal/app/tool"
	"orbitviewer/internal/base/units"
	"orbitviewer/internal/config"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// drawMeshAnalysis draws the Report page's section on 3D printability: watertightness, area, volume and defective edges.
func (u *UI) drawMeshAnalysis(result *analysis.MeshAnalysis) {
	u.DrawHeading("Solid")
	switch {
	case result != nil:
		u.drawAnalysisResult(result)
	case u.Analysis.Name != "":
		u.DrawParagraph(widget.MutedColor, "Analysing the mesh…")
	case u.Settings.Analyze: // requested, but neither running nor complete, so it failed; drawErrorCard shows the cause
		u.DrawParagraph(widget.MutedColor, "The mesh could not be analysed.")
	default:
		u.DrawParagraph(widget.MutedColor, "Measure area and volume, and look for holes.")
		if u.DrawButton("Analyse") {
			u.setOption("analyze", "true")
		}
	}
	if result != nil || u.Settings.WeldTolerance.IsSet {
		u.drawLengthOption("weld-tolerance", u.Settings.WeldTolerance, 0)
	}
	views, view := []settings.View{settings.Shaded, settings.Overhang, settings.Thickness}, u.Settings.Render.View
	if drawChoiceButtons(u, "view", views, view, len(views)); slices.Contains(views, view) {
		u.drawScalarViewControls()
	}
}

func (u *UI) drawAnalysisResult(result *analysis.MeshAnalysis) {
	if result.ShellCount == 0 {
		u.DrawParagraph(widget.MutedColor, "The scene has no triangles.")
		return
	}
	formatter, hasFlippedFaces := u.getFormatter(), result.FlippedEdgeCount+result.InvertedMeshCount > 0
	switch {
	case !result.IsWatertight:
		u.DrawParagraph(widget.WarningColor, "Not watertight.")
	case hasFlippedFaces:
		u.DrawParagraph(widget.WarningColor, "Watertight, but faces point inwards.")
	default:
		u.DrawParagraph(widget.SuccessColor, "Watertight.")
	}
	u.DrawProperty("Surface area", formatter.FormatArea(result.Area))
	if result.CenterOfMass == nil {
		u.DrawProperty("Volume", "none enclosed")
	} else {
		u.DrawProperty("Volume", widget.SelectIf(result.IsWatertight, "", "about ")+formatter.FormatVolume(result.Volume))
		u.DrawProperty("Centre of mass", formatter.FormatPoint(*result.CenterOfMass))
	}
	u.DrawProperty("Shells", humanize.FormatCount(result.ShellCount))
	edgeCounts := [...]int{result.OpenEdgeCount, result.NonManifoldEdgeCount, result.FlippedEdgeCount}
	for i, style := range settings.ListDefectStyles() {
		row := u.AllocateRow(16)
		u.DrawText(row, widget.AlignLeft, widget.MutedColor, style.Name)
		row.Min.X += widget.RoundToPixel(row.GetSize().X * widget.LabelWidthRatio)
		if width := u.DrawText(row, widget.AlignLeft, widget.TextColor, humanize.FormatCount(edgeCounts[i])); edgeCounts[i] > 0 {
			swatch := widget.NewOpaqueColor([3]float64{float64(style.Color.R) / 255, float64(style.Color.G) / 255, float64(style.Color.B) / 255})
			imgui.WindowDrawList().AddCircleFilled(imgui.NewVec2(row.Min.X+width+u.ToPixels(12), row.GetCenter().Y), u.ToPixels(4), swatch.Pack())
		}
	}
	if edgeCounts != [3]int{} || u.Settings.Render.DefectEdges {
		u.drawOptions("defect-edges")
	}
}

// drawLengthOption draws the text field of a length option. If the option is unset and automaticLength > 0, the placeholder
// shows automaticLength. A number typed without a unit has the unit that the field displayed. If it displayed no length, the
// unit is the one that suits 1% of the scene's radius.
func (u *UI) drawLengthOption(name string, value config.Optional[units.Length], automaticLength float64) {
	u.markOptionsHandled(name)
	option, formatter := u.findOption(name), u.getFormatter()
	unit, _ := formatter.ChooseUnit(u.Bounds.GetRadius() / 100)
	text, placeholder := "", "auto"
	if value.IsSet {
		length := value.Value.ToModelUnits(formatter.MetresPerUnit)
		text = formatter.FormatLength(length)
		unit, _ = formatter.ChooseUnit(length)
	} else if automaticLength > 0 {
		placeholder = "auto: " + formatter.FormatLength(automaticLength)
		unit, _ = formatter.ChooseUnit(automaticLength)
	}
	u.DrawLabel(getOptionLabel(option), option.Help, option.FormatFlag())
	if text, isCommitted := u.DrawTextField(name, placeholder, text); isCommitted {
		if length, err := units.ParseLength(text); err == nil && length.Unit == units.Auto {
			text = units.Length{Value: length.Value, Unit: unit}.String()
		}
		u.setOption(name, cmp.Or(text, "auto"))
	} else if imgui.IsItemClickedV(imgui.MouseButtonRight) {
		u.setOption(name, "auto")
	}
}

// drawScalarViewControls draws the options of the current view if it is a scalar view: one that shows a value, such as wall
// thickness, through a colour map.
func (u *UI) drawScalarViewControls() {
	options := u.Settings
	if !options.Render.View.IsScalar() || u.Primary.Model == nil {
		return
	}
	getAutomaticLength := func(length float64) float64 { return widget.SelectIf(u.HasFieldValues, length, 0) }
	switch options.Render.View {
	case settings.Overhang:
		u.drawOptions("overhang-angle", "up")
	case settings.Thickness:
		u.drawLengthOption("max-thickness", options.MaxThickness, getAutomaticLength(u.ColorScale.StartValue))
	case settings.Deviation:
		u.drawLengthOption("max-deviation", options.MaxDeviation, getAutomaticLength(u.ColorScale.EndValue))
	case settings.SkinWeights:
		u.drawJointSelector()
	}
	u.drawOptions("legend")
}

// drawJointSelector draws a dropdown of the joints of one skin. In order of preference, it uses the selected node's
// skin, the first skin that has the selected node as a joint, or skin 0.
func (u *UI) drawJointSelector() {
	model, selection := u.Primary.Model, u.Primary.Selection
	if len(model.Skins) == 0 {
		u.DrawParagraph(widget.MutedColor, "The model has no skin.")
		return
	}
	skin := max(slices.IndexFunc(model.Skins, func(s scene.Skin) bool { return slices.Contains(s.Joints, selection) }), 0)
	if selection != scene.None && model.Nodes[selection].Skin != scene.None {
		skin = model.Nodes[selection].Skin
	}
	joints := model.Skins[skin].Joints
	u.DrawLabel("Joint")
	if clickedIndex := u.DrawDropdown("joint", 0, len(joints), slices.Index(joints, selection), func(i int) string {
		if i < 0 {
			return "Choose…"
		}
		return formatNodeName(model, joints[i])
	}); clickedIndex >= 0 {
		u.emitCommand(command.Select, fmt.Sprint(joints[clickedIndex]))
	}
}

// drawDeviationControls draws the controls of the deviation view, which colours each surface by its distance to the other
// model of a comparison.
func (u *UI) drawDeviationControls() {
	isShown := u.Settings.Render.View == settings.Deviation
	if u.DrawSwitch("Colour by distance to the other model", isShown) {
		u.setOption("view", string(widget.SelectIf(isShown, settings.Shaded, settings.Deviation)))
		if !isShown && u.Settings.Render.Comparison == settings.Difference {
			u.setOption("compare-mode", string(settings.SideBySide))
		}
	}
	if isShown {
		u.drawScalarViewControls()
	}
}

// isAnalysisSlow reports whether an analysis is running and started more than 200 ms ago. Its progress is shown only then.
func (u *UI) isAnalysisSlow() bool {
	return u.Analysis.Name != "" && u.FrameStartTime.Sub(u.Analysis.StartTime) > 200*time.Millisecond
}

func (u *UI) drawAnalysisProgress(position imgui.Vec2) {
	u.DrawCard("analysis", position, imgui.NewVec2(0.5, 1), u.ToPixelVec2(300, 0), func() {
		const label = "Cancel"
		imgui.Dummy(imgui.NewVec2(imgui.ContentRegionAvail().X-u.MeasureButton(label)-u.ToPixels(10), u.ToPixels(widget.RowHeight)))
		text, bar := widget.GetItemRect(), widget.GetItemRect()
		text.Max.Y, bar.Min.Y = text.Max.Y-u.ToPixels(8), bar.Max.Y-u.ToPixels(4)
		u.DrawText(text, widget.AlignLeft, widget.TextColor, u.Analysis.Name)
		u.DrawText(text, widget.AlignRight, widget.MutedColor, fmt.Sprintf("%.0f%%", 100*u.Analysis.Fraction))
		widget.FillRect(bar, widget.ControlColor, 0)
		bar.Max.X = bar.Min.X + bar.GetSize().X*float32(u.Analysis.Fraction)
		widget.FillRect(bar, widget.AccentColor, 0)
		if imgui.SameLineV(0, u.ToPixels(10)); u.DrawButton(label) {
			u.emitCommand(tool.CancelAnalysis)
		}
	})
}
