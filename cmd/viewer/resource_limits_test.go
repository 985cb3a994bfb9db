//go:build linux

package main_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image/color"
	"os"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/format/formattest"
	"orbitviewer/internal/testutil/gltftest"
)

// newLimitedFixture returns a fixture that runs the viewer with an RLIMIT_DATA of 1.5 GiB and an RLIMIT_CPU of 20 s.
// Unlike a wall-clock timeout, these limits do not depend on machine load.
func newLimitedFixture(t *testing.T) *renderFixture {
	fixture := newParallelFixture(t)
	fixture.CommandPrefix = []string{"prlimit", fmt.Sprint("--data=", 1536<<20), "--cpu=20", "--core=0"}
	fixture.Env = append(fixture.Env, "LP_NUM_THREADS=2", "GOMAXPROCS=2") // few threads, because thread stacks count towards RLIMIT_DATA
	return fixture
}

func encodeZip(t testing.TB, name string, data []byte) []byte {
	return []byte(formattest.BuildZip(t, map[string]string{name: string(data)}))
}

// encodeNested3MF returns a 3MF in which each of levelCount objects instantiates the previous object twice.
func encodeNested3MF(t testing.TB, levelCount, triangleCount int) []byte {
	objects := `<object id="1"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices><triangles>` +
		strings.Repeat(`<triangle v1="0" v2="1" v3="2"/>`, triangleCount) + `</triangles></mesh></object>`
	for id := 1; id <= levelCount; id++ {
		objects += fmt.Sprintf(`<object id="%d"><components><component objectid="%d"/><component objectid="%[2]d"/></components></object>`, id+1, id)
	}
	return encodeZip(t, "3D/3dmodel.model", fmt.Appendf(nil,
		`<model><resources>%s</resources><build><item objectid="%d"/></build></model>`, objects, levelCount+1))
}

func addInstances(fixture *renderFixture, mesh, instanceCount int) {
	fixture.AddNode(`{"mesh": %d, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": %d}}}}`,
		mesh, fixture.AddFloats("VEC3", make([]float32, 3*instanceCount)...))
}

