package render

import (
	"image"
	"image/color"
	"testing"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/annotation"
	"orbitviewer/internal/render/overlay"
)

func TestAnnotationsAreUprightAndContinuousAcrossTiles(t *testing.T) {
	r := newTestRenderer(t)
	params, painter, layout := loadTestFrame(t, r, buildTransparentModel()), r.NewAnnotationPainter(), &annotation.Layout{}
	red, blue, view := color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 0, 255, 255}, image.Rectangle{Max: params.Size}
	layout.Update(&annotation.Desc{Camera: params.Camera, View: view, RegionCount: 1, Bounds: view, Scale: 1, List: &overlay.List{
		Labels:  []overlay.Label{{Anchor: params.Bounds.GetCenter(), Text: "Ø 12.5 µm"}},
		Legends: []overlay.Legend{{Ramp: []color.NRGBA{red, red, blue, blue}, Ticks: []overlay.LegendTick{{Position: 1, Text: "90°"}}}},
	}})
	offscreen := r.NewOffscreenRenderer()
	offscreen.Overlay = func(tile *gpu.RenderTarget, origin image.Point) { painter.Draw(layout, tile, origin) }
	untiled, legendRect, leader := renderTestImage(t, offscreen, params), layout.Sprites[0].Rect, layout.Leaders[0]
	assertColor(t, "top of the ramp", untiled.NRGBAAt(legendRect.Min.X+15, legendRect.Min.Y+30), blue, 0)
	assertColor(t, "bottom of the ramp", untiled.NRGBAAt(legendRect.Min.X+15, legendRect.Max.Y-30), red, 0)
	assertColor(t, "start of the leader", untiled.NRGBAAt(leader.From.X, leader.From.Y), color.NRGBA{242, 242, 245, 255}, 1)
	offscreen.tileSize = 100
	if ratio := computeMismatchRatio(untiled, renderTestImage(t, offscreen, params), 16); ratio > 0.002 {
		t.Errorf("%g of the pixels differ in a tiled image", ratio)
	}
	layout.Update(&annotation.Desc{List: &overlay.List{}, Scale: 1})
	if renderTestImage(t, offscreen, params); len(painter.textures) != 0 {
		t.Errorf("%d textures remain, expected 0", len(painter.textures))
	}
}
