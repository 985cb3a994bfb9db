package obj

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"testing"

	"orbitviewer/internal/codec/imagefile"
	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/testutil/gltftest"
)

func encodeColor(r, g, b, a uint8) string {
	return string(gltftest.EncodePNG(1, color.NRGBA{r, g, b, a}))
}

// encodeColumns returns a square greyscale image in which column x has the grey level levels[x].
func encodeColumns(levels ...uint8) string {
	var row []color.NRGBA
	for _, level := range levels {
		row = append(row, color.NRGBA{level, level, level, 255})
	}
	return string(gltftest.EncodePNG(len(row), slices.Repeat(row, len(row))...))
}

func openMaterial(t *testing.T, statements string) (*scene.Model, *scene.Material) {
	t.Helper()
	model := openWithLibrary(t, "mtllib m.mtl\nusemtl a\n"+texturedFace, "newmtl a\n"+statements, map[string]string{
		"color.png": encodeColor(10, 20, 30, 255), "glass.png": encodeColor(10, 20, 30, 160), "corrupt.png": "text", "bumps.png": encodeColor(140, 128, 254, 255),
		"grey.png": encodeColor(51, 51, 51, 255), "rough.png": encodeColor(51, 51, 51, 255), "gloss.png": encodeColor(51, 51, 51, 255),
		"cutout.png": encodeColumns(0, 3, 0, 128, 255, 250, 255, 255), "window.png": encodeColumns(append([]uint8{99, 99, 99}, slices.Repeat([]uint8{255}, 20)...)...),
		"ramp.png": encodeColumns(slices.Concat([]uint8{255}, make([]uint8, 199))...),
	})
	_, m := ft.GetFirstPrimitive(model)
	return model, m
}

// describeTexture returns the image format and the texel at (x, 0). It returns "none" if texture has no image.
func describeTexture(t *testing.T, model *scene.Model, texture scene.Texture, x int) string {
	t.Helper()
	if texture.Image == scene.None {
		return "none"
	}
	encoded, err := imagefile.ReadEncoded(model.Images[texture.Image].Read)
	rgba := make([]byte, 4*encoded.Width*encoded.Height)
	if err := cmp.Or(err, imagefile.Decode(encoded.Data, rgba)); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(encoded.Format, rgba[4*x:][:4])
}

func TestOpacityMapSelectsChannelAndAlphaMode(t *testing.T) {
	for _, c := range []struct {
		statements, texture string
		alphaMode           scene.AlphaMode
	}{
		{"map_Kd color.png\nmap_d cutout.png", "derived[10 20 30 0]", scene.Mask},
		{"map_Kd color.png\nmap_d cutout.png\nd .5", "derived[10 20 30 0]", scene.Blend},
		{"map_Kd color.png\nmap_d window.png", "derived[10 20 30 99]", scene.Blend},
		{"map_Kd grey.png\nmap_d glass.png", "derived[51 51 51 160]", scene.Blend},
		{"map_Kd grey.png\nmap_d -imfchan b glass.png", "derived[51 51 51 30]", scene.Blend},
		{"map_d -mm 1 -1 grey.png", "derived[255 255 255 204]", scene.Blend},
		{"map_Kd glass.png\nmap_d ./glass.png", "PNG[10 20 30 160]", scene.Blend},
		{"map_Kd color.png\nmap_d color.png", "PNG[10 20 30 255]", scene.Opaque},
		{"map_Kd color.png\nmap_d missing.png", "PNG[10 20 30 255]", scene.Opaque},
		{"map_Kd color.png\nmap_d corrupt.png", "PNG[10 20 30 255]", scene.Opaque},
	} {
		model, m := openMaterial(t, c.statements)
		ft.AssertEqual(t, c.statements, describeTexture(t, model, m.Textures[scene.BaseColorMap], 0), c.texture)
		ft.AssertEqual(t, c.statements+": alpha mode", m.AlphaMode, c.alphaMode)
	}
	model, m := openMaterial(t, "Kd .5 .5 .5\nmap_d grey.png\nmap_d corrupt.png")
	ft.AssertDiagnostic(t, model.Report, `opacity map "corrupt.png"`)
	_, masked := openMaterial(t, "Kd .5 .5 .5\nmap_d grey.png")
	ft.AssertEqual(t, "Kd with an opacity map", masked.BaseColor, m.BaseColor)
}

