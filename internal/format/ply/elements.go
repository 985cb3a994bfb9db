package ply

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// faceVarying is the data that a face specifies for one of its vertices.
type faceVarying struct {
	bits         [2]uint32 // a float32 UV, or an RGBA8 colour in bits[0]
	textureIndex uint32    // index into reader.imageIndices
}

// indexedElement is an element whose records refer to vertices: faces, triangle strips or edges.
type indexedElement struct {
	*element
	topology scene.Topology
	isStrip  bool
	hasUVs   bool
	colors   *colorDecoder // nil unless per-face or per-edge colours are used
	indices  []uint32      // preallocated; sufficient if no face has more than three vertices
}

// hasVaryings reports whether the records specify colours or UVs for their vertices.
func (e *indexedElement) hasVaryings() bool { return e.colors != nil || e.hasUVs }

// elementOutput contains the decoded records of one indexedElement in one chunk.
type elementOutput struct {
	indices  []uint32
	varyings []faceVarying // parallel to indices if indexedElement.hasVaryings; otherwise empty
	polygons []topology.Polygon
	colors   colorStatistics
}

type chunkOutput struct {
	vertexColors colorStatistics
	elements     [3]elementOutput // indexed like reader.indexedElements
}

// workerScratch contains the buffers that a worker reuses between chunks.
type workerScratch struct {
	buffer        []byte
	scanner       text.Scanner
	record        record
	output        elementOutput
	vertexIndices []uint32
	varyings      []faceVarying
}

// resizeList resizes the buffer of the list property s to itemCount and returns it. It returns nil if the property is
// unused.
func (r *record) resizeList(s semantic, itemCount int) []float64 {
	list := &r.vertexIndices
	if s == semanticFaceUVs {
		list = &r.uvs
	} else if s != semanticVertexIndices {
		return nil
	}
	if len(*list) != itemCount {
		*list = slices.Grow((*list)[:0], itemCount)[:itemCount]
	}
	return *list
}

// readRange is a rangeVisitor. It decodes vertices into the vertex arrays of r. It decodes faces, strips and edges into
// output.
func (r *reader) readRange(e *element, firstRecord, recordCount int, records recordReader, scratch *workerScratch, output *chunkOutput) (err error) {
	if e == r.vertex {
		output.vertexColors, err = r.readVertices(firstRecord, recordCount, records, &scratch.record)
		return err
	}
	i := slices.IndexFunc(r.indexedElements, func(indexed *indexedElement) bool { return indexed.element == e })
	if i < 0 {
		return records.skipRecords(recordCount)
	}
	indexed, decoded := r.indexedElements[i], &scratch.output
	*decoded = elementOutput{indices: decoded.indices[:0], varyings: decoded.varyings[:0], polygons: decoded.polygons[:0]}
	var indexBuffer []uint32
	if indexed.isStrip {
		err = r.readStrips(indexed, recordCount, records, scratch)
	} else {
		verticesPerRecord := indexed.topology.GetVerticesPerElement()
		indexBuffer = indexed.indices[verticesPerRecord*firstRecord : verticesPerRecord*(firstRecord+recordCount)]
		err = r.readFacesOrEdges(indexed, recordCount, records, scratch)
	}
	if err != nil {
		return err
	}
	return output.elements[i].copyFrom(r.src, decoded, indexBuffer)
}

// copyFrom copies a worker's scratch output. The indices are written to indexBuffer if they fit.
func (o *elementOutput) copyFrom(src *source.Source, decoded *elementOutput, indexBuffer []uint32) (err error) {
	o.colors = decoded.colors
	if o.indices, err = builder.CopyScratch(src, indexBuffer, decoded.indices); err != nil {
		return err
	}
	if o.varyings, err = builder.CopyScratch(src, nil, decoded.varyings); err != nil {
		return err
	}
	o.polygons, err = builder.CopyScratch(src, nil, decoded.polygons)
	return err
}

func (r *reader) readVertices(firstRecord, recordCount int, records recordReader, record *record) (statistics colorStatistics, err error) {
	v := &record.values
	for i := firstRecord; i < firstRecord+recordCount; i++ {
		if err := records.readRecord(record); err != nil {
			return statistics, err
		}
		r.positions[i] = builder.ToLocal((*mgl64.Vec3)(v[semanticX:]), &r.origin)
		if r.normals != nil {
			r.normals[i] = mgl32.Vec3{float32(v[semanticNX]), float32(v[semanticNY]), float32(v[semanticNZ])}
		}
		if r.uvs != nil {
			r.uvs[i] = builder.ConvertUV(v[semanticU], v[semanticV])
		}
		if r.vertexColors != nil {
			r.vertexColors.decodeColor(record, &statistics, &r.colors[i])
		} else if r.colors != nil {
			r.colors[i] = decodeSplatColor(record)
		}
	}
	return statistics, nil
}

