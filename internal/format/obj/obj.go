// Package obj imports Wavefront OBJ files and their MTL materials.
//
// The first pass counts each chunk's statements by type. With these counts, the second pass resolves relative indices
// and writes each vertex to its final array offset, in parallel.
package obj

import (
	"bytes"
	"errors"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/scene"
)

// The vertex attributes, in the order of a v/vt/vn reference.
const (
	position = iota
	uv
	normal
	attributeCount
)

// statementCounts contains the number of vertex statements per attribute, and of face statements.
type statementCounts struct {
	vertexCounts [attributeCount]int
	faceCount    int
}

type reader struct {
	*builder.Builder
	src          *source.Source
	document     *text.Document
	chunkStarts  []statementCounts // prefix sums: the counts before each chunk, followed by the totals
	chunks       []chunk
	exporter     exporter
	hasPolypaint bool // the file has ZBrush "#MRGB" vertex colours

	origin          mgl64.Vec3
	positions       []mgl32.Vec3
	uvs             []mgl32.Vec2
	normals         []mgl32.Vec3
	colors          lazyColors
	triangleIndices []uint32 // preallocated position indices, sufficient if every face is a triangle
}

// Detect reports whether head is the start of an OBJ file.
func Detect(head []byte) bool {
	for line := range bytes.Lines(text.ToUTF8(head)) {
		if tokens := bytes.Fields(line); len(tokens) > 0 && tokens[0][0] != '#' {
			switch string(tokens[0]) {
			case "v", "mtllib":
				return len(tokens) > 1
			case "o", "g", "s", "usemtl", "vn", "vt":
			default:
				return false
			}
		}
	}
	return false
}

// Read imports the main file of src.
func Read(src *source.Source) (*scene.Model, error) {
	document, err := text.Open(src, src.GetMainFile())
	if err != nil {
		return nil, err
	}
	r := &reader{Builder: builder.New(src, "Wavefront OBJ"), src: src, document: document}
	for _, step := range []func() error{
		r.countStatements, r.readCommentsAndOrigin, r.allocateBuffers, r.parseChunks, r.triangulatePolygons, r.markSingleSidedFaces, r.assembleModel,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return r.Finish()
}

func (r *reader) getTotals() *statementCounts { return &r.chunkStarts[len(r.chunks)] }

func (r *reader) countStatements() error {
	chunkCount, err := r.document.Split()
	if err != nil {
		return err
	}
	r.chunkStarts, r.chunks = make([]statementCounts, chunkCount+1), make([]chunk, chunkCount)
	err = text.Scan(r.document, func(chunkIndex int, scanner *text.Scanner, _ *struct{}) error {
		var counts statementCounts
		for ; scanner.HasLine(); scanner.SkipLine() {
			switch string(scanner.ReadKeyword()) {
			case "v":
				counts.vertexCounts[position]++
			case "vt":
				counts.vertexCounts[uv]++
			case "vn":
				counts.vertexCounts[normal]++
			case "f":
				counts.faceCount++
			}
		}
		r.chunkStarts[chunkIndex+1] = counts
		return nil
	})
	for i := range chunkCount {
		sums := &r.chunkStarts[i+1]
		sums.faceCount += r.chunkStarts[i].faceCount
		for attribute := range sums.vertexCounts {
			sums.vertexCounts[attribute] += r.chunkStarts[i].vertexCounts[attribute]
		}
	}
	if err == nil && r.getTotals().vertexCounts[position] == 0 {
		return errors.New("the file contains no geometry: it has no \"v\" statement")
	}
	return err
}

// readCommentsAndOrigin stores the leading comments as metadata. It sets r.origin, the offset that is subtracted from
// all positions, from the first vertices and from samples of the rest of the file.
func (r *reader) readCommentsAndOrigin() error {
	const maxCommentCount = 8
	var samples []mgl64.Vec3
	vertexCount, commentCount, sampleCount := 0, 0, min(builder.OriginSampleCount, r.getTotals().vertexCounts[position])
	err := r.document.VisitChunks(func(_ int, scanner *text.Scanner) bool {
		for ; scanner.HasLine() && vertexCount < sampleCount; scanner.SkipLine() {
			if scanner.Peek() == '#' && vertexCount == 0 && commentCount < maxCommentCount {
				for scanner.ConsumeByte('#') {
				}
				comment := scanner.ReadRemainder()
				r.AddMetadata("comment", source.DecodeName(comment))
				r.exporter.addComment(comment)
				commentCount++
			} else if string(scanner.ReadKeyword()) == "v" {
				vertexCount++
				if sample, err := scanner.ReadVector(); err == nil {
					samples = append(samples, sample)
				}
			}
		}
		return vertexCount < sampleCount
	})
	if err == nil && sampleCount == builder.OriginSampleCount {
		const probeCount, probeBytes = 64, 2 << 10
		err = r.document.VisitProbes(probeCount, probeBytes, func(scanner *text.Scanner) {
			// The first and last lines of a sampled byte range may be truncated, and are skipped.
			for scanner.SkipLine(); scanner.HasLine(); scanner.SkipLine() {
				if string(scanner.ReadKeyword()) != "v" {
					continue
				}
				if sample, err := scanner.ReadVector(); err == nil && scanner.HasLine() {
					samples = append(samples, sample)
				}
			}
		})
	}
	r.origin = builder.ChooseOrigin(samples)
	return err
}

func (r *reader) allocateBuffers() (err error) {
	totals := r.getTotals()
	if r.positions, err = builder.AllocateSlice[mgl32.Vec3](r.src, totals.vertexCounts[position], "vertices"); err != nil {
		return err
	}
	if r.uvs, err = builder.AllocateSlice[mgl32.Vec2](r.src, totals.vertexCounts[uv], "texture coordinates"); err != nil {
		return err
	}
	if r.normals, err = builder.AllocateSlice[mgl32.Vec3](r.src, totals.vertexCounts[normal], "normals"); err != nil {
		return err
	}
	r.triangleIndices, err = builder.AllocateSlice[uint32](r.src, 3*totals.faceCount, "faces")
	return err
}
