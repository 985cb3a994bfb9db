package gltftest

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
)

// Number is an accessor component type.
type Number interface {
	int8 | uint8 | int16 | uint16 | uint32 | float32
}

var componentCounts = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

// EncodeNumbers returns components in little-endian byte order.
func EncodeNumbers[N Number](components ...N) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, components)
	panicOnError(err)
	return data
}

// AppendData appends data to the buffer with 4-byte alignment, and returns its byte offset.
func (b *Builder) AppendData(data []byte) int {
	b.buffer = append(b.buffer, make([]byte, -len(b.buffer)&3)...)
	b.buffer = append(b.buffer, data...)
	return len(b.buffer) - len(data)
}

// AddBufferView appends data to the buffer and adds a buffer view of it.
func (b *Builder) AddBufferView(data []byte) int {
	return b.Add("bufferViews", `{"buffer": 0, "byteOffset": %d, "byteLength": %d}`, b.AppendData(data), len(data))
}

// AddAccessor adds an accessor of accessorType, such as "VEC3", with its own buffer view.
func AddAccessor[N Number](b *Builder, accessorType string, normalized bool, components ...N) int {
	componentType := 5126 // the OpenGL enum of N
	switch any(N(0)).(type) {
	case int8:
		componentType = 5120
	case uint8:
		componentType = 5121
	case int16:
		componentType = 5122
	case uint16:
		componentType = 5123
	case uint32:
		componentType = 5125
	}
	componentCount := componentCounts[accessorType]
	minimum, maximum := slices.Repeat([]float64{math.MaxFloat32}, componentCount), slices.Repeat([]float64{-math.MaxFloat32}, componentCount)
	for i, component := range components {
		if n := float64(component); math.Abs(n) <= math.MaxFloat32 {
			minimum[i%componentCount], maximum[i%componentCount] = min(minimum[i%componentCount], n), max(maximum[i%componentCount], n)
		}
	}
	return b.Add("accessors", `{"bufferView": %d, "componentType": %d, "type": %q, "count": %d, "normalized": %t, "min": %s, "max": %s}`,
		b.AddBufferView(EncodeNumbers(components...)), componentType, accessorType, len(components)/componentCount, normalized, encodeJSON(minimum), encodeJSON(maximum))
}

// AddFloats adds a float32 accessor of accessorType, and returns its index.
func (b *Builder) AddFloats(accessorType string, components ...float32) int {
	return AddAccessor(b, accessorType, false, components...)
}

// AddIndices adds a uint32 SCALAR accessor, and returns its index.
func (b *Builder) AddIndices(indices ...uint32) int {
	return AddAccessor(b, "SCALAR", false, indices...)
}

// NewPrimitive returns a triangle list with only a POSITION attribute, from consecutive x, y, z values.
func (b *Builder) NewPrimitive(positions ...float32) Object {
	return Object{}.WithAttribute("POSITION", b.AddFloats("VEC3", positions...))
}

// NewTriangle returns the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0), which faces +Z.
func (b *Builder) NewTriangle() Object { return b.NewPrimitive(0, 0, 0, 1, 0, 0, 0, 1, 0) }

// NewQuad returns a unit square centred on the origin, facing +Z, with normals, and UV (0, 0) at the top left.
func (b *Builder) NewQuad() Object { return b.buildQuads(0, [][2][3]float32{{{1, 0, 0}, {0, 1, 0}}}) }

// NewCube returns a unit cube centred on the origin, with normals, and UVs from 0 to 1 on each face.
func (b *Builder) NewCube() Object {
	return b.buildQuads(0.5, [][2][3]float32{
		{{1, 0, 0}, {0, 1, 0}}, {{-1, 0, 0}, {0, 1, 0}}, {{0, 0, -1}, {0, 1, 0}},
		{{0, 0, 1}, {0, 1, 0}}, {{1, 0, 0}, {0, 0, -1}}, {{1, 0, 0}, {0, 0, 1}},
	})
}

// buildQuads returns a primitive with one unit quad per element of faces. Each element contains the right and up
// vectors of a quad. Each quad is offset from the origin by distance along its normal.
func (b *Builder) buildQuads(distance float32, faces [][2][3]float32) Object {
	var positions, normals, uvs []float32
	var indices []uint32
	for _, face := range faces {
		right, up, baseVertex := face[0], face[1], uint32(len(uvs)/2)
		indices = append(indices, baseVertex, baseVertex+1, baseVertex+2, baseVertex, baseVertex+2, baseVertex+3)
		for _, uv := range [][2]float32{{0, 1}, {1, 1}, {1, 0}, {0, 0}} {
			uvs = append(uvs, uv[:]...)
			for axis := range 3 {
				normal := right[(axis+1)%3]*up[(axis+2)%3] - right[(axis+2)%3]*up[(axis+1)%3]
				normals = append(normals, normal)
				positions = append(positions, distance*normal+(uv[0]-0.5)*right[axis]+(0.5-uv[1])*up[axis])
			}
		}
	}
	return b.NewPrimitive(positions...).With("indices", b.AddIndices(indices...)).
		WithAttribute("NORMAL", b.AddFloats("VEC3", normals...)).WithAttribute("TEXCOORD_0", b.AddFloats("VEC2", uvs...))
}

// EncodePNG encodes texels, in row-major order from the top row.
func EncodePNG(width int, texels ...color.NRGBA) []byte {
	texture := image.NewNRGBA(image.Rect(0, 0, width, len(texels)/width))
	for i, texel := range texels {
		texture.SetNRGBA(i%width, i/width, texel)
	}
	var data bytes.Buffer
	panicOnError(png.Encode(&data, texture))
	return data.Bytes()
}

// AddImage adds an encoded image, stored in the buffer.
func (b *Builder) AddImage(mimeType string, data []byte) int {
	return b.Add("images", `{"bufferView": %d, "mimeType": %q}`, b.AddBufferView(data), mimeType)
}

// AddTexture adds a PNG image and a texture that references it, and returns the texture index.
func (b *Builder) AddTexture(width int, texels ...color.NRGBA) int {
	return b.Add("textures", `{"source": %d}`, b.AddImage("image/png", EncodePNG(width, texels...)))
}

// AddAnimation adds a single-channel animation. pointer is a JSON pointer such as "/nodes/0/scale",
// and interpolation is "LINEAR", "STEP" or "CUBICSPLINE".
func (b *Builder) AddAnimation(pointer, interpolation string, times []float32, outputAccessor int) int {
	return b.Add("animations", `{"samplers": [{"input": %d, "output": %d, "interpolation": %q}],
		"channels": [{"sampler": 0, "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": %q}}}}]}`,
		b.AddFloats("SCALAR", times...), outputAccessor, interpolation, pointer)
}
