package main_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// The renderer caches lighting, shadow maps and draw lists across frames. If a cache is not invalidated, the last image of
// a script depends on whether earlier images were rendered.
func TestImageDoesNotDependOnEarlierFrames(t *testing.T) {
	t.Parallel()
	commands := []string{
		"hide 0", "hide 1", "show-all", "isolate 1", "select 0", "toggle x-ray", "toggle section", "toggle explode 1", "toggle view clay",
		"toggle sun-intensity 2", "toggle light-rotation 90", "toggle floor-shadow", "toggle ambient-occlusion", "cycle-up", "look-from left",
	}
	sequences := [][]string{{"hide 0", "hide 1"}}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2 {
		sequence := make([]string, 6)
		for i := range sequence {
			sequence[i] = commands[random.IntN(len(commands))]
		}
		sequences = append(sequences, sequence)
	}
	for _, sequence := range sequences {
		t.Run(fmt.Sprint(sequence), func(t *testing.T) {
			fixture := newParallelFixture(t)
			cube := fixture.AddMesh(fixture.NewCube())
			fixture.AddNode(`{"mesh": %d}`, cube)
			fixture.AddNode(`{"mesh": %d, "translation": [1.2, 0.5, 0]}`, cube)
			modelPath := fixture.writeModel()
			renderLastImage := func(separator string) renderedImage {
				script := separator + strings.Join(sequence, separator) + "\nsettle\nscreenshot last.png\n"
				fixture.RunScript(script, modelPath, "--resolution=64,48", "--floor-shadow", "--shadows", "--ambient-occlusion")
				return fixture.LoadImage("last.png")
			}
			assertImagesMatch(t, "image after other images", renderLastImage("\nsettle\nscreenshot earlier.png\n"), renderLastImage("\nsettle\n"), 0)
		})
	}
}
