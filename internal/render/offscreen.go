package render

import (
	"image"
	"time"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/pass"
	"orbitviewer/internal/render/resource"
	"orbitviewer/internal/render/settings"
)

// maxTileSize is the maximum width and height of a tile, in pixels. Rendering a larger image in tiles limits the memory
// of the multisampled targets.
const maxTileSize = 4096

// OffscreenRenderer renders full-quality images of any size into CPU memory.
type OffscreenRenderer struct {
	// Overlay, if set, draws over each tile before readback. origin is the tile's top-left corner in the image.
	Overlay func(tile *gpu.RenderTarget, origin image.Point)

	renderer *Renderer
	tileSize int
}

// NewOffscreenRenderer returns an OffscreenRenderer.
func (r *Renderer) NewOffscreenRenderer() *OffscreenRenderer {
	return &OffscreenRenderer{renderer: r, tileSize: min(maxTileSize, r.context.Device.MaxRenderTargetSize)}
}

// PrecompileShaders starts compiling the programs that params needs. Call it early, so that compilation overlaps
// texture decoding.
func (o *OffscreenRenderer) PrecompileShaders(params FrameParams) {
	o.renderer.cancelRefinement()
	o.renderer.compositor.precompileFrame(&params, finalQuality)
}

// RenderImage renders params and reads the pixels back.
func (o *OffscreenRenderer) RenderImage(params FrameParams) (*image.NRGBA, error) {
	pending, err := o.StartImage(params, nil)
	if err != nil {
		return nil, err
	}
	return pending.ReadImage(), nil
}

// PendingImage is an image whose last tile may still be in transfer from the GPU.
type PendingImage struct {
	device     *gpu.Device
	image      *image.NRGBA
	readback   gpu.Readback
	rect, tile image.Rectangle // tile is the region of image that readback contains, and rect is the part of tile to copy
}

// ReadImage waits for the transfer, frees its buffer and returns the image.
func (p *PendingImage) ReadImage() *image.NRGBA {
	if p.readback.IsPending() {
		copyIntoImage(p.image, p.rect, p.device.FinishReadback(&p.readback, nil), p.tile)
	}
	return p.image
}

// StartImage is like RenderImage, but does not wait for the GPU, so that the next image can be submitted during the
// readback. If job is not nil, StartImage must be called from that job's task.
func (o *OffscreenRenderer) StartImage(params FrameParams, job *Job) (*PendingImage, error) {
	r, img := o.renderer, image.NewNRGBA(image.Rectangle{Max: params.Size})
	device, pending := r.context.Device, &PendingImage{device: r.context.Device, image: img}
	// If the viewport already shows the final image of params, copy that image instead of rendering it again.
	if params.HidesOutline && o.Overlay == nil && r.viewport != nil && r.viewport.showsFinalImage(params) {
		r.readIntoImage(img, img.Rect, r.viewport.image, image.Point{})
		return pending, nil
	}
	var checkpoint func(work int) error
	if job != nil {
		checkpoint = job.coroutine.handleCheckpoint
	}
	r.cancelRefinement()
	r.context.Uploads.Process(time.Time{})
	updateResidency(&params, resource.ResidencyPolicy{IsExact: true})
	r.context.Uploads.Process(time.Time{})

	contentRect, margin := o.computeContentRect(&params)
	if contentRect != img.Rect {
		fillBackground(img, &params.Settings)
	}
	step := o.tileSize
	// The margin is a multiple of 4 pixels, so that each tile's origin has the same 4-pixel alignment as contentRect.
	if margin = min(margin+3, step/3) &^ 3; max(contentRect.Dx(), contentRect.Dy()) > step {
		step -= 2 * margin
	}
	for y := contentRect.Min.Y; y < contentRect.Max.Y; y += step {
		for x := contentRect.Min.X; x < contentRect.Max.X; x += step {
			rect := image.Rect(x, y, x+step, y+step).Intersect(contentRect)
			params.Tile = rect.Inset(-margin).Intersect(contentRect)
			tile, err := r.compositor.renderFrame(&params, finalQuality, checkpoint)
			if pending.ReadImage(); err != nil {
				return nil, err
			}
			if target := gpu.NewRenderTarget(tile, gpu.Texture{}); o.Overlay != nil {
				o.Overlay(&target, image.Pt(params.Tile.Min.X, params.Size.Y-params.Tile.Max.Y))
			}
			if device.IsSoftware { // a software rasteriser renders into CPU memory, so an asynchronous readback would only add a copy
				r.readIntoImage(img, rect, tile, params.Tile.Min)
			} else {
				pending.rect, pending.tile = rect, image.Rectangle{params.Tile.Min, params.Tile.Min.Add(tile.GetSize())}
				device.StartReadback(&pending.readback, tile)
			}
			r.context.Pool.Release(&tile)
			if err := r.TakeError(); err != nil {
				device.CancelReadback(&pending.readback)
				return nil, err
			}
		}
	}
	return pending, nil
}

