package main_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

// Reference BRDFs from glTF's Appendix B and the extension specifications. The normal and the view direction are both +Z.

// incidenceAngle is the angle between the normal and the direction to the light, in degrees, in the XZ plane.
type incidenceAngle float64

func (a incidenceAngle) toRadians() float64    { return mgl64.DegToRad(float64(a)) }
func (a incidenceAngle) computeNDotL() float64 { return math.Cos(a.toRadians()) }
func (a incidenceAngle) computeNDotH() float64 { return math.Cos(a.toRadians() / 2) }
func (a incidenceAngle) toLightDirection() vec3 {
	return vec3{math.Sin(a.toRadians()), 0, a.computeNDotL()}
}

func (a incidenceAngle) evaluateSchlick(f0 float64) float64 {
	return f0 + (1-f0)*math.Pow(1-a.computeNDotH(), 5)
}

// evaluateGGX returns the anisotropic specular BRDF. alphaX applies in the plane of incidence, alphaY perpendicular to it.
func (a incidenceAngle) evaluateGGX(alphaX, alphaY float64) float64 {
	sinHalf, sin := math.Sin(a.toRadians()/2), math.Sin(a.toRadians())
	distribution := 1 / (math.Pi * alphaX * alphaY * math.Pow(math.Pow(sinHalf/alphaX, 2)+math.Pow(a.computeNDotH(), 2), 2))
	return distribution * 0.5 / (a.computeNDotL() + math.Hypot(alphaX*sin, a.computeNDotL()))
}

func (a incidenceAngle) evaluateIsotropicGGX(roughness float64) float64 {
	return a.evaluateGGX(roughness*roughness, roughness*roughness)
}

func (a incidenceAngle) evaluateDielectric(baseColor vec3, roughness float64, f0 vec3, specularWeight float64) (brdf vec3) {
	maxFresnel := specularWeight * a.evaluateSchlick(max(f0[0], f0[1], f0[2]))
	for i := range brdf {
		brdf[i] = (1-maxFresnel)*baseColor[i]/math.Pi + specularWeight*a.evaluateSchlick(f0[i])*a.evaluateIsotropicGGX(roughness)
	}
	return brdf
}

func (a incidenceAngle) evaluateMetal(baseColor vec3, specularBRDF float64) vec3 {
	return vec3{a.evaluateSchlick(baseColor[0]), a.evaluateSchlick(baseColor[1]), a.evaluateSchlick(baseColor[2])}.Mul(specularBRDF)
}

// evaluateCharlie returns the sheen BRDF with the visibility term of Conty and Kulla.
func (a incidenceAngle) evaluateCharlie(roughness float64) float64 {
	alpha := roughness * roughness
	// The coefficients are Conty and Kulla's curve fit of the shadowing term, interpolated by (1 - alpha)².
	evaluateFit := func(x float64) float64 {
		mix := func(rough, smooth float64) float64 { return rough + (smooth-rough)*(1-alpha)*(1-alpha) }
		return mix(21.5473, 25.3245)/(1+mix(3.82987, 3.32435)*math.Pow(x, mix(0.19823, 0.16801))) + mix(-1.97760, -1.27393)*x + mix(-4.32054, -4.85967)
	}
	lambda := func(cos float64) float64 {
		if cos < 0.5 {
			return math.Exp(evaluateFit(cos))
		}
		return math.Exp(2*evaluateFit(0.5) - evaluateFit(1-cos))
	}
	distribution := (2 + 1/alpha) * math.Pow(math.Sin(a.toRadians()/2), 1/alpha) / (2 * math.Pi)
	return distribution / ((1 + lambda(1) + lambda(a.computeNDotL())) * 4 * a.computeNDotL())
}

