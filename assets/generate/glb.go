package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// OpenGL enum values used by glTF.
const (
	uint16Type         = 5123
	float32Type        = 5126
	arrayBuffer        = 34962
	elementArrayBuffer = 34963
)

// jsonObject is a JSON object for encoding only.
type jsonObject map[string]any

// document contains the top-level arrays and the binary buffer of a glTF file.
type document struct {
	arrays map[string][]jsonObject
	buffer []byte
}

// addElement appends item to the named top-level array, and returns its index.
func (d *document) addElement(array string, item jsonObject) int {
	d.arrays[array] = append(d.arrays[array], item)
	return len(d.arrays[array]) - 1
}

func addBufferView[T any](d *document, items []T, properties jsonObject) int {
	start := len(d.buffer)
	var err error
	d.buffer, err = binary.Append(d.buffer, binary.LittleEndian, items)
	checkError(err)
	properties["buffer"], properties["byteOffset"], properties["byteLength"] = 0, start, len(d.buffer)-start
	d.buffer = padToAlignment(d.buffer, 0)
	return d.addElement("bufferViews", properties)
}

// padToAlignment appends filler until the length of data is a multiple of 4.
func padToAlignment(data []byte, filler byte) []byte {
	return append(data, bytes.Repeat([]byte{filler}, -len(data)&3)...)
}

func addAccessor[T any](d *document, items []T, accessorType string, componentType, target int) int {
	return d.addElement("accessors", jsonObject{
		"bufferView": addBufferView(d, items, jsonObject{"target": target}), "count": len(items), "type": accessorType, "componentType": componentType,
	})
}

// addTexture adds an image and a texture, and returns a textureInfo object that references the texture.
func (d *document) addTexture(name, mimeType string, file []byte) jsonObject {
	image := d.addElement("images", jsonObject{"name": name, "mimeType": mimeType, "bufferView": addBufferView(d, file, jsonObject{})})
	return jsonObject{"index": d.addElement("textures", jsonObject{"source": image})}
}

func (d *document) addMesh(name string, s surface, material int) int {
	position := addAccessor(d, s.positions, "VEC3", float32Type, arrayBuffer)
	d.arrays["accessors"][position]["min"], d.arrays["accessors"][position]["max"] = computeBounds(s.positions)
	attributes := jsonObject{"POSITION": position, "NORMAL": addAccessor(d, s.normals, "VEC3", float32Type, arrayBuffer)}
	if s.uvs != nil {
		attributes["TEXCOORD_0"] = addAccessor(d, s.uvs, "VEC2", float32Type, arrayBuffer)
	}
	return d.addElement("meshes", jsonObject{"name": name, "primitives": []jsonObject{{
		"attributes": attributes, "material": material,
		"indices": addAccessor(d, s.indices, "SCALAR", uint16Type, elementArrayBuffer),
	}}})
}

func computeBounds(points []mgl32.Vec3) (minPoint, maxPoint mgl32.Vec3) {
	minPoint, maxPoint = points[0], points[0]
	for _, p := range points {
		for axis, x := range p {
			minPoint[axis], maxPoint[axis] = min(minPoint[axis], x), max(maxPoint[axis], x)
		}
	}
	return minPoint, maxPoint
}

const noMesh = -1

// addNode adds a node whose matrix is the product of transforms, and returns its index. mesh may be noMesh.
func (d *document) addNode(name string, mesh int, children []int, transforms ...mgl64.Mat4) int {
	node := jsonObject{"name": name}
	if mesh != noMesh {
		node["mesh"] = mesh
	}
	if children != nil {
		node["children"] = children
	}
	matrix := mgl64.Ident4()
	for _, t := range transforms {
		matrix = matrix.Mul4(t)
		node["matrix"] = matrix
	}
	return d.addElement("nodes", node)
}

func (d *document) encodeGLB() []byte {
	root := jsonObject{
		"asset": jsonObject{"version": "2.0", "generator": "Orbit Viewer"}, "scene": 0,
		"extensionsUsed": []string{clearcoatExtension}, "buffers": []jsonObject{{"byteLength": len(d.buffer)}},
	}
	for name, array := range d.arrays {
		root[name] = array
	}
	text, err := json.Marshal(root)
	checkError(err)
	text = padToAlignment(text, ' ')
	const version, headerByteCount = 2, 12 + 8 + 8 // the file header and two chunk headers
	appendUint32 := binary.LittleEndian.AppendUint32
	file := appendUint32(appendUint32([]byte("glTF"), version), uint32(headerByteCount+len(text)+len(d.buffer)))
	file = append(append(appendUint32(file, uint32(len(text))), "JSON"...), text...)
	return append(append(appendUint32(file, uint32(len(d.buffer))), "BIN\x00"...), d.buffer...)
}