// computeContentRect returns rect, a region that contains every pixel that can differ from the background. Rendering
// only rect saves the time and memory of full-size multisampled targets. tileMargin is the width in pixels of the border
// outside a tile that the render passes read.
func (o *OffscreenRenderer) computeContentRect(params *FrameParams) (rect image.Rectangle, tileMargin int) {
	var requirements pass.Requirements
	fullRect, view := image.Rectangle{Max: params.Size}, params.UpdateView(1)
	pass.GetRequirements(&params.Params, &requirements)
	if tileMargin = requirements.TileMargin; params.Comparison.Model != nil {
		compared := params.Params
		compared.ModelInstance = params.Comparison
		pass.GetRequirements(&compared, &requirements)
		return fullRect, max(tileMargin, requirements.TileMargin)
	}
	if o.Overlay != nil || params.Model == nil || requirements.CoversBackground {
		return fullRect, tileMargin
	}
	rect = view.ComputeScreenBounds(params.Model.WorldBounds).Inset(-int((params.Settings.PointSize + 4) * params.PixelRatio))
	// Aligning to 4 pixels preserves the 2×2 pixel quads of the uncropped image, and therefore all screen-space
	// derivatives.
	rect.Min.X, rect.Min.Y = rect.Min.X&^3, rect.Min.Y&^3
	return rect.Intersect(fullRect), tileMargin
}

func fillBackground(img *image.NRGBA, renderSettings *settings.Settings) {
	*(*[4]uint8)(img.Pix) = renderSettings.GetBackgroundPixel()
	for filledCount := 4; filledCount < len(img.Pix); filledCount *= 2 {
		copy(img.Pix[filledCount:], img.Pix[:filledCount])
	}
}

// readIntoImage fills rect of img from source, whose bottom left pixel is at sourceOrigin. rect and sourceOrigin are
// measured from the bottom left of img.
func (r *Renderer) readIntoImage(img *image.NRGBA, rect image.Rectangle, source gpu.Texture, sourceOrigin image.Point) {
	copyIntoImage(img, rect, r.context.Device.ReadPixels(source), image.Rectangle{sourceOrigin, sourceOrigin.Add(source.GetSize())})
}

// copyIntoImage fills rect of img from pixels. pixels contains the premultiplied RGBA values of sourceRect. Both
// rectangles are measured from the bottom left of img.
func copyIntoImage(img *image.NRGBA, rect image.Rectangle, pixels []byte, sourceRect image.Rectangle) {
	for y := rect.Min.Y; y < rect.Max.Y; y++ {
		row := img.Pix[img.PixOffset(rect.Min.X, img.Rect.Dy()-1-y):][:4*rect.Dx()]
		copy(row, pixels[4*((y-sourceRect.Min.Y)*sourceRect.Dx()+rect.Min.X-sourceRect.Min.X):])
		// Convert premultiplied alpha to straight alpha.
		for ; len(row) >= 4; row = row[4:] {
			if alpha := int(row[3]); alpha != 255 && alpha != 0 {
				for channel, value := range row[:3] {
					row[channel] = uint8(min((int(value)*255+alpha/2)/alpha, 255))
				}
			}
		}
	}
}
