// Package glb encodes a scene.Model as the result of an importer executable: a GLB file, and a protocol.Result with the
// data that glTF cannot represent. Nodes, meshes, materials and images have the same indices as in the model.
//
// It omits instance arrays, variants, extras and sampler filters. Of a morph target, it encodes only positions and
// normals. It encodes only the animation channels that target a node's transform or weights, and only the material
// features that material.go lists.
package glb

import (
	"encoding/binary"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"math"
	"unsafe"

	"orbitviewer/internal/base/bytesize"
	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/format/external/protocol"
	"orbitviewer/internal/scene"
)

// object is a JSON object whose members depend on the content.
type object = map[string]any

// document is the root of the JSON.
type document struct {
	Asset          object       `json:"asset"`
	ExtensionsUsed []string     `json:"extensionsUsed"`
	Scene          int          `json:"scene"`
	Scenes         []object     `json:"scenes"`
	Nodes          []node       `json:"nodes,omitempty"`
	Meshes         []mesh       `json:"meshes,omitempty"`
	Skins          []object     `json:"skins,omitempty"`
	Animations     []animation  `json:"animations,omitempty"`
	Cameras        []object     `json:"cameras,omitempty"`
	Materials      []object     `json:"materials,omitempty"`
	Textures       []object     `json:"textures,omitempty"`
	Samplers       []object     `json:"samplers,omitempty"`
	Images         []object     `json:"images,omitempty"`
	Accessors      []accessor   `json:"accessors,omitempty"`
	BufferViews    []bufferView `json:"bufferViews,omitempty"`
	Buffers        []object     `json:"buffers"`
	Extensions     object       `json:"extensions,omitempty"`
}

type bufferView struct {
	Buffer     int   `json:"buffer"`
	ByteOffset int64 `json:"byteOffset"`
	ByteLength int   `json:"byteLength"`
}

type accessor struct {
	BufferView int `json:"bufferView"`
	elementType
	Count int       `json:"count"`
	Min   []float64 `json:"min,omitempty"`
	Max   []float64 `json:"max,omitempty"`
}

type elementType struct {
	ComponentType int    `json:"componentType"`
	Type          string `json:"type"`
	Normalized    bool   `json:"normalized,omitzero"`
}

// The glTF values of accessor.componentType.
const (
	typeUint8   = 5121
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126
)

func newFloatType(name string) elementType {
	return elementType{ComponentType: typeFloat32, Type: name}
}

// accessorKey identifies a slice by its address and length, so that a slice that is used several times is stored once.
type accessorKey struct {
	data  unsafe.Pointer
	count int
	elementType
}

type encoder struct {
	document
	model  *scene.Model
	result *protocol.Result

	segments        [][]byte // the consecutive parts of the binary chunk; they alias the model's slices
	binaryBytes     int64
	accessorIndices map[accessorKey]int
	textureIndices  map[textureKey]int
}

// Encode returns the result and the consecutive segments of the GLB file. imageReferences maps the index of each
// external image to its path; all other images are embedded. Floating-point values that are stored in the JSON must be
// finite, and so must vertex positions. Other vertex attributes may be non-finite.
func Encode(model *scene.Model, imageReferences map[int]string) (*protocol.Result, [][]byte, error) {
	e := &encoder{model: model, accessorIndices: map[accessorKey]int{}, textureIndices: map[textureKey]int{}, result: &protocol.Result{
		Format: model.Format, Metadata: model.Metadata, Up: model.Up, MetresPerUnit: model.MetresPerUnit,
		UnsizedPointCount: model.UnsizedPointCount, ByteCounts: model.ByteCounts, Diagnostics: model.Report.ListDiagnostics(),
	}}
	if err := e.addMeshes(); err != nil {
		return nil, nil, err
	}
	if err := e.addImages(imageReferences); err != nil {
		return nil, nil, err
	}
	e.addMaterials()
	e.addNodes()
	e.addSkins()
	e.addClips()
	e.addCameras()
	e.addLights()
	segments, err := e.buildContainer()
	return e.result, segments, err
}

func (e *encoder) buildContainer() ([][]byte, error) {
	e.Asset, e.Buffers = object{"version": "2.0"}, []object{{"byteLength": e.binaryBytes}}
	e.ExtensionsUsed = []string{
		lightsExtension, visibilityExtension, textureTransformExtension, unlitExtension, emissiveStrengthExtension, iorExtension,
		specularExtension, clearcoatExtension, sheenExtension, transmissionExtension,
	}
	text, err := json.Marshal(&e.document, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, fmt.Errorf("encoding the converted model: %w", err)
	}
	text = append(text, "   "[:-len(text)&3]...) // pad with spaces to a multiple of 4 bytes
	const headerBytes, chunkHeaderBytes, version = 12, 8, 2
	totalBytes := headerBytes + 2*chunkHeaderBytes + int64(len(text)) + e.binaryBytes
	if totalBytes > math.MaxUint32 {
		return nil, fmt.Errorf("the converted model's size %s exceeds the limit of 4 GiB", bytesize.Format(uint64(totalBytes)))
	}
	appendUint32 := binary.LittleEndian.AppendUint32
	header := append(appendUint32(appendUint32(appendUint32([]byte("glTF"), version), uint32(totalBytes)), uint32(len(text))), "JSON"...)
	return append([][]byte{header, text, append(appendUint32(nil, uint32(e.binaryBytes)), "BIN\x00"...)}, e.segments...), nil
}

// addView appends data to the binary chunk, and returns the index of its buffer view.
func (e *encoder) addView(data []byte) int {
	e.BufferViews, e.segments = append(e.BufferViews, bufferView{ByteOffset: e.binaryBytes, ByteLength: len(data)}), append(e.segments, data)
	paddingBytes := -len(data) & 3
	if e.binaryBytes += int64(len(data) + paddingBytes); paddingBytes > 0 {
		e.segments = append(e.segments, make([]byte, paddingBytes))
	}
	return len(e.BufferViews) - 1
}

// addAccessor returns the index of an accessor for elements. The bytes are not converted, because glTF and every
// supported architecture are little-endian.
func addAccessor[E any](e *encoder, elements []E, elementType elementType) int {
	key := accessorKey{unsafe.Pointer(unsafe.SliceData(elements)), len(elements), elementType}
	if _, exists := e.accessorIndices[key]; !exists {
		e.accessorIndices[key] = len(e.Accessors)
		e.Accessors = append(e.Accessors, accessor{BufferView: e.addView(memory.ToBytes(elements)), elementType: elementType, Count: len(elements)})
	}
	return e.accessorIndices[key]
}
