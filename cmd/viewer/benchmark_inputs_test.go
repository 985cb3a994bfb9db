//go:build linux

package main_test

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"

	"orbitviewer/internal/codec/draco/dracotest"
	"orbitviewer/internal/codec/ktx2/ktx2test"
	"orbitviewer/internal/codec/webp/webptest"
	"orbitviewer/internal/testutil/gltftest"
)

var seed = flag.Uint64("seed", 1, "random seed for the benchmark inputs")

// generateTerrain returns a unit-square height field centred on the origin, with gridSize² vertices.
func generateTerrain(gridSize int) dracotest.Geometry {
	geometry, random := dracotest.GenerateGrid(gridSize), rand.New(rand.NewPCG(*seed, 0))
	frequencyX, frequencyY := 5+20*random.Float64(), 5+20*random.Float64()
	for position := range slices.Chunk(geometry.Positions, 3) {
		x, y := float64(position[0])/float64(gridSize-1)-0.5, float64(position[1])/float64(gridSize-1)-0.5
		z := 0.05*math.Sin(frequencyX*x)*math.Cos(frequencyY*y) + 0.1*random.Float64()/float64(gridSize)
		position[0], position[1], position[2] = float32(x), float32(y), float32(z)
	}
	return geometry
}

// generateNoiseImage returns a gradient with noise. Its width and height are both 4*gridSize pixels.
func generateNoiseImage(gridSize int) *image.NRGBA {
	img, random := image.NewNRGBA(image.Rect(0, 0, 4*gridSize, 4*gridSize)), rand.New(rand.NewPCG(*seed, 1))
	for i := range 16 * gridSize * gridSize {
		copy(img.Pix[4*i:], []uint8{uint8(i%(4*gridSize)*60/gridSize + random.IntN(8)), uint8(i * 15 / gridSize / gridSize), uint8(random.IntN(32)), 255})
	}
	return img
}

func newTerrainPrimitive(fixture *renderFixture, gridSize int, material string) jsonObject {
	geometry := generateTerrain(gridSize)
	return fixture.NewPrimitive(geometry.Positions...).With("indices", fixture.AddIndices(geometry.Indices...)).
		With("material", fixture.AddMaterial("%s", material)).
		WithAttribute("NORMAL", fixture.AddFloats("VEC3", geometry.Normals...)).WithAttribute("TEXCOORD_0", fixture.AddFloats("VEC2", geometry.UVs...))
}

// benchmarkInput writes the files of one input and returns the viewer's arguments. gridSize determines the input's size.
type benchmarkInput func(fixture *renderFixture, gridSize int) []string

func newTerrainInput(material string, flags ...string) benchmarkInput {
	return func(fixture *renderFixture, gridSize int) []string {
		fixture.AddMeshNode(newTerrainPrimitive(fixture, gridSize, material))
		return append(flags, fixture.writeModel())
	}
}

func newTextureInput(mimeType string, encode func(*bytes.Buffer, *image.NRGBA) error) benchmarkInput {
	return func(fixture *renderFixture, gridSize int) []string {
		var file bytes.Buffer
		requireNoError(fixture.t, encode(&file, generateNoiseImage(gridSize)))
		fixture.Add("textures", `{"source": %d}`, fixture.AddImage(mimeType, file.Bytes()))
		return newTerrainInput(`{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}`)(fixture, 2)
	}
}

// encodeTextMesh returns the terrain as a text file. The arguments of fileFormat are the vertex count, face count,
// vertex lines and face lines. Indices start at indexBase.
func encodeTextMesh(gridSize int, fileFormat, vertexFormat, faceFormat string, indexBase uint32) []byte {
	geometry := generateTerrain(gridSize)
	var vertices, faces []byte
	for position := range slices.Chunk(geometry.Positions, 3) {
		vertices = fmt.Appendf(vertices, vertexFormat, position[0], position[1], position[2])
	}
	for triangle := range slices.Chunk(geometry.Indices, 3) {
		faces = fmt.Appendf(faces, faceFormat, triangle[0]+indexBase, triangle[1]+indexBase, triangle[2]+indexBase)
	}
	return fmt.Appendf(nil, fileFormat, gridSize*gridSize, len(geometry.Indices)/3, vertices, faces)
}

