package main_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/testutil/gltftest"
	"orbitviewer/internal/testutil/viewertest"
)

type (
	vec3          = mgl64.Vec3
	jsonObject    = gltftest.Object
	renderedImage = viewertest.Image
)

var (
	black = color.NRGBA{0, 0, 0, 255}
	white = color.NRGBA{255, 255, 255, 255}
	red   = color.NRGBA{255, 0, 0, 255}
	green = color.NRGBA{0, 255, 0, 255}
	blue  = color.NRGBA{0, 0, 255, 255}
)

// baseFlags disables tone mapping and sets a black background and a uniform environment.
// The environment radiance is 0 unless a test sets --light-intensity.
var baseFlags = []string{"--tone-mapping=none", "--background-color=0,0,0", "--light-preset=uniform", "--light-intensity=0"}

// frontViewFlags sets an orthographic camera that looks along -Z and covers [-1, 1] in X and Y.
var frontViewFlags = []string{
	"--camera-orthographic", "--camera-position=0,0,10", "--camera-focal-point=0,0,0", fmt.Sprint("--camera-view-angle=", mgl64.RadToDeg(2*math.Atan(0.1))),
}

// noOverlayFlags disables the panels, the axis gizmo, the grid and the floor shadow.
var noOverlayFlags = []string{"--panels=false", "--axis=false", "--grid=false", "--floor-shadow=false"}

// buildFrontViewArguments returns arguments preceded by the flags for a 64×64 front view.
func buildFrontViewArguments(arguments ...string) []string {
	return slices.Concat(baseFlags, frontViewFlags, []string{"--resolution=64,64"}, arguments)
}

// renderFixture combines a glTF builder with a viewer. Tests use it to render models whose expected image they can compute.
type renderFixture struct {
	*gltftest.Builder
	*viewertest.Viewer
	t testing.TB
}

// newParallelFixture calls t.Parallel and returns a new fixture. A test that opens a window must use newSerialFixture.
func newParallelFixture(t *testing.T) *renderFixture {
	t.Parallel()
	return newSerialFixture(t)
}

func newSerialFixture(t testing.TB) *renderFixture {
	return &renderFixture{gltftest.New(), viewertest.New(t), t}
}

func (f *renderFixture) writeModel() string { return f.WriteFile("model.glb", f.EncodeGLB()) }

// renderFrontView writes the model and renders it with baseFlags, frontViewFlags and flags.
func (f *renderFixture) renderFrontView(flags ...string) renderedImage {
	f.t.Helper()
	return f.RenderImage(slices.Concat(baseFlags, frontViewFlags, flags, []string{f.writeModel()})...)
}

// addUnlitMaterial adds an unlit material and returns its index. Each channel of baseColor must be 0 or 255.
func (f *renderFixture) addUnlitMaterial(baseColor color.NRGBA) int {
	return f.AddMaterial(`{"pbrMetallicRoughness": {"baseColorFactor": [%d, %d, %d, 1]}, "extensions": {"KHR_materials_unlit": {}}}`,
		baseColor.R/255, baseColor.G/255, baseColor.B/255)
}

// addUnlitTexturedMaterial adds an unlit material and returns its index. Its baseColorTexture JSON is
// fmt.Sprintf(format, arguments...).
func (f *renderFixture) addUnlitTexturedMaterial(format string, arguments ...any) int {
	return f.AddMaterial(`{"pbrMetallicRoughness": {"baseColorTexture": %s}, "extensions": {"KHR_materials_unlit": {}}}`, fmt.Sprintf(format, arguments...))
}

func (f *renderFixture) newUnlitQuad(baseColor color.NRGBA) jsonObject {
	return f.NewQuad().With("material", f.addUnlitMaterial(baseColor))
}

// newUnlitTexturedQuad returns a unit quad whose base colour is the texture at textureIndex.
func (f *renderFixture) newUnlitTexturedQuad(textureIndex int) jsonObject {
	return f.NewQuad().With("material", f.addUnlitTexturedMaterial(`{"index": %d}`, textureIndex))
}

func (f *renderFixture) newQuadWithMaterial(materialJSON string) jsonObject {
	return f.NewQuad().With("material", f.AddMaterial("%s", materialJSON))
}

