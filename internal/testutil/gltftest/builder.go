// Package gltftest builds small glTF files for tests.
//
//	b := gltftest.New()
//	green := b.AddMaterial(`{"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}}`)
//	b.AddNode(`{"name": "box", "mesh": %d}`, b.AddMesh(b.NewCube().With("material", green)))
//	path := b.Write(t, "box.glb")
//
// JSON is passed as a format string and arguments; invalid JSON panics. By default, the file has one scene with all
// root nodes, and extensionsUsed lists every extension name that occurs in the JSON.
package gltftest

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Builder accumulates the JSON and the binary buffer of one file.
type Builder struct {
	arrays  map[string][]json.RawMessage
	members Object
	buffer  []byte
}

// Object is a JSON object whose methods return modified copies.
type Object map[string]json.RawMessage

// With returns a copy in which the member called name is set to value. value is a number, or a string of JSON text.
func (o Object) With(name string, value any) Object {
	result := Object{}
	maps.Copy(result, o)
	result[name] = formatJSON("%v", value)
	return result
}

// RemoveMember returns a copy without the member called name.
func (o Object) RemoveMember(name string) Object {
	result := maps.Clone(o)
	delete(result, name)
	return result
}

// WithAttribute returns a copy of the primitive o, in which the attribute called name references accessor.
func (o Object) WithAttribute(name string, accessor int) Object {
	var attributes Object
	if text, found := o["attributes"]; found {
		panicOnError(json.Unmarshal(text, &attributes))
	}
	return o.With("attributes", attributes.With(name, accessor))
}

func (o Object) String() string { return encodeJSON(o) }

// New returns the builder of an empty file.
func New() *Builder {
	return &Builder{arrays: map[string][]json.RawMessage{}, members: Object{"asset": formatJSON(`{"version": "2.0"}`)}}
}

// Add appends an element to the top-level array arrayName, such as "cameras", and returns its index.
func (b *Builder) Add(arrayName, format string, args ...any) int {
	b.arrays[arrayName] = append(b.arrays[arrayName], formatJSON(format, args...))
	return len(b.arrays[arrayName]) - 1
}

// Set assigns the top-level member called name, such as "extensions". The value overrides any generated value of that
// member.
func (b *Builder) Set(name, format string, args ...any) {
	b.members[name] = formatJSON(format, args...)
}

// AddNode adds a node from formatted JSON, and returns its index.
func (b *Builder) AddNode(format string, args ...any) int { return b.Add("nodes", format, args...) }

// AddMaterial adds a material from formatted JSON, and returns its index.
func (b *Builder) AddMaterial(format string, args ...any) int {
	return b.Add("materials", format, args...)
}

// AddMesh adds a mesh of primitives, and returns its index.
func (b *Builder) AddMesh(primitives ...Object) int {
	return b.Add("meshes", `{"primitives": %s}`, encodeJSON(primitives))
}

// AddMeshNode adds a mesh and a node that references it, and returns the node index.
func (b *Builder) AddMeshNode(primitives ...Object) int {
	return b.AddNode(`{"mesh": %d}`, b.AddMesh(primitives...))
}

// GetBuffer returns the content of buffer 0.
func (b *Builder) GetBuffer() []byte { return b.buffer }

// EncodeJSON returns the JSON document. An empty bufferURI selects the GLB binary chunk.
func (b *Builder) EncodeJSON(bufferURI string) []byte {
	root := Object{}
	for name, elements := range b.arrays {
		root[name] = json.RawMessage(encodeJSON(elements))
	}
	if len(b.buffer) > 0 {
		buffer := Object{}.With("byteLength", len(b.buffer))
		if bufferURI != "" {
			buffer = buffer.With("uri", encodeJSON(bufferURI))
		}
		root["buffers"] = formatJSON("[%v]", buffer)
	}
	if roots := b.findRootNodes(); roots != nil && root["scenes"] == nil {
		root["scenes"] = formatJSON(`[{"nodes": %s}]`, encodeJSON(roots))
	}
	maps.Copy(root, b.members)
	extensionNames := regexp.MustCompile(`"(KHR|EXT)_\w+"`).FindAllString(root.String(), -1)
	if slices.Sort(extensionNames); extensionNames != nil && root["extensionsUsed"] == nil {
		root["extensionsUsed"] = formatJSON("[%s]", strings.Join(slices.Compact(extensionNames), ","))
	}
	return []byte(root.String())
}

func (b *Builder) findRootNodes() (roots []int) {
	isChild := map[float64]bool{}
	for _, text := range b.arrays["nodes"] {
		var node struct{ Children []float64 }
		panicOnError(json.Unmarshal(text, &node))
		for _, child := range node.Children {
			isChild[child] = true
		}
	}
	for node := range b.arrays["nodes"] {
		if !isChild[float64(node)] {
			roots = append(roots, node)
		}
	}
	return roots
}

// EncodeGLTF returns the file as JSON, with its buffer in a data URI.
func (b *Builder) EncodeGLTF() []byte {
	return b.EncodeJSON("data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(b.buffer))
}

// EncodeGLB returns the file as a GLB container.
func (b *Builder) EncodeGLB() []byte {
	return PackGLB(padToFourBytes(b.EncodeJSON(""), ' '), padToFourBytes(b.buffer, 0))
}

// PackGLB returns a GLB container of jsonChunk and binaryChunk without padding them.
func PackGLB(jsonChunk, binaryChunk []byte) []byte {
	encodeChunk := func(chunkType string, data []byte) []byte {
		return slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(data))), []byte(chunkType), data)
	}
	chunks := encodeChunk("JSON", jsonChunk)
	if len(binaryChunk) > 0 {
		chunks = append(chunks, encodeChunk("BIN\x00", binaryChunk)...)
	}
	return append(binary.LittleEndian.AppendUint32([]byte("glTF\x02\x00\x00\x00"), uint32(12+len(chunks))), chunks...)
}

// Write saves the file, as GLB or JSON according to the extension of name, and returns its path.
// A relative name is resolved against a new temporary directory.
func (b *Builder) Write(t testing.TB, name string) string {
	t.Helper()
	encodeFile := b.EncodeGLTF
	if strings.EqualFold(filepath.Ext(name), ".glb") {
		encodeFile = b.EncodeGLB
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(t.TempDir(), name)
	}
	if err := os.WriteFile(name, encodeFile(), 0o644); err != nil {
		t.Fatal(err)
	}
	return name
}

func padToFourBytes(data []byte, paddingByte byte) []byte {
	return slices.Concat(data, bytes.Repeat([]byte{paddingByte}, -len(data)&3))
}

func formatJSON(format string, args ...any) json.RawMessage {
	text := fmt.Appendf(nil, format, args...)
	if !json.Valid(text) {
		panic("gltftest: invalid JSON: " + string(text))
	}
	return text
}

func encodeJSON[T any](value T) string {
	text, err := json.Marshal(value)
	panicOnError(err)
	return string(text)
}

func panicOnError(err error) {
	if err != nil {
		panic(err)
	}
}
