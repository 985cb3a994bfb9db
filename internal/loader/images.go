package loader

import (
	"errors"
	"fmt"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/scene"
)

// ReserveImageMemory reserves byteCount bytes until the returned function is called. They count against the memory limit of the
// file that contains the image at imageIndex. ReserveImageMemory may be called from any goroutine after the Opened event.
func (j *Job) ReserveImageMemory(imageIndex int, byteCount int64) (release func(), err error) {
	src := j.files.getImageSource(imageIndex)
	if err := src.Reserve(byteCount, fmt.Sprintf("images[%d]", imageIndex)); err != nil {
		return nil, err
	}
	return func() { src.Release(byteCount) }, nil
}

// DecodeAlphaMap returns the alpha channel of model.Images[imageIndex], or nil if the image is invalid or exceeds the memory
// limit. It reports no errors, because the job reported them while loading the textures.
func (j *Job) DecodeAlphaMap(model *scene.Model, imageIndex int) *scene.AlphaMap {
	encoded, err := imagefile.ReadEncoded(model.Images[imageIndex].Read)
	if err != nil {
		return nil
	}
	byteCount := 4 * encoded.Width * encoded.Height
	release, err := j.ReserveImageMemory(imageIndex, int64(encoded.GetWorkingByteCount()+byteCount))
	if err != nil {
		return nil
	}
	defer release()
	rgba := memory.Allocate[byte](byteCount)
	defer memory.Discard(rgba)
	if err := imagefile.Decode(encoded.Data, rgba); err != nil && !errors.Is(err, imagefile.ErrPartial) {
		return nil
	}
	return scene.NewAlphaMap(rgba, encoded.Width, encoded.Height)
}