// formatPBRMaterial returns the JSON of a material. extensions contains the members of its "extensions" object.
func formatPBRMaterial(baseColor vec3, metallic, roughness float64, extensions string) string {
	return fmt.Sprintf(`{"pbrMetallicRoughness": {"baseColorFactor": [%s, 1], "metallicFactor": %g, "roughnessFactor": %g}, "extensions": {%s}}`,
		formatVector(baseColor), metallic, roughness, extensions)
}

// noSpecular is the extension JSON that removes a dielectric's specular lobe.
const noSpecular = `"KHR_materials_specular": {"specularFactor": 0}`

func TestDirectLightingMatchesReferenceBRDFs(t *testing.T) {
	t.Parallel()
	const nearNormal, grazing, illuminance = incidenceAngle(20), incidenceAngle(70), 1.5
	baseColor, f0 := vec3{0.5, 0.25, 0.05}, newGray(0.04)
	dielectricBRDF, metalBRDF := nearNormal.evaluateDielectric(baseColor, 0.5, f0, 1), nearNormal.evaluateMetal(baseColor, nearNormal.evaluateIsotropicGGX(0.5))
	const alpha, anisotropicAlpha = 0.25, 0.25 + 0.75*0.6*0.6
	for name, testCase := range map[string]struct {
		material string
		angle    incidenceAngle
		brdf     vec3
	}{
		"dielectric": {formatPBRMaterial(baseColor, 0, 0.5, ""), nearNormal, dielectricBRDF},
		"metal":      {formatPBRMaterial(baseColor, 1, 0.5, ""), nearNormal, metalBRDF},
		"half metal": {formatPBRMaterial(baseColor, 0.5, 0.5, ""), nearNormal, dielectricBRDF.Add(metalBRDF).Mul(0.5)},
		"default":    {`{}`, nearNormal, newGray(nearNormal.evaluateIsotropicGGX(1))},
		"ior": {formatPBRMaterial(baseColor, 0, 0.5, `"KHR_materials_ior": {"ior": 3}`),
			nearNormal, nearNormal.evaluateDielectric(baseColor, 0.5, newGray(0.25), 1)},
		"specular": {formatPBRMaterial(baseColor, 0, 0.5, `"KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [0, 2, 10]}`),
			nearNormal, nearNormal.evaluateDielectric(baseColor, 0.5, vec3{0, 0.08, 0.4}, 0.5)},
		"clearcoat": {formatPBRMaterial(baseColor, 1, 1, `"KHR_materials_clearcoat": {"clearcoatFactor": 0.75, "clearcoatRoughnessFactor": 0.4}`),
			nearNormal, nearNormal.evaluateMetal(baseColor, nearNormal.evaluateIsotropicGGX(1)).Mul(1 - 0.75*0.04).
				Add(newGray(0.75 * 0.04 * nearNormal.evaluateIsotropicGGX(0.4)))},
		"sheen": {formatPBRMaterial(vec3{}, 0, 1, noSpecular+`, "KHR_materials_sheen": {"sheenColorFactor": [1, 0.5, 0], "sheenRoughnessFactor": 0.8}`),
			grazing, vec3{1, 0.5, 0}.Mul(grazing.evaluateCharlie(0.8))},
		"anisotropy in the plane of incidence": {formatPBRMaterial(baseColor, 1, 0.5, `"KHR_materials_anisotropy": {"anisotropyStrength": 0.6}`),
			nearNormal, nearNormal.evaluateMetal(baseColor, nearNormal.evaluateGGX(anisotropicAlpha, alpha))},
		"anisotropy perpendicular to the plane of incidence": {formatPBRMaterial(baseColor, 1, 0.5,
			`"KHR_materials_anisotropy": {"anisotropyStrength": 0.6, "anisotropyRotation": 1.570796}`),
			nearNormal, nearNormal.evaluateMetal(baseColor, nearNormal.evaluateGGX(alpha, anisotropicAlpha))},
		"glossiness": {`{"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0, 0, 0, 1], "specularFactor": [0.5, 0.25, 0.05], "glossinessFactor": 0.4}}}`,
			nearNormal, nearNormal.evaluateMetal(baseColor, nearNormal.evaluateIsotropicGGX(0.6))},
		"glossiness diffuse": {`{"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0.5, 0.25, 0.05, 1], "specularFactor": [0, 0, 0], "glossinessFactor": 0}}}`,
			nearNormal, baseColor.Mul(1 / math.Pi)},
		"diffuse transmission from the front": {formatPBRMaterial(baseColor, 0, 1,
			noSpecular+`, "KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.75}`),
			nearNormal, baseColor.Mul(0.25 / math.Pi)},
		"diffuse transmission from behind": {formatPBRMaterial(baseColor, 0, 1,
			noSpecular+`, "KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.75, "diffuseTransmissionColorFactor": [0, 1, 0.5]}`),
			180 - nearNormal, vec3{0, 1, 0.5}.Mul(0.75 / math.Pi)},
	} {
		t.Run(name, func(t *testing.T) {
			fixture := newParallelFixture(t)
			fixture.AddMeshNode(fixture.NewQuad().WithAttribute("TANGENT", fixture.addQuadAttribute(1, 0, 0, 1)).
				With("material", fixture.AddMaterial("%s", testCase.material)))
			fixture.addLights(newDirectionalLight(testCase.angle.toLightDirection(), illuminance))
			assertColor(t, "surface", fixture.renderFrontView().GetCenterPixel(),
				encodeSRGB(testCase.brdf.Mul(illuminance*math.Abs(testCase.angle.computeNDotL()))), 2)
		})
	}
}

