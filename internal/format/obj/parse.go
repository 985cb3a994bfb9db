package obj

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// chunk contains the elements (faces, lines and points) parsed from one text chunk, and the state changes between them.
type chunk struct {
	// indices[attribute] is nil if no element has the attribute. It aliases indices[position] if both have the same
	// values.
	indices      [attributeCount][]uint32
	polygons     []topology.Polygon
	stateChanges []stateChange

	polypaintBlocks []polypaintBlock
}

// getRangeEnd returns the firstIndex of state change changeIndex+1. For the last state change, it returns the chunk's
// index count.
func (c *chunk) getRangeEnd(changeIndex int) int {
	if changeIndex+1 < len(c.stateChanges) {
		return c.stateChanges[changeIndex+1].firstIndex
	}
	return len(c.indices[position])
}

// elementLayout is the topology and attribute set that all elements of a primitive have in common.
type elementLayout struct {
	topology     scene.Topology
	hasAttribute [attributeCount]bool
}

// stateChange is a statement that applies to the chunk's indices from the offset firstIndex onwards. An empty keyword
// denotes a change of layout instead of a statement.
type stateChange struct {
	firstIndex     int
	keyword, value string
	layout         elementLayout
}

// stateChangeBytes is the approximate memory use of a stateChange and the elementRange that it starts.
const stateChangeBytes = 256

// parser is the state of one worker, reused between chunks.
type parser struct {
	*reader
	scanner               *text.Scanner
	output                chunk
	layout                elementLayout
	nextVertex, endVertex [attributeCount]int      // the chunk's remaining range in each vertex array
	elementIndices        [attributeCount][]uint32 // vertex references of the current element
}

var errVertexCountMismatch = errors.New("vertex count differs between passes: a continuation line starts with a vertex keyword, or the file changed during reading")

func (r *reader) parseChunks() error {
	return text.Scan(r.document, func(i int, scanner *text.Scanner, p *parser) error {
		p.reader, p.scanner, p.layout = r, scanner, elementLayout{}
		p.nextVertex, p.endVertex = r.chunkStarts[i].vertexCounts, r.chunkStarts[i+1].vertexCounts
		p.output.polygons, p.output.stateChanges, p.output.polypaintBlocks = p.output.polygons[:0], nil, nil
		for attribute := range p.output.indices {
			p.output.indices[attribute] = p.output.indices[attribute][:0]
		}
		for ; scanner.HasLine(); scanner.SkipLine() {
			if err := p.parseStatement(); err != nil {
				return err
			}
		}
		if p.nextVertex != p.endVertex {
			return errVertexCountMismatch
		}
		return p.storeChunk(&r.chunks[i], r.triangleIndices[3*r.chunkStarts[i].faceCount:3*r.chunkStarts[i+1].faceCount])
	})
}

func (p *parser) parseStatement() error {
	scanner := p.scanner
	switch keyword := scanner.ReadKeyword(); string(keyword) {
	case "v":
		return p.parseVertex(position)
	case "vt":
		return p.parseVertex(uv)
	case "vn":
		return p.parseVertex(normal)
	case "f":
		return p.parseElement(scene.Triangles)
	case "l":
		return p.parseElement(scene.Lines)
	case "p":
		return p.parseElement(scene.Points)
	case "o", "g", "s", "usemtl", "mtllib":
		return p.recordStateChange(stateChange{keyword: string(keyword), value: scanner.ReadRemainder()})
	case "#mrgb":
		return p.parsePolypaint()
	case "curv", "curv2", "surf":
		scanner.AddDiagnostic(scene.Violation, "free-form curves and surfaces are not supported; export them as polygons")
	// Empty lines, free-form geometry parameters and rendering attributes are ignored without a diagnostic.
	case "", "vp", "cstype", "deg", "bmat", "step", "parm", "trim", "hole", "scrv", "sp", "end", "con", "mg",
		"bevel", "c_interp", "d_interp", "lod", "maplib", "usemap", "shadow_obj", "trace_obj", "ctech", "stech":
	default:
		if keyword[0] != '#' {
			return p.skipUnknownStatement(keyword)
		}
	}
	return nil
}

