package threeds

import (
	"slices"
	"testing"

	"orbitviewer/internal/format/assimp/assimptest"
)

func FuzzPrepare(f *testing.F) {
	f.Add([]byte(assimptest.Build3DS(assimptest.Mesh{
		Name: "mesh", Material: "paint", Positions: [][3]float32{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, Faces: [][4]uint16{{0, 1, 2}, {2, 1, 0}}, SmoothingGroups: []uint32{0, 1},
	}.ToChunk(), nil)))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = slices.Clone(data)
		meshes, prepared := Prepare(data), slices.Clone(data)
		if !slices.Equal(Prepare(data), meshes) || !slices.Equal(data, prepared) {
			t.Error("a second call changed the meshes or the data")
		}
	})
}
