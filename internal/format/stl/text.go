package stl

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

func (r *reader) readText() error {
	document, err := text.Open(r.src, r.src.GetMainFile())
	if err != nil {
		return err
	}
	chunkCount, err := document.SplitAfter("endfacet")
	if err != nil {
		return err
	}
	if err := cmp.Or(r.readSolidName(document), r.chooseOrigin(document)); err != nil {
		return err
	}
	welder := topology.NewWelder(r.src, chunkCount)
	facetStates, chunkIndices := make([]chunkFacetState, chunkCount), make([][]uint32, chunkCount)
	err = text.Scan(document, func(chunkIndex int, scanner *text.Scanner, scratch *topology.WeldScratch) (err error) {
		facetStates[chunkIndex], err = r.readChunk(scanner, scratch)
		// An error at the end of the file indicates a truncated facet. validateFacetCount reports the truncation.
		if err != nil && (chunkIndex < chunkCount-1 || scanner.HasLine()) {
			return err
		}
		if chunkIndices[chunkIndex], err = builder.AllocateSlice[uint32](r.src, len(scratch.Keys), "triangles"); err != nil {
			return err
		}
		return welder.AddChunk(chunkIndex, scratch, chunkIndices[chunkIndex])
	})
	if err != nil {
		return err
	}
	if err := r.mergeChunks(welder); err != nil {
		return err
	}
	if r.geometry.Indices, err = builder.Concat(r.src, chunkIndices); err != nil {
		return err
	}
	return r.validateFacetCount(facetStates)
}

func (r *reader) readSolidName(document *text.Document) error {
	scanner, err := document.ScanHead(8 << 10)
	if err == nil && scanner.SeekToken() && string(scanner.ReadKeyword()) == "solid" {
		r.AddMetadata("solid", string(bytes.Join(readFreeText(scanner), []byte(" "))))
	}
	return err
}

// chooseOrigin sets r.origin from vertices that it samples throughout the file.
func (r *reader) chooseOrigin(document *text.Document) error {
	const probeCount, probeBytes = 32, 2 << 10
	var samples []mgl64.Vec3
	err := document.VisitProbes(probeCount, probeBytes, func(scanner *text.Scanner) {
		for scanner.SeekToken() {
			if string(scanner.ReadKeyword()) == "vertex" {
				// A vertex at the end of the sampled byte range is skipped, because its last number may be truncated.
				if position, err := readVertex(scanner); err == nil && scanner.HasLine() {
					samples = append(samples, position)
				}
			}
		}
	})
	r.origin = builder.ChooseOrigin(samples)
	return err
}

func readVertex(scanner *text.Scanner) (position mgl64.Vec3, err error) {
	for axis := 0; axis < len(position) && err == nil; axis++ {
		scanner.SeekToken()
		position[axis], err = scanner.ReadFloat()
	}
	return position, err
}

