package analysis

import (
	"cmp"
	"slices"
	"strings"
	"unsafe"

	"orbitviewer/internal/base/budget"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// Usage is the cost of one mesh, material or texture in a scene, instances included.
type Usage struct {
	Index         int    `json:"index"`
	Name          string `json:"name"`
	TriangleCount int    `json:"triangles"`
	DrawCallCount int    `json:"draw_calls"`
	ByteCount     int64  `json:"bytes"` // decoded size; for a material, the total of its textures
}

// UsageTables has a row for every mesh, material and image of a model, including those that the scene does not draw.
type UsageTables struct {
	Meshes    []Usage `json:"meshes"`
	Materials []Usage `json:"materials"`
	Textures  []Usage `json:"textures"`
}

// SortBy returns a sorted copy of the tables.
func (t *UsageTables) SortBy(key budget.SortKey) *UsageTables {
	return &UsageTables{SortUsage(t.Meshes, key), SortUsage(t.Materials, key), SortUsage(t.Textures, key)}
}

// SortUsage returns a sorted copy of rows. Ties are ordered by bytes, then by index.
func SortUsage(rows []Usage, key budget.SortKey) []Usage {
	rows = slices.Clone(rows)
	slices.SortFunc(rows, func(a, b Usage) (order int) {
		switch key {
		case budget.ByName:
			return cmp.Or(strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.Index, b.Index))
		case budget.ByTriangles:
			order = cmp.Compare(b.TriangleCount, a.TriangleCount)
		case budget.ByDrawCalls:
			order = cmp.Compare(b.DrawCallCount, a.DrawCallCount)
		}
		return cmp.Or(order, cmp.Compare(b.ByteCount, a.ByteCount), cmp.Compare(a.Index, b.Index))
	})
	return rows
}

// buildUsageTables returns the usage tables of pose, with the rows in index order. Like CountElements, it counts only
// visible nodes. It ignores material variants.
func buildUsageTables(pose *animation.Pose, images []ImageInfo) *UsageTables {
	model := pose.Model
	tables := &UsageTables{make([]Usage, len(model.Meshes)), make([]Usage, len(model.Materials)), make([]Usage, len(images))}
	nodeCounts, instanceCounts := make([]int, len(model.Meshes)), make([]int, len(model.Meshes))
	for i := range model.Nodes {
		if node := &model.Nodes[i]; node.Mesh != scene.None && pose.Visible[i] {
			nodeCounts[node.Mesh]++
			instanceCounts[node.Mesh] += countInstances(node)
			tables.Meshes[node.Mesh].Name = cmp.Or(tables.Meshes[node.Mesh].Name, node.Name) // fallback for an unnamed mesh
		}
	}
	for i := range model.Meshes {
		mesh, row := &model.Meshes[i], &tables.Meshes[i]
		row.Index, row.Name, row.ByteCount = i, cmp.Or(mesh.Name, row.Name), countMeshBytes(mesh)
		for _, p := range mesh.Primitives {
			draws := Usage{DrawCallCount: nodeCounts[i]}
			if elementCount, _ := countPrimitiveElements(p); p.Topology == scene.Triangles {
				draws.TriangleCount = elementCount * instanceCounts[i]
			}
			row.addDraws(&draws)
			tables.Materials[p.Material].addDraws(&draws)
		}
	}
	for i, image := range images {
		tables.Textures[i] = Usage{Index: i, Name: image.Name, ByteCount: image.MemoryByteCount}
	}
	for i := range model.Materials {
		material, row := &model.Materials[i], &tables.Materials[i]
		row.Index, row.Name = i, material.Name
		for slot, texture := range &material.Textures {
			isSameImage := func(other scene.Texture) bool { return other.Image == texture.Image }
			if texture.Image != scene.None && !slices.ContainsFunc(material.Textures[:slot], isSameImage) {
				row.ByteCount += images[texture.Image].MemoryByteCount
				tables.Textures[texture.Image].addDraws(row)
			}
		}
	}
	return tables
}

func (u *Usage) addDraws(other *Usage) {
	u.TriangleCount += other.TriangleCount
	u.DrawCallCount += other.DrawCallCount
}

// bufferSizes maps the address of each buffer to its byte count, so that a buffer shared by several primitives counts once.
type bufferSizes map[unsafe.Pointer]int64

func addBuffers[T any](sizes bufferSizes, buffers ...[]T) {
	for _, buffer := range buffers {
		if len(buffer) > 0 {
			address := unsafe.Pointer(&buffer[0])
			sizes[address] = max(sizes[address], int64(len(buffer))*int64(unsafe.Sizeof(buffer[0])))
		}
	}
}

// countMeshBytes returns the size of the decoded vertex attributes, morph targets and indices of mesh.
func countMeshBytes(mesh *scene.Mesh) (byteCount int64) {
	sizes := bufferSizes{}
	for _, p := range mesh.Primitives {
		g := p.GetGeometry()
		if g == nil {
			continue
		}
		addBuffers(sizes, g.Positions, g.Normals)
		addBuffers(sizes, g.Tangents, g.Colors)
		addBuffers(sizes, g.UVs...)
		addBuffers(sizes, g.ByteColors)
		addBuffers(sizes, g.Joints...)
		addBuffers(sizes, g.Weights...)
		addBuffers(sizes, g.Indices, g.EdgeIndices)
		for _, target := range g.MorphTargets {
			addBuffers(sizes, target.Positions, target.Normals, target.Tangents)
			addBuffers(sizes, target.UVs...)
			addBuffers(sizes, target.Colors)
		}
		if splats := g.Splats; splats != nil {
			addBuffers(sizes, splats.Shapes)
			addBuffers(sizes, splats.Opacities)
			// The size of scene.SplatShading is computed from Degree, because TakeShading may have removed the data. Each splat has
			// 4 bytes of colour and, above degree 0, 1 byte of scale and 2 bytes per harmonic.
			byteCount += int64(len(splats.Shapes)) * int64(4+min(splats.Degree, 1)+2*scene.GetHarmonicStride(splats.Degree))
		}
	}
	for _, size := range sizes {
		byteCount += size
	}
	return byteCount
}
