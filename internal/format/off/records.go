package off

import (
	"fmt"
	"io"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

const (
	topologyCount = scene.Points + 1
	// batchValueCount is the interval between cancellation checks, counted in vertices for vertex records and in values
	// for face records. readFaces also flushes its batches at this interval.
	batchValueCount = 1 << 18
)

// face is a polygon, an edge or a point, as stored in the file.
type face struct {
	indices      []float64
	channels     [maxChannelCount]float64
	channelCount int
	isFloat      bool // the channels are written as floating-point numbers
}

func (f *face) resizeIndices(count float64) error {
	if !(count >= 0 && count <= maxFaceVertexCount) || count != float64(int(count)) {
		return fmt.Errorf("vertex count %v is not an integer from 0 to %d", count, maxFaceVertexCount)
	}
	if len(f.indices) != int(count) {
		f.indices = slices.Grow(f.indices[:0], int(count))[:int(count)]
	}
	return nil
}

// batch contains consecutive faces of one topology.
type batch struct {
	indices  []uint32
	colors   []builder.Color // one colour per index; indices beyond len(colors) have the default colour
	polygons []topology.Polygon
}

type segmentOutput struct {
	vertexCount, faceCount int
	colors                 colorStatistics
	batches                [topologyCount][]batch
}

func (o *segmentOutput) addOutput(other *segmentOutput) {
	o.vertexCount, o.faceCount = o.vertexCount+other.vertexCount, o.faceCount+other.faceCount
	o.colors = colorStatistics{o.colors.hasByteRangeChannel || other.colors.hasByteRangeChannel, o.colors.hasAmbiguousColor || other.colors.hasAmbiguousColor}
	for t := range topologyCount {
		o.batches[t] = append(o.batches[t], other.batches[t]...)
	}
}

// workerScratch contains the buffers that a worker reuses between segments.
type workerScratch struct {
	scanner         text.Scanner
	values          [maxValueCount]float64
	face            face
	vertexIndices   []uint32
	batches         [topologyCount]batch
	colors          colorStatistics
	hasInvalidIndex bool
}

func (h *header) decodePosition(values []float64) (position mgl64.Vec3) {
	for axis := range min(h.dimension, len(position)) {
		position[axis] = values[axis]
	}
	if h.isHomogeneous {
		return position.Mul(1 / values[h.dimension])
	}
	return position
}

func (h *header) getColorChannels(values []float64) []float64 {
	return values[h.getColorOffset():][:len(values)-h.getMinValueCount()]
}

// wrapRecordError prefixes err with the record's name and index. It returns io.EOF unchanged.
func wrapRecordError(name string, index int, err error) error {
	if err == io.EOF {
		return err
	}
	return fmt.Errorf("%s %d: %w", name, index, err)
}

// readVertices reads the vertices with indices in [start, end).
func (r *reader) readVertices(records recordReader, start, end int, scratch *workerScratch, output *segmentOutput) error {
	i := start
	scratch.colors = colorStatistics{}
	defer func() { output.vertexCount, output.colors = i-start, scratch.colors }()
	for ; i < end; i++ {
		values, err := records.readVertex(scratch.values[:])
		if err == nil && i%batchValueCount == 0 {
			err = r.src.GetContext().Err()
		}
		if err != nil {
			return wrapRecordError("vertex", i, err)
		}
		position := r.decodePosition(values)
		r.positions[i] = builder.ToLocal(&position, &r.origin)
		if r.normals != nil {
			r.normals[i] = scene.ToFloat32(mgl64.Vec3(values[r.getCoordinateCount():]))
		}
		if r.uvs != nil {
			r.uvs[i] = builder.ConvertUV(values[len(values)-2], values[len(values)-1])
		}
		if r.colors != nil {
			r.colors[i] = scratch.colors.decodeColor(r.getColorChannels(values), false, r.isByteRange)
		}
	}
	return nil
}

// readFaces reads the faces with indices in [start, end).
func (r *reader) readFaces(records recordReader, start, end int, scratch *workerScratch, output *segmentOutput) (err error) {
	for err == nil && start < end {
		i := start
		for valueCount := 0; i < end && valueCount < batchValueCount; i++ {
			if err = records.readFace(&scratch.face); err != nil {
				err = wrapRecordError("face", i, err)
				break
			}
			r.appendFace(scratch)
			valueCount += 1 + len(scratch.face.indices)
		}
		output.faceCount, output.colors = output.faceCount+i-start, scratch.colors
		if err := r.flushBatches(scratch, r.indexBuffer[min(3*start, len(r.indexBuffer)):min(3*i, len(r.indexBuffer))], output); err != nil {
			return err
		}
		start = i
	}
	if scratch.hasInvalidIndex {
		r.Report.Add(scene.InvalidData, "", fmt.Sprintf("skipped faces with an out-of-range vertex index (vertex count %d)", len(r.positions)))
	}
	return err
}

// appendFace appends scratch.face to the batch of its topology, converting a polygon to a triangle fan. If the face has
// an invalid vertex index, appendFace skips it and sets scratch.hasInvalidIndex.
func (r *reader) appendFace(scratch *workerScratch) {
	f, vertexIndices := &scratch.face, scratch.vertexIndices[:0]
	for _, rawIndex := range f.indices {
		index := int64(rawIndex)
		if uint64(index) >= uint64(len(r.positions)) || float64(index) != rawIndex {
			scratch.hasInvalidIndex = true
			return
		}
		vertexIndices = append(vertexIndices, uint32(index))
	}
	if scratch.vertexIndices = vertexIndices; len(vertexIndices) == 0 {
		return
	}
	b := &scratch.batches[3-min(len(vertexIndices), 3)] // 3 or more vertices select Triangles, 2 Lines and 1 Points
	firstIndex := len(b.indices)
	if len(vertexIndices) <= 3 {
		b.indices = append(b.indices, vertexIndices...)
	} else {
		b.polygons = append(b.polygons, topology.Polygon{FirstIndex: int32(firstIndex), VertexCount: int32(len(vertexIndices))})
		b.indices = topology.AppendFan(b.indices, vertexIndices)
	}
	if f.channelCount > 0 && r.colors == nil {
		b.colors = padColors(b.colors, firstIndex, builder.GetDefaultColor())
		b.colors = padColors(b.colors, len(b.indices), scratch.colors.decodeColor(f.channels[:f.channelCount], f.isFloat, r.isByteRange))
	}
}

// padColors appends color until colors has the given length.
func padColors(colors []builder.Color, length int, color builder.Color) []builder.Color {
	for len(colors) < length {
		colors = append(colors, color)
	}
	return colors
}

// flushBatches copies scratch.batches to output, and empties them. It stores the triangle indices in indexBuffer if
// they fit.
func (r *reader) flushBatches(scratch *workerScratch, indexBuffer []uint32, output *segmentOutput) (err error) {
	for t := range topologyCount {
		var copied batch
		b := &scratch.batches[t]
		if copied.indices, err = builder.CopyScratch(r.src, indexBuffer, b.indices); err != nil {
			return err
		}
		if copied.colors, err = builder.CopyScratch(r.src, nil, b.colors); err != nil {
			return err
		}
		if copied.polygons, err = builder.CopyScratch(r.src, nil, b.polygons); err != nil {
			return err
		}
		if len(b.indices) > 0 {
			output.batches[t] = append(output.batches[t], copied)
		}
		*b, indexBuffer = batch{b.indices[:0], b.colors[:0], b.polygons[:0]}, nil
	}
	return r.src.GetContext().Err()
}