func listFormatInputs() map[string]benchmarkInput {
	const dielectric = `{"pbrMetallicRoughness": {"metallicFactor": 0}}`
	newFileInput := func(name string, encode func(fixture *renderFixture, gridSize int) []byte) benchmarkInput {
		return func(fixture *renderFixture, gridSize int) []string {
			return []string{fixture.WriteFile(name, encode(fixture, gridSize))}
		}
	}
	return map[string]benchmarkInput{
		"glb": newTerrainInput(dielectric),
		"obj": newFileInput("a.obj", func(_ *renderFixture, gridSize int) []byte {
			return encodeTextMesh(gridSize, "# %d %d\n%s%s", "v %g %g %g\n", "f %d %d %d\n", 1)
		}),
		"ply": newFileInput("a.ply", func(_ *renderFixture, gridSize int) []byte {
			return encodeTextMesh(gridSize, "ply\nformat ascii 1.0\nelement vertex %d\nproperty float x\nproperty float y\nproperty float z\n"+
				"element face %d\nproperty list uchar int vertex_indices\nend_header\n%s%s", "%g %g %g\n", "3 %d %d %d\n", 0)
		}),
		"3mf": newFileInput("a.3mf", func(fixture *renderFixture, gridSize int) []byte {
			return encodeZip(fixture.t, "3D/3dmodel.model",
				encodeTextMesh(gridSize, `<model><resources><object id="1" name="%d %d"><mesh><vertices>%s</vertices><triangles>%s</triangles></mesh></object>`+
					`</resources><build><item objectid="1"/></build></model>`, `<vertex x="%g" y="%g" z="%g"/>`, `<triangle v1="%d" v2="%d" v3="%d"/>`, 0))
		}),
		"stl": newFileInput("a.stl", func(_ *renderFixture, gridSize int) []byte {
			geometry := generateTerrain(gridSize)
			data := binary.LittleEndian.AppendUint32(make([]byte, 80), uint32(len(geometry.Indices)/3))
			for triangle := range slices.Chunk(geometry.Indices, 3) {
				facet := []float32{0, 0, 1}
				for _, index := range triangle {
					facet = append(facet, geometry.Positions[3*index:][:3]...)
				}
				data = append(append(data, gltftest.EncodeNumbers(facet...)...), 0, 0)
			}
			return data
		}),
		"draco": func(fixture *renderFixture, gridSize int) []string {
			addDracoGrid(fixture, gridSize, dracotest.Encode(fixture.t, generateTerrain(gridSize), 5))
			return []string{fixture.writeModel()}
		},
		"meshopt": func(fixture *renderFixture, gridSize int) []string {
			// A meshopt index sequence is the header byte 0xd1, one varint per index, and 4 bytes of padding. Each varint is
			// zigzag(index - previousIndex) << 1.
			indices, stream, previousIndex := generateTerrain(gridSize).Indices, []byte{0xd1}, int64(0)
			for _, index := range indices {
				delta := int64(index) - previousIndex
				stream, previousIndex = binary.AppendUvarint(stream, uint64(delta<<1^delta>>63)<<1), int64(index)
			}
			fixture.AddMeshNode(newTerrainPrimitive(fixture, gridSize, dielectric).
				With("indices", addMeshoptIndices(fixture, "KHR_meshopt_compression", append(stream, 0, 0, 0, 0), len(indices))))
			return []string{fixture.writeModel()}
		},
		"png":  newTextureInput("image/png", func(buffer *bytes.Buffer, img *image.NRGBA) error { return png.Encode(buffer, img) }),
		"jpeg": newTextureInput("image/jpeg", func(buffer *bytes.Buffer, img *image.NRGBA) error { return jpeg.Encode(buffer, img, nil) }),
		"webp": newTextureInput("image/webp", func(buffer *bytes.Buffer, img *image.NRGBA) error {
			_, err := buffer.Write(webptest.Encode(img, false))
			return err
		}),
		"ktx2": newTextureInput("image/ktx2", func(buffer *bytes.Buffer, img *image.NRGBA) error {
			var blocks [][]byte
			for pixel := range slices.Chunk(img.Pix, 64) {
				blocks = append(blocks, ktx2test.EncodeSolidBlock(int(pixel[0]), int(pixel[1]), int(pixel[2]), 255))
			}
			_, err := buffer.Write(ktx2test.NewUASTCFile(img.Rect.Dx(), img.Rect.Dy(), blocks...).Encode())
			return err
		}),
		"hdr": func(fixture *renderFixture, gridSize int) []string {
			pixels := generateNoiseImage(gridSize).Pix[:4*4*gridSize*2*gridSize]
			for pixel := range slices.Chunk(pixels, 4) {
				pixel[2], pixel[3] = pixel[2]+128, 128
			}
			fixture.WriteFile("sky.hdr", fmt.Appendf(nil, "#?RADIANCE\n\n-Y %d +X %d\n%s", 2*gridSize, 4*gridSize, pixels))
			return newTerrainInput(dielectric, "--hdri-file=sky.hdr")(fixture, 2)
		},
	}
}

