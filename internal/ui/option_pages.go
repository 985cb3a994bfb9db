package ui

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/config"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

func (u *UI) drawViewPage() {
	u.DrawHeading("Surfaces")
	drawChoiceButtons(u, "view", settings.Views, u.Settings.Render.View, widget.SelectIf(imgui.WindowWidth() < u.ToPixels(350), 2, 3))
	u.drawScalarViewControls()
	u.DrawHeading("Overlays and drawing")
	u.drawRemainingOptions(config.ViewGroup, "")
	u.DrawHeading("Window")
	u.drawOptions("axis", "fullscreen", "watch", "keep-camera", "cad-quality", "units", "display-units")
	u.drawScaleDropdown()
}

// drawScaleDropdown draws the control of the interface-scale option. A slider is unsuitable, because each change of
// scale would move the slider during the drag.
func (u *UI) drawScaleDropdown() {
	scales := []float64{0.75, 0.9, 1, 1.1, 1.25, 1.5, 2}
	formatScale := func(index int) string {
		scale := u.Settings.InterfaceScale
		if index >= 0 {
			scale = scales[index]
		}
		return fmt.Sprintf("%.0f%%", 100*scale)
	}
	u.DrawLabel("Interface scale")
	if clickedIndex := u.DrawDropdown("scale", 0, len(scales), slices.Index(scales, u.Settings.InterfaceScale), formatScale); clickedIndex >= 0 {
		u.setOption("interface-scale", humanize.FormatNumber(scales[clickedIndex]))
	}
}

// drawEnvironmentControls draws the light preset buttons and the button that opens a panorama (an environment map file).
// Selecting a preset clears the panorama.
func (u *UI) drawEnvironmentControls() {
	panorama := u.Settings.Render.Panorama
	hasPanorama := panorama != ""
	preset := widget.SelectIf(hasPanorama, "", u.Settings.Render.Preset)
	if drawChoiceButtons(u, "light-preset", settings.Presets, preset, len(settings.Presets)) && hasPanorama {
		u.setOption("hdri-file", "")
	}
	u.markOptionsHandled("hdri-file")
	extensions := strings.Join(imagefile.ListPanoramaExtensions(), " or .")
	u.DrawLabel(u.findOption("hdri-file").Label, "A ."+extensions+" file. You can also drop one on the window.")
	color := widget.SelectIf(hasPanorama, widget.SelectionColor, widget.ControlColor)
	area, isClicked := u.DrawButtonFrame("panorama", u.ToPixelVec2(0, widget.RowHeight), color)
	u.DrawText(u.InsetX(area, 8), widget.AlignLeft, widget.TextColor, widget.SelectIf(hasPanorama, filepath.Base(panorama), "Choose a file…"))
	if isClicked {
		u.emitCommand(command.Open)
	}
}

func (u *UI) drawLightPage() {
	renderSettings := &u.Settings.Render
	u.DrawHeading("Environment")
	u.drawEnvironmentControls()
	u.drawOptions("light-intensity", "light-rotation", "hdri-skybox")
	widget.DisableIf(!renderSettings.Skybox, func() { u.drawOptions("skybox-blur") })
	u.drawOptions("background-color")
	u.DrawHeading("Lights")
	u.drawOptions("file-lights", "sun-intensity")
	widget.DisableIf(renderSettings.SunIntensity == 0, func() { u.drawOptions("sun-azimuth", "sun-elevation") })
	u.DrawHeading("Display")
	u.drawOptions("exposure", "tone-mapping")
	u.drawRemainingOptions(config.LightGroup, "Other")
}
