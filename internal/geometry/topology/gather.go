package topology

import "unsafe"

// Gather returns values[index] for each of indices. It returns nil if values is nil, which denotes an absent attribute.
func Gather[T any](values []T, indices []uint32) []T { return gatherStrided(values, indices, 0, 1) }

// GatherByKey is Gather with key[component] as the index, for each of keys.
func GatherByKey[T any](values []T, keys []VertexKey, component int) []T {
	const stride = len(VertexKey{})
	components := unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(keys))), stride*len(keys))
	return gatherStrided(values, components, component, stride)
}

func gatherStrided[T any](values []T, indices []uint32, offset, stride int) []T {
	if values == nil {
		return nil
	}
	gathered := make([]T, len(indices)/stride)
	for i := range gathered {
		gathered[i] = values[indices[offset+i*stride]]
	}
	return gathered
}