func listRenderingInputs() map[string]benchmarkInput {
	inputs := map[string]benchmarkInput{
		"opaque": newTerrainInput(`{}`),
		"blend":  newTerrainInput(`{"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.5]}}`),
		"transmission": func(fixture *renderFixture, gridSize int) []string {
			fixture.AddNode(`{"mesh": %d, "translation": [0, 0, -0.2]}`, fixture.AddMesh(fixture.NewQuad()))
			return newTerrainInput(formatPBRMaterial(newGray(1), 0, 0.3,
				`"KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_volume": {"thicknessFactor": 0.1}`))(fixture, gridSize)
		},
		"all-extensions": newTerrainInput(buildFullMaterial(listTextureSlots(), nil, -1).String()),
		"points": func(fixture *renderFixture, gridSize int) []string {
			fixture.AddMeshNode(newTerrainPrimitive(fixture, gridSize, `{}`).RemoveMember("indices").With("mode", 0))
			return []string{"--eye-dome", fixture.writeModel()}
		},
		"instances": func(fixture *renderFixture, gridSize int) []string {
			fixture.AddNode(`{"mesh": %d, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": %d, "SCALE": %d}}}}`,
				fixture.AddMesh(fixture.NewCube()),
				fixture.AddFloats("VEC3", generateTerrain(gridSize/4).Positions...),
				fixture.AddFloats("VEC3", slices.Repeat([]float32{2 / float32(gridSize)}, 3*(gridSize/4)*(gridSize/4))...))
			return []string{fixture.writeModel()}
		},
		"skin": func(fixture *renderFixture, gridSize int) []string {
			skin := fixture.Add("skins", `{"joints": [%d]}`, fixture.AddNode(`{}`))
			addTranslationClip(fixture, "", 0, "LINEAR", 0, 0.1)
			fixture.AddNode(`{"skin": %d, "mesh": %d}`, skin, fixture.AddMesh(newTerrainPrimitive(fixture, gridSize, `{}`).
				WithAttribute("JOINTS_0", gltftest.AddAccessor(fixture.Builder, "VEC4", false, make([]uint8, 4*gridSize*gridSize)...)).
				WithAttribute("WEIGHTS_0", fixture.AddFloats("VEC4", slices.Repeat([]float32{1, 0, 0, 0}, gridSize*gridSize)...))))
			return []string{"--animation-time=1", fixture.writeModel()}
		},
		"morph": func(fixture *renderFixture, gridSize int) []string {
			fixture.AddMeshNode(newTerrainPrimitive(fixture, gridSize, `{}`).
				With("targets", fmt.Sprintf(`[{"POSITION": %d}]`, fixture.AddFloats("VEC3", generateTerrain(gridSize).Positions...))))
			fixture.AddAnimation("/nodes/0/weights", "LINEAR", []float32{0, 2}, fixture.AddFloats("SCALAR", 0, 0.2))
			return []string{"--animation-time=1", fixture.writeModel()}
		},
	}
	for _, option := range []string{"edges", "feature-edges", "floor-shadow", "grid", "section"} {
		inputs[option] = newTerrainInput(`{}`, "--"+option)
	}
	return inputs
}
