package imagefile

import (
	"bytes"
	"image"
	"image/draw"
	"io"

	"orbitviewer/internal/codec/pixels"
)

// adaptDecoder wraps a decoder that has the interface of the standard image package.
func adaptDecoder(decodeConfig func(io.Reader) (image.Config, error), decodeImage func(io.Reader) (image.Image, error)) *rgba8Decoder {
	readSize := func(data []byte) (width, height int, err error) {
		config, err := decodeConfig(bytes.NewReader(data))
		if err != nil {
			return 0, 0, err
		}
		return config.Width, config.Height, pixels.CheckSize(config.Width, config.Height)
	}
	return &rgba8Decoder{readSize, func(data, rgba []byte) error {
		width, height, err := pixels.ReadCheckedSize(rgba, data, readSize)
		if err != nil {
			return err
		}
		img, err := decodeImage(bytes.NewReader(data))
		if err != nil {
			return err
		}
		return pixels.CopyImage(rgba, padImage(img, width, height))
	}}
}

// padImage extends img to width×height with transparent pixels. A GIF frame may be smaller than its logical screen.
func padImage(img image.Image, width, height int) image.Image {
	bounds := image.Rect(0, 0, width, height)
	if img.Bounds() == bounds {
		return img
	}
	padded := image.NewRGBA(bounds)
	draw.Draw(padded, img.Bounds(), img, img.Bounds().Min, draw.Src)
	return padded
}
