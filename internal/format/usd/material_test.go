package usd

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/codec/imagefile"
	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
)

// defineMaterial returns the USDA for a Material that contains the surface shader S, with inputs, and the shaders in
// otherPrims.
func defineMaterial(name, inputs, otherPrims string) string {
	return fmt.Sprintf(`def Material %q { token outputs:surface.connect = <S.outputs:surface>
		def Shader "S" { token info:id = "UsdPreviewSurface"; %s } %s }`+"\n", name, inputs, otherPrims)
}

func defineShader(name, id, inputs string) string {
	return fmt.Sprintf("def Shader %q { token info:id = %q; %s }\n", name, id, inputs)
}

const texturedMesh = `def Mesh "M" {` + triangle + `rel material:binding = </A>
	texCoord2f[] primvars:st = [(0.25, 0), (1, 0), (0, 1)] ( interpolation = "vertex" )
	texCoord2f[] primvars:other = [(0.5, 0.75)] }`

// decodeTexel returns the texel of the 1×1 image of texture.
func decodeTexel(t *testing.T, m *scene.Model, texture scene.Texture) (texel [4]byte) {
	t.Helper()
	data, err := m.Images[texture.Image].Read()
	if err == nil {
		err = imagefile.Decode(data, texel[:])
	}
	if err != nil {
		t.Fatal(err)
	}
	return texel
}

func TestSurfaceConstants(t *testing.T) {
	runInBothFormats(t, texturedMesh+`def Mesh "N" {`+triangle+`rel material:binding = </B> } def Mesh "O" {`+triangle+`rel material:binding = </C> }`+
		defineMaterial("A", `color3f inputs:diffuseColor.connect = </A.inputs:tint>; float inputs:metallic = 2; float inputs:opacity = 0.5; float inputs:ior = 1.3
			color3f inputs:emissiveColor = (4, 0, 1); float inputs:clearcoat = 0.7`, `color3f inputs:tint = (0.1, 0.2, 0.3)`)+
		defineMaterial("B", `int inputs:useSpecularWorkflow = 1; float inputs:metallic = 1; color3f inputs:specularColor = (0.5, 0.5, 0); float inputs:opacityThreshold = 0.4`, "")+
		defineMaterial("C", "", ""), nil, func(t *testing.T, m *scene.Model) {
		a, b, c := getMaterial(t, m, "M"), getMaterial(t, m, "N"), getMaterial(t, m, "O")
		assertNumbers(t, "A", slices.Concat(a.BaseColor[:], a.Emissive[:], []float32{a.Metallic, a.IOR, a.Clearcoat, a.ClearcoatRoughness}), "[0.1 0.2 0.3 0.5 4 0 1 1 1.3 0.7 0.01]")
		assertNumbers(t, "B", append(b.SpecularColor[:], b.Metallic, b.IOR, b.AlphaCutoff), "[0.5 0.5 0 0 0 0.4]")
		assertNumbers(t, "defaults", append(c.BaseColor[:], c.Metallic, c.Roughness, c.IOR), "[0.18 0.18 0.18 1 0 0.5 1.5]")
		ft.AssertEqual(t, "features", [...]scene.MaterialFeatures{a.Features, b.Features, c.Features}, [...]scene.MaterialFeatures{scene.Clearcoat, scene.Specular, 0})
		ft.AssertEqual(t, "alpha modes", [...]scene.AlphaMode{a.AlphaMode, b.AlphaMode, c.AlphaMode}, [...]scene.AlphaMode{scene.Blend, scene.Mask, scene.Opaque})
		assertNoDiagnostics(t, m)
	})
}