// readFacesOrEdges appends recordCount records to scratch.output.
func (r *reader) readFacesOrEdges(e *indexedElement, recordCount int, records recordReader, scratch *workerScratch) error {
	decoded := &scratch.output
	vertexCount, minVertexCount := int64(len(r.positions)), e.topology.GetVerticesPerElement()
	hasVaryings, hasSkipped := e.hasVaryings(), false
	indices, vertexIndices := decoded.indices, scratch.vertexIndices
	for range recordCount {
		if err := records.readRecord(&scratch.record); err != nil {
			return err
		}
		rawIndices := scratch.record.vertexIndices
		if e.topology == scene.Lines {
			rawIndices = scratch.record.values[semanticEdgeStart : semanticEdgeEnd+1]
		}
		vertexIndices = vertexIndices[:0]
		for _, rawIndex := range rawIndices {
			if isVertexIndex(rawIndex, vertexCount) {
				vertexIndices = append(vertexIndices, uint32(int64(rawIndex)))
			}
		}
		switch {
		case len(vertexIndices) < max(len(rawIndices), minVertexCount):
			hasSkipped = true
			continue
		case len(vertexIndices) == 2:
			if indices = append(indices, vertexIndices...); hasVaryings {
				decoded.varyings = append(decoded.varyings, r.decodeVaryings(e, 2, scratch)...)
			}
			continue
		case len(vertexIndices) > 3:
			decoded.polygons = append(decoded.polygons, topology.Polygon{FirstIndex: int32(len(indices)), VertexCount: int32(len(vertexIndices))})
		}
		if indices = topology.AppendFan(indices, vertexIndices); hasVaryings {
			decoded.varyings = topology.AppendFan(decoded.varyings, r.decodeVaryings(e, len(vertexIndices), scratch))
		}
	}
	if decoded.indices, scratch.vertexIndices = indices, vertexIndices; hasSkipped {
		r.Report.Add(scene.InvalidData, "", "skipped faces or edges with too few vertices or an out-of-range vertex index")
	}
	return nil
}

func isVertexIndex(rawIndex float64, vertexCount int64) bool {
	index := int64(rawIndex)
	return uint64(index) < uint64(vertexCount) && float64(index) == rawIndex
}

// readStrips appends the triangles of recordCount records to scratch.output. An index of -1, or the maximum value of an
// unsigned index type, starts a new strip.
func (r *reader) readStrips(e *indexedElement, recordCount int, records recordReader, scratch *workerScratch) error {
	unsignedRestart := math.Ldexp(1, 8*scalarTypes[e.valueTypes[semanticVertexIndices]].byteCount) - 1
	indices, hasSkipped := scratch.output.indices, false
	for range recordCount {
		if err := records.readRecord(&scratch.record); err != nil {
			return err
		}
		var a, b, c uint32
		stripLength := 0
		for _, rawIndex := range scratch.record.vertexIndices {
			if !isVertexIndex(rawIndex, int64(len(r.positions))) {
				stripLength, hasSkipped = 0, hasSkipped || rawIndex != -1 && rawIndex != unsignedRestart
				continue
			}
			switch a, b, c, stripLength = b, c, uint32(rawIndex), stripLength+1; {
			case stripLength < 3 || a == b || b == c || c == a: // exporters concatenate strips with degenerate triangles
			case stripLength%2 == 1:
				indices = append(indices, a, b, c)
			default:
				indices = append(indices, b, a, c)
			}
		}
	}
	if scratch.output.indices = indices; hasSkipped {
		r.Report.Add(scene.InvalidData, "", "skipped strip triangles with an out-of-range vertex index")
	}
	return nil
}

func (r *reader) decodeVaryings(e *indexedElement, vertexCount int, scratch *workerScratch) []faceVarying {
	var varying faceVarying
	record := &scratch.record
	if e.colors != nil {
		var color builder.Color
		e.colors.decodeColor(record, &scratch.output.colors, &color)
		varying.bits[0] = binary.LittleEndian.Uint32(color[:])
	} else if rawIndex := record.values[semanticTextureIndex]; e.hasSemantics(semanticTextureIndex, semanticTextureIndex) &&
		rawIndex > 0 && rawIndex < float64(len(r.imageIndices)) {
		varying.textureIndex = uint32(rawIndex)
	}
	scratch.varyings = scratch.varyings[:0]
	for i := range vertexCount {
		if e.hasUVs && 2*i+1 < len(record.uvs) {
			uv := builder.ConvertUV(record.uvs[2*i], record.uvs[2*i+1])
			varying.bits = [2]uint32{math.Float32bits(uv[0]), math.Float32bits(uv[1])}
		}
		scratch.varyings = append(scratch.varyings, varying)
	}
	return scratch.varyings
}