func TestMapsWithDifferentScalesShareATexture(t *testing.T) {
	for _, c := range []struct {
		colorOptions, opacityOptions string
		scale                        float32
		x                            int // a texel column that maps to column 0 of the repeated cutout.png
	}{{"-s 2 2", "-s 4 4", 2, 8}, {"-s 1.5 1.5", "-s 2 2", 1, 8}, {"-s 6 6", "-s 3 3", 3, 0}} {
		model, m := openMaterial(t, fmt.Sprintf("map_Kd %s color.png\nmap_d %s cutout.png", c.colorOptions, c.opacityOptions))
		texture := m.Textures[scene.BaseColorMap]
		ft.AssertEqual(t, "scale", texture.Scale, [2]float32{c.scale, c.scale})
		ft.AssertEqual(t, "texels", describeTexture(t, model, texture, c.x)+describeTexture(t, model, texture, c.x+4), "derived[10 20 30 0]derived[10 20 30 255]")
	}
}

func TestRoughnessAndMetalnessMaps(t *testing.T) {
	for statements, expected := range map[string]string{ // each expected value lists the texture, then the roughness and metallic factors
		"map_Pr grey.png":                                   "PNG[51 51 51 255] 1 0",
		"Pm .5\nmap_Pr grey.png":                            "derived[255 51 255 255] 1 0.5",
		"Pr .25\nmap_Pm grey.png":                           "derived[255 255 51 255] 0.25 1",
		"map_Pr color.png\nmap_Pm color.png":                "PNG[10 20 30 255] 1 1",
		"map_Pr -imfchan r color.png\nmap_Pm grey.png":      "derived[255 10 51 255] 1 1",
		"Ns 800\nmap_Ns grey.png":                           "derived[255 85 51 255] 1 0",
		"Ns 150\nmap_Ns gloss.png":                          "derived[255 204 51 255] 1 0",
		"Ns 150\nmap_Ns rough.png\nmap_refl color.png":      "derived[255 51 30 255] 1 1",
		"# Blender 4.1.0 MTL File\nNs 250\nmap_Ns grey.png": "PNG[51 51 51 255] 1 0",
		"# Blender MTL File\nNs 250\nrefl grey.png":         "derived[255 255 51 255] 0.5 1",
		"Pr 1\nrefl -type sphere color.png":                 "none 1 0",
		"# 3ds Max Wavefront\nPr 1\nmap_refl color.png":     "none 1 0",
	} {
		model, m := openMaterial(t, statements)
		ft.AssertEqual(t, statements, fmt.Sprintf("%s %v %v", describeTexture(t, model, m.Textures[scene.MetallicRoughnessMap], 0), m.Roughness, m.Metallic), expected)
	}
}

func TestSpecularMapOverridesBlackKs(t *testing.T) {
	model, m := openMaterial(t, "Ks 0 0 0\nNs 30\nmap_Ks color.png")
	ft.AssertEqual(t, "texture", describeTexture(t, model, m.Textures[scene.SpecularColorMap], 0), "PNG[10 20 30 255]")
	ft.AssertEqual(t, "features", m.Features, scene.Specular)
	ft.AssertEqual(t, "roughness", m.Roughness, 0.5)
}

func TestBumpMapsContainHeightsOrNormals(t *testing.T) {
	for _, c := range []struct {
		statements, expected string
		x                    int
	}{
		{"bump -bm 2 ramp.png", "derived[218 128 218 255] 1", 1},
		{"disp -mm 0 .5 ramp.png", "derived[185 128 242 255] 0.5", 1},
		{"map_Bump bumps.png\ndisp ramp.png", "derived[140 128 254 255] 1", 0},
		{"norm color.png\nbump ramp.png", "PNG[10 20 30 255] 1", 0},
	} {
		model, m := openMaterial(t, c.statements)
		ft.AssertEqual(t, c.statements, fmt.Sprintf("%s %v", describeTexture(t, model, m.Textures[scene.NormalMap], c.x), m.NormalScale), c.expected)
	}
}

func TestMaterialsShareDerivedImages(t *testing.T) {
	const maps = "\nmap_Kd a.png\nmap_d b.png\nmap_Ke a.png\n"
	files := map[string]string{"a.png": encodeColor(1, 2, 3, 255), "b.png": encodeColumns(0, 255)}
	model := openWithLibrary(t, "mtllib m.mtl\nusemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\n", "newmtl a"+maps+"newmtl b"+maps+"map_Ps a.png", files)
	ft.AssertEqual(t, "images", fmt.Sprintf("%d %s", len(model.Images), model.Images[0].Name), "2 a.png + b.png")
	ft.AssertEqual(t, "texture bytes", model.ByteCounts.Textures, int64(len(files["a.png"])+len(files["b.png"])))
	ft.AssertDiagnostic(t, model.Report, `material "b": "map_ps" is not supported`)
}
