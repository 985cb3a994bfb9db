// Package off imports Geomview's Object File Format: polygons, edges and points, in text or binary encoding.
package off

import (
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/scene"
)

// recordReader reads consecutive vertices and faces. Its methods return io.EOF if the file ends before or within the record.
type recordReader interface {
	// readVertex stores the values of the next vertex in buffer, and returns the filled prefix of buffer. The length of
	// the result is at least header.getMinValueCount().
	readVertex(buffer []float64) ([]float64, error)
	readFace(destination *face) error
}

// body is the data after the header, divided into segments that can be read independently.
type body struct {
	segmentStarts []int // prefix sums: the record count before each segment, followed by the total
	openSegment   func(segmentIndex int, scanner *text.Scanner) (recordReader, error)
}

type reader struct {
	*builder.Builder
	*header
	body
	src *source.Source

	origin      mgl64.Vec3
	isByteRange bool // ambiguous colours (see isAmbiguous) are decoded in the range [0, 255]
	positions   []mgl32.Vec3
	normals     []mgl32.Vec3
	uvs         []mgl32.Vec2
	colors      []builder.Color // vertex colours, or nil; if non-nil, face colours are ignored
	indexBuffer []uint32        // preallocated with 3 indices per face; a batch that does not fit is allocated separately
}

// Read imports the main file of src.
func Read(src *source.Source) (*scene.Model, error) {
	r := &reader{Builder: builder.New(src, "text OFF"), src: src}
	if err := r.openBody(); err != nil {
		return nil, err
	}
	if err := r.allocateBuffers(r.sampleVertices()); err != nil {
		return nil, err
	}
	output, err := r.readSegments()
	// If the sampled vertices indicated the wrong channel range, the ambiguous colours must be decoded again.
	if err == nil && output.colors.hasAmbiguousColor && output.colors.hasByteRangeChannel != r.isByteRange {
		r.isByteRange = output.colors.hasByteRangeChannel
		output, err = r.readSegments()
	}
	if err != nil {
		return nil, err
	}
	r.reportMissingRecords(output)
	primitives, err := r.buildPrimitives(output)
	if err != nil {
		return nil, err
	}
	r.AddObject(r.GetFileStem(), scene.None, r.origin, primitives...)
	return r.Finish()
}

func (r *reader) openBody() error {
	document, err := text.Open(r.src, r.src.GetMainFile())
	if err != nil {
		return err
	}
	if r.header, err = readHeader(document); err != nil {
		return err
	}
	if r.isBinary {
		r.Format = "binary OFF"
		r.body, err = openBinaryBody(document, r.header)
	} else {
		r.body, err = openTextBody(document, r.header, r.Report)
	}
	if r.dimension > 3 {
		r.Report.Add(scene.Repair, "", fmt.Sprintf("the vertices have %d dimensions; the first 3 are drawn", r.dimension))
	}
	return err
}

// sampleVertices sets r.origin and estimates r.isByteRange from the first vertices of up to maxSegmentCount evenly
// spaced segments. It reports whether the sampled vertices have colours; many files with colours omit the C prefix from
// the keyword.
func (r *reader) sampleVertices() (hasColors bool) {
	const maxSegmentCount = 4
	var positions []mgl64.Vec3
	var statistics colorStatistics
	var scratch workerScratch
	hasNegativeChannel := false
	segmentCount, _ := slices.BinarySearch(r.segmentStarts[:len(r.segmentStarts)-1], r.vertexCount)
	sampledCount := min(segmentCount, maxSegmentCount)
	for i := range sampledCount {
		segmentIndex := i * (segmentCount - 1) / max(1, sampledCount-1)
		records, err := r.openSegment(segmentIndex, &scratch.scanner)
		recordCount := min(r.segmentStarts[segmentIndex+1], r.vertexCount) - r.segmentStarts[segmentIndex]
		// A read error only ends the sampling, because readSegments later returns the same error.
		for j := 0; err == nil && j < min(recordCount, builder.OriginSampleCount/sampledCount); j++ {
			var values []float64
			if values, err = records.readVertex(scratch.values[:]); err == nil {
				channels := r.getColorChannels(values)
				positions = append(positions, r.decodePosition(values))
				hasColors = hasColors || len(channels) == 3 || len(channels) == 4 || r.hasColors && len(channels) > 0
				hasNegativeChannel = hasNegativeChannel || slices.ContainsFunc(channels, func(channel float64) bool { return channel < 0 })
				statistics.decodeColor(channels, false, false)
			}
		}
	}
	// Without the C prefix, the extra values of a vertex are treated as a normal, not a colour, if any sampled value is
	// negative.
	hasColors = hasColors && (r.hasColors || !hasNegativeChannel)
	r.origin, r.isByteRange = builder.ChooseOrigin(positions), statistics.hasByteRangeChannel || !hasColors
	return hasColors
}

