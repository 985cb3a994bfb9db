package tool

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/base/units"
	"orbitviewer/internal/config"
	"orbitviewer/internal/scene/measure"
)

func TestEveryKindOfOutdatedMeasurementIsMarked(t *testing.T) {
	for _, kind := range config.ListMeasureModes() {
		measurement := workspace.Measurement{Kind: kind, IsOutdated: true}
		for i := range kind.GetFeatureCount() {
			point := mgl64.Vec3{float64(i), float64(i * i), 1}
			feature := measure.Feature{Point: point, Normal: mgl64.Vec3{0, 0, 1}, Radius: 1, Path: []mgl64.Vec3{point, {5, 0, 0}}}
			measurement.Features = append(measurement.Features, workspace.AttachedFeature{Feature: feature})
		}
		display := measureDisplay{key: measureDisplayKey{formatter: units.Formatter{MetresPerUnit: 1}}}
		display.addMeasurement(new(workspace.Workspace), measurement)
		texts := []string{display.results[0].Value}
		for _, label := range display.overlay.Labels {
			texts = append(texts, label.Text)
		}
		for _, text := range texts {
			if !strings.HasSuffix(text, " (outdated)") {
				t.Errorf("%s: text = %q, expected the suffix (outdated)", kind, text)
			}
		}
	}
}
