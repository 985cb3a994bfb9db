package batch

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// ConcatenateEdges returns the edges of all parts (the primitives of one batch) as one line list, with indices into the batch's
// vertices. It sets the index range of clusters[i] to the lines of parts[i]. getLines returns a line list with indices into one
// primitive's vertices.
func ConcatenateEdges(parts []Part, getLines func(*scene.Primitive) []uint32, clusters []Cluster) (indices []uint32) {
	baseVertex := uint32(0)
	for i, part := range parts {
		first := len(indices)
		if lines := getLines(part.Primitive); len(parts) == 1 {
			indices = lines
		} else {
			for _, vertex := range lines {
				indices = append(indices, baseVertex+vertex)
			}
		}
		clusters[i].FirstIndex, clusters[i].IndexCount, baseVertex = int32(first), int32(len(indices)-first), baseVertex+uint32(part.VertexCount)
	}
	return indices
}

// BuildNormalLines returns a non-indexed line list of every stride-th vertex normal of g, or of every stride-th face normal
// if g has no vertex normals. It sets the index range of clusters[i] to the lines of parts[i], and enlarges the cluster's
// radius by the line length. The result has the skin weights and morph targets of g, so the lines deform with the surface.
func BuildNormalLines(g *scene.Geometry, parts []Part, stride int, clusters []Cluster) *scene.Geometry {
	lines := &scene.Geometry{}
	var sourceVertices []uint32 // for each line vertex, the vertex of g whose deformation it copies
	var lengths []float32
	elementIndex, end := 0, 0
	for i, part := range parts {
		cluster, elementCount := &clusters[i], int(part.VertexCount)
		if g.Normals == nil {
			elementCount = part.Primitive.GetGeometry().GetIndexCount() / 3
		}
		// The line length approximates the distance between adjacent lines, and is at most 15% of the cluster's radius.
		length := cluster.Radius * float32(min(0.15, 3*math.Sqrt(float64(stride)/float64(elementCount))))
		cluster.FirstIndex, cluster.Radius = int32(len(sourceVertices)), cluster.Radius+length
		for end += elementCount; elementIndex < end; elementIndex += stride {
			start, normal, vertex := getNormal(g, elementIndex)
			if normal.LenSqr() > 0 {
				lines.Positions = append(lines.Positions, start, start.Add(normal.Normalize().Mul(length)))
				sourceVertices, lengths = append(sourceVertices, vertex, vertex), append(lengths, 0, length)
			}
		}
		cluster.IndexCount = int32(len(sourceVertices)) - cluster.FirstIndex
	}
	for set := range g.Joints {
		lines.Joints, lines.Weights = append(lines.Joints, topology.Gather(g.Joints[set], sourceVertices)), append(lines.Weights, topology.Gather(g.Weights[set], sourceVertices))
	}
	for _, target := range g.MorphTargets {
		displacements := topology.Gather(target.Positions, sourceVertices)
		for i := 0; i < len(displacements) && target.Normals != nil; i++ {
			displacements[i] = displacements[i].Add(target.Normals[sourceVertices[i]].Mul(lengths[i]))
		}
		lines.MorphTargets = append(lines.MorphTargets, scene.MorphTarget{Positions: displacements})
	}
	return lines
}

// getNormal returns the start point and direction of one normal line, and the vertex whose deformation the line copies. If g
// has normals, elementIndex is a vertex index. Otherwise it is a triangle index, and the results are the triangle's centroid,
// face normal and first vertex.
func getNormal(g *scene.Geometry, elementIndex int) (start, normal mgl32.Vec3, vertex uint32) {
	if g.Normals != nil {
		return g.Positions[elementIndex], g.Normals[elementIndex], uint32(elementIndex)
	}
	vertex = g.GetVertexIndex(3 * elementIndex)
	t := scene.NewTriangle(&g.Positions[vertex], &g.Positions[g.GetVertexIndex(3*elementIndex+1)], &g.Positions[g.GetVertexIndex(3*elementIndex+2)])
	return scene.ToFloat32(t.A.Add(t.B).Add(t.C).Scale(1.0 / 3).ToVec3()), scene.ToFloat32(t.ComputeAreaVector().Normalize().ToVec3()), vertex
}
