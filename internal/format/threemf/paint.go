package threemf

import (
	"bytes"
	"cmp"
	"strings"
	"unicode"

	"orbitviewer/internal/scene"
)

// paintedTriangleBytes is the approximate memory use of one subdivided triangle, including its midpoint vertices.
const paintedTriangleBytes = 96

// triangle contains three vertex indices.
type triangle [3]uint32

type paintedTriangle struct {
	triangle
	filament int // 0 if unpainted
}

// getPaintCode returns the attribute of a <triangle> that encodes a slicer's multi-material painting, or nil. See
// subdivider for the encoding.
func (t *tag) getPaintCode() []byte {
	for _, a := range t.attributes {
		if string(a.name) == "paint_color" || bytes.HasSuffix(a.name, []byte("mmu_segmentation")) {
			return bytes.TrimSpace(a.value)
		}
	}
	return nil
}

// subdivider decodes the paint codes of one mesh, as defined by TriangleSelector.cpp of PrusaSlicer and Bambu Studio.
//
// A code is a subdivision tree in pre-order, with one hexadecimal digit per node, read from right to left. The low two
// bits of a node are its split count: the number of edges that are split at their midpoints.
//   - If the split count is positive, the high two bits select a corner, and the children follow in reverse order.
//   - If the split count is 0, the high two bits are the filament number. The number 3 is an escape code: the following
//     digits are added to it, up to and including the first digit below 15.
type subdivider struct {
	midpoints map[[2]uint32]uint32 // vertex index of each edge's midpoint, keyed by newEdgeKey
	stack     []triangle
	leaves    []paintedTriangle
}

func newEdgeKey(a, b uint32) [2]uint32 { return [2]uint32{min(a, b), max(a, b)} }

func (m *objectMesh) resolveMidpoint(a, b uint32) uint32 {
	s := &m.subdivider
	midpoint, exists := s.midpoints[newEdgeKey(a, b)]
	if !exists {
		if s.midpoints == nil {
			s.midpoints = map[[2]uint32]uint32{}
		}
		midpoint, m.positions = uint32(len(m.positions)), append(m.positions, m.positions[a].Add(m.positions[b]).Mul(0.5))
		s.midpoints[newEdgeKey(a, b)] = midpoint
	}
	return midpoint
}

// decodePaint subdivides root as code specifies, and stores the result in m.subdivider.leaves. It reports whether code
// encodes exactly one complete tree.
func (m *objectMesh) decodePaint(root triangle, code []byte) (isValid bool) {
	s := &m.subdivider
	s.stack, s.leaves, isValid = append(s.stack[:0], root), s.leaves[:0], true
	readDigit := func() int {
		digit := -1
		if len(code) > 0 {
			digit, code = strings.IndexRune("0123456789ABCDEF", unicode.ToUpper(rune(code[len(code)-1]))), code[:len(code)-1]
		}
		isValid = isValid && digit >= 0
		return max(0, digit)
	}
	for len(s.stack) > 0 && isValid {
		parent, node := s.stack[len(s.stack)-1], readDigit()
		s.stack = s.stack[:len(s.stack)-1]
		splitCount, operand := node&3, node>>2
		a, b, c := parent[operand%3], parent[(operand+1)%3], parent[(operand+2)%3]
		switch splitCount {
		case 0:
			for hasDigit := operand == 3; hasDigit; {
				digit := readDigit()
				operand, hasDigit = operand+digit, digit == 15
			}
			s.leaves = append(s.leaves, paintedTriangle{parent, operand})
		case 1:
			bc := m.resolveMidpoint(b, c)
			s.stack = append(s.stack, triangle{a, b, bc}, triangle{bc, c, a})
		case 2:
			ab, ca := m.resolveMidpoint(a, b), m.resolveMidpoint(c, a)
			s.stack = append(s.stack, triangle{a, ab, ca}, triangle{ab, b, ca}, triangle{b, c, ca})
		default:
			ab, bc, ca := m.resolveMidpoint(a, b), m.resolveMidpoint(b, c), m.resolveMidpoint(c, a)
			s.stack = append(s.stack, triangle{a, ab, ca}, triangle{ab, b, bc}, triangle{bc, c, ca}, triangle{ab, bc, ca})
		}
	}
	return isValid && len(code) == 0
}

