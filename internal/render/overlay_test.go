package render

import (
	"image/color"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/render/overlay"
)

var expectedOverlayColor = color.NRGBA{255, 209, 64, 255}

func TestOverlayIsDrawnOverAndOutsideTheModel(t *testing.T) {
	r := newTestRenderer(t)
	params := loadTestFrame(t, r, buildTransparentModel())
	params.Camera.Eye = params.Camera.Eye.Mul(3)
	right, up, back := params.Camera.GetBasis()
	occluded, outside := back.Mul(-3), right.Mul(6)
	for _, list := range []*overlay.List{
		{Points: []mgl64.Vec3{occluded, outside}},
		{Lines: []overlay.Line{{From: occluded.Sub(up), To: occluded.Add(up)}, {From: outside.Sub(up), To: outside.Add(up)}}},
	} {
		params.Overlay = list
		img := renderTestImage(t, r.NewOffscreenRenderer(), params)
		for _, point := range []mgl64.Vec3{occluded, outside} {
			x, y, _ := params.Camera.Project(point)
			if actual := img.NRGBAAt(int(x), int(y)); actual != expectedOverlayColor {
				t.Errorf("%v: color at %v = %v, expected %v", list, point, actual, expectedOverlayColor)
			}
		}
	}
}

func TestOverlayVersionInvalidatesTheFrame(t *testing.T) {
	r := newTestRenderer(t)
	params, viewport := loadTestFrame(t, r, buildTransparentModel()), r.NewViewport()
	params.Settings.Adaptive, params.Overlay = false, &overlay.List{}
	assertUpdate := func(expected bool) {
		t.Helper()
		if actual, err := viewport.Update(&params, false); actual != expected || err != nil {
			t.Fatalf("Update = %t, %v, expected %t", actual, err, expected)
		}
	}
	updateUntilComplete(t, viewport, &params)
	assertUpdate(false)
	params.Overlay.AppendPolyline([]mgl64.Vec3{params.Bounds.GetCenter()})
	params.OverlayVersion++
	assertUpdate(true)
	if actual := viewport.ReadImage().NRGBAAt(params.Size.X/2, params.Size.Y/2); actual != expectedOverlayColor {
		t.Errorf("center color = %v, expected %v", actual, expectedOverlayColor)
	}
}
