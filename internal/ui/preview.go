package ui

import (
	"fmt"
	"math"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/ui/backend"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// channelNames is indexed by backend.Channel.
var channelNames = [...]string{"RGB", "RGBA", "R", "G", "B", "A"}

// imagePreview is the state of the zoomable view of one of the model's texture images.
type imagePreview struct {
	model      *scene.Model
	isOpen     bool
	imageIndex int
	channel    backend.Channel
	showsUVs   bool
	zoom       float32    // scale factor; at 1 the whole image fits the image area
	panOffset  imgui.Vec2 // from the centre of the image area to the centre of the image, in pixels

	image            *decodedImage // nil until decodeTask completes
	decodeTask       task[decodedImage]
	uvOverlay        uvOverlay
	releasedTextures textureDeletionQueue
}

func (p *imagePreview) showImage(index int) {
	p.releaseImage()
	p.isOpen, p.imageIndex, p.zoom, p.panOffset = true, index, 1, imgui.Vec2{}
}

func (p *imagePreview) releaseImage() {
	if p.image != nil {
		p.releasedTextures = append(p.releasedTextures, p.image.texture)
	}
	p.image, p.decodeTask, p.uvOverlay.key = nil, nil, uvOverlayKey{}
}

// updateFromModel polls decodeTask, and releases the image if model differs from p.model. The preview remains open if model is a
// reload of the same file and still has an image at imageIndex.
func (p *imagePreview) updateFromModel(model *scene.Model) {
	if p.model != model {
		p.releaseImage()
		p.isOpen = p.isOpen && model != nil && model.Path == p.model.Path && p.imageIndex < len(model.Images)
		p.model = model
	}
	if decoded := pollDecodeTask(&p.decodeTask); decoded != nil {
		p.image = decoded
	}
}

func (p *imagePreview) uploadChanges(device *gpu.Device) {
	p.releasedTextures.deleteTextures(device)
	if p.image != nil {
		p.image.uploadPixels(device)
	}
	p.uvOverlay.uploadLines(device)
}

// getSampler returns the preview's sampler. If the UV overlay is shown and extends beyond the unit square, the sampler
// has the material's wrap modes.
func (p *imagePreview) getSampler() gpu.SamplerDesc {
	desc := gpu.SamplerDesc{NearestMagnify: true, Mipmaps: gpu.MipmapLinear}
	if p.showsUVs && p.uvOverlay.bounds != getUnitSquare() {
		wrapModes := [...]gpu.WrapMode{scene.Repeat: gpu.Repeat, scene.ClampToEdge: gpu.ClampToEdge, scene.MirroredRepeat: gpu.MirroredRepeat, scene.ClampToBorder: gpu.ClampToBorder}
		desc.WrapS, desc.WrapT = wrapModes[p.uvOverlay.sampler.WrapS], wrapModes[p.uvOverlay.sampler.WrapT]
	}
	return desc
}

// drawPreview draws the image preview in a window that covers the viewport.
func (u *UI) drawPreview() {
	preview := &u.preview
	if preview.image == nil && preview.decodeTask == nil {
		preview.decodeTask = u.startDecodeTask(preview.imageIndex, maxPreviewSize)
	}
	// If the viewport is too narrow for the buttons, the preview also covers the inspector.
	width := widget.SelectIf(u.Viewport.GetSize().X < u.ToPixels(480), float32(u.FrameSize.X), u.Viewport.GetSize().X)
	imgui.SetNextWindowPos(u.Viewport.Min)
	imgui.SetNextWindowSize(imgui.NewVec2(width, u.Viewport.GetSize().Y))
	u.DrawWindow("preview", widget.FixedWindowFlags, func() {
		title := u.AllocateRow(widget.RowHeight)
		title.Max.X -= u.ToPixels(32)
		u.DrawText(title, widget.AlignLeft, widget.TextColor, humanize.FormatItemName(preview.model.Images[preview.imageIndex].Name, "Image", preview.imageIndex))
		if u.DrawCloseButton() || u.ConsumeEscape() {
			preview.isOpen = false
		}
		u.drawPreviewButtons()
		status := u.AllocateRow(widget.RowHeight)
		imageArea := widget.NewSizedRect(imgui.CursorScreenPos(), imgui.ContentRegionAvail())
		widget.FillRect(imageArea, widget.InsetColor, 0)
		switch {
		case preview.image == nil:
			u.DrawText(imageArea, widget.AlignCenter, widget.MutedColor, "Decoding…")
		case preview.image.err != nil:
			u.DrawText(imageArea, widget.AlignCenter, widget.ErrorColor, preview.image.err.Error())
		default:
			u.DrawText(status, widget.AlignRight, widget.MutedColor, u.drawPreviewImage(imageArea))
		}
	})
}

func (u *UI) drawPreviewButtons() {
	preview := &u.preview
	for i, name := range channelNames {
		if u.DrawSizedButton(name, max(u.MeasureButton(name), u.ToPixels(32)), preview.channel == backend.Channel(i)) {
			preview.channel = backend.Channel(i)
		}
		imgui.SameLineV(0, u.ToPixels(widget.SelectIf[float32](i+1 < len(channelNames), 2, 14)))
	}
	if u.DrawSizedButton("UVs", u.MeasureButton("UVs"), preview.showsUVs) {
		preview.showsUVs = !preview.showsUVs
	}
	u.ShowTooltip("Draw the UVs of the selected mesh, or of all that use this image")
	if imgui.SameLine(); u.DrawButton("Fit") {
		preview.zoom, preview.panOffset = 1, imgui.Vec2{}
	}
	imgui.SameLine()
}

// drawPreviewImage draws the image and returns the status text. The wheel zooms about the cursor, and a drag pans.
func (u *UI) drawPreviewImage(area widget.Rect) (status string) {
	preview := &u.preview
	const anyButton = imgui.ButtonFlagsMouseButtonLeft | imgui.ButtonFlagsMouseButtonMiddle | imgui.ButtonFlagsMouseButtonRight
	imgui.InvisibleButtonV("image", imgui.NewVec2(max(area.GetSize().X, 1), max(area.GetSize().Y, 1)), anyButton)
	uvBounds, showsUVs := getUnitSquare(), preview.showsUVs && u.Primary.IsGeometryLoaded
	if showsUVs {
		preview.uvOverlay.updateLines(uvOverlayKey{preview.model, preview.imageIndex, u.Primary.Selection, u.Primary.Variant})
		uvBounds = preview.uvOverlay.bounds
	}
	tileCounts, isHovered := uvBounds.GetSize(), imgui.IsItemHovered()
	texelCounts := imgui.NewVec2(float32(preview.image.size.X)*tileCounts.X, float32(preview.image.size.Y)*tileCounts.Y)
	fittedSize := texelCounts.Mul(min(area.GetSize().X/texelCounts.X, area.GetSize().Y/texelCounts.Y))
	if wheel := u.IO.MouseWheel(); isHovered && wheel != 0 {
		const maxPixelsPerTexel = 64
		maxZoom := max(maxPixelsPerTexel*texelCounts.X/fittedSize.X, 1)
		zoom := min(max(preview.zoom*float32(math.Pow(1.25, float64(wheel))), 0.5), maxZoom)
		cursor := imgui.MousePos().Sub(area.GetCenter())
		preview.panOffset, preview.zoom = cursor.Add(preview.panOffset.Sub(cursor).Mul(zoom/preview.zoom)), zoom
	}
	if imgui.IsItemActive() && !imgui.IsItemActivated() {
		preview.panOffset = preview.panOffset.Add(u.IO.MouseDelta())
	}
	halfSize := fittedSize.Mul(preview.zoom / 2)
	preview.panOffset = imgui.NewVec2(min(max(preview.panOffset.X, -halfSize.X), halfSize.X), min(max(preview.panOffset.Y, -halfSize.Y), halfSize.Y))
	tiledRect := widget.NewSizedRect(area.GetCenter().Add(preview.panOffset).Sub(halfSize), halfSize.Mul(2))
	tileSize := imgui.NewVec2(2*halfSize.X/tileCounts.X, 2*halfSize.Y/tileCounts.Y)
	imageRect := widget.NewSizedRect(tiledRect.Min.Sub(imgui.NewVec2(uvBounds.Min.X*tileSize.X, uvBounds.Min.Y*tileSize.Y)), tileSize)

	status = fmt.Sprintf("%d × %d at %.0f%%", preview.image.size.X, preview.image.size.Y, 100*imageRect.GetSize().X/float32(preview.image.size.X))
	if cursorOffset := imgui.MousePos().Sub(imageRect.Min); isHovered && tiledRect.Contains(imgui.MousePos()) {
		status = fmt.Sprintf("UV %.3f, %.3f     %s", cursorOffset.X/imageRect.GetSize().X, cursorOffset.Y/imageRect.GetSize().Y, status)
	}
	drawList := imgui.WindowDrawList()
	drawList.PushClipRectV(area.Min, area.Max, true)
	defer drawList.PopClipRect()
	backend.DrawImageRegion(backend.TextureKey{Kind: backend.Preview, Channel: preview.channel, Index: int32(preview.imageIndex)}, tiledRect, uvBounds)
	if showsUVs {
		widget.FillRect(tiledRect, widget.InsetColor.WithOpacity(0.5), 0) // darkens the image, for contrast with the UV lines
		backend.DrawImage(backend.TextureKey{Kind: backend.UVLines, Index: preview.uvOverlay.version}, imageRect)
		// Outline the unit square if the width or height of the UV bounds exceeds 1.1.
		if max(tileCounts.X, tileCounts.Y) > 1.1 {
			drawList.AddRectV(imageRect.Min, imageRect.Max, widget.WarningColor.Pack(), 0, 0, u.ToPixels(2))
			status = fmt.Sprintf("%.3g × %.3g tiles     %s", tileCounts.X, tileCounts.Y, status)
		}
		status = preview.uvOverlay.statusPrefix + status
	}
	return status
}