func TestFilesExceedingLimitsAreRejectedBeforeAllocation(t *testing.T) {
	t.Parallel()
	const gltfHeader, plyHeader = `{"asset": {"version": "2.0"}, `, "ply\nformat binary_little_endian 1.0\n"
	const positionProperties = "property float x\nproperty float y\nproperty float z\n"
	newTextEncoder := func(generate func() string) func(*renderFixture) []byte {
		return func(*renderFixture) []byte { return []byte(generate()) }
	}
	newGLBEncoder := func(build func(fixture *renderFixture)) func(*renderFixture) []byte {
		return func(fixture *renderFixture) []byte { build(fixture); return fixture.EncodeGLB() }
	}
	for name, testCase := range map[string]struct {
		cause  string
		encode func(fixture *renderFixture) []byte
	}{
		"buffer.gltf": {"4 GiB", newTextEncoder(func() string {
			return gltfHeader + `"buffers": [{"uri": "a.bin", "byteLength": 5000000000}], "bufferViews": [{"buffer": 0, "byteLength": 4}]}`
		})},
		"nesting.gltf": {"200", newTextEncoder(func() string { return gltfHeader + `"extras": ` + strings.Repeat("[", 1e6) })},
		"nodes.gltf":   {"5000000", newTextEncoder(func() string { return gltfHeader + `"nodes": [` + strings.Repeat("{},", 5e6) + "{}]}" })},
		"cycle.glb": {"nodes[", newGLBEncoder(func(fixture *renderFixture) {
			fixture.AddNode(`{"children": [1]}`)
			fixture.AddNode(`{"children": [0]}`)
		})},
		"count.glb": {"accessors[0]", newGLBEncoder(func(fixture *renderFixture) {
			fixture.AddMeshNode(jsonObject{}.WithAttribute("POSITION", fixture.Add("accessors",
				`{"bufferView": %d, "componentType": 5126, "type": "VEC3", "count": 300000000}`, fixture.AddBufferView(make([]byte, 36)))))
		})},
		"zeros.glb": {"no buffer view", newGLBEncoder(func(fixture *renderFixture) {
			fixture.AddMeshNode(jsonObject{}.WithAttribute("POSITION", fixture.Add("accessors", `{"componentType": 5126, "type": "VEC3", "count": 300000000}`)))
		})},
		"meshopt.glb": {"too short", newGLBEncoder(func(fixture *renderFixture) {
			fixture.AddMeshNode(fixture.NewTriangle().With("indices",
				addMeshoptIndices(fixture, "EXT_meshopt_compression", []byte{0xd1, 0, 0, 0, 0}, 999_999_999)))
		})},
		"primitives.glb": {"20000000", newGLBEncoder(func(fixture *renderFixture) {
			addInstances(fixture, fixture.AddMesh(slices.Repeat([]jsonObject{fixture.NewTriangle()}, 1000)...), 20001)
		})},
		"triangles.glb": {"2000000000", newGLBEncoder(func(fixture *renderFixture) {
			addInstances(fixture, fixture.AddMesh(fixture.NewTriangle().With("indices", fixture.AddIndices(slices.Repeat([]uint32{0, 1, 2}, 50000)...))), 50000)
		})},
		"targets.glb": {"200000000", newGLBEncoder(func(fixture *renderFixture) {
			mesh := fixture.AddMesh(slices.Repeat([]jsonObject{fixture.NewTriangle().With("targets", "["+strings.Repeat("{},", 999)+"{}]")}, 100)...)
			for range 2001 {
				fixture.AddNode(`{"mesh": %d}`, mesh)
			}
		})},
		"scale.glb": {"1e+100", newGLBEncoder(func(fixture *renderFixture) {
			for node := fixture.AddMeshNode(fixture.NewTriangle()); node < 12; {
				node = fixture.AddNode(`{"children": [%d], "scale": [1e30, 1e30, 1e30]}`, node)
			}
		})},
		"count.stl": {"4000000000", func(*renderFixture) []byte {
			return append(binary.LittleEndian.AppendUint32(make([]byte, 80), 4e9), make([]byte, 70)...)
		}},
		"count.ply": {"2000000000", newTextEncoder(func() string {
			return plyHeader + "element vertex 2000000000\n" + positionProperties + "end_header\n123456789012"
		})},
		"header.ply": {"header", newTextEncoder(func() string {
			return plyHeader + strings.Repeat("comment on and on\n", 20000) + "element vertex 0\nend_header\n"
		})},
		"list.ply": {"list", newTextEncoder(func() string {
			return plyHeader + "element vertex 1\n" + positionProperties + "element face 1\nproperty list uint uchar vertex_indices\nend_header\n" +
				strings.Repeat("\x00", 12) + "\x01\x00\x10\x00" + strings.Repeat("\x00", 1<<20+1)
		})},
		"directory.zip": {"directory", func(fixture *renderFixture) []byte {
			var archive bytes.Buffer
			writer := zip.NewWriter(&archive)
			for i := range 300 {
				_, err := writer.CreateHeader(&zip.FileHeader{Name: fmt.Sprint(i, ".obj"), Comment: strings.Repeat("x", 60000)})
				requireNoError(fixture.t, err)
			}
			requireNoError(fixture.t, writer.Close())
			return archive.Bytes()
		}},
		"line.obj": {"line", newTextEncoder(func() string { return "v 0 0 0\nf" + strings.Repeat(" 1", 4<<20) })},
		"bomb.zip": {"200 times", func(fixture *renderFixture) []byte { return encodeZip(fixture.t, "a.obj", make([]byte, 20<<20)) }},
		"nested.zip": {"archive", func(fixture *renderFixture) []byte {
			data := encodeZip(fixture.t, "a.obj", []byte("v 0 0 0\n"))
			for range 5 {
				data = encodeZip(fixture.t, "a.obj", data)
			}
			return data
		}},
		"components.3mf": {"limit", func(fixture *renderFixture) []byte { return encodeNested3MF(fixture.t, 40, 1) }},
		"triangles.3mf":  {"triangles", func(fixture *renderFixture) []byte { return encodeNested3MF(fixture.t, 20, 5000) }},
	} {
		t.Run(name, func(t *testing.T) {
			fixture := newLimitedFixture(t)
			fixture.WriteFile(name, testCase.encode(fixture))
			fixture.ExpectFailure(1, []string{name + ": ", testCase.cause}, "--output=out.png", name)
		})
	}
}

func TestFileSizeAndMemoryLimits(t *testing.T) {
	fixture := newLimitedFixture(t)
	requireNoError(t, os.Truncate(fixture.WriteFile("huge.stl", nil), 5<<30))
	fixture.ExpectFailure(1, []string{"huge.stl", "limit of 4.00 GiB"}, "--output=out.png", "huge.stl")

	fixture.AddMeshNode(fixture.NewPrimitive(make([]float32, 9*100_000)...))
	fixture.ExpectFailure(1, []string{"model.glb", "memory limit"}, "--memory-limit=1", "--output=out.png", fixture.writeModel())
	fixture.ExpectSuccess("--memory-limit=64", "--info", "model.glb")
}

