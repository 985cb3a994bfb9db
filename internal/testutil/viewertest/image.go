package viewertest

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

// Image is a rendered image or a screen capture, with pixel queries.
type Image struct{ *image.NRGBA }

// DecodePNG decodes data with image/png, which shares no code with the viewer's encoder.
func DecodePNG(t testing.TB, data []byte) Image {
	t.Helper()
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	switch typed := decoded.(type) {
	case *image.NRGBA:
		return Image{typed}
	case *image.RGBA: // image/png returns RGBA only for an opaque image, whose bytes equal those of NRGBA
		return Image{(*image.NRGBA)(typed)}
	}
	t.Fatalf("decoded PNG has type %T, expected 8-bit RGB or RGBA", decoded)
	return Image{}
}

// GetCenterPixel returns the pixel at the centre of the image bounds.
func (img Image) GetCenterPixel() color.NRGBA {
	center := img.Rect.Min.Add(img.Rect.Max).Div(2)
	return img.NRGBAAt(center.X, center.Y)
}

// Crop returns the sub-image inside bounds. Pixel coordinates are unchanged.
func (img Image) Crop(bounds image.Rectangle) Image {
	return Image{img.SubImage(bounds).(*image.NRGBA)}
}

// GetColorDistance returns the maximum absolute per-channel difference of a and b.
func GetColorDistance(a, b color.NRGBA) int {
	getDifference := func(x, y uint8) int { return int(max(x, y) - min(x, y)) }
	return max(getDifference(a.R, b.R), getDifference(a.G, b.G), getDifference(a.B, b.B), getDifference(a.A, b.A))
}

// FindColor returns the count and bounding box of the pixels within tolerance of target.
func (img Image) FindColor(target color.NRGBA, tolerance int) (count int, bounds image.Rectangle) {
	return img.FindPixels(func(x, y int) bool { return GetColorDistance(img.NRGBAAt(x, y), target) <= tolerance })
}

// CountDifferences counts the pixels that differ from other by more than tolerance.
func (img Image) CountDifferences(other Image, tolerance int) int {
	count, _ := img.FindPixels(func(x, y int) bool { return GetColorDistance(img.NRGBAAt(x, y), other.NRGBAAt(x, y)) > tolerance })
	return count
}

// FindPixels returns the count and bounding box of the pixels that satisfy predicate.
func (img Image) FindPixels(predicate func(x, y int) bool) (count int, bounds image.Rectangle) {
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
			if predicate(x, y) {
				count, bounds = count+1, bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return count, bounds
}

// SaveArtifact writes the image to name.png in t.ArtifactDir and returns the path. "go test -artifacts" retains it.
func (img Image) SaveArtifact(t testing.TB, name string) string {
	t.Helper()
	var data bytes.Buffer
	path := filepath.Join(t.ArtifactDir(), name+".png")
	err := png.Encode(&data, img.NRGBA)
	if err == nil {
		err = os.WriteFile(path, data.Bytes(), 0o644)
	}
	if err != nil {
		t.Error(err)
	}
	return path
}
