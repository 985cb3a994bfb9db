package ui

import (
	"context"
	"image"
	"image/color"
	"image/draw"

	"orbitviewer/internal/app/thumbnail"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/ui/widget"
)

// thumbnailBackgroundColor contrasts with both dark and light models.
const thumbnailBackgroundColor widget.Color = 0x4a4e57ff

// modelThumbnail is the thumbnail of one playlist file. It is read from the disk cache, or rendered after a cache miss.
type modelThumbnail struct {
	image  *decodedImage // nil until a task returns pixels or an error
	task   task[*decodedImage]
	cancel context.CancelFunc // cancels the task's thumbnail.Render call; nil until that task is started
}

// modelThumbnails stores the thumbnails of the visible tiles of the thumbnail browser, and of nearby tiles.
type modelThumbnails struct {
	entries          map[int]*modelThumbnail // by playlist index
	releasedTextures textureDeletionQueue
}

// startThumbnailTask starts a task that calls getThumbnail and composites the image over thumbnailBackgroundColor. If
// getThumbnail returns a nil image, the task's result is nil.
func (u *UI) startThumbnailTask(getThumbnail func() (image.Image, error)) task[*decodedImage] {
	return startTask(u, func() (*decodedImage, error) {
		source, err := getThumbnail()
		if source == nil || err != nil {
			return nil, err
		}
		const background = thumbnailBackgroundColor
		pixels := image.NewRGBA(source.Bounds())
		draw.Draw(pixels, pixels.Rect, image.NewUniform(color.RGBA{uint8(background >> 24), uint8(background >> 16 & 0xff), uint8(background >> 8 & 0xff), 0xff}), image.Point{}, draw.Src)
		draw.Draw(pixels, pixels.Rect, source, image.Point{}, draw.Over)
		return &decodedImage{size: pixels.Rect.Size(), pixels: pixels}, nil
	})
}

// requestThumbnails starts loading the thumbnails of files[start:end]. Outside that range, it cancels pending thumbnails
// and releases loaded ones that are more than retainedCount entries away. To limit memory use, it renders one thumbnail
// at a time, in index order.
func (u *UI) requestThumbnails(files []string, start, end int) {
	const retainedCount = 64
	thumbnails, hasPendingTask := &u.thumbnailBrowser.thumbnails, false
	for index, entry := range thumbnails.entries {
		entry.pollTask()
		if margin := widget.SelectIf(entry.image != nil, retainedCount, 0); index < start-margin || index >= end+margin {
			thumbnails.releaseEntry(index)
		} else {
			hasPendingTask = hasPendingTask || entry.task != nil
		}
	}
	for index := start; index < end; index++ {
		path, entry := files[index], thumbnails.entries[index]
		if entry == nil {
			if thumbnails.entries == nil {
				thumbnails.entries = map[int]*modelThumbnail{}
			}
			thumbnails.entries[index] = &modelThumbnail{task: u.startThumbnailTask(func() (image.Image, error) { return thumbnail.ReadCached(path) })}
		} else if entry.image == nil && !hasPendingTask {
			ctx, cancel := context.WithCancel(context.Background())
			limits := u.Settings.GetLimits()
			entry.task = u.startThumbnailTask(func() (image.Image, error) { return thumbnail.Render(ctx, path, limits) })
			entry.cancel, hasPendingTask = cancel, true
		}
	}
}

func (t *modelThumbnail) pollTask() {
	result, isDone := t.task.pollResult()
	if !isDone {
		return
	}
	if t.image = result.value; result.err != nil {
		t.image = &decodedImage{err: result.err}
	}
	if t.cancel != nil {
		t.cancel()
	}
}

func (m *modelThumbnails) releaseEntry(index int) {
	if entry := m.entries[index]; entry.image != nil {
		m.releasedTextures = append(m.releasedTextures, entry.image.texture)
	} else if entry.cancel != nil {
		entry.cancel()
	}
	delete(m.entries, index)
}

func (m *modelThumbnails) releaseAllEntries() {
	for index := range m.entries {
		m.releaseEntry(index)
	}
}

func (m *modelThumbnails) uploadChanges(device *gpu.Device) {
	m.releasedTextures.deleteTextures(device)
	for _, entry := range m.entries {
		if entry.image != nil {
			entry.image.uploadPixels(device)
		}
	}
}

func (m *modelThumbnails) getTexture(index int) gpu.Texture { return m.entries[index].image.texture }

// IsLoadingThumbnails reports whether a visible tile's thumbnail has yet to be read or rendered.
func (u *UI) IsLoadingThumbnails() bool {
	for _, entry := range u.thumbnailBrowser.thumbnails.entries {
		if entry.image == nil {
			return true
		}
	}
	return false
}
