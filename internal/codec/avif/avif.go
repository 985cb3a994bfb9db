// Package avif decodes the primary image of an AVIF file, through the executable viewer-import-avif.
package avif

import (
	"fmt"
	"io"

	"orbitviewer/internal/codec/pixels"
	"orbitviewer/internal/codec/subprocess"
)

var decoder = subprocess.Decoder{Executable: "viewer-import-avif", Library: "libavif"}

// IsInstalled reports whether the executable that Decode needs exists.
func IsInstalled() bool { return decoder.IsInstalled() }

// Decode writes the primary image to rgba. It ignores the crop, rotation and mirror properties. This is consistent with
// the JPEG decoder, which ignores the Exif orientation.
func Decode(data, rgba []byte) error {
	expectedWidth, expectedHeight, err := pixels.ReadCheckedSize(rgba, data, ReadSize)
	if err != nil {
		return err
	}
	return decoder.Decode(data, func(width, height int, rows io.Reader) error {
		if width != expectedWidth || height != expectedHeight {
			return fmt.Errorf("decoded size %dx%d differs from the declared size %dx%d", width, height, expectedWidth, expectedHeight)
		}
		_, err := io.ReadFull(rows, rgba)
		return err
	})
}
