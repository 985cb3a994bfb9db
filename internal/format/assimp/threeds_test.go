package assimp_test

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/format/assimp"
	"orbitviewer/internal/format/assimp/assimptest"
	"orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
)

// The 3DS chunk IDs.
const (
	chunkPercentage    = 0x0030
	chunkMasterScale   = 0x0100
	chunkObject        = 0x4000
	chunkCamera        = 0x4700
	chunkMaterial      = 0xafff
	chunkMaterialName  = 0xa000
	chunkTransparency  = 0xa050
	chunkDiffuseMap    = 0xa200
	chunkMapPath       = 0xa300
	chunkMapUScale     = 0xa354
	chunkMapVScale     = 0xa356
	chunkMapUOffset    = 0xa358
	chunkMapRotation   = 0xa35c
	chunkMeshNode      = 0xb002
	chunkNodeHeader    = 0xb010
	chunkPositionTrack = 0xb020
)

// newCornerMesh returns two perpendicular triangles that share an edge, with the normals +Z and +Y.
func newCornerMesh(smoothingGroups ...uint32) assimptest.Mesh {
	return assimptest.Mesh{
		Name: "corner", Positions: [][3]float32{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, Faces: [][4]uint16{{0, 1, 2}, {0, 3, 1}}, SmoothingGroups: smoothingGroups,
	}
}

func Test3DSSmoothingGroups(t *testing.T) {
	diagonal := mgl32.Vec3{0, 1, 1}.Normalize()
	for _, testCase := range []struct {
		groups      []uint32
		firstNormal []float32 // nil for flat shading
	}{
		{nil, nil}, {[]uint32{0, 0}, nil}, {[]uint32{1, 3}, diagonal[:]}, {[]uint32{1, 2}, []float32{0, 0, 1}}, {[]uint32{0, 1}, []float32{0, 0, 1}},
	} {
		g, _ := formattest.GetFirstPrimitive(newReader(assimp.ThreeDS).Open(t, assimptest.Build3DS(newCornerMesh(testCase.groups...).ToChunk(), nil)))
		var firstNormal []float32
		if g.Normals != nil {
			firstNormal = g.Normals[0][:]
		}
		assertNear(t, fmt.Sprint("groups ", testCase.groups), firstNormal, testCase.firstNormal...)
	}
}

func Test3DSNamesMaterialsAndCamera(t *testing.T) {
	chunk, mesh := assimptest.BuildChunk, newCornerMesh()
	mesh.Name, mesh.Material = "pi\xe8ce", "paint"
	content := assimptest.Build3DS(slices.Concat(
		chunk(chunkMasterScale, float32(1/0.0254)), // inches per metre
		chunk(chunkMaterial, chunk(chunkMaterialName, "paint"), chunk(chunkTransparency, chunk(chunkPercentage, uint16(25))),
			chunk(chunkDiffuseMap, chunk(chunkMapPath, "COLOUR.PNG"))),
		mesh.ToChunk(),
		chunk(chunkObject, "eye", chunk(chunkCamera, [8]float32{0, -5, 0, 0, 0, 0, 0, 18})), // position, target, roll, focal length
	), nil)
	model := newReader(assimp.ThreeDS).OpenWithFiles(t, "model.3ds", map[string]string{"model.3ds": content, "colour.png": encodePNG(t, color.NRGBA{255, 0, 0, 255})})
	_, m := formattest.GetFirstPrimitive(model)
	assertSlice(t, "names", []string{model.Nodes[0].Name, m.Name, model.Images[m.Textures[scene.BaseColorMap].Image].Name}, "pièce", "paint", "colour.png")
	assertSlice(t, "up axis and unit", append(model.Up[:], model.MetresPerUnit), 0, 0, 1, 1)
	assertNear(t, "base colour", m.BaseColor[:], 1, 1, 1, 0.75)
	assertBounds(t, model, scene.None, 0, vector{}, vector{1, 1, 1})
	assertCameraPose(t, model, vector{0, -5, 0}, vector{0, 1, 0})
	assertNear(t, "view angle", []float32{model.Cameras[0].ViewAngle}, float32(2*math.Atan(0.75)))
}

func Test3DSTextureTransformPivotIsImageCentre(t *testing.T) {
	for _, c := range []struct {
		uScale, vScale, uOffset, degrees float32
		expectedUV                       [2]float32 // the transformed value of the UV (1, 0.5)
		isSheared                        bool
	}{
		{uScale: 2, vScale: 3, uOffset: 0.25, expectedUV: [2]float32{1, 0.5}},
		{uScale: 2, vScale: 2, degrees: 45, expectedUV: [2]float32{0.5 + math.Sqrt2/2, 0.5 + math.Sqrt2/2}},
		{uScale: 2, vScale: 4, uOffset: 0.25, degrees: 90, expectedUV: [2]float32{0.5, 1.5}},
		{uScale: 2, vScale: 4, degrees: 45, isSheared: true},
	} {
		chunk, mesh := assimptest.BuildChunk, newCornerMesh()
		mesh.Material = "paint"
		content := assimptest.Build3DS(slices.Concat(chunk(chunkMaterial, chunk(chunkMaterialName, "paint"), chunk(chunkDiffuseMap, chunk(chunkMapPath, `maps\a.png`),
			chunk(chunkMapUScale, c.uScale), chunk(chunkMapVScale, c.vScale), chunk(chunkMapUOffset, c.uOffset), chunk(chunkMapRotation, c.degrees))), mesh.ToChunk()), nil)
		model := newReader(assimp.ThreeDS).OpenWithFiles(t, "model.3ds", map[string]string{"model.3ds": content, "maps/a.png": encodePNG(t, color.NRGBA{A: 255})})
		if c.isSheared {
			formattest.AssertDiagnostic(t, model.Report, `material "paint": the shear of a rotated texture`)
			continue
		}
		_, m := formattest.GetFirstPrimitive(model)
		texture := m.Textures[scene.BaseColorMap]
		uv := mgl32.Rotate2D(-texture.Rotation).Mul2x1(mgl32.Vec2{texture.Scale[0], 0.5 * texture.Scale[1]}).Add(texture.Offset)
		assertNear(t, fmt.Sprintf("UV for %+v", c), uv[:], c.expectedUV[:]...)
		formattest.AssertEqual(t, "diagnostic count", len(model.Report.ListDiagnostics()), 0)
	}
}

func Test3DSAnimatedInstances(t *testing.T) {
	chunk := assimptest.BuildChunk
	buildNode := func(finalPosition [3]float32) []byte {
		return chunk(chunkMeshNode, chunk(chunkNodeHeader, "corner", [3]uint16{2: math.MaxUint16}), // the parent index MaxUint16 means no parent
			// The track has a 10-byte header, a key count, and keys at frames 0 and 60 (frame, flags, position).
			chunk(chunkPositionTrack, [10]byte{}, uint32(2), uint32(0), uint16(0), [3]float32{}, uint32(60), uint16(0), finalPosition))
	}
	model := newReader(assimp.ThreeDS).Open(t, assimptest.Build3DS(newCornerMesh().ToChunk(), slices.Concat(buildNode([3]float32{4, 0, 0}), buildNode([3]float32{0, 0, -6}))))
	formattest.AssertEqual(t, "mesh count", len(model.Meshes), 1)
	assertBounds(t, model, 0, 1, vector{0, 0, -3}, vector{3, 1, 1})
}

func Test3DSErrors(t *testing.T) {
	newReader(assimp.ThreeDS).AssertRejects(t, assimptest.Build3DS(newCornerMesh().ToChunk(), nil)[:40], 0, "3DS file rejected by Assimp: ")
}
