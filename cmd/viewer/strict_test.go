package main_test

import (
	"fmt"
	"image/color"
	"os"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
	"orbitviewer/internal/testutil/xserver"
)

func TestStrictExitCodeIsEqualInEveryMode(t *testing.T) {
	fixture := newSerialFixture(t)
	xserver.Start(t)
	fixture.Env = append(fixture.Env, "DISPLAY="+os.Getenv("DISPLAY"))
	validImage := gltftest.EncodePNG(16, slices.Repeat([]color.NRGBA{red, green, blue, white}, 64)...)
	corruptImage := slices.Clone(validImage)
	copy(corruptImage[strings.Index(string(validImage), "IDAT")+6:], "\xff\xff\xff\xff") // corrupts only the pixel data, so the header is valid
	for name, testCase := range map[string]struct {
		image            []byte
		uvSetCount       int
		expectedExitCode int
	}{
		"valid.glb":   {validImage, 1, 0},
		"uv-sets.glb": {validImage, 8, 1},
		"corrupt.glb": {corruptImage, 1, 1},
	} {
		fixture.Builder = gltftest.New()
		fixture.Add("textures", `{"source": %d}`, fixture.AddImage("image/png", testCase.image))
		quad, references := fixture.NewQuad(), []any{}
		for slot := range 8 {
			quad = quad.WithAttribute(fmt.Sprint("TEXCOORD_", slot), fixture.AddFloats("VEC2", 0, 1, 1, 1, 1, 0, 0, 0))
			references = append(references, fmt.Sprintf(`{"index": 0, "texCoord": %d}`, slot%testCase.uvSetCount))
		}
		fixture.AddMeshNode(quad.With("material", fixture.AddMaterial(`{"pbrMetallicRoughness": {"baseColorTexture": %s, "metallicRoughnessTexture": %s},
			"normalTexture": %s, "occlusionTexture": %s, "emissiveFactor": [1, 1, 1], "emissiveTexture": %s, "extensions": {"KHR_materials_clearcoat":
			{"clearcoatFactor": 1, "clearcoatTexture": %s, "clearcoatRoughnessTexture": %s, "clearcoatNormalTexture": %s}}}`, references...)))
		fixture.WriteFile(name, fixture.EncodeGLB())
		for _, mode := range []string{"--info", "--info --json", "--output=out.png", "--bench=1", "--headless --script=-", "--script=-"} {
			result := fixture.RunWithInput("quit", append(strings.Fields(mode), "--strict", "--no-config", "--resolution=8,8", name)...)
			if result.ExitCode != testCase.expectedExitCode || strings.Contains(result.Stderr, "--strict") != (result.ExitCode == 1) {
				t.Errorf("%s %s: exit code %d, expected %d; stderr:\n%s", mode, name, result.ExitCode, testCase.expectedExitCode, result.Stderr)
			}
		}
	}
}
