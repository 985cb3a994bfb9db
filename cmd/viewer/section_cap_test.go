package main_test

import (
	"fmt"
	"image/color"
	"testing"
)

func TestSectionCapHidesTouchingPartsAndNotThinWalls(t *testing.T) {
	for _, projection := range []string{"--camera-orthographic=true", "--camera-orthographic=false"} {
		t.Run(projection, func(t *testing.T) {
			fixture := newParallelFixture(t)
			addBox := func(baseColor color.NRGBA, translation, scale vec3) {
				mesh := fixture.AddMesh(fixture.NewCube().With("material", fixture.addUnlitMaterial(baseColor)))
				fixture.AddNode(`{"mesh": %d, "translation": [%s], "scale": [%s]}`, mesh, formatVector(translation), formatVector(scale))
			}
			addBox(green, vec3{-0.5, 0, 0}, vec3{0.8, 0.8, 1})     // the plane z = 0 intersects only this box
			addBox(blue, vec3{-0.5, 0, -0.999}, vec3{0.4, 0.6, 1}) // overlaps the far face of the green box by 0.001
			addBox(red, vec3{0.5, 0, -0.5}, vec3{0.8, 0.8, 0.001}) // a thin wall
			addBox(green, vec3{-0.5, 0.22, 0}, vec3{0.3, 0.3, 1})  // overlaps the green box
			// The back of an open surface behind the thin wall does not make the wall a cap.
			fixture.AddNode(`{"mesh": %d, "translation": [0.5, 0, -0.6], "rotation": [0, 1, 0, 0]}`, fixture.AddMesh(fixture.newUnlitQuad(blue)))
			// Nor does a hidden solid that the plane intersects.
			fixture.AddNode(`{"mesh": %d, "translation": [0.5, 0, 0], "extensions": {"KHR_node_visibility": {"visible": false}}}`, fixture.AddMesh(fixture.NewCube()))
			frame := fixture.renderFrontView(projection, "--section", "--section-normal=Z", "--section-position=0")
			for _, y := range []float64{0, 0.22} {
				capColor := sampleFrontView(frame, -0.5, y)
				assertEqual(t, fmt.Sprint("the cap is green: ", capColor), capColor.G > 100 && capColor.B < 100, true)
			}
			assertColor(t, "thin wall", sampleFrontView(frame, 0.5, 0), red, 0)
		})
	}
}
