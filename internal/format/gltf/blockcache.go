package gltf

import (
	"io"
	"sync"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/source"
)

const (
	blockBytes         = 32 << 10
	maxCachedReadBytes = 8 << 10
	maxBlockCount      = 64
	parallelReadBytes  = 1 << 20
)

// blockCache is a direct-mapped cache for small reads. It avoids one system call per accessor
// in a model with many small meshes.
type blockCache struct {
	source.File
	blocks []cacheBlock
}

type cacheBlock struct {
	mutex  sync.Mutex
	offset int64
	data   []byte // empty until read
}

func newBlockCache(file source.File) *blockCache {
	return &blockCache{file, make([]cacheBlock, min(maxBlockCount, file.Size()/blockBytes+1))}
}

func (c *blockCache) ReadAt(dst []byte, offset int64) (copiedBytes int, err error) {
	if len(dst) > maxCachedReadBytes || offset+int64(len(dst)) > c.Size() {
		return c.File.ReadAt(dst, offset)
	}
	for copiedBytes < len(dst) && err == nil {
		var n int
		n, err = c.copyFromBlock(dst[copiedBytes:], offset+int64(copiedBytes))
		copiedBytes += n
	}
	return copiedBytes, err
}

func (c *blockCache) copyFromBlock(dst []byte, offset int64) (int, error) {
	b, start := &c.blocks[offset/blockBytes%int64(len(c.blocks))], offset-offset%blockBytes
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if len(b.data) == 0 || b.offset != start {
		if b.data == nil {
			b.data = make([]byte, min(blockBytes, c.Size()))
		}
		b.offset, b.data = start, b.data[:min(blockBytes, c.Size()-start)]
		if err := readFull(c.File, b.data, start); err != nil {
			b.data = b.data[:0]
			return 0, err
		}
	}
	return copy(dst, b.data[offset-start:]), nil
}

// readFull fills dst. It ignores the io.EOF that an io.ReaderAt may return with a complete read.
func readFull(file io.ReaderAt, dst []byte, offset int64) error {
	if n, err := file.ReadAt(dst, offset); n < len(dst) {
		return err
	}
	return nil
}

// readFullParallel fills dst with concurrent readFull calls of up to parallelReadBytes each.
func readFullParallel(file io.ReaderAt, dst []byte, offset int64) error {
	return parallel.TryEachRange(len(dst), parallelReadBytes, func(start, end int) error {
		return readFull(file, dst[start:end], offset+int64(start))
	})
}
