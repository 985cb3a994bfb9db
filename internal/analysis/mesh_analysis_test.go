package analysis

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/geometry/geometrytest"
	"orbitviewer/internal/scene"
)

func newTestAnalyzer(model *scene.Model) *Analyzer {
	return NewAnalyzer(model, Options{WeldTolerance: AutoWeldTolerance, MemoryBytes: 1 << 30})
}

// newBox returns a box of 1 × 2 × 3 with a corner at the origin.
func newBox() *scene.Geometry { return geometrytest.GenerateBox(mgl32.Vec3{}, mgl32.Vec3{1, 2, 3}) }

func TestMeshAnalysisOfKnownShapes(t *testing.T) {
	identity, withoutSide, morphed := mgl64.Ident4(), newBox(), newBox()
	withoutSide.Indices, morphed.MorphTargets = withoutSide.Indices[6:], []scene.MorphTarget{{Positions: morphed.Positions}}
	cavity := geometrytest.ReverseWinding(geometrytest.GenerateBox(mgl32.Vec3{0.25, 0.5, 0.5}, mgl32.Vec3{0.75, 1.5, 1.5}), 12)
	newModel := func(g *scene.Geometry, transforms ...mgl64.Mat4) *scene.Model {
		return geometrytest.NewModel([]*scene.Geometry{g}, transforms...)
	}
	morphedModel, instancedModel := newModel(morphed, identity), newModel(newBox(), identity)
	morphedModel.Nodes[0].Weights, instancedModel.Nodes[0].Instances = []float32{1}, []mgl64.Mat4{identity, mgl64.Translate3D(10, 0, 0)}
	center := &mgl64.Vec3{0.5, 1, 1.5}
	for name, c := range map[string]struct {
		model    *scene.Model
		expected MeshAnalysis
		message  string
	}{
		"box":    {newModel(newBox(), identity), MeshAnalysis{Area: 22, Volume: 6, CenterOfMass: center, ShellCount: 1, IsWatertight: true}, ""},
		"cavity": {geometrytest.NewModel([]*scene.Geometry{newBox(), cavity}, identity), MeshAnalysis{Area: 26, Volume: 5.5, CenterOfMass: &mgl64.Vec3{0.5, 1, 8.5 / 5.5}, ShellCount: 2, IsWatertight: true}, ""},
		"mirrored far from the origin": {
			newModel(newBox(), mgl64.Translate3D(6e6, 0, 0).Mul4(mgl64.Scale3D(-2, 2, 2))),
			MeshAnalysis{Area: 88, Volume: 48, CenterOfMass: &mgl64.Vec3{6e6 - 1, 2, 3}, ShellCount: 1, IsWatertight: true}, "",
		},
		"stretched": {newModel(newBox(), mgl64.Scale3D(6, 3, 2)), MeshAnalysis{Area: 216, Volume: 216, CenterOfMass: &mgl64.Vec3{3, 3, 3}, ShellCount: 1, IsWatertight: true}, ""},
		"morphed":   {morphedModel, MeshAnalysis{Area: 88, Volume: 48, CenterOfMass: &mgl64.Vec3{1, 2, 3}, ShellCount: 1, IsWatertight: true}, ""},
		"instanced": {instancedModel, MeshAnalysis{Area: 44, Volume: 12, CenterOfMass: &mgl64.Vec3{5.5, 1, 1.5}, ShellCount: 2, IsWatertight: true}, ""},
		"hole":      {newModel(withoutSide, identity), MeshAnalysis{Area: 16, Volume: 6, CenterOfMass: center, ShellCount: 1, OpenEdgeCount: 4}, "not watertight; open edges: 4"},
		"flipped side": {
			newModel(geometrytest.ReverseWinding(newBox(), 4), identity),
			MeshAnalysis{Area: 22, Volume: 6, CenterOfMass: center, ShellCount: 1, IsWatertight: true, FlippedEdgeCount: 8}, "opposite winding: 8",
		},
		"inside out": {
			newModel(geometrytest.ReverseWinding(newBox(), 12), identity),
			MeshAnalysis{Area: 22, Volume: 6, CenterOfMass: center, ShellCount: 1, IsWatertight: true, InvertedMeshCount: 1}, "inside out",
		},
	} {
		c.model.IsPrintFormat = true
		actual, err := newTestAnalyzer(c.model).AnalyzeMeshes(parallel.NewTask(t.Context(), false))
		if err != nil {
			t.Fatal(err)
		}
		getCounts := func(m *MeshAnalysis) [5]int {
			return [...]int{m.ShellCount, m.OpenEdgeCount, m.NonManifoldEdgeCount, m.FlippedEdgeCount, m.InvertedMeshCount}
		}
		difference := math.Abs(actual.Area-c.expected.Area) + math.Abs(actual.Volume-c.expected.Volume) + actual.CenterOfMass.Sub(*c.expected.CenterOfMass).Len()
		if !(difference < 1e-6) || getCounts(actual) != getCounts(&c.expected) || actual.IsWatertight != c.expected.IsWatertight {
			t.Errorf("%s: analysis is %+v at %v, expected %+v at %v", name, actual, actual.CenterOfMass, c.expected, c.expected.CenterOfMass)
		}
		if warnings := strings.Join(new(Summary).WithAnalysis(actual).Warnings, "\n"); !strings.Contains(warnings, c.message) || c.message == "" && warnings != "" {
			t.Errorf("%s: warnings are %q, expected %q", name, warnings, c.message)
		}
	}
}

