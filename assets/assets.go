// Package assets embeds the sample model and the window icon. The program in ./generate writes the embedded files.
package assets

import (
	"bytes"
	_ "embed"
	"image"
	"image/png"
)

//go:generate go run ./generate

// SampleName is the display name of Sample.
const SampleName = "armillary.glb"

// Sample is the built-in sample model, as a binary glTF file.
//
//go:embed armillary.glb
var Sample []byte

//go:embed icon-64.png
var icon []byte

// DecodeIcon returns the 64×64 window icon.
func DecodeIcon() image.Image {
	decoded, _ := png.Decode(bytes.NewReader(icon)) // TestIconDecodes verifies the embedded file.
	return decoded
}
