package resource

import (
	"unsafe"

	"orbitviewer/internal/gpu"
)

// bufferCache uploads each array once and counts its references, since many primitives can share one array.
type bufferCache struct {
	context  *Context
	byArray  map[arrayKey]*sharedBuffer
	byHandle map[gpu.Buffer]*sharedBuffer
}

type arrayKey struct {
	start     *byte
	byteCount int
}

type sharedBuffer struct {
	gpu.Buffer
	arrayKey
	referenceCount int
}

func newBufferCache(context *Context) bufferCache {
	return bufferCache{context, map[arrayKey]*sharedBuffer{}, map[gpu.Buffer]*sharedBuffer{}}
}

// acquireBuffer returns the buffer that contains data, and increments the buffer's reference count. data must be
// immutable.
func (c *bufferCache) acquireBuffer(data []byte) gpu.Buffer {
	key := arrayKey{unsafe.SliceData(data), len(data)}
	shared := c.byArray[key]
	if shared == nil {
		shared = &sharedBuffer{Buffer: c.context.uploadBuffer(data), arrayKey: key}
		c.byArray[key], c.byHandle[shared.Buffer] = shared, shared
	}
	shared.referenceCount++
	return shared.Buffer
}

// releaseBuffer decrements the reference count of buffer, and deletes it at zero.
func (c *bufferCache) releaseBuffer(buffer gpu.Buffer) {
	shared := c.byHandle[buffer]
	if shared.referenceCount--; shared.referenceCount == 0 {
		delete(c.byArray, shared.arrayKey)
		delete(c.byHandle, buffer)
		c.context.Device.DeleteBuffer(&buffer)
	}
}
