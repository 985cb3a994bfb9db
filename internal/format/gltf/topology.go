package gltf

import "orbitviewer/internal/scene"

// primitiveMode is the glTF enum of a primitive's topology.
type primitiveMode uint8

const (
	modePoints primitiveMode = iota
	modeLines
	modeLineLoop
	modeLineStrip
	modeTriangles
	modeTriangleStrip
	modeTriangleFan
)

func (m primitiveMode) toTopology() scene.Topology {
	switch {
	case m == modePoints:
		return scene.Points
	case m < modeTriangles:
		return scene.Lines
	}
	return scene.Triangles
}

// toListMode returns the mode of the result of convertToList.
func (m primitiveMode) toListMode() primitiveMode {
	return [...]primitiveMode{scene.Triangles: modeTriangles, scene.Lines: modeLines, scene.Points: modePoints}[m.toTopology()]
}

// isConnected reports whether consecutive elements share vertices, as in a strip, loop or fan.
func (m primitiveMode) isConnected() bool {
	return m != modePoints && m != modeLines && m != modeTriangles
}

// countElements returns the number of points, lines or triangles that indexCount indices form.
func (m primitiveMode) countElements(indexCount int) int {
	verticesPerElement := m.toTopology().GetVerticesPerElement()
	switch {
	case !m.isConnected() || indexCount < verticesPerElement:
		return indexCount / verticesPerElement
	case m == modeLineLoop:
		return indexCount
	}
	return indexCount - verticesPerElement + 1
}

// convertToList returns the indices of a strip, loop or fan as a list (glTF 2.0, section 3.7.2.1).
func (m primitiveMode) convertToList(g *scene.Geometry) []uint32 {
	return m.appendList(make([]uint32, 0, m.countElements(g.GetIndexCount())*m.toTopology().GetVerticesPerElement()), g)
}

func (m primitiveMode) appendList(indices []uint32, g *scene.Geometry) []uint32 {
	for i := range m.countElements(g.GetIndexCount()) {
		switch m {
		case modeTriangleStrip:
			indices = append(indices, g.GetVertexIndex(i), g.GetVertexIndex(i+1+i%2), g.GetVertexIndex(i+2-i%2))
		case modeTriangleFan:
			indices = append(indices, g.GetVertexIndex(i+1), g.GetVertexIndex(i+2), g.GetVertexIndex(0))
		default:
			indices = append(indices, g.GetVertexIndex(i), g.GetVertexIndex((i+1)%g.GetIndexCount()))
		}
	}
	return indices
}
