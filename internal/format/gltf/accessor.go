package gltf

import (
	"sync"

	"orbitviewer/internal/format/gltf/document"
	"orbitviewer/internal/format/source"
)

// componentType is the OpenGL enum of an accessor's component type.
type componentType uint16

const (
	componentInt8 componentType = 5120 + iota
	componentUint8
	componentInt16
	componentUint16
	componentInt32 // invalid in glTF, but written by some exporters
	componentUint32
	componentFloat32
)

func (c componentType) isUnsignedInteger() bool {
	return c == componentUint8 || c == componentUint16 || c == componentUint32
}

func (c componentType) getByteSize() int {
	switch c {
	case componentInt8, componentUint8:
		return 1
	case componentInt16, componentUint16:
		return 2
	}
	return 4
}

// getNormalizationDivisor returns the stored value that normalises to 1.
func (c componentType) getNormalizationDivisor() float32 {
	return [...]float32{127, 255, 32767, 65535, 1<<31 - 1, 1<<32 - 1, 1}[c-componentInt8]
}

// accessorLayout is the location and format of an accessor's elements. checkLayout verifies that they lie within view.
type accessorLayout struct {
	view           *bufferView // nil if every element is zero
	offset         int64
	count, stride  int
	componentType  componentType
	componentCount uint8 // per element
	isNormalized   bool
}

// accessor is a validated glTF accessor.
type accessor struct {
	accessorLayout
	index          int
	sparse         *sparseLayout
	referenceCount int

	mutex       sync.Mutex
	decodeCache []decodeCacheEntry
}

// sparseLayout contains the layouts of a sparse accessor's element indices and replacement values.
type sparseLayout struct{ indices, values accessorLayout }

type decodeCacheEntry struct {
	key   string
	value any
	err   error
}

