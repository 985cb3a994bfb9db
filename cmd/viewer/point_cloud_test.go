package main_test

import (
	"slices"
	"testing"

	"orbitviewer/internal/format/las/lastest"
)

func TestSparsePointCloudUsesAutomaticPointSizeUnlessOverridden(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.WriteFile("sparse.obj", []byte("v 0 0 0 1 0 0\nv 0.5 0 0 1 0 0\nv 0 0.5 0 1 0 0\n"))
	countCoveredPixels := func(flags ...string) int {
		fixture.ExpectSuccess(slices.Concat(baseFlags, frontViewFlags, flags,
			[]string{"--anti-aliasing=false", "--resolution=100,100", "--output=out.png", "sparse.obj"})...)
		backgroundCount, _ := fixture.LoadImage("out.png").FindColor(black, 0)
		return 100*100 - backgroundCount
	}
	assertEqual(t, "pixel count of 3 points, with automatic and explicit size",
		[2]int{countCoveredPixels(), countCoveredPixels("--point-size=1")}, [2]int{27, 3})
}

func TestLASUsesEyeDomeLightingUnlessOverridden(t *testing.T) {
	fixture := newParallelFixture(t)
	const pointsPerSide = 60
	file := lastest.File{MinorVersion: 2, Offset: [3]float64{500_000, 6_000_000}}
	for i := range int32(pointsPerSide * pointsPerSide) {
		x, y := i%pointsPerSide, i/pointsPerSide
		file.Points = append(file.Points, lastest.Point{X: x, Y: y, Z: y / 20 * 10})
	}
	fixture.WriteFile("a.las", []byte(file.Encode()))
	fixture.WriteFile("b.off", []byte("OFF\n6 2 0\n0 0 0\n2 0 0\n0 2 0\n0 0 1\n1 0 1\n0 1 1\n3 0 1 2\n3 3 4 5\n"))
	renderAfter := func(commands string, flags ...string) renderedImage {
		fixture.RunScript(commands+"\nscreenshot out.png", append(flags, "--resolution=120,120", "a.las")...)
		return fixture.LoadImage("out.png")
	}
	automatic, disabled := renderAfter(""), renderAfter("", "--eye-dome=false")
	assertEqual(t, "the default differs from --eye-dome=false", automatic.CountDifferences(disabled, 8) > 50, true)
	assertEqual(t, "differences from --eye-dome", automatic.CountDifferences(renderAfter("", "--eye-dome"), 0), 0)
	assertEqual(t, "differences after a toggle and a reload", disabled.CountDifferences(renderAfter("toggle eye-dome\nreload"), 0), 0)
	assertEqual(t, "differences in the next file", renderAfter("open b.off").CountDifferences(renderAfter("open b.off", "--eye-dome=false"), 0), 0)
}
