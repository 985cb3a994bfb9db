package ui

import (
	"fmt"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/base/bytesize"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/ui/backend"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

const (
	imageRowHeight   = 60   // in points
	maxThumbnailSize = 96   // in texels
	maxPreviewSize   = 8192 // in texels
)

// thumbnailCache stores the thumbnails of a model's texture images. They are decoded one at a time, as their rows become visible.
type thumbnailCache struct {
	model            *scene.Model
	images           map[int]*decodedImage // by image index
	decodeTask       task[decodedImage]
	decodingIndex    int
	releasedTextures textureDeletionQueue
}

func (c *thumbnailCache) updateFromModel(model *scene.Model) {
	if c.model != model {
		for _, thumbnail := range c.images {
			c.releasedTextures = append(c.releasedTextures, thumbnail.texture)
		}
		c.model, c.images, c.decodeTask = model, map[int]*decodedImage{}, nil
	}
	if thumbnail := pollDecodeTask(&c.decodeTask); thumbnail != nil {
		c.images[c.decodingIndex] = thumbnail
	}
}

func (c *thumbnailCache) uploadChanges(device *gpu.Device) {
	c.releasedTextures.deleteTextures(device)
	for _, thumbnail := range c.images {
		thumbnail.uploadPixels(device)
	}
}

func (u *UI) drawThumbnail(index int, area widget.Rect) {
	cache := &u.imageThumbnails
	widget.FillRect(area, widget.InsetColor, 0)
	switch thumbnail := cache.images[index]; {
	case thumbnail == nil && cache.decodeTask == nil:
		cache.decodingIndex = index
		cache.decodeTask = u.startDecodeTask(index, maxThumbnailSize)
	case thumbnail != nil && thumbnail.err != nil:
		u.DrawIcon(widget.CrossIcon, area.GetCenter(), widget.ErrorColor)
	case thumbnail != nil:
		backend.DrawImage(backend.TextureKey{Kind: backend.Thumbnail, Index: int32(index)}, thumbnail.fitToArea(area))
	}
}

func (u *UI) drawTexturesPage() {
	images := u.Primary.Model.Images
	if len(images) == 0 {
		u.DrawParagraph(widget.MutedColor, "This model has no textures.")
		return
	}
	u.DrawHeading(humanize.FormatNounCount(len(images), "image"))
	if summary := u.Primary.Summary; summary != nil {
		u.DrawText(widget.GetItemRect(), widget.AlignRight, widget.MutedColor, bytesize.Format(sumTextureMemory(summary.Images))+" in memory")
	}
	widget.DrawVirtualList(len(images), u.ToPixels(imageRowHeight+2), func(i int) { u.drawImageRow(i, u.modelCache.getImageUsages()[i]) })
}

// drawImageRow draws an image's thumbnail and properties. A click opens the preview.
func (u *UI) drawImageRow(index int, usage string) {
	document := &u.Primary
	backgroundColor := widget.SelectIf(u.preview.isOpen && u.preview.imageIndex == index, widget.SelectionColor, widget.Transparent)
	area, isClicked := u.DrawButtonFrame("image", u.ToPixelVec2(0, imageRowHeight), backgroundColor)
	if isClicked {
		u.preview.showImage(index)
	}
	if !imgui.IsItemVisible() {
		return
	}
	u.drawThumbnail(index, widget.NewSizedRect(area.Min.Add(u.ToPixelVec2(4, 4)), u.ToPixelVec2(imageRowHeight-8, imageRowHeight-8)))
	getLineRect := func(y float32) widget.Rect {
		return widget.NewRect(area.Min.X+u.ToPixels(imageRowHeight+6), area.Min.Y+u.ToPixels(y), area.Max.X-u.ToPixels(4), area.Min.Y+u.ToPixels(y+18))
	}
	u.DrawText(getLineRect(4), widget.AlignLeft, widget.TextColor, humanize.FormatItemName(document.Model.Images[index].Name, "Image", index))
	u.WithSmallFont(func() {
		u.DrawText(getLineRect(22), widget.AlignLeft, widget.MutedColor, usage)
		if document.Summary == nil {
			return
		}
		if info := document.Summary.Images[index]; info.Format == "" {
			u.DrawText(getLineRect(38), widget.AlignLeft, widget.ErrorColor, "missing or damaged")
		} else {
			u.DrawText(getLineRect(38), widget.AlignLeft, widget.MutedColor, fmt.Sprintf("%d × %d %s, %s, %s in memory",
				info.Width, info.Height, info.Format, bytesize.Format(info.ByteCount), bytesize.Format(info.MemoryByteCount)))
		}
	})
}