// decodeCached calls decode once per accessor and cacheKey, regardless of how many primitives or channels reference a.
func decodeCached[T any](a *accessor, cacheKey string, decode func() (T, error)) (T, error) {
	if a.referenceCount < 2 {
		return decode()
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for _, entry := range a.decodeCache {
		if entry.key == cacheKey {
			return entry.value.(T), entry.err
		}
	}
	value, err := decode()
	a.decodeCache = append(a.decodeCache, decodeCacheEntry{cacheKey, value, err})
	return value, err
}

func (a *accessor) getPath() jsonPath { return newElementPath("accessors", a.index) }

// isAllZeros reports whether the accessor has neither a buffer view nor sparse data.
func (a *accessor) isAllZeros() bool { return a.view == nil && a.sparse == nil }

// maxViewlessElementCount limits the element count of an accessor without a buffer view. Such an accessor stores no
// elements, so the file size does not limit its count.
const maxViewlessElementCount = 1 << 24

// checkAccessors validates all accessors. Without a buffer view, an accessor's count is limited to
// max(maxViewlessElementCount, the largest count of any accessor with a buffer view). Draco accessors are exempt from
// this limit.
func (r *reader) checkAccessors() (err error) {
	r.accessors = make([]accessor, len(r.doc.Accessors))
	maxCount := maxViewlessElementCount
	for i := range r.accessors {
		a, declared := &r.accessors[i], &r.doc.Accessors[i]
		a.index = i
		if a.accessorLayout, err = r.checkLayout(declared, a.getPath()); err != nil {
			return err
		}
		if a.view != nil {
			maxCount = max(maxCount, a.count)
		}
		if declared.Sparse != nil {
			if a.sparse, err = r.checkSparse(declared, a.getPath()); err != nil {
				return err
			}
		}
	}
	var isDracoAccessor map[int]bool
	for i := range r.accessors {
		if a := &r.accessors[i]; a.count > maxCount {
			if isDracoAccessor == nil {
				isDracoAccessor = r.findDracoAccessors()
			}
			if isDracoAccessor[i] {
				continue
			}
			return a.getPath().formatError("accessor has no buffer view, and count %d exceeds the limit of %d", a.count, maxCount)
		}
	}
	return nil
}

func parseAccessorType(accessorType string) (columnCount, rowCount int) {
	switch accessorType {
	case "SCALAR":
		return 1, 1
	case "VEC2", "VEC3", "VEC4":
		return 1, int(accessorType[3] - '0')
	case "MAT2", "MAT3", "MAT4":
		return int(accessorType[3] - '0'), int(accessorType[3] - '0')
	}
	return 0, 0
}

// checkLayout validates the type and byte range of an accessor, and returns its layout.
func (r *reader) checkLayout(declared *document.Accessor, location jsonPath) (l accessorLayout, err error) {
	columnCount, rowCount := parseAccessorType(declared.Type)
	switch declaredType := declared.ComponentType; {
	case columnCount == 0:
		return l, location.formatError("invalid accessor type %.20q", declared.Type)
	case declaredType < document.Size(componentInt8) || declaredType > document.Size(componentFloat32):
		return l, location.formatError("invalid componentType %d", declaredType)
	case int64(declared.Count) > source.MaxFileBytes:
		return l, location.formatError("count %d exceeds the limit of 4 GiB", declared.Count)
	case declared.Count == 0:
		r.reportViolation(location, "count is 0")
	}
	l = accessorLayout{
		offset: int64(declared.ByteOffset), count: int(declared.Count),
		componentType: componentType(declared.ComponentType), componentCount: uint8(columnCount * rowCount), isNormalized: declared.Normalized,
	}
	if l.componentType == componentInt32 || l.isNormalized && l.componentType >= componentUint32 {
		r.reportViolation(location, "componentType %d with normalized=%t is not allowed in glTF", l.componentType, l.isNormalized)
	}
	elementBytes := rowCount * l.componentType.getByteSize()
	if l.stride = elementBytes; columnCount > 1 {
		columnStride := (elementBytes + 3) &^ 3 // matrix columns are 4-byte aligned
		l.stride, elementBytes = columnCount*columnStride, (columnCount-1)*columnStride+elementBytes
	}
	if !declared.BufferView.IsSet {
		return l, nil
	}
	index, err := resolveRequiredIndex(declared.BufferView, len(r.views), "buffer view", location)
	if err != nil {
		return l, err
	}
	if l.view = &r.views[index]; l.view.stride != 0 {
		l.stride = l.view.stride
	}
	if l.stride < elementBytes {
		return l, location.formatError("element size %d exceeds byteStride %d of buffer view %d", elementBytes, l.stride, index)
	}
	if end := l.offset + int64(l.count-1)*int64(l.stride) + int64(elementBytes); l.count > 0 && end > l.view.length {
		return l, location.formatError("end offset %d exceeds byteLength %d of buffer view %d", end, l.view.length, index)
	}
	if (l.view.offset+l.offset)%int64(l.componentType.getByteSize()) != 0 {
		r.reportViolation(location, "byte offset %d is not a multiple of the component size %d", l.view.offset+l.offset, l.componentType.getByteSize())
	}
	return l, nil
}

func (r *reader) checkSparse(declared *document.Accessor, location jsonPath) (s *sparseLayout, err error) {
	indices, values, count := declared.Sparse.Indices, declared.Sparse.Values, declared.Sparse.Count
	if count > declared.Count {
		return nil, location.formatError("sparse.count %d exceeds count %d", count, declared.Count)
	}
	if !indices.BufferView.IsSet || !values.BufferView.IsSet {
		return nil, location.withProperty("sparse").formatError("indices.bufferView or values.bufferView is missing")
	}
	indices.Count, indices.Type, indices.Normalized = count, "SCALAR", false
	values.Count, values.Type, values.ComponentType, values.Normalized = count, declared.Type, declared.ComponentType, declared.Normalized
	s = &sparseLayout{}
	if s.indices, err = r.checkLayout(&indices, location.withProperty("sparse/indices")); err != nil {
		return nil, err
	}
	s.values, err = r.checkLayout(&values, location.withProperty("sparse/values"))
	return s, err
}

// resolveAccessor resolves a required accessor index.
func (r *reader) resolveAccessor(index document.Index, location jsonPath) (*accessor, error) {
	i, err := resolveRequiredIndex(index, len(r.accessors), "accessor", location)
	if err != nil {
		return nil, err
	}
	return &r.accessors[i], nil
}

// registerAccessorUse counts a reference to a. The first reference adds the stored size of the accessor's buffer views
// to storedByteTotal, and adds elementBytes per element to r.pendingBytes.
func (r *reader) registerAccessorUse(a *accessor, storedByteTotal *int64, elementBytes int) {
	if a.referenceCount++; a.referenceCount > 1 {
		return
	}
	r.pendingBytes += int64(a.count) * int64(elementBytes)
	a.view.addStoredBytes(storedByteTotal)
	if a.sparse != nil {
		a.sparse.indices.view.addStoredBytes(storedByteTotal)
		a.sparse.values.view.addStoredBytes(storedByteTotal)
	}
}

// reservePendingBytes reserves pendingBytes against the memory limit and resets it.
func (r *reader) reservePendingBytes(purpose string) error {
	byteCount := r.pendingBytes
	r.pendingBytes = 0
	return r.src.Reserve(byteCount, purpose)
}