func TestSharedAccessorIsNotDuplicated(t *testing.T) {
	fixture := newLimitedFixture(t)
	// Each primitive uses one triangle of a shared 12 MB accessor. A copy per primitive would take 4.8 GB.
	positions := append([]float32{-1, -1, 0, 1, -1, 0, 0, 1, 0}, make([]float32, 3<<20)...)
	primitive := fixture.NewPrimitive(positions...).With("indices", fixture.AddIndices(0, 1, 2))
	fixture.AddMeshNode(slices.Repeat([]gltftest.Object{primitive}, 400)...)
	fixture.ExpectSuccess("--resolution=8,8", "--output=out.png", fixture.writeModel())
}

func TestMorphTargetsCountTowardsMemoryLimit(t *testing.T) {
	fixture, positions := newLimitedFixture(t), make([]float32, 3<<20)
	target := fmt.Sprintf(`{"POSITION": %d}`, fixture.AddFloats("VEC3", positions...))
	fixture.AddMeshNode(fixture.NewPrimitive(positions...).With("targets", "["+strings.Repeat(target+",", 999)+target+"]"))
	fixture.ExpectFailure(1, []string{"model.glb", "memory limit"}, "--output=out.png", fixture.writeModel())
}

func TestInstancesCountTowardsMemoryLimit(t *testing.T) {
	fixture := newLimitedFixture(t)
	addInstances(fixture, fixture.AddMesh(slices.Repeat([]gltftest.Object{fixture.NewTriangle()}, 1000)...), 10_000)
	fixture.ExpectFailure(1, []string{"model.glb", "memory limit"}, "--memory-limit=1024", "--output=out.png", fixture.writeModel())
}

// encodePNGWithMismatchedSize returns a PNG that declares width×height in its IHDR chunk, but contains only one pixel.
func encodePNGWithMismatchedSize(width, height uint32) []byte {
	file := gltftest.EncodePNG(1, red)
	binary.BigEndian.PutUint32(file[16:], width)
	binary.BigEndian.PutUint32(file[20:], height)
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	return file
}

func TestOversizedImageSkipsOnlyItsTexture(t *testing.T) {
	fixture := newLimitedFixture(t)
	for _, size := range []uint32{16385, 16384, 16384, 16384} {
		fixture.AddMeshNode(fixture.newUnlitTexturedQuad(fixture.Add("textures", `{"source": %d}`,
			fixture.AddImage("image/png", encodePNGWithMismatchedSize(size, size)))))
	}
	result := fixture.ExpectSuccess(slices.Concat(baseFlags, frontViewFlags, []string{"--resolution=64,64", "--output=out.png", fixture.writeModel()})...)
	assertContainsAll(t, result.Stderr, "limit of 16384", "images/0", "images/3")
	assertColorRect(t, fixture.LoadImage("out.png"), white, -0.5, -0.5, 0.5, 0.5)
}

func TestImagesCountTowardsMemoryLimit(t *testing.T) {
	fixture := newLimitedFixture(t)
	fixture.AddMeshNode(fixture.newUnlitTexturedQuad(fixture.AddTexture(1024, slices.Repeat([]color.NRGBA{green}, 1<<20)...)))
	assertContainsAll(t, fixture.Run("--memory-limit=2", "--resolution=8,8", "--output=out.png", fixture.writeModel()).Stderr, "images[0]", "memory limit")
	assertSquareAt(t, fixture.renderFrontView("--memory-limit=32"), 0)
}

func TestLargeEnvironmentMapIsDownsampled(t *testing.T) {
	fixture := newLimitedFixture(t)
	// Each scanline is four run-length encoded channels that decode to a radiance of 0.5.
	scanline := "\x02\x02\x40\x00" + strings.Repeat(strings.Repeat("\xff\x80", 129)+"\x81\x80", 4)
	fixture.WriteFile("sky.hdr", []byte("#?RADIANCE\n\n-Y 16384 +X 16384\n"+strings.Repeat(scanline, 16384)))
	addLambertianPlane(fixture)
	assertColor(t, "plane", fixture.renderFrontView("--hdri-file=sky.hdr", "--light-intensity=1").GetCenterPixel(), encodeSRGB(newGray(0.5)), 2)
}

func TestNodeHierarchyDepthIsUnlimited(t *testing.T) {
	fixture := newLimitedFixture(t)
	const depth = 1 << 16
	for node := fixture.AddMeshNode(fixture.newUnlitQuad(green)); node < depth; {
		node = fixture.AddNode(`{"children": [%d], "translation": [%g, 0, 0]}`, node, 0.25/depth)
	}
	assertSquareAt(t, fixture.renderFrontView(), 0.25)
}
