package app

import (
	"image"

	"orbitviewer/internal/app/export"
	"orbitviewer/internal/camera"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render"
)

// StartFrame implements export.Renderer.
func (a *application) StartFrame(request *export.Request, viewCamera camera.Camera) (export.PendingFrame, error) {
	offscreen, hasPanels := a.graphics.offscreen, a.panels.isRequested() && !request.MatchesWindow
	params, err := a.prepareExportParams(request, viewCamera)
	if err == nil && a.workspace.IsShowingDifference() && a.workspace.GetSettings().Legend {
		windowScore := a.analysis.DifferenceScore
		defer func() { a.analysis.DifferenceScore = windowScore }()
		a.analysis.DifferenceScore, err = offscreen.MeasureDifference(params)
		params.Overlay, params.OverlayVersion = a.tools.UpdateOverlay()
	}
	if err != nil {
		return nil, err
	}
	a.updateAnnotations(&params, hasPanels)
	if offscreen.Overlay = nil; hasPanels || len(a.annotations.Sprites) > 0 {
		offscreen.Overlay = func(tile *gpu.RenderTarget, origin image.Point) {
			if a.drawAnnotations(tile, origin); hasPanels {
				a.panels.drawUI(tile, origin, viewCamera)
			}
		}
	}
	frame, err := offscreen.StartImage(params, a.exports.job)
	if err != nil {
		return nil, err
	}
	return frame, nil
}

// YieldThread implements export.Renderer.
func (a *application) YieldThread() error {
	if a.exports.job == nil {
		return nil
	}
	return a.exports.job.YieldIfDue()
}

// prepareExportParams returns the frame parameters for request, with the request's size and transparency applied.
func (a *application) prepareExportParams(request *export.Request, viewCamera camera.Camera) (params render.FrameParams, err error) {
	if request.MatchesWindow {
		params, err = a.prepareWindowParams(request, viewCamera)
	} else {
		params, err = a.prepareStillParams(viewCamera)
	}
	if params.Settings.Transparent = request.Settings.Render.Transparent; request.Size != (image.Point{}) {
		params.Size = request.Size
	}
	return params, err
}

// prepareWindowParams returns the frame parameters of the window's 3D view, without the side panel and the selection outline.
// The grid, shadow and ambient occlusion options come from request.Settings.
func (a *application) prepareWindowParams(request *export.Request, viewCamera camera.Camera) (params render.FrameParams, err error) {
	if _, err := a.updateAnalyses(true); err != nil {
		return params, err
	}
	params = a.buildStillParams()
	params.Camera, params.Size.X, params.RightInset, params.HidesOutline = viewCamera, params.Size.X-params.RightInset, 0, true
	s, requested := &params.Settings, &request.Settings.Render
	s.Grid, s.FloorShadow, s.Shadows, s.AmbientOcclusion = requested.Grid, requested.FloorShadow, requested.Shadows, requested.AmbientOcclusion
	if s.SamplesEnvironmentShadows() {
		err = a.workspace.WaitForLODs()
	}
	return params, err
}
