// Package ply imports the Stanford polygon format: polygons, triangle strips, edges, point clouds and Gaussian splats,
// in text or binary encoding.
package ply

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/scene"
)

// Detect reports whether head is the start of a PLY file.
func Detect(head []byte) bool {
	head = bytes.TrimSpace(text.ToUTF8(head))
	return len(head) > 3 && bytes.EqualFold(head[:3], []byte("ply")) && head[3] <= ' '
}

// record contains the property values of one vertex, face or edge, indexed by semantic.
type record struct {
	values        [semanticCount]float64
	vertexIndices []float64
	uvs           []float64
}

// recordReader reads consecutive records of one element.
type recordReader interface {
	readRecord(destination *record) error
	// readRow reads every property of a record that has no list.
	readRow(row []float64) error
	skipRecords(recordCount int) error
}

// rangeVisitor is called for the records of each element within a chunk. It must read recordCount records, the first of
// which has the index firstRecord.
type rangeVisitor func(e *element, firstRecord, recordCount int, records recordReader, scratch *workerScratch, output *chunkOutput) error

// body is the text or binary data after the header, split into chunks.
type body interface {
	// listChunks returns the indices of the chunks that contain records of e.
	listChunks(e *element) []int
	readChunk(chunkIndex int, scratch *workerScratch, output *chunkOutput, visit rangeVisitor) error
	// scanChunks visits all chunks in parallel, and returns their output in file order.
	scanChunks(visit rangeVisitor) ([]chunkOutput, error)
}

type reader struct {
	*builder.Builder
	*header
	src             *source.Source
	vertex          *element
	indexedElements []*indexedElement // faces, strips and edges, in this order; empty for a point cloud
	imageIndices    []int             // per TextureFile comment: the index in Images, or scene.None

	origin         mgl64.Vec3
	vertexColors   *colorDecoder // nil if the model is textured, hasSplatColors is set, or the vertices have no colours
	hasSplatColors bool          // the vertices have the spherical harmonic properties f_dc_0 to f_dc_2
	positions      []mgl32.Vec3
	normals        []mgl32.Vec3
	uvs            []mgl32.Vec2
	colors         []builder.Color
}

// Read imports the main file of src.
func Read(src *source.Source) (*scene.Model, error) {
	r := &reader{Builder: builder.New(src, "binary PLY"), src: src}
	body, err := r.openBody()
	if err != nil {
		return nil, err
	}
	if err := r.findElements(); err != nil {
		return nil, err
	}
	r.readComments()
	if columns := findPackedColumns(r.vertex); columns != nil {
		return r.readCompressedSplats(body, columns)
	} else if layout, found := findSplatLayout(r.vertex); found && len(r.indexedElements) == 0 {
		return r.readSplats(body, layout)
	}
	if r.hasSplatColors = r.vertex.hasSemantics(semanticSplatRed, semanticSplatBlue); r.hasSplatColors && len(r.indexedElements) == 0 {
		r.Report.Add(scene.Repair, "", "the Gaussian splats lack an opacity, scale or rot property, and are drawn as points")
	}
	if err := r.allocateBuffers(); err != nil {
		return nil, err
	}
	r.sampleBody(body)
	chunks, err := body.scanChunks(r.readRange)
	if err == nil && r.updateColorRanges(chunks) { // sampleBody estimated a wrong colour range, so the body is decoded again
		chunks, err = body.scanChunks(r.readRange)
		r.updateColorRanges(chunks) // updates isBlended, which depends on the corrected alpha scale
	}
	if err != nil {
		return nil, err
	}
	primitives, err := r.buildPrimitives(chunks)
	if err != nil {
		return nil, err
	}
	r.AddObject(r.GetFileStem(), scene.None, r.origin, primitives...)
	return r.Finish()
}

// openBody reads the header, and sets each element's recordCount to the number of records in the file.
func (r *reader) openBody() (body, error) {
	document, err := text.Open(r.src, r.src.GetMainFile())
	if err != nil {
		return nil, err
	}
	scanner, err := document.ScanHead(maxHeaderBytes)
	if err != nil {
		return nil, err
	}
	if r.header, err = readHeader(scanner); err != nil {
		return nil, err
	}
	document.SkipTo(scanner)
	if err := r.validateCounts(); err != nil {
		return nil, err
	}
	if r.encoding == "ascii" {
		r.Format, document.AllowsLongLines = "text PLY", r.findElement("tristrips").recordCount > 0
		return openTextBody(r.src, document, r.elements)
	}
	return openBinaryBody(r.src, document.File, document.Start, r.header)
}

