package ui

import (
	"image"
	"math/bits"

	"github.com/AllenDang/cimgui-go/imgui"
	"golang.org/x/image/draw"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/ui/widget"
)

// decodedImage is a texture image or a model thumbnail, before and after its upload to the GPU.
type decodedImage struct {
	size    image.Point // the source image's size in texels, before downsampling
	pixels  *image.RGBA // straight alpha; nil after the upload
	texture gpu.Texture
	err     error
}

// startDecodeTask starts a task that decodes an image of u.Primary. decodeMutex serialises these tasks, including those
// whose result is no longer needed, because concurrent memory reservations could together exceed the memory limit.
func (u *UI) startDecodeTask(imageIndex, maxSize int) task[decodedImage] {
	document := u.Primary
	return startTask(u, func() (decodedImage, error) {
		u.decodeMutex.Lock()
		defer u.decodeMutex.Unlock()
		return decodeImage(&document, imageIndex, maxSize)
	})
}

// decodeImage decodes an image within the memory limit, and downsamples it to a width and height of at most maxSize. The
// UI cannot reuse the renderer's textures, since they contain only the channels that materials sample.
func decodeImage(document *Document, imageIndex, maxSize int) (decodedImage, error) {
	encoded, err := imagefile.ReadEncoded(document.Model.Images[imageIndex].Read)
	if err != nil {
		return decodedImage{}, err
	}
	size := image.Pt(encoded.Width, encoded.Height)
	scaledSize := size
	if longestEdge := max(size.X, size.Y); longestEdge > maxSize {
		scaledSize = image.Pt(max(size.X*maxSize/longestEdge, 1), max(size.Y*maxSize/longestEdge, 1))
	}
	// Reserve the decoder's working memory, the RGBA8 image, and the downsampled texture. With mipmaps, that texture uses
	// 4 × 4/3 bytes per texel.
	release, err := document.ReserveImageMemory(imageIndex, int64(encoded.GetWorkingByteCount()+4*size.X*size.Y+16*scaledSize.X*scaledSize.Y/3))
	if err != nil {
		return decodedImage{}, err
	}
	defer release()
	decoded := decodedImage{size: size, pixels: image.NewRGBA(image.Rectangle{Max: size})}
	if err := imagefile.Decode(encoded.Data, decoded.pixels.Pix); err != nil {
		return decodedImage{}, err
	}
	if original := decoded.pixels; scaledSize != size {
		decoded.pixels = image.NewRGBA(image.Rectangle{Max: scaledSize})
		draw.ApproxBiLinear.Scale(decoded.pixels, decoded.pixels.Rect, original, original.Rect, draw.Src, nil)
		memory.Discard(original.Pix)
	}
	return decoded, nil
}

// pollDecodeTask returns the result of t on the first call after t completes, and otherwise nil.
func pollDecodeTask(t *task[decodedImage]) *decodedImage {
	result, isDone := t.pollResult()
	if !isDone {
		return nil
	}
	result.value.err = result.err
	return new(result.value)
}

func (d *decodedImage) uploadPixels(device *gpu.Device) {
	if d.pixels == nil {
		return
	}
	size := d.pixels.Rect.Size()
	desc := gpu.TextureDesc{Width: size.X, Height: size.Y, LevelCount: bits.Len(uint(max(size.X, size.Y)))}
	d.texture, d.pixels = device.NewTexture(desc, d.pixels.Pix), nil
	device.GenerateMipmaps(d.texture)
}

// textureDeletionQueue defers the deletion of textures from UI.Build, which has no gpu.Device, to UI.Draw.
type textureDeletionQueue []gpu.Texture

func (q *textureDeletionQueue) deleteTextures(device *gpu.Device) {
	for i := range *q {
		device.DeleteTexture(&(*q)[i])
	}
	*q = nil
}

// fitToArea returns the largest rectangle with the image's aspect ratio that is centred in area.
func (d *decodedImage) fitToArea(area widget.Rect) widget.Rect {
	size := imgui.NewVec2(float32(d.size.X), float32(d.size.Y))
	size = size.Mul(min(area.GetSize().X/size.X, area.GetSize().Y/size.Y))
	return widget.NewSizedRect(area.GetCenter().Sub(size.Mul(0.5)), size)
}
