package gpu

import (
	"fmt"
	"image"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// RenderTarget refers to attachments of equal size, and does not own them. A RenderTarget without attachments is the
// window's framebuffer. Rectangles in a target have their origin at the bottom left, as in OpenGL.
type RenderTarget struct {
	Width, Height int
	Color         [2]Texture // indexed by fragment output location
	Depth         Texture
}

// NewRenderTarget returns a target with the given colour and depth attachments. One of the two may be unallocated.
func NewRenderTarget(color, depth Texture) RenderTarget {
	return RenderTarget{max(color.Width, depth.Width), max(color.Height, depth.Height), [2]Texture{color}, depth}
}

// GetDefaultFramebuffer returns the window's framebuffer, with the given size in pixels.
func GetDefaultFramebuffer(width, height int) RenderTarget {
	return RenderTarget{Width: width, Height: height}
}

// Bounds returns the target's rectangle in pixels.
func (target *RenderTarget) Bounds() image.Rectangle {
	return image.Rect(0, 0, target.Width, target.Height)
}

type attachmentIDs [3]uint32

// getFramebuffer returns the cached framebuffer object for target, and creates it on first use. Creation changes
// GL_READ_FRAMEBUFFER but preserves GL_DRAW_FRAMEBUFFER.
func (d *Device) getFramebuffer(target RenderTarget) uint32 {
	textureIDs := attachmentIDs{target.Color[0].id, target.Color[1].id, target.Depth.id}
	id, isCached := d.framebufferCache[textureIDs]
	if isCached || textureIDs == (attachmentIDs{}) {
		return id
	}
	id = d.createObject(gl.GenFramebuffers)
	d.framebufferCache[textureIDs] = id
	gl.BindFramebuffer(gl.FRAMEBUFFER, id)
	drawBuffers := make([]uint32, len(target.Color))
	for i, color := range target.Color {
		if color.IsAllocated() {
			drawBuffers[i] = gl.COLOR_ATTACHMENT0 + uint32(i)
			gl.FramebufferTexture2D(gl.FRAMEBUFFER, drawBuffers[i], color.target, color.id, 0)
		}
	}
	gl.DrawBuffers(int32(len(drawBuffers)), &drawBuffers[0])
	gl.ReadBuffer(drawBuffers[0])
	if depth := target.Depth; depth.IsAllocated() {
		attachment := selectEnum(depth.Format == Depth24Stencil8, gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH_ATTACHMENT)
		gl.FramebufferTexture2D(gl.FRAMEBUFFER, attachment, depth.target, depth.id, 0)
	}
	if status := gl.CheckFramebufferStatus(gl.FRAMEBUFFER); status != gl.FRAMEBUFFER_COMPLETE {
		d.recordError(fmt.Errorf("framebuffer incomplete: status=0x%04x, size=%dx%d, samples=%d",
			status, target.Width, target.Height, max(target.Color[0].SampleCount, target.Depth.SampleCount)))
	}
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, d.pass.framebuffer)
	return id
}

func (d *Device) deleteFramebuffers(attachmentID uint32) {
	for textureIDs, id := range d.framebufferCache {
		if slices.Contains(textureIDs[:], attachmentID) {
			if d.pass.framebuffer == id {
				d.pass.framebuffer = 0
			}
			d.deleteObject(gl.DeleteFramebuffers, &id)
			delete(d.framebufferCache, textureIDs)
		}
	}
}

// Blit copies sourceRect of the first colour attachment of source to destinationRect, resolving samples or scaling as
// needed. It also copies depth if both targets have a depth attachment and the rectangles have the same size. It begins
// a pass on destination.
func (d *Device) Blit(destination RenderTarget, destinationRect image.Rectangle, source RenderTarget, sourceRect image.Rectangle) {
	d.BeginPass(PassDesc{Target: destination})
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, d.getFramebuffer(source))
	isUnscaled := sourceRect.Size() == destinationRect.Size()
	mask := selectEnum(source.Color[0].IsAllocated(), gl.COLOR_BUFFER_BIT, 0) |
		selectEnum(source.Depth.IsAllocated() && destination.Depth.IsAllocated() && isUnscaled, gl.DEPTH_BUFFER_BIT, 0)
	gl.BlitFramebuffer(
		int32(sourceRect.Min.X), int32(sourceRect.Min.Y), int32(sourceRect.Max.X), int32(sourceRect.Max.Y),
		int32(destinationRect.Min.X), int32(destinationRect.Min.Y), int32(destinationRect.Max.X), int32(destinationRect.Max.Y),
		mask, selectEnum(isUnscaled, gl.NEAREST, gl.LINEAR))
}

// GetSamplePosition returns the subpixel position, in [0, 1]², of the sample at sampleIndex in the current pass's
// multisampled target.
func (d *Device) GetSamplePosition(sampleIndex int) (x, y float32) {
	gl.GetMultisamplefv(gl.SAMPLE_POSITION, uint32(sampleIndex), &d.floatValues[0])
	return d.floatValues[0], d.floatValues[1]
}
