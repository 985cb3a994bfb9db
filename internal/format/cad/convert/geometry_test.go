package convert_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/cad"
	"orbitviewer/internal/format/cad/cadtest"
	"orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

func computeSignedVolume(g *scene.Geometry) (volume float64) {
	for i := 0; i < len(g.Indices); i += 3 {
		volume += float64(g.Positions[g.Indices[i]].Dot(g.Positions[g.Indices[i+1]].Cross(g.Positions[g.Indices[i+2]]))) / 6
	}
	return volume
}

func computeEdgeLength(g *scene.Geometry) (length float64) {
	for i := 0; i < len(g.EdgeIndices); i += 2 {
		length += float64(g.Positions[g.EdgeIndices[i]].Sub(g.Positions[g.EdgeIndices[i+1]]).Len())
	}
	return length
}

func buildPart(addSolid func(*cadtest.STEP) cadtest.Entity) string {
	s := cadtest.NewSTEP(cadtest.Millimetre)
	s.AddProduct("part", addSolid(s))
	return s.EncodeText()
}

func buildSphere() string {
	return buildPart(func(s *cadtest.STEP) cadtest.Entity { return s.AddSphere(2) })
}

func TestSolidsHaveOutwardWindingAndNoDuplicateEdges(t *testing.T) {
	for _, c := range []struct {
		name, content      string
		volume, edgeLength float64
	}{
		{"cube", cadtest.BuildCube("part", cadtest.Millimetre, 2), 8, 24},
		{"inverted cube", cadtest.BuildCube("part", cadtest.Millimetre, -2), 8, 24},
		{"cylinder", buildPart(func(s *cadtest.STEP) cadtest.Entity { return s.AddFrustum(1, 1, 3) }), 3 * math.Pi, 4 * math.Pi},
		{"cone", buildPart(func(s *cadtest.STEP) cadtest.Entity { return s.AddFrustum(1, 2, 3) }), 7 * math.Pi, 6 * math.Pi},
	} {
		g, _ := formattest.GetFirstPrimitive(readSTEP.Open(t, c.content))
		assertRelativeError(t, c.name+" volume", computeSignedVolume(g), c.volume, 0.01)
		assertRelativeError(t, c.name+" edge length", computeEdgeLength(g), c.edgeLength, 0.01)
	}
}

func TestSphereNormalsAreRadial(t *testing.T) {
	g, _ := formattest.GetFirstPrimitive(readSTEP.Open(t, buildSphere()))
	formattest.AssertEqual(t, "edge index count", len(g.EdgeIndices), 0)
	for i, position := range g.Positions {
		if g.Normals[i].Sub(position.Normalize()).Len() > 0.005 {
			t.Fatalf("the normal at %v is %v, expected the radial direction", position, g.Normals[i])
		}
	}
}

func TestPolesHaveNoDegenerateTriangles(t *testing.T) {
	g, _ := formattest.GetFirstPrimitive(readSTEP.Open(t, buildSphere()))
	for i := 0; i < len(g.Indices); i += 3 {
		if a, b, c := g.Positions[g.Indices[i]], g.Positions[g.Indices[i+1]], g.Positions[g.Indices[i+2]]; a == b || b == c || c == a {
			t.Fatalf("triangle %d has the corners %v, %v and %v", i/3, a, b, c)
		}
	}
}

// Each face is a random star-shaped polygon with a hole. Many boundary edges are not Delaunay edges, so the test
// exercises the insertion of constraint segments.
func TestTriangulationPreservesAreaOfConcaveFaces(t *testing.T) {
	random, s := rand.New(rand.NewPCG(1, 2)), cadtest.NewSTEP(cadtest.Millimetre)
	var sheets []cadtest.Entity
	expectedArea, expectedTriangleCount := 0.0, 0
	for range 20 {
		loops := make([][]mgl64.Vec3, 2)
		for i, radius := range []float64{10, 1} {
			cornerCount := 8 + random.IntN(20)
			for corner := range cornerCount {
				sine, cosine := math.Sincos(float64(1-2*i) * 2 * math.Pi * float64(corner) / float64(cornerCount))
				loops[i] = append(loops[i], mgl64.Vec3{cosine, sine}.Mul(radius*(1+7*random.Float64())))
			}
			for corner, position := range loops[i] {
				expectedArea += position.Cross(loops[i][(corner+1)%cornerCount]).Z() / 2
			}
			expectedTriangleCount += cornerCount
		}
		sheets = append(sheets, s.AddSheet(loops...))
	}
	s.AddProduct("part", sheets...)
	g, _ := formattest.GetFirstPrimitive(readSTEP.Open(t, s.EncodeText()))
	assertRelativeError(t, "area", formattest.ComputeArea(g), expectedArea, 1e-5)
	formattest.AssertEqual(t, "triangle count", len(g.Indices)/3, expectedTriangleCount)
}

func TestEachFinerQualityAtLeastHalvesVolumeError(t *testing.T) {
	const exactVolume = 32 * math.Pi / 3
	previousError := 0.1 * exactVolume
	for _, quality := range source.ListTessellationQualities() {
		g, _ := formattest.GetFirstPrimitive(newReader(cad.STEP, quality).Open(t, buildSphere()))
		volumeError := math.Abs(exactVolume - computeSignedVolume(g))
		if volumeError > previousError/2 {
			t.Errorf("%s: volume error %v, expected at most %v", quality, volumeError, previousError/2)
		}
		previousError = volumeError
	}
}

func TestUnitsAreConvertedToMillimetres(t *testing.T) {
	for unit, size := range map[string]float64{cadtest.Millimetre: 1, cadtest.Inch: 25.4, cadtest.Metre: 1000} {
		assertModel(t, readSTEP.Open(t, cadtest.BuildCube("cube", unit, 1)), "cube<default>", mgl64.Vec3{}, mgl64.Vec3{size, size, size})
	}
}

func TestPartFarFromOriginPreservesPrecision(t *testing.T) {
	corner := mgl64.Vec3{1e7, 0, 0}
	model := readSTEP.Open(t, buildPart(func(s *cadtest.STEP) cadtest.Entity {
		solid, _ := s.AddCube("", corner, 0.3)
		return solid
	}))
	assertModel(t, model, "part<default>", corner, corner.Add(mgl64.Vec3{0.3, 0.3, 0.3}))
}
