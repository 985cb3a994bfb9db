package gltf

import (
	"math"
	"sync"
	"sync/atomic"
	"unsafe"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
)

// decodedComponent is a component type that accessors are decoded to.
type decodedComponent interface {
	uint8 | uint16 | uint32 | float32
}

// decodeChunkBytes is the maximum number of bytes that readChunk converts per call. It fits in the cache of a CPU core.
const decodeChunkBytes = 256 << 10

var chunkBufferPool = sync.Pool{New: func() any { return new([decodeChunkBytes]byte) }}

// castSlice reinterprets the memory of from without copying. glTF is little-endian,
// as is every supported architecture.
func castSlice[To, From any](from []From) []To {
	var to To
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(from))), uintptr(len(from))*unsafe.Sizeof(from[0])/unsafe.Sizeof(to))
}

func getComponentType[N decodedComponent]() componentType {
	switch any(N(0)).(type) {
	case uint8:
		return componentUint8
	case uint16:
		return componentUint16
	case uint32:
		return componentUint32
	}
	return componentFloat32
}

// readElements decodes a to elements of type E, which is N or an array of N.
// Excess components are dropped, and missing components are 0.
func readElements[E any, N decodedComponent](r reporter, a *accessor) ([]E, error) {
	elements := memory.Allocate[E](a.count)
	return elements, readComponents(r, a, castSlice[N](elements))
}

// readComponents decodes a into dst, with len(dst)/a.count components per element.
func readComponents[N decodedComponent](r reporter, a *accessor, dst []N) error {
	if a.count == 0 {
		return nil
	}
	componentCount := len(dst) / a.count
	if err := readLayout(r, &a.accessorLayout, dst, componentCount); err != nil || a.sparse == nil {
		return err
	}
	indices, values := make([]uint32, a.sparse.indices.count), make([]N, a.sparse.values.count*componentCount)
	if err := readLayout(r, &a.sparse.indices, indices, 1); err != nil {
		return err
	}
	if err := readLayout(r, &a.sparse.values, values, componentCount); err != nil {
		return err
	}
	for i, index := range indices {
		if int(index) >= a.count {
			return a.getPath().formatError("sparse index %d is out of range (element count %d)", index, a.count)
		}
		copy(dst[int(index)*componentCount:][:componentCount], values[i*componentCount:])
	}
	return nil
}

// readLayout decodes the elements of l into dst, in parallel if their total size exceeds decodeChunkBytes. It does not
// modify dst if l has no buffer view.
func readLayout[N decodedComponent](r reporter, l *accessorLayout, dst []N, componentCount int) error {
	if l.view == nil {
		return nil
	}
	if grainSize := decodeChunkBytes / l.stride; l.count > grainSize {
		return parallel.TryEachRange(l.count, grainSize, func(start, end int) error {
			if err := r.src.GetContext().Err(); err != nil {
				return err
			}
			return readChunk(l, start, dst[start*componentCount:end*componentCount], componentCount)
		})
	}
	return readChunk(l, 0, dst, componentCount)
}

// readChunk decodes len(dst)/componentCount elements of l into dst. start is the index of the first element.
func readChunk[N decodedComponent](l *accessorLayout, start int, dst []N, componentCount int) error {
	if len(dst) == 0 {
		return nil
	}
	offset, byteSize := l.offset+int64(start)*int64(l.stride), int(l.componentCount)*l.componentType.getByteSize()
	if l.componentType == getComponentType[N]() && int(l.componentCount) == componentCount && l.stride == byteSize {
		return l.view.readAt(castSlice[byte](dst), offset)
	}
	buffer := chunkBufferPool.Get().(*[decodeChunkBytes]byte)
	defer chunkBufferPool.Put(buffer)
	stored := buffer[:(len(dst)/componentCount-1)*l.stride+byteSize]
	if err := l.view.readAt(stored, offset); err != nil {
		return err
	}
	switch l.componentType {
	case componentInt8:
		convertComponents[int8](l, dst, componentCount, stored)
	case componentUint8:
		convertComponents[uint8](l, dst, componentCount, stored)
	case componentInt16:
		convertComponents[int16](l, dst, componentCount, stored)
	case componentUint16:
		convertComponents[uint16](l, dst, componentCount, stored)
	case componentInt32:
		convertComponents[int32](l, dst, componentCount, stored)
	case componentUint32:
		convertComponents[uint32](l, dst, componentCount, stored)
	case componentFloat32:
		convertComponents[float32](l, dst, componentCount, stored)
	}
	if l.isNormalized && l.componentType != componentFloat32 && getComponentType[N]() == componentFloat32 {
		components, divisor := castSlice[float32](dst), l.componentType.getNormalizationDivisor()
		for i, n := range components {
			if components[i] = n / divisor; n < -divisor {
				components[i] = -1
			}
		}
	}
	return nil
}

func convertComponents[Stored decodedComponent | int8 | int16 | int32, N decodedComponent](l *accessorLayout, dst []N, componentCount int, stored []byte) {
	byteSize, copiedCount := l.componentType.getByteSize(), min(componentCount, int(l.componentCount))
	if copiedCount == componentCount && l.stride == componentCount*byteSize {
		for i, n := range castSlice[Stored](stored) {
			dst[i] = N(n)
		}
		return
	}
	for srcOffset, dstIndex := 0, 0; dstIndex < len(dst); srcOffset, dstIndex = srcOffset+l.stride, dstIndex+componentCount {
		for i := range copiedCount {
			dst[dstIndex+i] = N(*(*Stored)(unsafe.Pointer(&stored[srcOffset+i*byteSize])))
		}
	}
}

func isFinite(n float32) bool {
	const exponentMask = 0xff << 23
	return math.Float32bits(n)&exponentMask != exponentMask
}

func isFiniteSlice(components []float32) bool {
	for _, n := range components {
		if !isFinite(n) {
			return false
		}
	}
	return true
}

// validationGrainSize is the number of components per parallel validation task.
const validationGrainSize = 1 << 17

// replaceNonFinite replaces NaN and infinite components with 0.
func (r reporter) replaceNonFinite(a *accessor, components []float32) {
	if a.componentType != componentFloat32 || len(components) <= validationGrainSize && isFiniteSlice(components) {
		return
	}
	var nonFiniteCount atomic.Int64
	parallel.ForEachRange(len(components), validationGrainSize, func(start, end int) {
		for i, n := range components[start:end] {
			if !isFinite(n) {
				components[start+i] = 0
				nonFiniteCount.Add(1)
			}
		}
	})
	if n := nonFiniteCount.Load(); n > 0 {
		r.reportRepair(a.getPath(), "%d NaN or infinite components are replaced with 0", n)
	}
}

// readVectors decodes a to finite float32 vectors. The result is shared by all references to a.
func readVectors[E any](r reporter, a *accessor, cacheKey string) ([]E, error) {
	return decodeCached(a, cacheKey, func() ([]E, error) {
		elements, err := readElements[E, float32](r, a)
		if err == nil {
			r.replaceNonFinite(a, castSlice[float32](elements))
		}
		return elements, err
	})
}

// readFloats decodes a to a flat slice of finite components. The result is shared by all references to a.
func readFloats(r reporter, a *accessor) ([]float32, error) {
	return decodeCached(a, "floats", func() ([]float32, error) {
		components := make([]float32, a.count*int(a.componentCount))
		err := readComponents(r, a, components)
		if err == nil {
			r.replaceNonFinite(a, components)
		}
		return components, err
	})
}
