package main_test

import (
	"image/color"
	"slices"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
)

// No material uses the image, so only the inspector decodes it. The decoded image uses 4 MiB.
func TestTexturePreviewCountsAgainstMemoryLimit(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewTriangle())
	fixture.AddImage("image/png", gltftest.EncodePNG(1024, slices.Repeat([]color.NRGBA{green}, 1024*1024)...))
	const click = "\nadvance 1\npress left\nadvance 1\nrelease left\nadvance 1\n"
	for limitFlag, isDecoded := range map[string]bool{"--memory-limit=16": true, "--memory-limit=3": false} {
		// The script clicks the Textures tab, and then the image's row.
		fixture.RunScript("move 515 20"+click+"move 620 100"+click+"screenshot out.png", "--panels", "--resolution=800,400", limitFlag, fixture.writeModel())
		if count, _ := fixture.LoadImage("out.png").FindColor(green, 0); isDecoded && count < 20_000 || !isDecoded && count > 0 {
			t.Errorf("%s: %d pixels show the image; expected it to be decoded: %v", limitFlag, count, isDecoded)
		}
	}
}
