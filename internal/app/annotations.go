package app

import (
	"image"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render"
	"orbitviewer/internal/render/annotation"
	"orbitviewer/internal/render/settings"
)

// updateAnnotations lays out the tools' labels and legends for params, and reports whether the layout has changed. If
// avoidsPanels is set, the labels and legends do not overlap the panels.
func (a *application) updateAnnotations(params *render.FrameParams, avoidsPanels bool) (hasChanged bool) {
	_, contentScale := a.host.getScales()
	view := image.Rect(0, 0, params.Size.X-params.RightInset, params.Size.Y)
	desc := annotation.Desc{
		List: params.Overlay, Camera: params.Camera, View: view, RegionCount: 1, Bounds: view, Scale: contentScale * a.workspace.GetSettings().InterfaceScale,
	}
	if a.workspace.IsComparing() && params.Settings.Comparison == settings.SideBySide {
		desc.RegionCount = 2
	}
	if avoidsPanels {
		desc.Bounds, desc.Obstacles = a.panels.getFreeArea(view)
	}
	return a.annotations.Update(&desc)
}

func (a *application) drawAnnotations(target *gpu.RenderTarget, origin image.Point) {
	a.graphics.annotationPainter.Draw(&a.annotations, target, origin)
}
