//go:build linux

package main_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
)

var largeGridSize = flag.Int("large", 1000, "grid size of a large input: a mesh has this many vertices per side, and a texture has 4 times this many pixels per side")

const benchmarkResolutionFlag = "--resolution=1280,720"

// runForEachInput runs benchmark on each input, with a grid size of 16 and of *largeGridSize.
func runForEachInput(b *testing.B, inputs map[string]benchmarkInput, benchmark func(b *testing.B, fixture *renderFixture, arguments []string)) {
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		for i, gridSize := range []int{16, *largeGridSize} {
			b.Run(name+"/"+[]string{"small", "large"}[i], func(b *testing.B) {
				fixture := newSerialFixture(b)
				arguments := append(inputs[name](fixture, gridSize), benchmarkResolutionFlag)
				// This run fills the driver's shader cache. It also verifies that the viewer skips no part of the input as invalid.
				assertEqual(b, "warnings", fixture.ExpectSuccess(append(arguments, "--output=warm.png")...).Stderr, "")
				benchmark(b, fixture, arguments)
			})
		}
	}
}

func newCommandBenchmark(flags ...string) func(*testing.B, *renderFixture, []string) {
	return func(b *testing.B, fixture *renderFixture, arguments []string) {
		for b.Loop() {
			fixture.ExpectSuccess(slices.Concat(flags, arguments)...)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms")
	}
}

func BenchmarkInfo(b *testing.B) {
	runForEachInput(b, listFormatInputs(), newCommandBenchmark("--info"))
}

func BenchmarkRenderImage(b *testing.B) {
	inputs := listFormatInputs()
	maps.Copy(inputs, listRenderingInputs())
	runForEachInput(b, inputs, newCommandBenchmark("--output=out.png"))
}

func BenchmarkInteractiveFrame(b *testing.B) {
	runForEachInput(b, listRenderingInputs(), func(b *testing.B, fixture *renderFixture, arguments []string) {
		var report struct {
			Prepare float64 `json:"prepare_ms"`
			Median  float64 `json:"frame_ms_median"`
		}
		for b.Loop() {
			requireNoError(b, json.Unmarshal([]byte(fixture.ExpectSuccess(append(arguments, "--bench=12")...).Stdout), &report))
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(report.Median, "ms/frame")
		b.ReportMetric(report.Prepare, "ms-to-prepare")
	})
}

func selectRenderingInputs(names ...string) map[string]benchmarkInput {
	inputs := listRenderingInputs()
	maps.DeleteFunc(inputs, func(name string, _ benchmarkInput) bool { return !slices.Contains(names, name) })
	return inputs
}

func BenchmarkThousandPicks(b *testing.B) {
	runForEachInput(b, selectRenderingInputs("opaque", "points", "instances", "skin"), func(b *testing.B, fixture *renderFixture, arguments []string) {
		var script strings.Builder
		for i := range 1000 {
			fmt.Fprintln(&script, "pick", 440+i%40*10, 160+i/40*16)
		}
		newCommandBenchmark("--headless", "--script="+fixture.WriteFile("picks.txt", []byte(script.String())))(b, fixture, arguments)
	})
}

// BenchmarkWindow measures a window's frame time while the camera auto-rotates and clips play. The display's refresh rate
// limits the frame rate.
func BenchmarkWindow(b *testing.B) {
	inputs := selectRenderingInputs("opaque", "transmission", "points", "skin", "morph")
	runForEachInput(b, inputs, func(b *testing.B, fixture *renderFixture, arguments []string) {
		arguments = slices.DeleteFunc(arguments, func(flag string) bool { return strings.HasPrefix(flag, "--animation-time") })
		start := time.Now()
		window := fixture.OpenWindow(append(arguments, "--auto-rotate")...)
		startupDuration := time.Since(start)
		initialFrameCount := window.GetFrameCount()
		for b.Loop() {
			window.Execute("advance 0.5")
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(b.Elapsed().Seconds()*1000/float64(window.GetFrameCount()-initialFrameCount), "ms/frame")
		b.ReportMetric(startupDuration.Seconds()*1000, "ms-to-start-Xvfb-and-open")
	})
}
