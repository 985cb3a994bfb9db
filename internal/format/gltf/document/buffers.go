package document

// Accessor is a typed view of a buffer view.
type Accessor struct {
	BufferView    Index   `json:"bufferView"`
	ByteOffset    Size    `json:"byteOffset"`
	ComponentType Size    `json:"componentType"`
	Count         Size    `json:"count"`
	Type          string  `json:"type"`
	Normalized    bool    `json:"normalized"`
	Min           Numbers `json:"min"`
	Max           Numbers `json:"max"`
	Sparse        *Sparse `json:"sparse"`
}

// Sparse overrides Count elements of an accessor.
type Sparse struct {
	Count   Size     `json:"count"`
	Indices Accessor `json:"indices"`
	Values  Accessor `json:"values"`
}

// BufferRange is a byte range of a buffer.
type BufferRange struct {
	Buffer     Index `json:"buffer"`
	ByteOffset Size  `json:"byteOffset"`
	ByteLength Size  `json:"byteLength"`
	ByteStride Size  `json:"byteStride"`
}

// BufferView is a BufferRange with optional meshopt compression.
type BufferView struct {
	BufferRange
	Extensions struct {
		KHRMeshopt *Meshopt `json:"KHR_meshopt_compression"`
		EXTMeshopt *Meshopt `json:"EXT_meshopt_compression"`
	} `json:"extensions"`
}

// Meshopt is the range and encoding of a buffer view's compressed data. It is read instead of the view's own
// BufferRange.
type Meshopt struct {
	BufferRange
	Count  Size   `json:"count"`
	Mode   string `json:"mode"`
	Filter string `json:"filter"`
}

// Buffer references binary data by URI, or the GLB binary chunk if URI is empty.
type Buffer struct {
	URI        string `json:"uri"`
	ByteLength Size   `json:"byteLength"`
}