func TestUnlitEmissiveAndAlphaModeMaterials(t *testing.T) {
	t.Parallel()
	const emissive = `"emissiveFactor": [0.1, 0.2, 0.05]`
	for name, testCase := range map[string]struct {
		material string
		expected vec3
	}{
		"unlit":             {formatPBRMaterial(vec3{0.5, 0.25, 0.05}, 1, 1, `"KHR_materials_unlit": {}`), vec3{0.5, 0.25, 0.05}},
		"emission":          {`{` + emissive + `}`, vec3{0.1, 0.2, 0.05}},
		"emissive strength": {`{` + emissive + `, "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}}`, vec3{0.4, 0.8, 0.2}},
		"emission under clearcoat": {`{"emissiveFactor": [1, 1, 0], "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1}}}`,
			vec3{0.96, 0.96, 0}},
		"mask above the cutoff": {`{` + emissive + `, "alphaMode": "MASK", "alphaCutoff": 0.25, "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.3]}}`,
			vec3{0.1, 0.2, 0.05}},
		"mask below the cutoff": {`{` + emissive + `, "alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.49]}}`, vec3{}},
		"opaque ignores alpha":  {`{` + emissive + `, "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}}`, vec3{0.1, 0.2, 0.05}},
	} {
		t.Run(name, func(t *testing.T) {
			fixture := newParallelFixture(t)
			fixture.AddMeshNode(fixture.newQuadWithMaterial(testCase.material))
			assertColor(t, "surface", fixture.renderFrontView().GetCenterPixel(), encodeSRGB(testCase.expected), 1)
		})
	}
}

func TestDefaultToneMappingIsPBRNeutral(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.newQuadWithMaterial(formatPBRMaterial(vec3{0.5, 0.25, 0.1}, 0, 1, `"KHR_materials_unlit": {}`)))
	frame := fixture.RenderImage("--background-color=1,0.2,0", fixture.writeModel())
	assertColor(t, "color below the compression threshold (input minus 0.04)", frame.GetCenterPixel(), encodeSRGB(vec3{0.46, 0.21, 0.06}), 1)
	assertColor(t, "background", frame.NRGBAAt(0, 0), quantizeColor(vec3{1, 0.2, 0}), 0)

	// The constants are from the Khronos PBR Neutral tone mapper: offset 0.04, compression start 0.76 and desaturation 0.15.
	const peak = 2 - 0.04
	compressedPeak := 1 - 0.24*0.24/(peak+0.24-0.76)
	desaturation := 1 - 1/(0.15*(peak-compressedPeak)+1)
	expected := vec3{peak, 0.96, 0.36}.Mul(compressedPeak / peak * (1 - desaturation)).Add(newGray(compressedPeak * desaturation))
	assertColor(t, "above the compression threshold", fixture.RenderImage("--exposure=4", fixture.writeModel()).GetCenterPixel(), encodeSRGB(expected), 1)
}

