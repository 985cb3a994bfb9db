package imagefile

import (
	"path/filepath"
	"slices"
	"strings"

	"orbitviewer/internal/codec/pixels"
)

// FloatImage is a decoded panorama, in linear floating-point RGB.
type FloatImage = pixels.FloatImage

// ListPanoramaExtensions returns the file extensions of the floating-point formats, in lower case and without the dot.
func ListPanoramaExtensions() (extensions []string) {
	for _, format := range formats {
		if format.supportsUsage(usagePanorama) {
			extensions = append(extensions, format.extensions...)
		}
	}
	return extensions
}

// IsPanoramaPath reports whether path has a panorama extension, ignoring case.
func IsPanoramaPath(path string) bool {
	return slices.Contains(ListPanoramaExtensions(), strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
}

// DecodePanorama decodes a file in any floating-point format.
func DecodePanorama(data []byte) (img *FloatImage, err error) {
	err = runDecoder(data, usagePanorama, func(format *imageFormat) (err error) {
		img, err = format.decodeFloat(data)
		return err
	})
	return img, err
}
