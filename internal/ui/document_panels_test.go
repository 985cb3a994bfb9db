//go:build darwin || (amd64 && (linux || windows))

package ui

import (
	"errors"
	"image"
	"image/color"
	"reflect"
	"slices"
	"testing"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/testutil/gltftest"
)

func TestVisibilityChangeUpdatesTriangleCountDuringPlayback(t *testing.T) {
	fixture := newUIFixture(t, loadCompleteDocument(t))
	fixture.state.IsPlaying = true
	for _, expected := range []int{3, 0, 3} {
		fixture.state.Primary.Pose.SetHidden(1, expected == 0)
		if fixture.buildUntilIdle(); fixture.stats.counts.TriangleCount != expected {
			t.Errorf("triangle count = %d, expected %d", fixture.stats.counts.TriangleCount, expected)
		}
	}
}

func TestClipDropdownHasAllClipsItemWhenClipsShareTarget(t *testing.T) {
	model := loadCompleteDocument(t).Model
	model.Clips = slices.Repeat(model.Clips, 2)
	fixture := newUIFixture(t, newDocument(model))
	fixture.state.Settings.Panels = true
	// Open the clip dropdown at (100, 672), and click each of its three items.
	for _, y := range []float64{590, 614, 638} {
		fixture.sendEvents(newMoveEvent(100, 672), leftPress, leftRelease, newMoveEvent(100, y), leftPress, leftRelease)
	}
	expected := []command.Command{
		command.New(command.Set, "animation", "-1"), command.New(command.Set, "animation", "0"), command.New(command.Set, "animation", "1"),
	}
	if !reflect.DeepEqual(fixture.emitted, expected) {
		t.Errorf("the items emitted %q, expected %q", fixture.emitted, expected)
	}
}

func TestImageDecodingReservesAndReleasesMemory(t *testing.T) {
	const size = 64
	data := gltftest.EncodePNG(size, make([]color.NRGBA, size*size)...)
	document := newChainDocument(1)
	document.Model.Images = []scene.Image{{Read: func() ([]byte, error) { return data, nil }}}
	errOverLimit := errors.New("memory limit exceeded")
	var availableBytes int64
	document.ReserveImageMemory = func(_ int, byteCount int64) (func(), error) {
		if byteCount > availableBytes {
			return nil, errOverLimit
		}
		availableBytes -= byteCount
		return func() { availableBytes += byteCount }, nil
	}
	availableBytes = 4 * size * size
	if _, err := decodeImage(&document, 0, 8); !errors.Is(err, errOverLimit) {
		t.Errorf("error = %v, expected %v", err, errOverLimit)
	}
	availableBytes = 5 * size * size
	if decoded, err := decodeImage(&document, 0, 8); err != nil || decoded.pixels.Rect.Size() != image.Pt(8, 8) || availableBytes != 5*size*size {
		t.Errorf("error = %v with %d bytes available afterwards; expected an 8×8 image and %d bytes", err, availableBytes, 5*size*size)
	}
}
