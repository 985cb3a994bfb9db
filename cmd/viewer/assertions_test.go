package main_test

import (
	"image"
	"image/color"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/viewertest"
)

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func assertEqual[T comparable](t testing.TB, description string, actual, expected T) {
	t.Helper()
	if actual != expected {
		t.Errorf("%s: actual %v, expected %v", description, actual, expected)
	}
}

func assertContainsAll(t testing.TB, text string, substrings ...string) {
	t.Helper()
	for _, substring := range substrings {
		if !strings.Contains(text, substring) {
			t.Errorf("substring %q not found in:\n%s", substring, text)
		}
	}
}

func assertFloatNear(t *testing.T, description string, actual, expected float64) {
	t.Helper()
	if !(math.Abs(actual-expected) < 1e-6) {
		t.Errorf("%s: actual %v, expected %v", description, actual, expected)
	}
}

func assertVectorNear(t testing.TB, description string, actual, expected vec3, tolerance float64) {
	t.Helper()
	if !(actual.Sub(expected).Len() <= tolerance) {
		t.Errorf("%s: actual %v, expected %v", description, actual, expected)
	}
}

func assertColor(t testing.TB, description string, actual, expected color.NRGBA, tolerance int) {
	t.Helper()
	if viewertest.GetColorDistance(actual, expected) > tolerance {
		t.Errorf("%s: actual %v, expected %v", description, actual, expected)
	}
}

// assertColorRect asserts that fillColor covers exactly the given rectangle in front view coordinates.
func assertColorRect(t testing.TB, frame renderedImage, fillColor color.NRGBA, left, bottom, right, top float64) {
	t.Helper()
	expected := image.Rectangle{projectToPixel(frame, left, top), projectToPixel(frame, right, bottom)}
	if count, bounds := frame.FindColor(fillColor, 3); bounds != expected || count != expected.Dx()*expected.Dy() {
		t.Errorf("color %v covers %d pixels in %v, expected all of %v; see %s", fillColor, count, bounds, expected, frame.SaveArtifact(t, "rect"))
	}
}

// assertSquareAt asserts that the green pixels form a unit square centred at (x, 0) in front view coordinates.
func assertSquareAt(t *testing.T, frame renderedImage, x float64) {
	t.Helper()
	assertColorRect(t, frame, green, x-0.5, -0.5, x+0.5, 0.5)
}

func assertColorAbsent(t testing.TB, frame renderedImage, unexpected color.NRGBA) {
	t.Helper()
	if count, bounds := frame.FindColor(unexpected, 3); count > 0 {
		t.Errorf("color %v covers %d pixels in %v, expected 0; see %s", unexpected, count, bounds, frame.SaveArtifact(t, "unexpected"))
	}
}

// assertImagesMatch asserts that at most maxDifferenceCount pixels differ by more than 3 in any channel. A nonzero count
// allows for rasterisation differences at edges.
func assertImagesMatch(t testing.TB, description string, actual, expected renderedImage, maxDifferenceCount int) {
	t.Helper()
	if actual.Rect != expected.Rect {
		t.Errorf("%s: image bounds are %v, expected %v", description, actual.Rect, expected.Rect)
	} else if count := actual.CountDifferences(expected, 3); count > maxDifferenceCount {
		t.Errorf("%s: %d pixels differ between %s and %s", description, count,
			actual.SaveArtifact(t, description+" actual"), expected.SaveArtifact(t, description+" expected"))
	}
}

// assertDirectoryEntries asserts that the sorted entry names of directory equal expected. It ignores .cache, which the
// graphics driver creates.
func assertDirectoryEntries(fixture *renderFixture, directory string, expected ...string) {
	fixture.t.Helper()
	entries, err := os.ReadDir(fixture.GetPath(directory))
	var actual []string
	for _, entry := range entries {
		if entry.Name() != ".cache" {
			actual = append(actual, entry.Name())
		}
	}
	if err != nil || !slices.Equal(actual, expected) {
		fixture.t.Errorf("directory %s contains %q (error %v), expected %q", directory, actual, err, expected)
	}
}
