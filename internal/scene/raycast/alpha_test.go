package raycast

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

func TestTransparentPointsAreNotHit(t *testing.T) {
	// The texture's left half has an alpha of 0, and its right half an alpha of 0.4.
	alphaMap := scene.NewAlphaMap([]byte{3: 0, 7: 102}, 2, 1)
	for _, test := range []struct {
		name                  string
		configure             func(*scene.Material, *scene.Geometry, *Filter)
		isLeftHit, isRightHit bool
	}{
		{"blended", func(*scene.Material, *scene.Geometry, *Filter) {}, false, true},
		{"opaque", func(m *scene.Material, _ *scene.Geometry, _ *Filter) { m.AlphaMode = scene.Opaque }, true, true},
		{"below the cutoff", func(m *scene.Material, _ *scene.Geometry, _ *Filter) { m.AlphaMode = scene.Mask }, false, false},
		{"above the cutoff", func(m *scene.Material, _ *scene.Geometry, _ *Filter) { m.AlphaMode, m.AlphaCutoff = scene.Mask, 0.3 }, false, true},
		{"zero factor", func(m *scene.Material, _ *scene.Geometry, _ *Filter) { m.BaseColor[3] = 0 }, false, false},
		{"UV offset", func(m *scene.Material, _ *scene.Geometry, _ *Filter) { m.Textures[scene.BaseColorMap].Offset[0] = 0.5 }, true, false},
		{"no UVs", func(_ *scene.Material, g *scene.Geometry, _ *Filter) { g.UVs = nil }, true, true},
		{"zero vertex alpha", func(_ *scene.Material, g *scene.Geometry, _ *Filter) { g.ByteColors = make([][4]uint8, 4) }, false, false},
		{"view without blending", func(_ *scene.Material, _ *scene.Geometry, f *Filter) { f.IgnoresAlphaBlend = true }, true, true},
	} {
		t.Run(test.name, func(t *testing.T) {
			square, material, filter := newSquare(), scene.NewMaterial(""), NewDefaultFilter()
			square.UVs = [][]mgl32.Vec2{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}}
			material.AlphaMode, material.Textures[scene.BaseColorMap] = scene.Blend, scene.NewTexture(0)
			test.configure(&material, square, &filter)
			m := newTestModel(square, scene.Triangles, 1)
			m.Materials[0], m.Images = material, make([]scene.Image, 1)
			r := New(t.Context(), m, func(int) *scene.AlphaMap { return alphaMap })
			if err := r.Wait(); err != nil {
				t.Fatal(err)
			}
			for x, isHit := range map[float64]bool{-0.5: test.isLeftHit, 0.5: test.isRightHit} {
				expected := noHit
				if isHit {
					expected = mgl64.Vec3{x, 0, 0}
				}
				assertHit(t, r, animation.NewPose(m), newNegativeZRay(x, 0), filter, expected)
			}
		})
	}
}