// skipUnknownStatement ignores a line with an unknown keyword. It returns an error if keyword is "v", "vt" or "vn"
// adjacent to a non-ASCII character, because skipping a vertex would shift all later vertex indices.
func (p *parser) skipUnknownStatement(keyword []byte) error {
	isNonASCII := func(r rune) bool { return r > unicode.MaxASCII }
	if tokens := bytes.FieldsFunc(keyword, isNonASCII); len(tokens) > 0 && slices.Contains([]string{"v", "vt", "vn"}, string(tokens[0])) {
		return fmt.Errorf("keyword %+.40q contains a non-ASCII character, such as a no-break space", keyword)
	}
	p.scanner.AddDiagnostic(scene.Violation, "ignored lines with an unknown OBJ keyword")
	return nil
}

func (p *parser) recordStateChange(change stateChange) error {
	if err := p.src.Reserve(int64(stateChangeBytes+len(change.value)), "groups"); err != nil {
		return err
	}
	change.firstIndex = len(p.output.indices[position])
	p.output.stateChanges = append(p.output.stateChanges, change)
	return nil
}

func (p *parser) parseVertex(attribute int) (err error) {
	i, scanner := p.nextVertex[attribute], p.scanner
	if i == p.endVertex[attribute] {
		return errVertexCountMismatch
	}
	p.nextVertex[attribute]++
	if attribute == uv {
		var u, v float64
		if u, err = scanner.ReadFloat(); err == nil && !scanner.IsAtLineEnd() {
			v, err = scanner.ReadFloat()
		}
		p.uvs[i] = builder.ConvertUV(u, v)
		return err
	}
	v, err := scanner.ReadVector()
	if attribute == normal {
		p.normals[i] = mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])}
		return err
	}
	p.positions[i] = builder.ToLocal(&v, &p.origin)
	if err != nil || scanner.IsAtLineEnd() {
		return err
	}
	return p.parseVertexColor(i)
}

func (p *parser) parseElement(elementTopology scene.Topology) error {
	scanner, totals := p.scanner, &p.getTotals().vertexCounts
	for attribute := range p.elementIndices {
		p.elementIndices[attribute] = p.elementIndices[attribute][:0]
	}
	vertexCount, hasInvalidIndex := 0, false
	for ; !scanner.IsAtLineEnd(); vertexCount++ {
		for attribute := range attributeCount {
			if n, ok := scanner.ReadInt(); ok {
				index := n - 1
				if n < 0 {
					index = p.nextVertex[attribute] + n
				}
				if uint(index) < uint(totals[attribute]) {
					p.elementIndices[attribute] = append(p.elementIndices[attribute], uint32(index))
				} else {
					hasInvalidIndex = true
				}
			} else if attribute == position {
				return fmt.Errorf("%.40q is not a vertex index", scanner.ReadToken())
			}
			if !scanner.ConsumeByte('/') {
				break
			}
		}
	}
	switch {
	case len(p.elementIndices[position]) < vertexCount:
		scanner.AddDiagnostic(scene.InvalidData, "skipped elements with an out-of-range vertex index")
		return nil
	case vertexCount < elementTopology.GetVerticesPerElement():
		scanner.AddDiagnostic(scene.InvalidData, "skipped elements with too few vertices")
		return nil
	case hasInvalidIndex:
		scanner.AddDiagnostic(scene.Repair, "ignored out-of-range normal or texture coordinate indices")
	}
	hasUVs, hasNormals := len(p.elementIndices[uv]) == vertexCount, len(p.elementIndices[normal]) == vertexCount
	return p.emitElement(elementLayout{elementTopology, [...]bool{true, hasUVs, hasNormals}})
}

