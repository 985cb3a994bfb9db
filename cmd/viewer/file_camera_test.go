package main_test

import (
	"fmt"
	"image"
	"math"
	"slices"
	"testing"
)

// cameraProjections maps each glTF camera type to the JSON member that sets its vertical extent. With that member, the
// view covers Y in [-1, 1] at a depth of 4.
var cameraProjections = map[string]string{
	"perspective":  fmt.Sprintf(`"yfov": %g`, 2*math.Atan(0.25)),
	"orthographic": `"ymag": 1`,
}

func TestFileCameraClipPlanesApplyToImageAndPicking(t *testing.T) {
	for projection, size := range cameraProjections {
		t.Run(projection, func(t *testing.T) {
			fixture := newParallelFixture(t)
			addQuad := func(name string, quad jsonObject, z, scale float64) {
				fixture.AddNode(`{"name": %q, "mesh": %d, "translation": [0, 0, %g], "scale": [%s]}`, name, fixture.AddMesh(quad), z, formatVector(newUniformScale(scale)))
			}
			addQuad("behind", fixture.newUnlitQuad(white), 6, 9)
			addQuad("near", fixture.newUnlitQuad(red), 3, 9)
			addQuad("middle", fixture.newUnlitQuad(green), 0, 1)
			addQuad("far", fixture.newUnlitQuad(blue), -3, 9)
			fixture.AddNode(`{"camera": %d, "translation": [0, 0, 4]}`,
				fixture.Add("cameras", `{"type": %q, %[1]q: {%s, "znear": 2, "zfar": 5}}`, projection, size))
			fixture.AddAnimation("/cameras/0/"+projection+"/znear", "STEP", []float32{0, 1, 2}, fixture.AddFloats("SCALAR", 2, 0.5, 2))
			fixture.AddAnimation("/cameras/0/"+projection+"/zfar", "STEP", []float32{0, 2}, fixture.AddFloats("SCALAR", 8, 8))
			lines := fixture.RunScript("screenshot rest.png\npick 30 31\npick 3 3\n"+
				"set animation-time 1\nscreenshot near.png\nset animation 1\nscreenshot far.png\n"+
				"set animation 0\nset animation-time 0\nmove 3 3\nwheel 0.01\nadvance 5\npick 3 3",
				slices.Concat(baseFlags, []string{"--resolution=64,64", "--camera=0", fixture.writeModel()})...)
			rest := fixture.LoadImage("rest.png")
			assertSquareAt(t, rest, 0)
			assertColor(t, "corner", rest.NRGBAAt(3, 3), black, 0)
			assertContainsAll(t, lines[0], "middle")
			assertEqual(t, "pick beyond zfar", lines[1], "null")
			assertColorRect(t, fixture.LoadImage("near.png"), red, -1, -1, 1, 1)
			assertColor(t, "corner with animated zfar", fixture.LoadImage("far.png").NRGBAAt(3, 3), blue, 0)
			assertContainsAll(t, lines[2], map[string]string{"perspective": "near", "orthographic": "behind"}[projection])
		})
	}
}

func TestFileCameraViewIsNeitherCroppedNorStretched(t *testing.T) {
	for projection, width := range map[string]string{"perspective": `"aspectRatio": 2`, "orthographic": `"xmag": 2`} {
		t.Run(projection, func(t *testing.T) {
			fixture := newParallelFixture(t)
			fixture.AddNode(`{"mesh": %d, "scale": [4, 2, 1]}`, fixture.AddMesh(fixture.newUnlitQuad(green)))
			fixture.AddNode(`{"camera": %d, "translation": [0, 0, 4]}`,
				fixture.Add("cameras", `{"type": %q, %[1]q: {%s, %s, "znear": 1, "zfar": 9}}`, projection, cameraProjections[projection], width))
			fixture.RunScript("screenshot square.png\nset resolution 128,32\nscreenshot wide.png\nset resolution 32,64\nscreenshot tall.png",
				slices.Concat(baseFlags, []string{"--resolution=64,64", "--camera=0", fixture.writeModel()})...)
			for name, expected := range map[string]image.Rectangle{
				"square.png": image.Rect(0, 16, 64, 48), "wide.png": image.Rect(32, 0, 96, 32), "tall.png": image.Rect(0, 24, 32, 40),
			} {
				_, actual := fixture.LoadImage(name).FindColor(green, 3)
				assertEqual(t, name, actual, expected)
			}
		})
	}
}