func TestTorusHasPappusAreaAndVolume(t *testing.T) {
	actual, err := newTestAnalyzer(geometrytest.NewModel([]*scene.Geometry{geometrytest.GenerateTorus(200)}, mgl64.Ident4())).AnalyzeMeshes(parallel.NewTask(t.Context(), false))
	area, volume := 4*math.Pi*math.Pi*0.3, 2*math.Pi*math.Pi*0.3*0.3
	if err != nil || math.Abs(actual.Area/area-1) > 1e-3 || math.Abs(actual.Volume/volume-1) > 1e-3 || *actual.CenterOfMass != (mgl64.Vec3{}) {
		t.Errorf("analysis is %+v with error %v, expected area %v and volume %v at the origin", actual, err, area, volume)
	}
}

func TestOpenSheetHasNoVolumeAndNoDiagnosticOutsidePrintFormats(t *testing.T) {
	sheet := newBox()
	sheet.Indices = sheet.Indices[:6]
	analyzer, task := newTestAnalyzer(geometrytest.NewModel([]*scene.Geometry{sheet}, mgl64.Ident4(), mgl64.HomogRotate3DY(1))), parallel.NewTask(t.Context(), false)
	actual, err := analyzer.AnalyzeMeshes(task)
	if err != nil || actual.Volume != 0 || actual.CenterOfMass != nil || actual.OpenEdgeCount != 8 || actual.Diagnostics != nil {
		t.Errorf("analysis is %+v with error %v, expected 8 open edges, no volume and no diagnostic", actual, err)
	}
	cached := slices.Clone(analyzer.adjacencies)
	if edges, err := analyzer.FindFeatureEdges(task); err != nil || edges.Counts != [4]int{0, 8} || !slices.Equal(analyzer.adjacencies, cached) {
		t.Errorf("edge counts are %v with error %v, expected 8 open edges from the cached adjacency", edges.Counts, err)
	}
}

func TestAnalysisRespectsMemoryLimit(t *testing.T) {
	analyzer := NewAnalyzer(geometrytest.NewModel([]*scene.Geometry{geometrytest.GenerateTorus(100)}, mgl64.Ident4()), Options{MemoryBytes: 1 << 20})
	if _, err := analyzer.AnalyzeMeshes(parallel.NewTask(t.Context(), false)); err == nil || !strings.Contains(err.Error(), "20000 triangles need 1.2 MiB") {
		t.Errorf("error is %v, expected an error that names the triangle count and the memory", err)
	}
}
