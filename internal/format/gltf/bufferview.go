package gltf

import (
	"cmp"
	"sync"

	"orbitviewer/internal/codec/meshopt"
	"orbitviewer/internal/format/gltf/document"
	"orbitviewer/internal/format/source"
)

// bufferView is a validated byte range of a buffer, or the decompressed data of a meshopt stream.
type bufferView struct {
	file           source.File
	offset, length int64
	stride         int
	uncountedBytes int64                  // the size in the file; addStoredBytes resets it to 0
	decompress     func() ([]byte, error) // returns the bytes of a meshopt view, and caches them; nil for an uncompressed view
}

func (v *bufferView) readAt(dst []byte, offset int64) error {
	if v.decompress == nil {
		return readFull(v.file, dst, v.offset+offset)
	}
	data, err := v.decompress()
	if err == nil {
		copy(dst, data[offset:])
	}
	return err
}

// readAll returns a copy of the view's bytes. They count against the memory limit of src only until readAll returns.
func (v *bufferView) readAll(src *source.Source, location jsonPath) ([]byte, error) {
	if err := src.Reserve(v.length, location.String()); err != nil {
		return nil, err
	}
	defer src.Release(v.length)
	data := make([]byte, v.length)
	return data, v.readAt(data, 0)
}

// addStoredBytes adds the view's stored size to storedByteTotal on the first call only.
func (v *bufferView) addStoredBytes(storedByteTotal *int64) {
	if v != nil {
		*storedByteTotal += v.uncountedBytes
		v.uncountedBytes = 0
	}
}

func newFileView(file source.File) *bufferView { return &bufferView{file: file, length: file.Size()} }

func (r *reader) checkBufferViews() (err error) {
	r.buffers = make([]source.File, len(r.doc.Buffers))
	r.views = make([]bufferView, len(r.doc.BufferViews))
	for i := range r.views {
		declared, location := &r.doc.BufferViews[i], newElementPath("bufferViews", i)
		switch extensions := &declared.Extensions; {
		case extensions.KHRMeshopt != nil:
			r.recordExtensionUse("KHR_meshopt_compression", location)
			r.views[i], err = r.newMeshoptView(extensions.KHRMeshopt, location)
		case extensions.EXTMeshopt != nil:
			r.recordExtensionUse("EXT_meshopt_compression", location)
			r.views[i], err = r.newMeshoptView(extensions.EXTMeshopt, location)
		default:
			r.views[i], err = r.resolveBufferRange(&declared.BufferRange, location)
		}
		if err != nil {
			return err
		}
		const maxStride = 1 << 16 // glTF allows only 252; larger strides are accepted up to this limit, which prevents overflow in offset arithmetic
		if stride := declared.ByteStride; stride > maxStride {
			return location.formatError("byteStride %d exceeds the limit of %d", stride, maxStride)
		} else if stride%4 != 0 || stride > 252 {
			r.reportViolation(location.withProperty("byteStride"), "%d is not a multiple of 4 up to 252", stride)
		}
		r.views[i].stride = int(declared.ByteStride)
	}
	return nil
}

func (r *reader) resolveBufferRange(declared *document.BufferRange, location jsonPath) (bufferView, error) {
	index, err := resolveRequiredIndex(declared.Buffer, len(r.buffers), "buffer", location)
	if err != nil {
		return bufferView{}, err
	}
	// Buffers are opened on first use, so the fallback buffer of a compressed view need not exist.
	if r.buffers[index] == nil {
		if r.buffers[index], err = r.openBuffer(index); err != nil {
			return bufferView{}, err
		}
	}
	v := bufferView{file: r.buffers[index], offset: int64(declared.ByteOffset), length: int64(declared.ByteLength)}
	v.uncountedBytes = v.length
	if end := v.offset + v.length; end > v.file.Size() {
		return bufferView{}, location.formatError("end offset %d exceeds the size %d of buffer %d", end, v.file.Size(), index)
	} else if length := int64(r.doc.Buffers[index].ByteLength); end > length {
		r.reportRepair(newElementPath("buffers", index).withProperty("byteLength"), "byteLength %d is too small for the buffer's views; the actual size is used", length)
	}
	return v, nil
}

func (r *reader) openBuffer(index int) (file source.File, err error) {
	declared, location := &r.doc.Buffers[index], newElementPath("buffers", index)
	switch {
	case int64(declared.ByteLength) > source.MaxFileBytes:
		return nil, location.formatError("byteLength %d exceeds the limit of 4 GiB", declared.ByteLength)
	case isDataURI(declared.URI):
		var data []byte
		data, err = decodeDataURI(declared.URI)
		file = source.NewMemoryFile(location.String(), data)
	case declared.URI != "":
		file, err = r.openURI(declared.URI, r.src.OpenData, location)
	case index == 0 && r.binaryChunk != nil:
		file = r.binaryChunk
	default:
		return nil, location.formatError("buffer has neither a uri nor a GLB binary chunk")
	}
	if err != nil {
		return nil, location.formatError("%w", err)
	}
	if file.Size() < int64(declared.ByteLength) {
		return nil, location.formatError("buffer is truncated: size %d is less than byteLength %d", file.Size(), declared.ByteLength)
	}
	return newBlockCache(file), nil
}

func (r *reader) newMeshoptView(declared *document.Meshopt, location jsonPath) (bufferView, error) {
	compressed, err := r.resolveBufferRange(&declared.BufferRange, location)
	if err != nil {
		return bufferView{}, err
	}
	count, stride := int64(declared.Count), int64(declared.ByteStride)
	if stride < 1 || stride > 256 {
		return bufferView{}, location.formatError("meshopt byteStride %d is out of range (1 to 256)", stride)
	}
	if count*stride > source.MaxFileBytes {
		return bufferView{}, location.formatError("decompressed size %d exceeds the limit of 4 GiB", count*stride)
	}
	if count*stride > compressed.length*meshopt.MaxExpansion {
		return bufferView{}, location.formatError("meshopt stream of %d bytes is too short for the decompressed size %d", compressed.length, count*stride)
	}
	if err := r.src.Reserve(count*stride, location.String()); err != nil {
		return bufferView{}, err
	}
	src, mode, filter := r.src, declared.Mode, cmp.Or(declared.Filter, "NONE")
	decompress := sync.OnceValues(func() ([]byte, error) {
		stream, err := compressed.readAll(src, location)
		if err != nil {
			return nil, err
		}
		data := make([]byte, count*stride)
		if err := meshopt.Decode(data, stream, int(count), int(stride), mode, filter); err != nil {
			return nil, location.formatError("%w", err)
		}
		return data, nil
	})
	return bufferView{length: count * stride, uncountedBytes: compressed.length, decompress: decompress}, nil
}
