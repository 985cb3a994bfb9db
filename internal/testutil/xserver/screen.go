package xserver

import (
	"encoding/binary"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"testing"
)

// Screen is an Xvfb screen whose framebuffer is mapped to a file.
type Screen struct{ path string }

// StartScreen is like Start, and returns a Screen whose pixels the test can capture.
func StartScreen(t testing.TB) Screen {
	t.Helper()
	directory := t.TempDir()
	StartProgram(t, "Xvfb", "-screen", "0", "1600x1000x24", "-fbdir", directory, "-nocursor")
	return Screen{filepath.Join(directory, "Xvfb_screen0")}
}

// Capture returns the size.X×size.Y pixels at the top left of the screen.
func (s Screen) Capture(t testing.TB, size image.Point) *image.NRGBA {
	t.Helper()
	xwdFile, err := os.ReadFile(s.path)
	if err != nil {
		t.Fatal(err)
	}
	// File layout (X11/XWDFile.h): a header of big-endian uint32 fields, a colour map, then rows of BGRX pixels.
	readHeaderField := func(index int) int { return int(binary.BigEndian.Uint32(xwdFile[4*index:])) }
	const headerSizeField, bytesPerLineField, colorCountField, colorEntrySize = 0, 12, 19, 12
	pixels, stride := xwdFile[readHeaderField(headerSizeField)+readHeaderField(colorCountField)*colorEntrySize:], readHeaderField(bytesPerLineField)
	capture := image.NewNRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			pixel := pixels[y*stride+4*x:]
			capture.SetNRGBA(x, y, color.NRGBA{pixel[2], pixel[1], pixel[0], 255})
		}
	}
	return capture
}
