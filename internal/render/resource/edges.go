package resource

import (
	"math"
	"slices"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// EdgeKind selects a set of lines that a draw uses instead of a mesh's triangles.
type EdgeKind uint8

// The edge kinds. CreaseEdges to FlippedEdges are in the order of topology.EdgeKind.
const (
	NoEdges EdgeKind = iota
	CreaseEdges
	OpenEdges
	NonManifoldEdges
	FlippedEdges
	CADEdges // the boundaries of CAD faces, from scene.Geometry.EdgeIndices
	NormalLines
)

// lineState contains the line meshes of a renderable. Each mesh has one cluster (an index range) per part (a source
// mesh of a merged batch).
type lineState struct {
	lineMeshes [NormalLines + 1]*Mesh   // indexed by EdgeKind; nil if there are no lines of that kind
	partEdges  []*topology.FeatureEdges // indexed by part; nil while lineMeshes[CreaseEdges] is nil
}

// GetLineMesh returns the mesh of the lines of the given kind, or nil if r has none. All kinds except NormalLines share
// the vertices of r.Mesh.
func (r *Renderable) GetLineMesh(kind EdgeKind) *Mesh {
	lines := r.lineMeshes[kind]
	if lines != nil && kind != NormalLines {
		lines.VertexArray, lines.MorphTable = r.Mesh.VertexArray, r.Mesh.MorphTable // reassigned on each call, since uploading the LODs replaces r.Mesh
	}
	return lines
}

// listParts returns the parts of r and one cluster per part. A batch that is not merged has one part. The caller may
// modify clusters.
func (r *Renderable) listParts() (parts []batch.Part, clusters []batch.Cluster) {
	if r.Parts != nil {
		return r.Parts, slices.Clone(r.partClusters)
	}
	return []batch.Part{{Primitive: r.Primitive, VertexCount: int32(len(r.Mesh.Geometry.Positions))}},
		[]batch.Cluster{{Sphere: batch.NewBoundingSphere(r.Mesh.Geometry.Bounds), Node: scene.None, ConeSine: 1}}
}

// updateRenderables queues the call update(r) for each renderable r, after the pending uploads. m.Version is
// incremented after those calls and the uploads that they queue.
func (m *Model) updateRenderables(update func(*Renderable)) {
	uploads := &m.Context.Uploads
	uploads.addStep(func() {
		for _, r := range m.Renderables {
			uploads.addStep(func() { update(r) })
		}
		// Each update(r) call can append upload steps to the queue. The nested addStep call queues the increment after
		// those steps.
		uploads.addStep(func() { uploads.addStep(func() { m.Version++ }) })
	})
}

// UploadEdges replaces the edges of every renderable. The full-detail batches must have been passed to UploadBatch.
func (m *Model) UploadEdges(byPrimitive map[*scene.Primitive]*topology.FeatureEdges) {
	m.updateRenderables(func(r *Renderable) {
		m.deleteEdgeMeshes(r)
		for kind := CreaseEdges; kind <= FlippedEdges; kind++ {
			lines := m.newEdgeMesh(r, func(primitive *scene.Primitive) []uint32 {
				if edges := byPrimitive[primitive]; edges != nil {
					return edges.Lines[kind-CreaseEdges]
				}
				return nil
			})
			if lines == nil {
				continue
			}
			m.Context.Uploads.addStep(func() {
				if r.lineMeshes[kind] = lines; kind == CreaseEdges {
					parts, _ := r.listParts()
					for _, part := range parts {
						r.partEdges = append(r.partEdges, byPrimitive[part.Primitive])
					}
					m.creaseSelection = creaseSelection{}
				}
			})
		}
	})
}

// newEdgeMesh returns a mesh of the lines that getLines returns for the parts of r, or nil if there are none. The mesh
// can be drawn once the upload steps queued so far have run.
func (m *Model) newEdgeMesh(r *Renderable, getLines func(*scene.Primitive) []uint32) *Mesh {
	parts, clusters := r.listParts()
	indices := batch.ConcatenateEdges(parts, getLines, clusters)
	if len(indices) == 0 {
		return nil
	}
	lines := &Mesh{
		Features: r.Mesh.Features, Geometry: r.Mesh.Geometry, IndexBuffer: m.Context.uploadBuffer(memory.ToBytes(indices)),
		LODRoot: batch.LODNode{Sphere: r.Mesh.LODRoot.Sphere, Levels: []batch.LODLevel{{Clusters: clusters}}},
	}
	lines.Features.Topology = scene.Lines
	return lines
}

// uploadCADEdges uploads the CAD edges of r. r.Mesh must be set.
func (m *Model) uploadCADEdges(r *Renderable) {
	if lines := m.newEdgeMesh(r, func(primitive *scene.Primitive) []uint32 { return primitive.GetGeometry().EdgeIndices }); lines != nil {
		m.Context.Uploads.addStep(func() { r.lineMeshes[CADEdges], m.Version = lines, m.Version+1 })
	}
}

// creaseSelection stores the arguments of the last SelectCreases call.
type creaseSelection struct {
	angle    float64
	maxCount int
}

// SelectCreases restricts the crease meshes to the edges whose angle exceeds creaseAngle, in degrees. If the number of
// those edges exceeds maxCount, it selects the same fraction of them in each part, sharpest first, for a total of
// approximately maxCount. maxCount must be positive. Only index ranges change, so nothing is uploaded.
func (m *Model) SelectCreases(creaseAngle float64, maxCount int) {
	if m.creaseSelection == (creaseSelection{creaseAngle, maxCount}) {
		return
	}
	m.creaseSelection = creaseSelection{creaseAngle, maxCount}
	setIndexCounts := func(fraction float64) (totalCount int) {
		for _, r := range m.Renderables {
			for i, edges := range r.partEdges {
				count := int(math.Ceil(fraction * float64(edges.CountCreases(creaseAngle))))
				r.lineMeshes[CreaseEdges].LODRoot.Levels[0].Clusters[i].IndexCount, totalCount = int32(2*count), totalCount+count*len(r.Instances)
			}
		}
		return totalCount
	}
	if totalCount := setIndexCounts(1); totalCount > maxCount {
		setIndexCounts(float64(maxCount) / float64(totalCount))
	}
}

// maxNormalLineCount is approximately the number of lines that are distinguishable on a screen. For a model with more
// normals, an evenly spaced subset is drawn.
const maxNormalLineCount = 50_000

// UploadNormalLines builds and uploads the line segments that visualise the normals. Call it once, after the
// full-detail batches have been passed to UploadBatch.
func (m *Model) UploadNormalLines() {
	stride := 0
	m.updateRenderables(func(r *Renderable) {
		if stride == 0 {
			stride = m.countNormals()/maxNormalLineCount + 1
		}
		if r.countNormals() == 0 {
			return
		}
		parts, clusters := r.listParts()
		sphere := r.Mesh.LODRoot.Sphere
		sphere.Radius *= 1.2 // the lines extend beyond the surface
		lines := m.newMesh(&batch.Batch{
			Primitive: &scene.Primitive{Topology: scene.Lines, Material: r.Primitive.Material}, Stage: batch.StageLOD,
			Geometry: batch.BuildNormalLines(r.Mesh.Geometry, parts, stride, clusters), Root: batch.LODNode{Sphere: sphere, Levels: []batch.LODLevel{{Clusters: clusters}}},
		})
		if r.Parts != nil {
			var partIndices []float32
			for i, cluster := range clusters {
				partIndices = append(partIndices, slices.Repeat([]float32{float32(i)}, int(cluster.IndexCount))...)
			}
			m.setPartAttribute(lines, partIndices)
		}
		m.Context.Uploads.addStep(func() { r.lineMeshes[NormalLines] = lines })
	})
}

func (m *Model) countNormals() (count int) {
	for _, r := range m.Renderables {
		count += r.countNormals() * len(r.Instances)
	}
	return count
}

func (r *Renderable) countNormals() int {
	if g := r.Mesh.Geometry; g.Normals != nil || r.Primitive.Topology != scene.Triangles {
		return len(g.Normals)
	}
	return r.Mesh.Geometry.GetIndexCount() / 3
}

func (m *Model) deleteEdgeMeshes(r *Renderable) {
	for kind := CreaseEdges; kind <= FlippedEdges; kind++ {
		if lines := r.lineMeshes[kind]; lines != nil {
			m.Context.Device.DeleteBuffer(&lines.IndexBuffer)
		}
		r.lineMeshes[kind], r.partEdges = nil, nil
	}
}

func (m *Model) deleteLineMeshes(r *Renderable) {
	m.deleteEdgeMeshes(r)
	if lines := r.lineMeshes[CADEdges]; lines != nil {
		m.Context.Device.DeleteBuffer(&lines.IndexBuffer)
	}
	m.deleteMesh(r.lineMeshes[NormalLines])
}
