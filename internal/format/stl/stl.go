// Package stl imports text and binary STL. Faces are flat-shaded and oriented by their winding; the stored normals are
// ignored, because they are often wrong or zero.
package stl

import (
	"bytes"
	"encoding/binary"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

const (
	commentBytes = 80
	headerBytes  = commentBytes + 4 // the comment and a uint32 triangle count
	recordBytes  = 50               // a float32 normal, three float32 vertices and a uint16 attribute
)

// IsBinary reports whether fileSize matches the triangle count in head, read as a binary STL header.
func IsBinary(head []byte, fileSize int64) bool {
	return len(head) >= headerBytes && fileSize == headerBytes+recordBytes*readDeclaredTriangleCount(head)
}

// IsText reports whether head is the start of a text STL file. The "solid" prefix is not sufficient, because many
// binary headers have it too.
func IsText(head []byte) bool {
	head = bytes.ToLower(bytes.TrimSpace(text.ToUTF8(head)))
	if body := head[min(len(head), headerBytes):]; bytes.Contains(body, []byte("vertex")) && bytes.Contains(body, []byte("endloop")) {
		return true // zero bytes are allowed here, because some exporters pad the solid's name with them
	}
	return !bytes.Contains(bytes.TrimRight(head, "\x00"), []byte{0}) &&
		(bytes.HasPrefix(head, []byte("solid")) && (len(head) < headerBytes || bytes.Contains(head, []byte("endsolid"))) ||
			bytes.Contains(head, []byte("facet")) && bytes.Contains(head, []byte("vertex")))
}

func readDeclaredTriangleCount(head []byte) int64 {
	return int64(binary.LittleEndian.Uint32(head[commentBytes:]))
}

// Read imports the main file of src.
func Read(src *source.Source) (*scene.Model, error) {
	head, err := source.ReadHeader(src.GetMainFile(), 4096)
	if err != nil {
		return nil, err
	}
	r := reader{src: src, Builder: builder.New(src, "binary STL"), baseColor: builder.GetDefaultColor()}
	r.UsePrintConventions()
	if !IsBinary(head, src.GetMainFile().Size()) && IsText(head) {
		r.Format = "text STL"
		err = r.readText()
	} else {
		err = r.readBinary(head)
	}
	if err != nil {
		return nil, err
	}
	primitive := builder.Primitive{Geometry: &r.geometry}
	primitive.Sanitize(r.Report)
	primitive.Material = r.AddMaterial(builder.NewMatteMaterial("default", r.baseColor))
	r.AddObject(r.GetFileStem(), scene.None, r.origin, primitive)
	return r.Finish()
}

type reader struct {
	*builder.Builder
	src       *source.Source
	geometry  scene.Geometry
	origin    mgl64.Vec3
	baseColor builder.Color
}

// mergeChunks merges the duplicate vertices of all chunks. Each unique key contains the bits of a position, so the keys
// are reinterpreted as r.geometry.Positions without a copy.
func (r *reader) mergeChunks(welder *topology.Welder) error {
	keys, err := welder.MergeChunks(r.src.GetContext())
	r.geometry.Positions = unsafe.Slice((*mgl32.Vec3)(unsafe.Pointer(unsafe.SliceData(keys))), len(keys))
	return err
}
