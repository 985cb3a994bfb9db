package app

import (
	"image"
	"math"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/render"
	"orbitviewer/internal/render/pass"
)

// buildFrameParams returns the parameters of the frame that a window shows.
func (a *application) buildFrameParams() render.FrameParams {
	w, windowSize := a.workspace, a.getWindowSize()
	_, contentScale := a.host.getScales()
	params := render.FrameParams{Params: pass.Params{
		ModelInstance: a.graphics.getInstance(w.GetPrimary()),
		Camera:        w.GetCamera(), Settings: w.GetRenderSettings(), Up: w.GetController().GetUpAxis(), Bounds: w.GetBounds(),
		Size: a.host.getFramebufferSize(windowSize), PixelRatio: math.Round(max(contentScale, 1)),
	}}
	params.ColorScale = w.GetColorScale()
	params.RightInset = a.panels.getRightInset() * params.Size.X / windowSize.X
	if w.IsComparing() {
		params.Comparison = a.graphics.getInstance(w.GetSecondary())
	}
	params.Overlay, params.OverlayVersion = a.tools.UpdateOverlay()
	return params
}

// buildStillParams returns the frame parameters of an exported image. The grid, shadows and ambient occlusion are enabled by
// default only for the window, so the result includes each of them only if the user has enabled it explicitly.
func (a *application) buildStillParams() render.FrameParams {
	params, settings := a.buildFrameParams(), a.workspace.GetSettings()
	s := &params.Settings
	for name, value := range map[string]*bool{"grid": &s.Grid, "floor-shadow": &s.FloorShadow, "shadows": &s.Shadows, "ambient-occlusion": &s.AmbientOcclusion} {
		*value = *value && settings.IsExplicit(name)
	}
	// The size comes from the settings, since the window may be minimised or not yet resized.
	scale, _ := a.host.getScales()
	scaleLength := func(length int) int { return int(math.Round(float64(length) * scale)) }
	params.Size, params.RightInset = image.Pt(scaleLength(settings.Width), scaleLength(settings.Height)), scaleLength(a.panels.getRightInset())
	if !a.panels.isRequested() {
		params.Size.X, params.RightInset = params.Size.X-params.RightInset, 0
	}
	return params
}

// prepareStillParams returns the result of buildStillParams with viewCamera as the camera. It waits for the analyses, the panel
// layout and the levels of detail that the image requires.
func (a *application) prepareStillParams(viewCamera camera.Camera) (params render.FrameParams, err error) {
	if _, err := a.updateAnalyses(true); err != nil {
		return params, err
	}
	if a.panels.isRequested() {
		a.panels.updateLayoutUntilIdle()
	}
	a.section.IsExporting = true
	defer func() { a.section.IsExporting = false }()
	params = a.buildStillParams()
	if params.Camera = viewCamera; params.Settings.SamplesEnvironmentShadows() {
		err = a.workspace.WaitForLODs()
	}
	return params, err
}
