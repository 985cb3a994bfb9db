package gltf

import (
	"testing"

	"orbitviewer/internal/testutil/gltftest"
)

func benchmarkFile(b *testing.B, file *gltftest.Builder) {
	data := file.EncodeGLB()
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		m, err := readBytes(data)
		if err == nil {
			err = publishGeometry(m)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkManySmallMeshes(b *testing.B) {
	file := gltftest.New()
	for i := range 10_000 {
		file.AddNode(`{"mesh": %d, "translation": [%f, 0.5, 1.25]}`, file.AddMesh(file.NewCube()), float64(i)/7)
	}
	benchmarkFile(b, file)
}

func BenchmarkOneLargeMesh(b *testing.B) {
	const vertexCount = 1_000_000
	positions, indices := make([]float32, 3*vertexCount), make([]uint32, 6*vertexCount)
	for i := range positions {
		positions[i], indices[2*i] = float32(i%1001), uint32(i/3)
	}
	file := gltftest.New()
	file.AddMeshNode(file.NewPrimitive(positions...).With("indices", file.AddIndices(indices...)))
	benchmarkFile(b, file)
}