func TestTextureChannels(t *testing.T) {
	files := map[string]string{"a.png": encodeImage(t, color.NRGBA{51, 102, 153, 204})}
	for _, c := range []struct {
		connection, textureInputs string
		slot                      scene.Slot
		field                     scene.Field
		expectedTexel             [4]byte
		expectedFactor            string
	}{
		{"diffuseColor:rgb", "float4 inputs:scale = (0.5, 1, 0.25, 1)", scene.BaseColorMap, scene.MaterialBaseColor, [4]byte{51, 102, 153, 204}, "[0.5 1 0.25 1]"},
		{"diffuseColor:rgb", `token inputs:sourceColorSpace = "raw"`, scene.BaseColorMap, scene.MaterialBaseColor, [4]byte{124, 170, 203, 204}, "[1 1 1 1]"},
		{"diffuseColor:rgb", `asset inputs:file ( colorSpace = "raw" ) float4 inputs:scale = (2, 2, 2, 1)`, scene.BaseColorMap, scene.MaterialBaseColor, [4]byte{170, 232, 255, 204}, "[1 1 1 1]"},
		{"diffuseColor:g", "", scene.BaseColorMap, scene.MaterialBaseColor, [4]byte{102, 102, 102, 204}, "[1 1 1 1]"},
		{"opacity:r", "", scene.BaseColorMap, scene.MaterialBaseColor, [4]byte{255, 255, 255, 51}, "[0.18 0.18 0.18 1]"},
		{"emissiveColor:rgb", "float4 inputs:scale = (8, 8, 8, 1)", scene.EmissiveMap, scene.MaterialEmissive, [4]byte{51, 102, 153, 204}, "[8 8 8]"},
		{"roughness:g", "float4 inputs:scale = (1, 0.5, 1, 1)", scene.MetallicRoughnessMap, scene.MaterialRoughness, [4]byte{51, 102, 153, 204}, "[0.5]"},
		{"roughness:a", "float4 inputs:scale = (1, 1, 1, -1); float4 inputs:bias = (0, 0, 0, 1)", scene.MetallicRoughnessMap, scene.MaterialRoughness, [4]byte{255, 51, 153, 255}, "[1]"},
		{"metallic:b", `token inputs:sourceColorSpace = "sRGB"`, scene.MetallicRoughnessMap, scene.MaterialMetallic, [4]byte{255, 255, 81, 255}, "[1]"},
		{"occlusion:g", "float4 inputs:scale = (1, 0.5, 1, 1)", scene.OcclusionMap, scene.MaterialOcclusionStrength, [4]byte{51, 255, 255, 255}, "[1]"},
		{"normal:rgb", "", scene.NormalMap, scene.MaterialNormalScale, [4]byte{51, 102, 153, 204}, "[1]"},
		{"normal:rgb", "float4 inputs:scale = (2, 2, 2, 1); float4 inputs:bias = (-1, -1, -1, 0)", scene.NormalMap, scene.MaterialNormalScale, [4]byte{51, 102, 153, 204}, "[1]"},
		{"normal:rgb", "float4 inputs:scale = (6, -6, 2, 1); float4 inputs:bias = (-3, 3, -1, 0)", scene.NormalMap, scene.MaterialNormalScale, [4]byte{51, 153, 153, 255}, "[3]"},
	} {
		input, output, _ := strings.Cut(c.connection, ":")
		text := texturedMesh + defineMaterial("A", fmt.Sprintf("float inputs:%s.connect = <../T.outputs:%s>", input, output), defineShader("T", "UsdUVTexture", "asset inputs:file = @a.png@; "+c.textureInputs))
		runInBothFormats(t, text, files, func(t *testing.T, m *scene.Model) {
			material := getMaterial(t, m, "M")
			ft.AssertEqual(t, c.connection+" "+c.textureInputs, decodeTexel(t, m, material.Textures[c.slot]), c.expectedTexel)
			assertNumbers(t, c.connection+" factor", material.GetFactor(c.field), c.expectedFactor)
			ft.AssertEqual(t, c.connection+" is opaque", material.IsOpaque(), input != "opacity")
		})
	}
}

