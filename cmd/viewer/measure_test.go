package main_test

import (
	"image"
	"math"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/viewertest"
)

type measurementList struct {
	Measurements []struct {
		Kind                            string
		Points                          []vec3
		Distance, Length, Radius, Angle float64
	}
}

type sectionReport struct {
	Position, Area float64
	SquareMetres   float64 `json:"square_metres"`
	Open           bool
}

const washerSegmentCount = 48

// addWasher adds an annular cylinder with an outer radius of 0.4 and an inner radius of 0.2. Its axis runs from (x, 0, 0)
// to (x, 0, 0.25).
func addWasher(fixture *renderFixture, x float64) {
	profile := [...][2]float64{{0.4, 0}, {0.4, 0.25}, {0.2, 0.25}, {0.2, 0}}
	var positions []float32
	for segment := range washerSegmentCount {
		for side := range profile {
			for _, corner := range [...][2]int{{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}} {
				sin, cos := math.Sincos(2 * math.Pi * float64(segment+corner[0]) / washerSegmentCount)
				point := profile[(side+corner[1])%len(profile)]
				positions = append(positions, float32(point[0]*cos), float32(point[0]*sin), float32(point[1]))
			}
		}
	}
	fixture.AddNode(`{"name": "washer", "mesh": %d, "translation": [%g, 0, 0]}`, fixture.AddMesh(fixture.NewPrimitive(positions...)), x)
}

func newWasherFixture(t *testing.T) *renderFixture {
	fixture := newParallelFixture(t)
	addWasher(fixture, -0.5)
	addWasher(fixture, 0.5)
	return fixture
}

func TestClicksMeasureHolesAndTheDistanceBetweenTheirCenters(t *testing.T) {
	fixture := newWasherFixture(t)
	// One unit is 200 pixels. The first click is inside a hole, so its ray hits no surface.
	lines := fixture.RunScript("key M\nset measure-mode radius\n"+formatClickScript(100, 200)+formatClickScript(300, 245)+
		"set measure-mode distance\n"+formatClickScript(102, 203)+formatClickScript(297, 200)+
		"set measure-mode edge\n"+formatClickScript(300, 125)+"key Escape\nprint-measure\nset explode 0.25\nprint-measure\ndelete-measure 0\nkey Backspace\nprint-measure",
		buildFrontViewArguments("--resolution=400,400", fixture.writeModel())...)
	measurements := viewertest.ParseJSON[measurementList](t, lines[0]).Measurements
	if len(measurements) != 4 {
		t.Fatalf("measurements: actual %v, expected 4", measurements)
	}
	assertFloatNear(t, "radius of the first hole", measurements[0].Radius, 0.2)
	assertVectorNear(t, "center of the second hole", measurements[1].Points[0], vec3{0.5, 0, 0.25}, 1e-6)
	assertFloatNear(t, "distance between the centers", measurements[2].Distance, 1)
	assertFloatNear(t, "length of the outer edge", measurements[3].Length, 0.8*math.Pi)
	assertFloatNear(t, "distance when exploded", viewertest.ParseJSON[measurementList](t, lines[1]).Measurements[2].Distance, 1.5)
	remaining := viewertest.ParseJSON[measurementList](t, lines[2]).Measurements
	assertEqual(t, "kinds after two deletions", remaining[0].Kind+" "+remaining[len(remaining)-1].Kind, "radius distance")
}

func TestScriptMeasuresFacesAndSectionInPhysicalUnits(t *testing.T) {
	fixture := newWasherFixture(t)
	lines := fixture.RunScript("measure face -0.5 0.3 1\nmeasure face 0.8 0 -1\nmeasure point 0.8 0 3\nprint-measure\nprint-section\n"+
		"set section true\nset section-normal Z\nset section-position 1mm\nprint-section\nset section-normal -Z\nhide 0\nprint-section\n"+
		"set section-offset 0.5\nprint-section\nshow-all\nset section-normal X\nset section-position 0.5\nprint-section", "--units=cm", fixture.writeModel())
	measurements := viewertest.ParseJSON[measurementList](t, lines[0]).Measurements
	assertFloatNear(t, "distance between the faces", measurements[0].Distance, 0.25)
	assertVectorNear(t, "point", measurements[1].Points[0], vec3{0.8, 0, 0.25}, 1e-6)
	assertEqual(t, "report without a section", lines[1], "null")
	ringArea := washerSegmentCount * math.Sin(2*math.Pi/washerSegmentCount) * (0.4*0.4 - 0.2*0.2) / 2
	for i, expected := range []sectionReport{{Position: 0.1, Area: 2 * ringArea}, {Position: 0.1, Area: ringArea}, {Position: 0.0625, Area: ringArea}, {Position: 0.5, Area: 0.1}} {
		actual := viewertest.ParseJSON[sectionReport](t, lines[2+i])
		assertFloatNear(t, "position", actual.Position, expected.Position)
		assertFloatNear(t, "area", actual.Area, expected.Area)
		assertFloatNear(t, "area in square centimetres", actual.SquareMetres*1e4, expected.Area)
		assertEqual(t, "open", actual.Open, false)
	}
	for line, substring := range map[string]string{
		"measure bore 0 0 0": "not one of", "measure edge 1e300 0 0": "range", "delete-measure 0": "out of range", "set section-position 3 yards": "not a length",
		`restore-view-state {"camera": {"eye": [0, 0, 1], "view_angle": 30}, "measurements": [{"kind": "face"}]}`: "0 features",
	} {
		result := fixture.RunWithInput(line, "--headless", "--script=-", fixture.writeModel())
		assertEqual(t, "exit code of "+line, result.ExitCode, 2)
		assertContainsAll(t, result.Stderr, substring)
	}
}

func TestOutputImageIncludesSectionLegendOnlyWithFlag(t *testing.T) {
	fixture := newWasherFixture(t)
	flags := []string{"--resolution=300,300", "--section", "--section-normal=Z"}
	plain, annotated := fixture.renderFrontView(flags...), fixture.renderFrontView(append(flags, "--section-legend")...)
	count, bounds := annotated.FindPixels(func(x, y int) bool { return plain.NRGBAAt(x, y) == black && annotated.NRGBAAt(x, y) != black })
	if count < 3000 || !bounds.In(image.Rect(0, 230, 200, 300)) {
		t.Errorf("the legend covers %d pixels in %v, expected a card at the bottom left", count, bounds)
	}
}

func TestInfoLabelsSizeInTheDisplayUnit(t *testing.T) {
	fixture := newWasherFixture(t)
	for flags, expected := range map[string]string{
		"--units=auto": "X 1.8 × Y 0.8 × Z 0.25 m\n", "--units=in": "X 1.8 × Y 0.8 × Z 0.25 in\n", "--units=in --display-units=mm": "X 45.72 × Y 20.32 × Z 6.35 mm\n",
	} {
		assertContainsAll(t, fixture.ExpectSuccess(append(strings.Fields(flags), "--info", fixture.writeModel())...).Stdout, expected)
	}
}
