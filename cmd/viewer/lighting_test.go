package main_test

import (
	"math"
	"slices"
	"strings"
	"testing"
)

// addLambertianPlane fills the front view with a white Lambertian surface: radiance = illuminance / π.
func addLambertianPlane(fixture *renderFixture) {
	fixture.AddNode(`{"mesh": %d, "scale": [2, 2, 2]}`, fixture.AddMesh(fixture.newQuadWithMaterial(formatPBRMaterial(newGray(1), 0, 1, noSpecular))))
}

func TestPunctualLights(t *testing.T) {
	t.Parallel()
	const lightTranslation = `"translation": [0, 0, 1]`
	// The light has intensity 2 and is 1 unit from the plane, so the cosine term at distance d is 1/d.
	computePointIlluminance := func(distance float64) float64 { return 2 / (distance * distance * distance) }
	for name, testCase := range map[string]struct {
		lights      []punctualLight
		color       vec3
		illuminance func(distance float64) float64
	}{
		"directional": {[]punctualLight{newDirectionalLight(incidenceAngle(60).toLightDirection(), 2)},
			newGray(1), func(float64) float64 { return 1 }},
		"point": {[]punctualLight{{`{"type": "point", "intensity": 2, "color": [1, 0.5, 0]}`, lightTranslation}},
			vec3{1, 0.5, 0}, computePointIlluminance},
		"node scale is ignored": {[]punctualLight{{`{"type": "point", "intensity": 2}`, lightTranslation + `, "scale": [3, 3, 3]`}},
			newGray(1), computePointIlluminance},
		"range": {[]punctualLight{{`{"type": "point", "intensity": 2, "range": 1.3}`, lightTranslation}}, newGray(1),
			func(distance float64) float64 {
				return computePointIlluminance(distance) * max(1-math.Pow(distance/1.3, 4), 0)
			}},
		"spot": {[]punctualLight{{`{"type": "spot", "intensity": 2, "spot": {"innerConeAngle": 0.3, "outerConeAngle": 0.7}}`, lightTranslation}}, newGray(1),
			func(distance float64) float64 {
				return computePointIlluminance(distance) * math.Pow(min(max((1/distance-math.Cos(0.7))/(math.Cos(0.3)-math.Cos(0.7)), 0), 1), 2)
			}},
		"100 lights accumulate": {slices.Repeat([]punctualLight{{`{"type": "point", "intensity": 0.02}`, lightTranslation}}, 100),
			newGray(1), computePointIlluminance},
	} {
		t.Run(name, func(t *testing.T) {
			fixture := newParallelFixture(t)
			addLambertianPlane(fixture)
			fixture.addLights(testCase.lights...)
			frame := fixture.renderFrontView()
			for x := 32; x < 64; x += 4 {
				distance := vec3{(float64(x) - 31.5) / 32, 0.5 / 32, 1}.Len()
				assertColor(t, "plane", frame.NRGBAAt(x, 32), encodeSRGB(testCase.color.Mul(testCase.illuminance(distance)/math.Pi)), 2)
			}
		})
	}
}

func TestFileLightsAddToEnvironmentUnlessDisabled(t *testing.T) {
	fixture := newParallelFixture(t)
	addLambertianPlane(fixture)
	fixture.addLights(newDirectionalLight(vec3{0, 0, 1}, 0.25*math.Pi))
	assertColor(t, "file lights enabled", fixture.renderFrontView("--light-intensity=0.5").GetCenterPixel(), encodeSRGB(newGray(0.75)), 2)
	assertColor(t, "file lights disabled",
		fixture.renderFrontView("--light-intensity=0.5", "--file-lights=false").GetCenterPixel(), encodeSRGB(newGray(0.5)), 2)
}

// Equirectangular mapping: u = atan2(z, x)/2π + 0.5, and the top row is +Y.
func TestMirrorReflectsEnvironmentMapWithCorrectOrientation(t *testing.T) {
	fixture := newParallelFixture(t)
	var file strings.Builder
	file.WriteString("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 32 +X 64\n")
	getMantissa := func(isBright bool) byte { return map[bool]byte{false: 32, true: 128}[isBright] }
	for y := range 32 {
		for x := range 64 {
			file.Write([]byte{getMantissa(x >= 16 && x < 48), getMantissa(y < 16), getMantissa(x >= 32), 128})
		}
	}
	mirror := fixture.AddMaterial("%s", formatPBRMaterial(newGray(1), 1, 0, ""))
	reflectedDirections := []vec3{{1, 1, 1}, {-1, 1, -1}, {1, -1, -1}, {-1, -1, 1}}
	for i, reflected := range reflectedDirections {
		normal := reflected.Normalize().Add(vec3{0, 0, 1}).Normalize()
		quad := fixture.NewQuad().With("material", mirror).
			WithAttribute("NORMAL", fixture.addQuadAttribute(float32(normal[0]), float32(normal[1]), float32(normal[2])))
		fixture.AddNode(`{"mesh": %d, "scale": [0.5, 0.5, 0.5], "translation": [%g, 0, 0]}`, fixture.AddMesh(quad), float64(i)/2-0.75)
	}
	frame := fixture.renderFrontView("--light-intensity=1", "--hdri-file="+fixture.WriteFile("sky.hdr", []byte(file.String())))
	for i, reflected := range reflectedDirections {
		assertColor(t, formatVector(reflected), sampleFrontView(frame, float64(i)/2-0.75, 0), encodeSRGB(newGray(0.3125).Add(reflected.Mul(0.1875))), 3)
	}
}

// A light parallel to the view direction can make the half vector zero, in either the reflection or the transmission term.
func TestLightsParallelToViewDirection(t *testing.T) {
	fixture := newParallelFixture(t)
	for i, extension := range []string{``, `"KHR_materials_transmission": {"transmissionFactor": 1}`, `"KHR_materials_anisotropy": {"anisotropyStrength": 1}`} {
		material := fixture.AddMaterial("%s", formatPBRMaterial(vec3{}, 0, 1, extension))
		fixture.AddNode(`{"mesh": %d, "scale": [0.5, 0.5, 0.5], "translation": [%g, 0, 0]}`,
			fixture.AddMesh(fixture.NewQuad().With("material", material)), float64(i)/2-0.5)
	}
	fixture.addLights(newDirectionalLight(vec3{0, 0, 1}, 1), punctualLight{`{"type": "directional"}`, `"rotation": [0, 1, 0, 0]`})
	assertColorRect(t, fixture.renderFrontView(), encodeSRGB(newGray(0.04*incidenceAngle(0).evaluateIsotropicGGX(1))), -0.75, -0.25, 0.75, 0.25)
}