// addQuadAttribute adds an accessor that repeats value for the four vertices of a quad.
func (f *renderFixture) addQuadAttribute(value ...float32) int {
	return f.AddFloats(fmt.Sprint("VEC", len(value)), slices.Repeat(value, 4)...)
}

// punctualLight contains the JSON of a KHR_lights_punctual light and the other JSON members of its node.
type punctualLight struct{ lightJSON, nodeMembers string }

// newDirectionalLight returns a white light. toLight points from the surface to the light.
func newDirectionalLight(toLight vec3, illuminance float64) punctualLight {
	return newColoredDirectionalLight(toLight, newGray(1), illuminance)
}

func newColoredDirectionalLight(toLight, lightColor vec3, illuminance float64) punctualLight {
	rotation := mgl64.QuatBetweenVectors(vec3{0, 0, 1}, toLight)
	return punctualLight{fmt.Sprintf(`{"type": "directional", "color": [%s], "intensity": %g}`, formatVector(lightColor), illuminance),
		fmt.Sprintf(`"rotation": [%s, %g]`, formatVector(rotation.V), rotation.W)}
}

func (f *renderFixture) addLights(lights ...punctualLight) {
	var definitions []string
	for i, light := range lights {
		definitions = append(definitions, light.lightJSON)
		f.AddNode(`{%s, "extensions": {"KHR_lights_punctual": {"light": %d}}}`, light.nodeMembers, i)
	}
	f.Set("extensions", `{"KHR_lights_punctual": {"lights": [%s]}}`, strings.Join(definitions, ","))
}

func formatVector(vector vec3) string {
	return fmt.Sprintf("%v,%v,%v", vector[0], vector[1], vector[2])
}

func newGray(level float64) vec3 { return vec3{level, level, level} }

func newUniformScale(factor float64) vec3 { return vec3{factor, factor, factor} }

// quantizeColor converts components in [0, 1] to an opaque 8-bit pixel, with no transfer function.
func quantizeColor(components vec3) color.NRGBA {
	quantize := func(x float64) uint8 { return uint8(math.Round(255 * mgl64.Clamp(x, 0, 1))) }
	return color.NRGBA{quantize(components[0]), quantize(components[1]), quantize(components[2]), 255}
}

// encodeSRGB converts a linear colour to an 8-bit sRGB pixel.
func encodeSRGB(components vec3) color.NRGBA {
	for i, x := range components {
		if components[i] = 12.92 * x; x > 0.0031308 {
			components[i] = 1.055*math.Pow(x, 1/2.4) - 0.055
		}
	}
	return quantizeColor(components)
}

// decodeSRGB converts an 8-bit sRGB value to linear. encoded must exceed 10, because this function omits the linear
// segment of the sRGB curve.
func decodeSRGB(encoded uint8) float64 { return math.Pow((float64(encoded)/255+0.055)/1.055, 2.4) }

// encodeDirection returns the pixel that --view=normals and --view=tangents output for direction.
func encodeDirection(direction vec3) color.NRGBA {
	return quantizeColor(direction.Normalize().Add(vec3{1, 1, 1}).Mul(0.5))
}

// projectToPixel maps front view coordinates (x, y) to a pixel of a square frame.
func projectToPixel(frame renderedImage, x, y float64) image.Point {
	halfHeight := float64(frame.Rect.Dy()) / 2
	return image.Pt(int(math.Round(halfHeight*(1+x))), int(math.Round(halfHeight*(1-y))))
}

func sampleFrontView(frame renderedImage, x, y float64) color.NRGBA {
	pixel := projectToPixel(frame, x, y)
	return frame.NRGBAAt(pixel.X, pixel.Y)
}

// openCubeWindow opens a window that shows a unit cube in the front view, with --view=normals.
func openCubeWindow(t *testing.T, flags ...string) (*renderFixture, *viewertest.Window) {
	fixture := newSerialFixture(t)
	fixture.AddMeshNode(fixture.NewCube())
	return fixture, fixture.OpenWindow(slices.Concat(baseFlags, frontViewFlags, noOverlayFlags,
		[]string{"--view=normals", "--resolution=320,320"}, flags, []string{fixture.writeModel()})...)
}