// addPaintedTriangle subdivides root as code specifies, and appends the leaf triangles to the current mesh. Unpainted
// leaves use properties.
func (p *partReader) addPaintedTriangle(root triangle, volumeIndex int, properties triangleProperties, code []byte) error {
	const maxUnsplitCodeLength = 2
	if len(code) > maxUnsplitCodeLength {
		// len(code) is an upper bound for the leaf count.
		if err := p.src.Reserve(int64(len(code))*paintedTriangleBytes, "painted triangles"); err != nil {
			return err
		}
	}
	mesh, unpaintedKey := p.currentMesh, submeshKey{volumeIndex, properties.material, 0}
	if !mesh.decodePaint(root, code) {
		p.Report.Add(scene.Violation, "", "triangles with an invalid paint code are drawn unpainted")
		return p.appendTriangle(root, unpaintedKey, &properties)
	}
	if len(mesh.subdivider.leaves) > 1 {
		properties.indices = [3]int{properties.indices[0], properties.indices[0], properties.indices[0]}
	}
	for _, leaf := range mesh.subdivider.leaves {
		key, leafProperties := unpaintedKey, &properties
		if leaf.filament > 0 {
			key, leafProperties = submeshKey{volumeIndex, scene.None, leaf.filament}, &triangleProperties{}
		}
		if err := p.appendTriangle(leaf.triangle, key, leafProperties); err != nil {
			return err
		}
	}
	return nil
}

// removeTJunctions splits each triangle of the current mesh that has a midpoint vertex on one of its edges. Subdividing
// an adjacent triangle creates such vertices, and the split keeps the mesh watertight. It skips submeshes with
// per-vertex colours or UVs.
func (p *partReader) removeTJunctions() error {
	const blockTriangleCount = 256
	mesh := p.currentMesh
	if mesh.subdivider.midpoints == nil {
		return nil
	}
	hasSplitEdge := make([]bool, len(mesh.positions)) // indexed by vertex; avoids most look-ups in subdivider.midpoints
	for edge := range mesh.subdivider.midpoints {
		hasSplitEdge[edge[0]], hasSplitEdge[edge[1]] = true, true
	}
	addedCount := 0
	for _, sub := range mesh.submeshes {
		// A split replaces the triangle at i with one half, and appends the other half. i does not advance, so the loop
		// checks both halves for further midpoints.
		for i := 0; i < len(sub.indices) && sub.attributes == nil; {
			vertices := triangle(sub.indices[i:])
			corner, midpoint := mesh.subdivider.findSplitEdge(vertices, hasSplitEdge)
			if corner == scene.None {
				i += 3
				continue
			}
			sub.indices[i+(corner+1)%3], vertices[corner] = midpoint, midpoint
			sub.indices = append(sub.indices, vertices[:]...)
			if addedCount++; addedCount%blockTriangleCount == 0 {
				if err := cmp.Or(p.src.GetContext().Err(), p.src.Reserve(blockTriangleCount*paintedTriangleBytes, "painted triangles")); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// findSplitEdge finds the first edge of vertices that has a midpoint, and returns its start corner and the midpoint's
// vertex index. corner is scene.None if no edge has a midpoint.
func (s *subdivider) findSplitEdge(vertices triangle, hasSplitEdge []bool) (corner int, midpoint uint32) {
	for corner, start := range vertices {
		if end := vertices[(corner+1)%3]; hasSplitEdge[start] && hasSplitEdge[end] {
			if midpoint, exists := s.midpoints[newEdgeKey(start, end)]; exists {
				return corner, midpoint
			}
		}
	}
	return scene.None, 0
}
