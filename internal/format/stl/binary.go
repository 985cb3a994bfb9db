package stl

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"unicode"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/geometry/topology"
)

const chunkTriangleCount = topology.ChunkIndexCount / 3

func (r *reader) readBinary(head []byte) error {
	triangleCount, err := r.resolveTriangleCount(head)
	if err != nil {
		return err
	}
	comment, _, _ := bytes.Cut(head[:commentBytes], []byte{0})
	comment, _, _ = bytes.Cut(comment, []byte(colorTag))
	r.AddMetadata("header", strings.TrimFunc(string(comment), unicode.IsControl))
	indices, err := builder.AllocateSlice[uint32](r.src, 3*triangleCount, "triangles")
	if err != nil {
		return err
	}
	attributes, err := builder.AllocateSlice[uint16](r.src, triangleCount, "triangles")
	if err != nil {
		return err
	}
	chunkCount := (triangleCount + chunkTriangleCount - 1) / chunkTriangleCount
	welder := topology.NewWelder(r.src, chunkCount)
	type scratch struct {
		records []byte
		weld    topology.WeldScratch
	}
	err = parallel.TryEachWithScratch(r.src.GetContext(), chunkCount, func(chunkIndex int, s *scratch) error {
		firstTriangle := chunkIndex * chunkTriangleCount
		recordCount := min(chunkTriangleCount, triangleCount-firstTriangle)
		s.records = slices.Grow(s.records[:0], recordCount*recordBytes)[:recordCount*recordBytes]
		if _, err := r.src.GetMainFile().ReadAt(s.records, headerBytes+int64(firstTriangle)*recordBytes); err != nil {
			return err
		}
		s.weld.Keys = slices.Grow(s.weld.Keys[:0], 3*recordCount)[:3*recordCount]
		decodeRecords(s.records, s.weld.Keys, attributes[firstTriangle:firstTriangle+recordCount])
		return welder.AddChunk(chunkIndex, &s.weld, indices[3*firstTriangle:3*(firstTriangle+recordCount)])
	})
	if err != nil {
		return err
	}
	r.geometry.Indices = indices
	if err := r.mergeChunks(welder); err != nil {
		return err
	}
	return r.applyFaceColors(head[:commentBytes], attributes)
}

func decodeRecords(records []byte, keys []topology.VertexKey, attributes []uint16) {
	readFloat := func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }
	for i := range attributes {
		record := (*[recordBytes]byte)(records[i*recordBytes:])
		for vertex := range 3 {
			p := (*[12]byte)(record[12+12*vertex:]) // the vertices follow the 12-byte normal
			keys[3*i+vertex] = topology.NewPositionKey(readFloat(p[:]), readFloat(p[4:]), readFloat(p[8:]))
		}
		// Zeros are not written, so the memory pages of attributes are never committed if the file has no colours.
		if attribute := binary.LittleEndian.Uint16(record[48:]); attribute != 0 {
			attributes[i] = attribute
		}
	}
}

// colorTag precedes the RGBA base colour in a header written by Materialise Magics.
const colorTag = "COLOR="

// applyFaceColors decodes 15-bit face colours from the attribute field of each record. There are two encodings:
//   - Materialise Magics, if comment contains colorTag: red is in the lowest bits, and bit 15 selects the base colour.
//   - VisCAM, otherwise: blue is in the lowest bits, and bit 15 marks a valid colour.
func (r *reader) applyFaceColors(comment []byte, attributes []uint16) error {
	const flagBit = 1 << 15
	_, headerColor, isMagics := bytes.Cut(comment, []byte(colorTag))
	if isMagics && len(headerColor) >= 3 {
		copy(r.baseColor[:3], headerColor)
	}
	// Some exporters write colorTag but leave every attribute 0, which would decode as black.
	if !slices.ContainsFunc(attributes, func(attribute uint16) bool { return attribute != 0 && (attribute < flagBit) == isMagics }) {
		return nil
	}
	defaultColor := r.baseColor
	decodeColor := func(attribute uint16) builder.Color {
		decodeChannel := func(shift int) uint8 { return builder.QuantizeChannel(float64(attribute>>shift&31) / 31) }
		switch {
		case (attribute < flagBit) != isMagics:
			return defaultColor
		case isMagics:
			return builder.Color{decodeChannel(0), decodeChannel(5), decodeChannel(10), 255}
		}
		return builder.Color{decodeChannel(10), decodeChannel(5), decodeChannel(0), 255}
	}
	if !slices.ContainsFunc(attributes, func(attribute uint16) bool { return attribute != attributes[0] }) {
		r.baseColor = decodeColor(attributes[0])
		return nil
	}
	g := &r.geometry
	keys, err := topology.Weld(r.src.GetContext(), r.src, g.Indices, func(i int) topology.VertexKey {
		return topology.VertexKey{g.Indices[i], uint32(attributes[i/3])}
	})
	if err != nil {
		return err
	}
	g.Positions, g.ByteColors, r.baseColor = topology.GatherByKey(g.Positions, keys, 0), make([]builder.Color, len(keys)), builder.GetWhite()
	for i, key := range keys {
		g.ByteColors[i] = decodeColor(uint16(key[1]))
	}
	return nil
}
