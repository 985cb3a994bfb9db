package loader

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/loader/texture"
	"orbitviewer/internal/scene"
)

// minStreamedByteCount is the total texture size above which the renderer streams mip levels: it uploads only the levels that
// the current view needs. Up to this size, it uploads all mip levels.
const minStreamedByteCount = 4 << 20

// Texture is the decoded form of Plan.Textures[Index]. Its pixels can occupy a buffer from a fixed-size pool, and the decoding
// of other textures blocks while that pool is empty, so call Release after uploading it.
type Texture struct {
	Index int
	*texture.Pixels

	buffer []byte
	pool   *bufferPool
}

// bufferPool contains the decode buffers, one per worker.
type bufferPool struct {
	freeBuffers  chan []byte
	pendingCount atomic.Int64 // textures that have not acquired a buffer yet
}

// Release returns the buffer to the pool, or to the OS if no texture still needs a buffer. The pixels become invalid.
func (t *Texture) Release() {
	if t.pool.pendingCount.Load() == 0 {
		memory.Discard(t.buffer)
	} else {
		t.pool.freeBuffers <- t.buffer
	}
}

func reportImageError(model *scene.Model, index int, err error) {
	model.Report.AddLoadError(fmt.Sprint("/images/", index), err)
}

// pendingTexture is a texture whose encoded images have been read but not decoded.
type pendingTexture struct {
	index, bufferSize, encodedSize int
	images                         []imagefile.Encoded
}

func (j *Job) decodeTextures(model *scene.Model, plan *texture.Plan, pending []pendingTexture) {
	// Start the most expensive textures first, so that the workers finish at about the same time. The estimated cost is the
	// decoded size plus encodedByteCost times the encoded size.
	const encodedByteCost = 8
	slices.SortStableFunc(pending, func(a, b pendingTexture) int {
		return cmp.Compare(b.bufferSize+encodedByteCost*b.encodedSize, a.bufferSize+encodedByteCost*a.encodedSize)
	})
	pool := &bufferPool{freeBuffers: make(chan []byte, runtime.GOMAXPROCS(0))}
	pool.pendingCount.Store(int64(len(pending)))
	for range cap(pool.freeBuffers) {
		pool.freeBuffers <- nil
	}
	parallel.ForEach(len(pending), func(i int) {
		task, decoded := pending[i], &Texture{Index: pending[i].index, pool: pool}
		pending[i].images = nil
		select {
		case decoded.buffer = <-pool.freeBuffers:
			pool.pendingCount.Add(-1)
		case <-j.ctx.Done():
			return
		}
		if j.ctx.Err() != nil {
			return
		}
		decoded.Pixels = j.decodeTexture(plan.Textures[task.index], task.images, &decoded.buffer, func(imageIndex int, err error) {
			reportImageError(model, imageIndex, err)
		})
		j.completedCount.Add(1)
		if decoded.Pixels == nil {
			decoded.Release()
		} else {
			j.sendEvent(Event{Texture: decoded})
		}
	})
}

// decodeTexture returns the decoded pixels of spec, growing buffer as needed. It returns nil if decoding panics, or if a
// non-array texture cannot be decoded even partially.
func (j *Job) decodeTexture(spec texture.Spec, images []imagefile.Encoded, buffer *[]byte, reportError func(imageIndex int, err error)) (pixels *texture.Pixels) {
	if err := parallel.CatchPanic(func() error {
		if images[0].HasBlocks && !spec.IsArray && j.request.GetBlockSupport != nil {
			if pixels = texture.DecodeBlocks(spec, images[0], j.request.GetBlockSupport()); pixels != nil {
				return nil
			}
		}
		if byteCount := texture.GetBufferSize(images); len(*buffer) < byteCount {
			memory.Discard(*buffer)
			*buffer = memory.Allocate[byte](byteCount)
		}
		pixels = texture.Decode(spec, images, *buffer, reportError)
		return nil
	}); err != nil {
		reportError(spec.Images[0], err)
	}
	return pixels
}

// reloadTexture re-reads and decodes a texture, and returns nil on failure. It reports no errors: the first decode reported
// them, and live reload handles files that have changed since.
func (j *Job) reloadTexture(model *scene.Model, spec texture.Spec) *texture.Pixels {
	images := make([]imagefile.Encoded, len(spec.Images))
	for i, imageIndex := range spec.Images {
		images[i], _ = imagefile.ReadEncoded(model.Images[imageIndex].Read)
	}
	if width, height := texture.ComputeLayerSize(images); width != spec.Width || height != spec.Height {
		return nil
	}
	return j.decodeTexture(spec, images, new([]byte), func(int, error) {})
}

// readTextures reads the encoded images, and reserves memory for every texture before any is decoded.
func (j *Job) readTextures(model *scene.Model, plan *texture.Plan) ([]pendingTexture, error) {
	pending, limitErrors := make([]pendingTexture, len(plan.Textures)), make([]error, len(plan.Textures))
	parallel.ForEach(len(pending), func(i int) {
		if j.ctx.Err() != nil {
			return
		}
		task, imageIndices := &pending[i], plan.Textures[i].Images
		for _, imageIndex := range imageIndices {
			encoded, err := imagefile.ReadEncoded(model.Images[imageIndex].Read)
			if err != nil {
				reportImageError(model, imageIndex, err)
			}
			task.images, task.encodedSize = append(task.images, encoded), task.encodedSize+encoded.GetWorkingByteCount()
		}
		plan.Textures[i].Width, plan.Textures[i].Height = texture.ComputeLayerSize(task.images)
		task.index, task.bufferSize = i, texture.GetBufferSize(task.images)
		src, byteCount := j.files.getImageSource(imageIndices[0]), int64(task.bufferSize+task.encodedSize)
		if limitErrors[i] = src.Reserve(byteCount, fmt.Sprintf("images[%d]", imageIndices[0])); limitErrors[i] != nil {
			task.images = nil
		}
	})
	return pending, cmp.Or(j.ctx.Err(), cmp.Or(limitErrors...))
}
