// Package bcntest provides assertions for the decoders that return block-compressed images.
package bcntest

import (
	"bytes"
	"slices"
	"testing"

	"orbitviewer/internal/codec/bcn"
)

// GetFullSupport returns a bcn.Support with every optional format enabled.
func GetFullSupport() bcn.Support { return bcn.Support{S3TC: true, BPTC: true} }

// DecodeLevel returns a mip level as RGBA8.
func DecodeLevel(img *bcn.Image, level int) []byte {
	width, height := img.GetLevelSize(level)
	rgba := make([]byte, 4*width*height)
	bcn.Decode(rgba, width, height, img.Format, img.Levels[level])
	return rgba
}

// Decoder contains the block-decoding functions of the package under test, such as dds or ktx2.
type Decoder struct {
	ReadSize     func(data []byte) (width, height int, err error)
	HasBlocks    func(data []byte, support bcn.Support) bool
	DecodeBlocks func(data []byte, support bcn.Support) (*bcn.Image, error)
}

// DecodeChecked returns the result of DecodeBlocks. It fails the test if DecodeBlocks modifies data or contradicts
// HasBlocks. It also checks that support allows the image format, that the mip chain is complete, and that each level
// has the correct size.
func (d Decoder) DecodeChecked(t testing.TB, data []byte, support bcn.Support) (*bcn.Image, error) {
	t.Helper()
	original := slices.Clone(data)
	img, err := d.DecodeBlocks(data, support)
	if !bytes.Equal(data, original) {
		t.Fatal("DecodeBlocks changed its input")
	}
	if hasBlocks := d.HasBlocks(data, support); (img != nil) != (hasBlocks && err == nil) {
		t.Fatalf("HasBlocks is %v, but DecodeBlocks returned %v and error %v", hasBlocks, img, err)
	}
	if img == nil {
		return nil, err
	}
	if !support.CanUpload(img.Format, img.Width, img.Height) || len(img.Levels) != bcn.CountMipLevels(img.Width, img.Height) {
		t.Fatalf("%dx%d %v image has %d levels, with support %+v", img.Width, img.Height, img.Format, len(img.Levels), support)
	}
	for level, blocks := range img.Levels {
		if expected := img.Format.GetLevelByteCount(img.GetLevelSize(level)); len(blocks) != expected {
			t.Fatalf("level %d has %d bytes, expected %d", level, len(blocks), expected)
		}
	}
	return img, nil
}

// RequireImage returns the image from DecodeChecked, and fails the test unless the image format equals expected.
func (d Decoder) RequireImage(t testing.TB, data []byte, support bcn.Support, expected bcn.Format) *bcn.Image {
	t.Helper()
	img, err := d.DecodeChecked(t, data, support)
	if img == nil || img.Format != expected {
		t.Fatalf("image %v, error %v, expected format %v", img, err, expected)
	}
	return img
}

// AssertNoImage fails unless DecodeBlocks returns neither an image nor an error.
func (d Decoder) AssertNoImage(t testing.TB, data []byte, support bcn.Support) {
	t.Helper()
	if img, err := d.DecodeChecked(t, data, support); img != nil || err != nil {
		t.Errorf("image %v, error %v, expected neither", img, err)
	}
}

// CheckTruncations verifies that every prefix of data yields either no image or the correct base level.
func (d Decoder) CheckTruncations(t testing.TB, data []byte) {
	t.Helper()
	expected, err := d.DecodeChecked(t, data, GetFullSupport())
	if err != nil {
		t.Fatal(err)
	}
	for size := range data {
		if img, _ := d.DecodeChecked(t, data[:size:size], GetFullSupport()); img != nil && !bytes.Equal(img.Levels[0], expected.Levels[0]) {
			t.Fatalf("the first %d of %d bytes decoded to different blocks without an error", size, len(data))
		}
	}
}

// Fuzz verifies that no input panics or fails DecodeChecked.
func (d Decoder) Fuzz(f *testing.F, seeds ...[]byte) {
	for _, seed := range seeds {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, data []byte, hasBPTC bool) {
		if width, height, err := d.ReadSize(data); err != nil || width*height <= 1<<18 {
			d.DecodeChecked(t, data, bcn.Support{S3TC: true, BPTC: hasBPTC})
		}
	})
}