// readFreeText reads a solid's name or an unknown statement, and returns up to maxTokenCount of its tokens. The text
// may contain STL keywords. It ends at the end of the line or before "facet normal".
func readFreeText(scanner *text.Scanner) (tokens [][]byte) {
	const maxTokenCount = 64
	for scanner.Peek() != '\n' {
		lookahead := *scanner
		if bytes.EqualFold(lookahead.ReadToken(), []byte("facet")) && lookahead.SeekToken() && bytes.EqualFold(lookahead.ReadToken(), []byte("normal")) {
			break
		}
		if token := scanner.ReadToken(); len(tokens) < maxTokenCount {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// chunkFacetState contains the results of one chunk that validateFacetCount needs, because a facet may span chunks.
type chunkFacetState struct {
	facetCount   int
	isTerminated bool // the chunk has an endsolid, and no solid, facet or vertex follows it
	isEmpty      bool // the chunk has no solid, facet, vertex or endsolid
}

// readChunk stores the vertex positions of a chunk in scratch.Keys. Line breaks may occur between any two tokens.
func (r *reader) readChunk(scanner *text.Scanner, scratch *topology.WeldScratch) (chunkFacetState, error) {
	state, facetStart := chunkFacetState{isEmpty: true}, scene.None
	scratch.Keys = scratch.Keys[:0]
	for scanner.SeekToken() {
		switch keyword := scanner.ReadKeyword(); string(keyword) {
		case "vertex":
			state.isTerminated, state.isEmpty = false, false
			position, err := readVertex(scanner)
			if err != nil {
				return state, err
			}
			local := builder.ToLocal(&position, &r.origin)
			scratch.Keys = append(scratch.Keys, topology.NewPositionKey(local[0], local[1], local[2]))
		case "facet":
			state, facetStart = chunkFacetState{facetCount: state.facetCount + 1}, len(scratch.Keys)
		case "endfacet":
			if vertexCount := len(scratch.Keys) - facetStart; facetStart != scene.None && vertexCount != 3 {
				return state, fmt.Errorf("facet has %d vertices, expected 3", vertexCount)
			}
		case "normal":
			skipNormal(scanner)
		case "outer", "loop", "endloop", "color":
		case "end": // "end loop", "end facet" or "end solid"
			if scanner.SeekToken(); string(scanner.ReadKeyword()) != "solid" {
				continue
			}
			fallthrough
		case "endsolid":
			state.isTerminated, state.isEmpty = true, false
			readFreeText(scanner)
		case "solid":
			if state.isTerminated, state.isEmpty = false, false; readFreeText(scanner) == nil {
				skipNameLine(scanner)
			}
		default:
			skipUnknownToken(scanner, keyword, state.isTerminated)
		}
	}
	return state, nil
}

// skipNormal skips up to three components without parsing them.
func skipNormal(scanner *text.Scanner) {
	for i := 0; i < 3 && scanner.SeekToken(); i++ {
		if first := scanner.Peek() | 0x20; first == 'o' || first == 'v' { // "outer" or "vertex", in either case
			return
		}
		scanner.ReadToken()
	}
}

func isNumeric(token []byte) bool {
	return bytes.ContainsAny(token[:min(1, len(token))], "0123456789+-.")
}

// skipNameLine skips a solid's name that is on a line of its own.
func skipNameLine(scanner *text.Scanner) {
	lookahead := *scanner
	lookahead.SeekToken()
	if keyword := string(lookahead.ReadKeyword()); !slices.Contains([]string{"facet", "vertex", "endsolid", "end"}, keyword) {
		readFreeText(&lookahead)
		*scanner = lookahead
	}
}

// skipUnknownToken skips a comment, an unknown statement or an excess number. A vertex colour is an example of excess
// numbers.
func skipUnknownToken(scanner *text.Scanner, token []byte, isAfterSolid bool) {
	if bytes.HasPrefix(token, []byte("#")) {
		scanner.SkipLine()
	} else if !isNumeric(token) {
		if !isAfterSolid {
			scanner.AddDiagnostic(scene.Violation, "ignored lines with an unknown STL keyword")
		}
		readFreeText(scanner)
	}
}

func (r *reader) validateFacetCount(facetStates []chunkFacetState) error {
	facetCount, isTerminated := 0, false
	for _, state := range facetStates {
		facetCount, isTerminated = facetCount+state.facetCount, state.isTerminated || isTerminated && state.isEmpty
	}
	vertexCount := len(r.geometry.Indices)
	if missingVertexCount := 3*facetCount - vertexCount; missingVertexCount < 0 || missingVertexCount > 3 || missingVertexCount > 0 && isTerminated {
		return fmt.Errorf("%d facets have %d vertices, expected 3 per facet", facetCount, vertexCount)
	}
	if !isTerminated {
		r.Report.Add(scene.InvalidData, "", "missing endsolid: the file may be truncated")
	}
	r.geometry.Indices = r.geometry.Indices[:vertexCount-vertexCount%3]
	return nil
}