// The film has IOR 2 and the base has IOR 1.5. For green light, λ = 550 nm. At an optical thickness of λ/4, the
// reflectance is at its maximum. At λ/2, it equals the reflectance of the uncoated base.
func TestIridescenceMatchesThinFilmInterference(t *testing.T) {
	fixture := newParallelFixture(t)
	for i, thicknessNanometres := range []float64{550.0 / 8, 550.0 / 4} {
		film := fmt.Sprintf(`"KHR_materials_iridescence": {"iridescenceFactor": 1, "iridescenceIor": 2, "iridescenceThicknessMaximum": %g, "iridescenceThicknessMinimum": 0}`, thicknessNanometres)
		fixture.AddNode(`{"mesh": %d, "translation": [%g, 0, 0]}`,
			fixture.AddMesh(fixture.newQuadWithMaterial(formatPBRMaterial(vec3{}, 0, 0, film))), float64(i)-0.5)
	}
	frame := fixture.renderFrontView("--light-intensity=1")
	// The reflectance of a quarter-wave film is ((filmIOR² − baseIOR) / (filmIOR² + baseIOR))².
	quarterWaveColor, halfWaveColor := sampleFrontView(frame, -0.5, 0), sampleFrontView(frame, 0.5, 0)
	if actual, expected := decodeSRGB(quarterWaveColor.G), math.Pow((4-1.5)/(4+1.5), 2); math.Abs(actual-expected) > 0.015 {
		t.Errorf("green reflectance at λ/4 = %.3f, expected %.3f", actual, expected)
	}
	if actual := decodeSRGB(halfWaveColor.G); math.Abs(actual-0.04) > 0.015 || halfWaveColor.R <= halfWaveColor.G || halfWaveColor.B <= halfWaveColor.G {
		t.Errorf("green reflectance at λ/2 = %.3f in color %v, expected 0.04 with higher red and blue", actual, halfWaveColor)
	}
}

func TestTransmissionAndVolumeAttenuation(t *testing.T) {
	t.Parallel()
	const transmissive = `"KHR_materials_transmission": {"transmissionFactor": 1}`
	const attenuating = transmissive + `, "KHR_materials_volume": {"thicknessFactor": 0.5, "attenuationDistance": 0.25, "attenuationColor": [1, 0.7, 0.5]}`
	for name, testCase := range map[string]struct {
		material string
		scale    float64
		expected vec3
	}{
		"transmission": {formatPBRMaterial(vec3{1, 0.5, 0.25}, 0, 0,
			`"KHR_materials_transmission": {"transmissionFactor": 0.5}`), 1, vec3{0.5, 0.25, 0.125}},
		"metal does not transmit": {formatPBRMaterial(newGray(1), 1, 0, transmissive), 1, vec3{}},
		"volume":                  {formatPBRMaterial(newGray(1), 0, 0, attenuating), 1, vec3{1, 0.49, 0.25}},
		"scaled volume":           {formatPBRMaterial(newGray(1), 0, 0, attenuating), 0.5, vec3{1, 0.7, 0.5}},
	} {
		t.Run(name, func(t *testing.T) {
			fixture := newParallelFixture(t)
			fixture.AddNode(`{"mesh": %d, "scale": [%s]}`,
				fixture.AddMesh(fixture.newQuadWithMaterial(testCase.material)), formatVector(newUniformScale(testCase.scale)))
			fixture.AddNode(`{"mesh": %d, "translation": [0, 0, -1]}`, fixture.AddMesh(fixture.newUnlitQuad(white)))
			assertColor(t, "transmitted color", fixture.renderFrontView().GetCenterPixel(), encodeSRGB(testCase.expected.Mul(1-0.04)), 2)
		})
	}
}