func (p *parser) emitElement(layout elementLayout) error {
	if layout != p.layout {
		p.layout = layout
		if err := p.recordStateChange(stateChange{layout: layout}); err != nil {
			return err
		}
	}
	firstIndex, vertexCount := len(p.output.indices[position]), len(p.elementIndices[position])
	if layout.topology == scene.Triangles && vertexCount > 3 {
		p.output.polygons = append(p.output.polygons, topology.Polygon{FirstIndex: int32(firstIndex), VertexCount: int32(vertexCount)})
	}
	for attribute := range attributeCount {
		if !layout.hasAttribute[attribute] {
			continue
		}
		indices, elementIndices := p.padIndices(attribute, firstIndex), p.elementIndices[attribute]
		switch layout.topology {
		case scene.Triangles:
			indices = topology.AppendFan(indices, elementIndices)
		case scene.Lines:
			for i := 1; i < vertexCount; i++ {
				indices = append(indices, elementIndices[i-1], elementIndices[i])
			}
		default:
			indices = append(indices, elementIndices...)
		}
		p.output.indices[attribute] = indices
	}
	return nil
}

// padIndices returns the indices of attribute, padded to the length indexCount with the position indices at the same
// offsets. The padding covers the elements without the attribute, so that all index slices remain parallel.
func (p *parser) padIndices(attribute, indexCount int) []uint32 {
	indices := p.output.indices[attribute]
	if len(indices) < indexCount {
		return append(indices, p.output.indices[position][len(indices):indexCount]...)
	}
	return indices
}

// storeChunk copies the parser's scratch output to stored. The position indices are written to positionBuffer if they
// fit.
func (p *parser) storeChunk(stored *chunk, positionBuffer []uint32) (err error) {
	stored.stateChanges, stored.polypaintBlocks = p.output.stateChanges, p.output.polypaintBlocks
	positions := p.output.indices[position]
	if stored.indices[position], err = builder.CopyScratch(p.src, positionBuffer, positions); err != nil {
		return err
	}
	for attribute := uv; attribute <= normal; attribute++ {
		if len(p.output.indices[attribute]) == 0 {
			continue
		}
		if indices := p.padIndices(attribute, len(positions)); slices.Equal(indices, positions) {
			stored.indices[attribute] = stored.indices[position]
		} else if stored.indices[attribute], err = builder.CopyScratch(p.src, nil, indices); err != nil {
			return err
		}
	}
	stored.polygons, err = builder.CopyScratch(p.src, nil, p.output.polygons)
	return err
}

func (r *reader) triangulatePolygons() error {
	return parallel.TryEachWithScratch(r.src.GetContext(), len(r.chunks), func(i int, triangulator *topology.Triangulator) error {
		indices := &r.chunks[i].indices
		for _, polygon := range r.chunks[i].polygons {
			if triangles := triangulator.TriangulateConcave(r.positions, indices[position], polygon); triangles != nil {
				for attribute := range indices {
					if attribute == position || !isSameSlice(indices[attribute], indices[position]) {
						topology.ReplaceFan(indices[attribute], polygon, triangles)
					}
				}
			}
		}
		return nil
	})
}

// isSameSlice reports whether a and b are non-empty and start at the same address.
func isSameSlice(a, b []uint32) bool { return len(a) > 0 && len(b) > 0 && &a[0] == &b[0] }

// parseVertexColor parses the RGB colour after a position. It ignores fewer than three values, such as the optional
// weight w.
func (p *parser) parseVertexColor(vertex int) (err error) {
	var rgb [3]float64
	for channel := range rgb {
		if p.scanner.IsAtLineEnd() {
			return nil
		}
		if rgb[channel], err = p.scanner.ReadFloat(); err != nil {
			return err
		}
	}
	if math.IsNaN(rgb[0] + rgb[1] + rgb[2]) {
		return nil
	}
	return p.colors.setColor(p.src, len(p.positions), vertex, rgb)
}
