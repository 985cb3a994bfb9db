package annotation

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/render/overlay"
)

func newTestDesc(list *overlay.List) *Desc {
	view := image.Rect(0, 0, 800, 600)
	desc := &Desc{List: list, Camera: camera.Camera{ViewAngle: 0.7, Width: 800, Height: 600}, View: view, RegionCount: 1, Bounds: view, Scale: 1}
	desc.Camera.LookAt(mgl64.Vec3{0, 0, 10}, mgl64.Vec3{}, mgl64.Vec3{0, 1, 0})
	return desc
}

func TestLabelsOverlapNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, spread := range []float64{0, 0.5, 3.5} {
		list := &overlay.List{Legends: []overlay.Legend{{Title: "Legend", Ramp: []color.NRGBA{{A: 255}}}}}
		for i := range 30 {
			anchor := mgl64.Vec3{2*random.Float64() - 1, 2*random.Float64() - 1, 0}.Mul(spread)
			list.Labels = append(list.Labels, overlay.Label{Anchor: anchor, Text: fmt.Sprint(i*i, " mm")})
		}
		desc, layout := newTestDesc(list), Layout{}
		desc.Obstacles = []image.Rectangle{image.Rect(410, 250, 500, 290)}
		if layout.Update(desc); len(layout.Sprites) != 31 || len(layout.Leaders) != 30 {
			t.Errorf("spread %g: %d sprites and %d leaders, expected 31 and 30", spread, len(layout.Sprites), len(layout.Leaders))
		}
		occupiedRects := desc.Obstacles
		for _, sprite := range layout.Sprites {
			for _, other := range occupiedRects {
				if sprite.Rect.Overlaps(other) || !sprite.Rect.In(desc.Bounds) {
					t.Errorf("spread %g: %v overlaps %v or is not inside %v", spread, sprite.Rect, other, desc.Bounds)
				}
			}
			occupiedRects = append(occupiedRects, sprite.Rect)
		}
	}
}

func TestLabelsOutsideTheViewAreOmitted(t *testing.T) {
	var layout Layout
	layout.Update(newTestDesc(&overlay.List{Labels: []overlay.Label{{Anchor: mgl64.Vec3{0, 0, 20}, Text: "behind"}, {Anchor: mgl64.Vec3{9, 0, 0}, Text: "beside"}}}))
	if len(layout.Sprites) != 0 {
		t.Errorf("%d sprites, expected 0", len(layout.Sprites))
	}
}

func TestUpdateReportsChangesWithoutAllocating(t *testing.T) {
	list := &overlay.List{Labels: []overlay.Label{{Text: "1 mm"}}, Legends: []overlay.Legend{{Rows: []overlay.LegendRow{{Text: "a"}}}}}
	desc, layout := newTestDesc(list), Layout{}
	if !layout.Update(desc) || layout.Update(desc) {
		t.Error("expected a change in the first update only")
	}
	if count := testing.AllocsPerRun(10, func() { desc.Camera.Eye[0] += 0.1; layout.Update(desc) }); count != 0 {
		t.Errorf("%g allocations, expected 0", count)
	}
	if list.Legends[0].Rows[0].Text = "b"; !layout.Update(desc) {
		t.Error("a modified legend is not reported")
	}
}