func TestRefractionAndDispersionMatchSnellsLaw(t *testing.T) {
	t.Parallel()
	for _, dispersion := range []float64{0, 20} {
		t.Run(fmt.Sprint(dispersion), func(t *testing.T) {
			fixture := newParallelFixture(t)
			material := fixture.AddMaterial("%s", formatPBRMaterial(newGray(1), 0, 0, fmt.Sprintf(`"KHR_materials_transmission": {"transmissionFactor": 1},
				"KHR_materials_volume": {"thicknessFactor": 1}, "KHR_materials_dispersion": {"dispersion": %g}`, dispersion)))
			fixture.AddMeshNode(fixture.NewQuad().With("material", material).WithAttribute("NORMAL", fixture.addQuadAttribute(math.Sqrt2/2, 0, math.Sqrt2/2)))
			fixture.AddNode(`{"mesh": %d, "translation": [-0.5, 0, -1]}`, fixture.AddMesh(fixture.newUnlitQuad(white)))
			frame := fixture.renderFrontView()
			for channel := range 3 {
				// KHR_materials_dispersion offsets the IOR of red and blue by ∓(ior - 1) × 0.025 × dispersion.
				ior := 1.5 + float64(channel-1)*(1.5-1)*0.025*dispersion
				expected := projectToPixel(frame, math.Sin(math.Pi/4-math.Asin(math.Sin(math.Pi/4)/ior)), 0).X
				_, bounds := frame.FindPixels(func(x, y int) bool { return frame.Pix[frame.PixOffset(x, y)+channel] > 128 })
				if math.Abs(float64(bounds.Max.X-expected)) > 1 {
					t.Errorf("edge of channel %d at x = %d, expected %d", channel, bounds.Max.X, expected)
				}
			}
		})
	}
}

// In a uniform environment, a white, energy-conserving material reflects exactly the environment radiance.
func TestWhiteFurnace(t *testing.T) {
	t.Parallel()
	for name, testCase := range map[string]struct {
		metallic   float64
		extensions string
	}{
		"dielectric": {0, ""}, "metal": {1, ""}, "half metal": {0.5, ""},
		"clearcoat":            {0, `"KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.3}`},
		"sheen":                {0, `"KHR_materials_sheen": {"sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": 0.5}`},
		"anisotropy":           {1, `"KHR_materials_anisotropy": {"anisotropyStrength": 1}`},
		"diffuse transmission": {0, `"KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.5}`},
	} {
		t.Run(name, func(t *testing.T) {
			fixture := newParallelFixture(t)
			// The normals of each strip vary between opposite grazing angles. Roughness increases from 0 to 1 across the strips.
			strip := fixture.NewQuad().WithAttribute("NORMAL", fixture.AddFloats("VEC3", -0.99, 0, 0.141, 0.99, 0, 0.141, 0.99, 0, 0.141, -0.99, 0, 0.141))
			for i := range 4 {
				material := fixture.AddMaterial("%s", formatPBRMaterial(newGray(1), testCase.metallic, float64(i)/3, testCase.extensions))
				fixture.AddNode(`{"mesh": %d, "scale": [2, 0.5, 2], "translation": [0, %g, 0]}`,
					fixture.AddMesh(strip.With("material", material)), float64(i)/2-0.75)
			}
			assertColorRect(t, fixture.renderFrontView("--light-intensity=0.5"), encodeSRGB(newGray(0.5)), -1, -1, 1, 1)
		})
	}
}