// allocateBuffers allocates the vertex and index arrays. It clamps each declared count to the maximum record count for
// the file size.
func (r *reader) allocateBuffers(hasColors bool) (err error) {
	const minValueBytes = int64(len("0 "))
	maxValueCount := int(r.src.GetMainFile().Size()/minValueBytes + 1)
	getElementCount := func(isPresent bool) int {
		if isPresent {
			return min(r.vertexCount, maxValueCount/r.getMinValueCount())
		}
		return 0
	}
	if r.positions, err = builder.AllocateSlice[mgl32.Vec3](r.src, getElementCount(true), "vertices"); err != nil {
		return err
	}
	if r.normals, err = builder.AllocateSlice[mgl32.Vec3](r.src, getElementCount(r.hasNormals), "normals"); err != nil {
		return err
	}
	if r.uvs, err = builder.AllocateSlice[mgl32.Vec2](r.src, getElementCount(r.hasUVs), "texture coordinates"); err != nil {
		return err
	}
	if r.colors, err = builder.AllocateSlice[builder.Color](r.src, getElementCount(hasColors), "vertex colours"); err != nil {
		return err
	}
	r.indexBuffer, err = builder.AllocateSlice[uint32](r.src, 3*min(r.faceCount, maxValueCount/4), "faces")
	return err
}

// readSegments decodes all segments in parallel, and returns their combined output.
func (r *reader) readSegments() (*segmentOutput, error) {
	outputs := make([]segmentOutput, len(r.segmentStarts)-1)
	var completedCount atomic.Int64
	err := parallel.TryEachWithScratch(r.src.GetContext(), len(outputs), func(i int, scratch *workerScratch) error {
		start, end := r.segmentStarts[i], r.segmentStarts[i+1]
		records, err := r.openSegment(i, &scratch.scanner)
		if err == nil {
			err = r.readVertices(records, start, min(end, r.vertexCount), scratch, &outputs[i])
		}
		if err == nil {
			err = r.readFaces(records, max(start-r.vertexCount, 0), min(end-r.vertexCount, r.faceCount), scratch, &outputs[i])
		}
		r.src.SetProgress(float64(completedCount.Add(1)) / float64(len(outputs)))
		if err == io.EOF {
			return nil
		}
		return err
	})
	total := new(segmentOutput)
	for i := range outputs {
		total.addOutput(&outputs[i])
	}
	return total, err
}

func (r *reader) reportMissingRecords(output *segmentOutput) {
	const format = "%d %s are declared, but the file contains %d: it may be truncated"
	if output.vertexCount < r.vertexCount {
		r.Report.Add(scene.InvalidData, "", fmt.Sprintf(format, r.vertexCount, "vertices", output.vertexCount))
	} else if output.faceCount < r.faceCount {
		r.Report.Add(scene.InvalidData, "", fmt.Sprintf(format, r.faceCount, "faces", output.faceCount))
	}
}
