package ui

import (
	"cmp"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/app/export"
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// ExportState describes the export panel and the export in progress.
type ExportState struct {
	IsPanelOpen, IsRunning bool
	ShowsProgress          bool   // show the progress even if the panel is closed
	DefaultStem            string // the default output path, without an extension
	Progress               export.Progress
	Err                    error // the error of the last export that the panel started
}

func (s *ExportState) isVisible() bool { return s.IsPanelOpen || s.ShowsProgress }

// exportForm stores the values of the export panel's fields. They become the arguments of one export command.
type exportForm struct {
	isInitialized, wasOpen bool
	previousFocusID        imgui.ID // the focused widget when the form was last drawn

	path                              string
	motion                            config.Motion
	width, height                     string // if empty, the 3D view's width or height is used
	duration, frameRate               string // if empty, Settings.Duration or Settings.FrameRate is used
	isTransparent, hasGrid, hasShadow bool
}

func (u *UI) resetExportForm() {
	form, render := &u.exportForm, &u.Settings.Render
	if !form.isInitialized {
		*form = exportForm{isInitialized: true, path: ".png", motion: config.MotionStill, isTransparent: render.Transparent}
	}
	form.path = u.Export.DefaultStem + form.findFormat().Extensions[0]
	form.hasGrid, form.hasShadow = render.Grid, hasAnyShadow(render)
}

func hasAnyShadow(render *settings.Settings) bool {
	return render.FloorShadow || render.Shadows || render.AmbientOcclusion
}

// findFormat returns the format for the extension of f.path, or the default format if the extension is unsupported.
func (f *exportForm) findFormat() *export.Format {
	if format, err := export.FindFormat(f.path); err == nil {
		return format
	}
	return &export.ListFormats()[0]
}

// drawExportPanel must be called after the other panels, because it discards their commands while an export is running.
func (u *UI) drawExportPanel() {
	if u.Export.IsRunning {
		u.commands = u.commands[:0]
	}
	if u.Export.IsPanelOpen && !u.exportForm.wasOpen {
		u.resetExportForm()
	}
	if u.Export.IsPanelOpen != u.exportForm.wasOpen {
		u.SetFocus(0, false)
	}
	if u.exportForm.wasOpen = u.Export.IsPanelOpen; !u.Export.isVisible() {
		return
	}
	u.DrawDialog("export", u.ToPixelVec2(440, 0), func() {
		u.DrawTitle("Export")
		if u.DrawCloseButton() || u.ConsumeEscape() {
			u.emitCommand(command.Cancel)
		}
		isSubmitted := u.handleExportKeys()
		u.WithFocusScope(func() {
			if u.Export.IsPanelOpen {
				widget.DisableIf(u.Export.IsRunning, u.drawExportForm)
			}
			if u.AllocateRow(2); u.Export.IsRunning {
				u.drawExportProgress()
			} else {
				u.drawExportButton(isSubmitted)
			}
			u.exportForm.previousFocusID, _ = u.GetFocus()
		})
	})
}

// handleExportKeys handles Tab and Enter in two cases: while a text field is being edited, Tab focuses the adjacent widget; while
// no focus ring is drawn, Tab focuses the first widget. isSubmitted reports whether Enter was pressed in either case. While a
// dropdown is open, no key is handled.
func (u *UI) handleExportKeys() (isSubmitted bool) {
	editedID := imgui.InternalActiveID()
	if _, isFocusVisible := u.GetFocus(); isFocusVisible && editedID == 0 || imgui.IsPopupOpenStrV("", imgui.PopupFlagsAnyPopup) {
		return false
	}
	tab := input.Chord{Key: "Tab", Modifiers: widget.SelectIf(u.HasShiftModifier(), input.Shift, 0)}
	if u.ConsumeKey("Tab") {
		imgui.InternalClearActiveID()
		if u.SetFocus(editedID, true); editedID != 0 {
			u.exportForm.previousFocusID = editedID
			u.QueueKey(tab) // requeue the key, so that WithFocusScope moves the focus away from editedID
		}
	}
	return u.ConsumeKey("Enter")
}

func (u *UI) drawExportForm() {
	form, formats := &u.exportForm, export.ListFormats()
	names := make([]string, len(formats))
	for i := range formats {
		names[i] = formats[i].Name
	}
	if index := u.DrawButtonGrid(names, len(names), slices.Index(names, form.findFormat().Name)); index >= 0 {
		form.path = strings.TrimSuffix(form.path, filepath.Ext(form.path)) + formats[index].Extensions[0]
	}
	u.DrawLabel("File", "The extension chooses the format")
	u.drawExportField("path", "", &form.path, 0)
	format := form.findFormat()
	u.drawExportSize()
	u.drawExportMotion(format)
	drawSwitch := func(label string, isOn *bool, isAvailable bool) {
		widget.DisableIf(!isAvailable, func() {
			if u.DrawSwitch(label, *isOn && isAvailable) {
				*isOn = !*isOn
			}
		})
	}
	drawSwitch("Transparent background", &form.isTransparent, format.HasAlpha)
	drawSwitch("Grid", &form.hasGrid, true)
	drawSwitch("Shadows", &form.hasShadow, true)
}

func (u *UI) drawExportSize() {
	form := &u.exportForm
	presets := []image.Point{{}, {640, 480}, {1280, 720}, {1920, 1080}, {3840, 2160}, {512, 512}, {1024, 1024}}
	formatFields := func(size image.Point) (width, height string) {
		if size == (image.Point{}) {
			return "", ""
		}
		return fmt.Sprint(size.X), fmt.Sprint(size.Y)
	}
	selectedIndex := slices.IndexFunc(presets, func(size image.Point) bool {
		width, height := formatFields(size)
		return width == form.width && height == form.height
	})
	u.DrawLabel("Size")
	clickedIndex := u.DrawDropdown("size", 0, len(presets), selectedIndex, func(i int) string {
		if i <= 0 {
			return widget.SelectIf(i == 0, "As the view", "Custom")
		}
		return fmt.Sprintf("%d × %d", presets[i].X, presets[i].Y)
	})
	if clickedIndex >= 0 {
		form.width, form.height = formatFields(presets[clickedIndex])
	}
	u.DrawLabel("Width and height", "In pixels")
	imgui.SetNextItemWidth(widget.RoundToPixel((imgui.ContentRegionAvail().X - u.ToPixels(4)) / 2))
	u.drawNumberInput("width", fmt.Sprint(u.ViewWidth), &form.width)
	imgui.SameLineV(0, u.ToPixels(4))
	imgui.SetNextItemWidth(-1)
	u.drawNumberInput("height", fmt.Sprint(u.FrameSize.Y), &form.height)
}

// drawExportField draws a text field, and activates it for editing when keyboard navigation focuses it.
func (u *UI) drawExportField(id, placeholder string, text *string, flags imgui.InputTextFlags) {
	u.DrawTextInput(id, placeholder, text, flags)
	if focusID, isVisible := u.GetFocus(); isVisible && focusID == imgui.ItemID() && focusID != u.exportForm.previousFocusID {
		imgui.SetKeyboardFocusHereV(-1)
		u.RequestLayout()
	}
}

func (u *UI) drawNumberInput(id, placeholder string, text *string) {
	u.drawExportField(id, placeholder, text, imgui.InputTextFlagsCharsDecimal|imgui.InputTextFlagsAutoSelectAll)
}

// drawExportMotion draws the motion (still, turntable, animation clip, or turntable and clip), duration and frame rate
// fields. It lists only the motions that the output format can store in a single file.
func (u *UI) drawExportMotion(format *export.Format) {
	form := &u.exportForm
	var motions []config.Motion
	if format.SupportsStill() {
		motions = append(motions, config.MotionStill)
	}
	if format.SupportsAnimation() {
		if motions = append(motions, config.MotionTurntable); len(u.Primary.Clips) > 0 {
			motions = append(motions, config.MotionClip, config.MotionBoth)
		}
	}
	if !slices.Contains(motions, form.motion) {
		form.motion = motions[0]
	}
	u.DrawLabel("Motion")
	widget.DisableIf(len(motions) == 1, func() {
		if index := u.DrawDropdown("motion", 0, len(motions), slices.Index(motions, form.motion), func(i int) string {
			return widget.SelectIf(motions[i] == config.MotionBoth, "Turntable and clip", humanize.FormatLabel(string(motions[i])))
		}); index >= 0 {
			form.motion = motions[index]
		}
	})
	widget.DisableIf(form.motion == config.MotionStill, func() {
		u.DrawLabel("Duration", u.findOption("duration").Help)
		u.drawNumberInput("duration", widget.SelectIf(u.Settings.Duration.IsSet, config.FormatNumber(u.Settings.Duration.Value), "auto"), &form.duration)
		u.DrawLabel("Frame rate", u.findOption("frame-rate").Help)
		u.drawNumberInput("frame-rate", config.FormatNumber(u.Settings.FrameRate), &form.frameRate)
	})
}

func (u *UI) drawExportButton(isSubmitted bool) {
	path := strings.TrimSpace(u.exportForm.path)
	if u.Export.Err != nil {
		u.DrawParagraph(widget.ErrorColor, u.Export.Err.Error())
	}
	expandedPath, _ := config.ExpandHome(path) // if the expansion fails, the export command reports that error
	_, err := os.Stat(expandedPath)
	widget.DisableIf(path == "", func() {
		if u.DrawSizedButton(widget.SelectIf(err == nil, "Replace the existing file", "Export"), 0, true) || isSubmitted && path != "" {
			u.emitCommand(command.Export, path, u.formatExportOptions())
		}
	})
}

func (u *UI) formatExportOptions() string {
	form, render := &u.exportForm, &u.Settings.Render
	options := fmt.Sprintf("motion=%s turntable=0 no-background=%t grid=%t", form.motion, form.isTransparent && form.findFormat().HasAlpha, form.hasGrid)
	// The Shadows switch represents three options. They are overridden only if the switch differs from hasAnyShadow, so that
	// the export otherwise uses their individual values.
	if form.hasShadow != hasAnyShadow(render) {
		options += fmt.Sprintf(" floor-shadow=%t shadows=%[1]t ambient-occlusion=%[1]t", form.hasShadow)
	}
	if form.width != "" || form.height != "" {
		options += " resolution=" + cmp.Or(form.width, fmt.Sprint(u.ViewWidth)) + "," + cmp.Or(form.height, fmt.Sprint(u.FrameSize.Y))
	}
	if form.duration != "" && form.motion != config.MotionStill {
		options += " duration=" + form.duration
	}
	if form.frameRate != "" && form.motion != config.MotionStill {
		options += " frame-rate=" + form.frameRate
	}
	return options
}

func (u *UI) drawExportProgress() {
	progress, label := u.Export.Progress, "Rendering…"
	switch {
	case progress.FrameCount == 0:
		label = "Preparing…"
	case progress.EncodedCount == progress.FrameCount:
		label = "Finishing…"
	case progress.FrameCount > 1:
		label = fmt.Sprintf("Frame %d of %d", progress.EncodedCount+1, progress.FrameCount)
	}
	imgui.Dummy(imgui.NewVec2(imgui.ContentRegionAvail().X-u.MeasureButton("Cancel")-u.ToPixels(6), u.ToPixels(widget.RowHeight)))
	bar := widget.GetItemRect()
	widget.FillRect(bar, widget.ControlColor, u.ToPixels(5))
	if filled := bar; progress.EncodedCount > 0 {
		filled.Max.X = bar.Min.X + bar.GetSize().X*float32(progress.EncodedCount)/float32(progress.FrameCount)
		widget.FillRect(filled, widget.SelectionColor, u.ToPixels(5))
	}
	u.DrawText(bar, widget.AlignCenter, widget.TextColor, label)
	imgui.SameLineV(0, u.ToPixels(6))
	if u.DrawButton("Cancel") {
		u.emitCommand(command.Cancel)
	}
}