func TestOpaqueAlphaIsNotBlended(t *testing.T) {
	text := texturedMesh + defineMaterial("A", `color3f inputs:diffuseColor.connect = <../T.outputs:rgb>; float inputs:opacity.connect = <../T.outputs:a>`,
		defineShader("T", "UsdUVTexture", "asset inputs:file = @a.png@"))
	runInBothFormats(t, text, map[string]string{"a.png": encodeImage(t, color.NRGBA{A: 255})}, func(t *testing.T, m *scene.Model) {
		ft.AssertEqual(t, "alpha mode", getMaterial(t, m, "M").AlphaMode, scene.Opaque)
	})
}

func TestTextureCoordinates(t *testing.T) {
	text := texturedMesh + defineMaterial("A", `color3f inputs:diffuseColor.connect = <../T.outputs:rgb>; color3f inputs:emissiveColor.connect = <../U.outputs:rgb>`,
		`string inputs:name = "other"`+
			defineShader("T", "UsdUVTexture", `asset inputs:file = @a.png@; token inputs:wrapS = "mirror"; token inputs:wrapT = "clamp"; float2 inputs:st.connect = <../X.outputs:result>`)+
			defineShader("U", "UsdUVTexture", `asset inputs:file = @a.png@`)+
			defineShader("X", "UsdTransform2d", `float inputs:rotation = 90; float2 inputs:scale = (2, 3); float2 inputs:translation = (10, 20); float2 inputs:in.connect = <../Y.outputs:result>`)+
			defineShader("Y", "UsdTransform2d", `float2 inputs:translation = (0.5, 0.25); float2 inputs:in.connect = <../R.outputs:result>`)+
			defineShader("R", "UsdPrimvarReader_float2", `string inputs:varname.connect = </A.inputs:name>`))
	runInBothFormats(t, text, map[string]string{"a.png": "a"}, func(t *testing.T, m *scene.Model) {
		g, material := ft.GetFirstPrimitive(m)
		texture := material.Textures[scene.BaseColorMap]
		ft.AssertEqual(t, "sampler", texture.Sampler, scene.Sampler{WrapS: scene.MirroredRepeat, WrapT: scene.ClampToEdge})
		assertNumbers(t, "default set", g.UVs[material.Textures[scene.EmissiveMap].UVSet][0], "[0.25 1]")
		// In USD, shader Y translates the UV (0.5, 0.75) to (1, 1). Shader X scales it to (2, 3), rotates it to (-3, 2)
		// and translates it to (7, 22). KHR_texture_transform rotates clockwise.
		uv := g.UVs[texture.UVSet][0]
		rotated := mgl64.Rotate2D(-float64(texture.Rotation)).Mul2x1(mgl64.Vec2{float64(uv[0] * texture.Scale[0]), float64(uv[1] * texture.Scale[1])})
		assertNumbers(t, "transformed UV", []float64{rotated[0] + float64(texture.Offset[0]), 1 - rotated[1] - float64(texture.Offset[1])}, "[7 22]")
		ft.AssertEqual(t, "image count", len(m.Images), 1)
		assertNoDiagnostics(t, m)
	})
}

func TestUDIMTilesSplitAMesh(t *testing.T) {
	text := `def Mesh "M" {` + twoQuads + `rel material:binding = </A>
		texCoord2f[] primvars:st = [(0, 0), (1, 0), (1, 1), (0, 1), (1, 2), (2, 2), (2, 3), (1, 3)] ( interpolation = "faceVarying" ) }` +
		defineMaterial("A", `color3f inputs:diffuseColor.connect = <../T.outputs:rgb>`, defineShader("T", "UsdUVTexture", "asset inputs:file = @t.<UDIM>.png@"))
	runInBothFormats(t, text, map[string]string{"t.1001.png": "a", "t.1022.png": "b"}, func(t *testing.T, m *scene.Model) {
		var names []string
		for _, primitive := range listPrimitives(t, m, "M") {
			names = append(names, m.Images[m.Materials[primitive.Material].Textures[scene.BaseColorMap].Image].Name)
		}
		ft.AssertEqual(t, "images", fmt.Sprint(names), "[t.1001.png t.1022.png]")
	})
}