func (r *reader) findElements() error {
	r.reportCountMismatches(r.Report)
	switch r.vertex = r.findElement("vertex"); {
	case r.vertex.recordCount == 0 && slices.ContainsFunc(r.elements, func(e *element) bool { return e.name == "vertex" && e.declaredCount > 0 }):
		return errors.New("the file contains no geometry: it is truncated before the first vertex")
	case r.vertex.recordCount == 0:
		return errors.New("the file contains no geometry: the vertex count is 0")
	case findPackedColumns(r.vertex) != nil:
		return nil
	case !r.vertex.hasSemantics(semanticX, semanticZ):
		return errors.New(`element "vertex" is missing property x, y or z`)
	}
	for _, name := range []string{"face", "tristrips"} {
		if e := r.findElement(name); e.hasSemantics(semanticVertexIndices, semanticVertexIndices) {
			r.indexedElements = append(r.indexedElements, &indexedElement{element: e, topology: scene.Triangles, isStrip: name == "tristrips"})
		} else if e.recordCount > 0 {
			return fmt.Errorf("element %q is missing the list property vertex_indices", name)
		}
	}
	if e := r.findElement("edge"); e.hasSemantics(semanticEdgeStart, semanticEdgeEnd) {
		r.indexedElements = append(r.indexedElements, &indexedElement{element: e, topology: scene.Lines})
	}
	return nil
}

func (r *reader) hasTriangles() bool {
	return len(r.indexedElements) > 0 && r.indexedElements[0].topology == scene.Triangles
}

// readComments adds the header comments as metadata. If the file has triangles with UVs, it also adds the images in
// r.texturePaths.
func (r *reader) readComments() {
	for _, comment := range r.comments {
		r.AddMetadata("comment", comment)
	}
	if r.hasTriangles() && (r.indexedElements[0].hasSemantics(semanticFaceUVs, semanticFaceUVs) || r.vertex.hasSemantics(semanticU, semanticV)) {
		stemPlaceholder := regexp.MustCompile("(?i)<this>") // MeshLab's placeholder for the model's file stem
		for _, imagePath := range r.texturePaths {
			r.imageIndices = append(r.imageIndices, r.AddImage(stemPlaceholder.ReplaceAllLiteralString(imagePath, r.GetFileStem())))
		}
	}
}

// allocateBuffers selects the attributes to read, and allocates their arrays.
func (r *reader) allocateBuffers() (err error) {
	getAttributeCount := func(isPresent bool) int {
		if isPresent {
			return r.vertex.recordCount
		}
		return 0
	}
	isTextured := len(r.Images) > 0
	if !isTextured && !r.hasSplatColors {
		r.vertexColors = newColorDecoder(r.vertex)
	}
	hasVertexColors := r.vertexColors != nil || !isTextured && r.hasSplatColors
	isLit := r.hasTriangles() || !hasVertexColors
	if r.positions, err = builder.AllocateSlice[mgl32.Vec3](r.src, r.vertex.recordCount, "vertices"); err != nil {
		return err
	}
	if r.normals, err = builder.AllocateSlice[mgl32.Vec3](r.src, getAttributeCount(isLit && r.vertex.hasSemantics(semanticNX, semanticNZ)), "normals"); err != nil {
		return err
	}
	if r.uvs, err = builder.AllocateSlice[mgl32.Vec2](r.src, getAttributeCount(r.vertex.hasSemantics(semanticU, semanticV)), "texture coordinates"); err != nil {
		return err
	}
	if r.colors, err = builder.AllocateSlice[builder.Color](r.src, getAttributeCount(hasVertexColors), "vertex colours"); err != nil {
		return err
	}
	for _, e := range r.indexedElements {
		if e.isStrip {
			continue
		}
		if e.topology == scene.Lines || !isTextured && !hasVertexColors {
			e.colors = newColorDecoder(e.element)
		}
		e.hasUVs = isTextured && e.topology == scene.Triangles && e.hasSemantics(semanticFaceUVs, semanticFaceUVs)
		if e.indices, err = builder.AllocateSlice[uint32](r.src, e.topology.GetVerticesPerElement()*e.recordCount, e.name+"s"); err != nil {
			return err
		}
	}
	return nil
}
