package builder

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/scene"
)

func TestChooseOriginIgnoresOutliers(t *testing.T) {
	samples := []mgl64.Vec3{{0, 0, 1e30}, {500000.2, -4e6, 3}, {500000.4, -4e6, 4}, {math.NaN(), -4e6, 5}}
	ft.AssertEqual(t, "origin", ChooseOrigin(samples), mgl64.Vec3{500000, -4e6, 0})
}

func TestChooseOriginPreservesFinestDetail(t *testing.T) {
	generateGrid := func(corner mgl64.Vec3, cellsPerSide int, spacing float64) (vertices []mgl64.Vec3) {
		points, _ := ft.GenerateGrid(cellsPerSide)
		for _, point := range points {
			vertices = append(vertices, corner.Add(scene.ToFloat64(point).Mul(spacing)))
		}
		return vertices
	}
	mapPosition := mgl64.Vec3{500000, 5000000, 0}
	for name, testCase := range map[string]struct {
		otherVertices, detail []mgl64.Vec3
		expected              mgl64.Vec3
	}{
		"zero vertices":                {make([]mgl64.Vec3, 1000), generateGrid(mapPosition, 1, 0.1), mapPosition},
		"near-zero pair":               {[]mgl64.Vec3{{1e-9, 0, 0}, {2e-9, 0, 0}}, generateGrid(mapPosition, 4, 100), mapPosition.Add(mgl64.Vec3{200, 200, 0})},
		"distant ground plane":         {generateGrid(mgl64.Vec3{-50000, -50000, -1}, 30, 10), generateGrid(mgl64.Vec3{}, 1, 0.001)[:3], mgl64.Vec3{}},
		"part on a large ground plane": {generateGrid(mapPosition.Sub(mgl64.Vec3{9e4, 9e4, 0}), 30, 4000), generateGrid(mapPosition, 1, 0.01), mapPosition},
		"no valid sample":              {[]mgl64.Vec3{{math.Inf(1), 0, 0}}, nil, mgl64.Vec3{}},
	} {
		ft.AssertEqual(t, name, ChooseOrigin(slices.Concat(testCase.otherVertices, testCase.detail)), testCase.expected)
	}
}

func TestSampleIndicesAscendFromFirstToLast(t *testing.T) {
	for _, count := range []int{1, 3, 5, 64, 65, 1000, 1 << 30} {
		indices := slices.Collect(IterateSampleIndices(count, 64))
		if indices[0] != 0 || indices[len(indices)-1] != count-1 || len(indices) < min(count, 64) || len(indices) > 68 ||
			!slices.IsSorted(indices) || len(slices.Compact(slices.Clone(indices))) != len(indices) {
			t.Errorf("count %d: indices %v", count, indices)
		}
	}
}

func TestDefaultMaterialIsUnlitOnlyWithBakedLighting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	addNoise := func(color Color, amplitude int) Color {
		for channel := range 3 {
			color[channel] = QuantizeChannel(float64(int(color[channel])+random.IntN(2*amplitude+1)-amplitude) / 255)
		}
		return color
	}
	computeScanColor := func(x, y float64) Color {
		shading := 0.6 + 0.3*math.Sin(x/7)*math.Cos(y/9)
		return Color{uint8(230 * shading), uint8((150 + x) * shading), uint8((100 + y) * shading), 255}
	}
	palette := []Color{{200, 30, 30, 255}, {30, 200, 30, 255}, {30, 30, 200, 255}, {220, 220, 220, 255}}
	points, triangles := ft.GenerateGrid(63)
	for name, testCase := range map[string]struct {
		getColor func(x, y float64) Color
		expected scene.MaterialFeatures
	}{
		"scan":                  {computeScanColor, scene.Unlit},
		"scan with noise":       {func(x, y float64) Color { return addNoise(computeScanColor(x, y), 20) }, scene.Unlit},
		"palette":               {func(x, _ float64) Color { return palette[int(x)/16] }, 0},
		"palette with noise":    {func(x, _ float64) Color { return addNoise(palette[int(x)/16], 8) }, 0},
		"one colour with noise": {func(_, _ float64) Color { return addNoise(Color{180, 120, 90, 255}, 4) }, 0},
		"random colours":        {func(_, _ float64) Color { return addNoise(Color{128, 128, 128, 255}, 127) }, 0},
	} {
		g := new(scene.Geometry)
		for _, point := range points {
			g.ByteColors = append(g.ByteColors, testCase.getColor(float64(point[0]), float64(point[1])))
		}
		for _, triangle := range triangles {
			g.Indices = append(g.Indices, uint32(triangle[0]), uint32(triangle[1]), uint32(triangle[2]))
		}
		ft.AssertEqual(t, name, NewDefaultMaterial(Primitive{Geometry: g}).Features, testCase.expected)
	}
	faceColored := new(scene.Geometry)
	for i := range uint32(2000) {
		color := addNoise(Color{128, 128, 128, 255}, 127)
		faceColored.ByteColors, faceColored.Indices = append(faceColored.ByteColors, color, color, color), append(faceColored.Indices, 3*i, 3*i+1, 3*i+2)
	}
	ft.AssertEqual(t, "random face colours", NewDefaultMaterial(Primitive{Geometry: faceColored}).Features, 0)
}