func TestBindingResolution(t *testing.T) {
	const cube = `def Cube %q { %s }`
	text := `def Xform "Weak" { rel material:binding = </A>` +
		fmt.Sprintf(cube, "Inherits", "") + fmt.Sprintf(cube, "Own", "rel material:binding = </B>") +
		fmt.Sprintf(cube, "Preview", "rel material:binding = </B>; rel material:binding:preview = </C>; rel material:binding:full = </A>") +
		`def Mesh "Subsets" {` + twoQuads + `def GeomSubset "S" { int[] indices = [1]; token familyName = "materialBind"; rel material:binding = </C> }
			def GeomSubset "Unrelated" { int[] indices = [0, 1]; token familyName = "physics" } } }
		def Xform "Strong" { rel material:binding = </A> ( bindMaterialAs = "strongerThanDescendants" )` + fmt.Sprintf(cube, "Overridden", "rel material:binding = </B>") + `}
		def Xform "Set" { rel material:binding = </A>; rel material:binding:collection:c = [</Set.collection:c>, </B>]
			rel collection:c:includes = [</Set/G>, </Set/I2/InInstance>]; rel collection:c:excludes = </Set/G/Excluded>
			def "G" {` + fmt.Sprintf(cube, "Member", "") + fmt.Sprintf(cube, "Excluded", "") + `}
			def "I1" ( references = </P> instanceable = true ) {} def "I2" ( references = </P> instanceable = true ) {} }
		over "P" {` + fmt.Sprintf(cube, "InInstance", "") + `}` + defineMaterial("A", "", "") + defineMaterial("B", "", "") + defineMaterial("C", "", "")
	runInBothFormats(t, text, nil, func(t *testing.T, m *scene.Model) {
		var actual []string
		for _, node := range m.Nodes {
			for i := 0; node.Mesh != scene.None && i < len(m.Meshes[node.Mesh].Primitives); i++ {
				actual = append(actual, node.Name+":"+m.Materials[m.Meshes[node.Mesh].Primitives[i].Material].Name)
			}
		}
		ft.AssertEqual(t, "materials", strings.Join(actual, " "), "Inherits:A Own:B Preview:C Subsets:A Subsets:C Overridden:A Member:B Excluded:A InInstance:A InInstance:B")
		assertNumbers(t, "the subset's bounds", listPrimitives(t, m, "Subsets")[1].Bounds.Min, "[1 0 0]")
	})
}

func TestMaterialFallbacks(t *testing.T) {
	text := texturedMesh + `def Cube "N" { rel material:binding = </B>; color3f[] primvars:displayColor = [(0, 1, 0)] }
		def Cube "O" { rel material:binding = </C>; color3f[] primvars:tint = [(0, 0, 1)] }
		def Material "B" { token outputs:mdl:surface.connect = <S.outputs:out>` + defineShader("S", "OmniPBR", "") + `}` +
		defineMaterial("A", `color3f inputs:diffuseColor.connect = <../T.outputs:rgb>; float inputs:roughness.connect = <.inputs:roughness>`,
			defineShader("T", "UsdUVTexture", "asset inputs:file = @missing.png@; float4 inputs:fallback = (1, 0, 0, 1)")) +
		defineMaterial("C", `color3f inputs:diffuseColor.connect = <../R.outputs:result>`, defineShader("R", "UsdPrimvarReader_float3", `token inputs:varname = "tint"`))
	runInBothFormats(t, text, nil, func(t *testing.T, m *scene.Model) {
		for name, expected := range map[string]string{"M": "[1 0 0 1]", "N": "[0 1 0 1]", "O": "[0 0 1 1]"} {
			assertNumbers(t, name, getMaterial(t, m, name).BaseColor, expected)
		}
		for _, expected := range []string{`</A/T>: texture "missing.png"`, "</B/S>: shader OmniPBR is not supported", "</A/S>: connections form a cycle"} {
			ft.AssertDiagnostic(t, m.Report, expected)
		}
	})
}
