package gpu

import (
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// ReadPixels returns the bytes of source, a single-sampled RGBA8 texture, with the bottom row first. It blocks until
// the draws to source have completed.
func (d *Device) ReadPixels(source Texture) []byte {
	pixels := make([]byte, source.Width*source.Height*4)
	d.readPixels(source, pixels)
	return pixels
}

func (d *Device) readPixels(source Texture, pixels []byte) {
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, d.getFramebuffer(NewRenderTarget(source, Texture{})))
	gl.ReadPixels(0, 0, int32(source.Width), int32(source.Height), gl.RGBA, gl.UNSIGNED_BYTE, getDataPointer(pixels))
}

// Readback is the state of an asynchronous ReadPixels. The zero value has no pending transfer.
type Readback struct {
	buffer    Buffer
	fence     uintptr
	byteCount int
}

// StartReadback cancels any pending transfer of readback, and queues a copy of source.
func (d *Device) StartReadback(readback *Readback, source Texture) {
	d.CancelReadback(readback)
	readback.byteCount = source.Width * source.Height * 4
	d.setBufferData(&readback.buffer, readback.byteCount, nil, gl.STREAM_READ)
	gl.BindBuffer(gl.PIXEL_PACK_BUFFER, readback.buffer.id)
	d.readPixels(source, nil)
	gl.BindBuffer(gl.PIXEL_PACK_BUFFER, 0)
	readback.fence = gl.FenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)
}

// IsPending reports whether a readback has been started and not yet finished.
func (r *Readback) IsPending() bool { return r.fence != 0 }

// IsReady reports whether a transfer was started and has completed, so that FinishReadback would not block.
func (r *Readback) IsReady() bool {
	return r.fence != 0 && gl.ClientWaitSync(r.fence, gl.SYNC_FLUSH_COMMANDS_BIT, 0) != gl.TIMEOUT_EXPIRED
}

// FinishReadback waits for a pending readback and returns its pixels. It reuses the memory of buffer if the capacity
// suffices.
func (d *Device) FinishReadback(readback *Readback, buffer []byte) []byte {
	buffer = slices.Grow(buffer[:0], readback.byteCount)[:readback.byteCount]
	gl.BindBuffer(gl.ARRAY_BUFFER, readback.buffer.id)
	gl.GetBufferSubData(gl.ARRAY_BUFFER, 0, len(buffer), getDataPointer(buffer))
	d.CancelReadback(readback)
	return buffer
}

// CancelReadback discards any pending transfer of readback, and frees its fence and buffer.
func (d *Device) CancelReadback(readback *Readback) {
	if readback.fence != 0 {
		gl.DeleteSync(readback.fence)
		readback.fence = 0
	}
	d.DeleteBuffer(&readback.buffer)
}
