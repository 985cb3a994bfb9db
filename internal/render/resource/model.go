package resource

import (
	"slices"
	"time"

	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/loader/texture"
	"orbitviewer/internal/scene"
)

// Model is a model on the GPU. It can be rendered at any time, with the batches and textures uploaded so far.
// Other packages only read its fields.
type Model struct {
	Context *Context
	Source  *scene.Model
	Serial  int // 1-based creation order within Context

	Version         uint64 // incremented when an upload changes the image that is rendered at full quality
	GeometryVersion uint64 // incremented when a proxy mesh or a full-detail mesh is added

	Renderables                                      []*Renderable // sorted by ID
	ElementCount                                     int           // triangles, lines and points, summed over all instances
	BlendedElementCount                              int           // the elements whose default material is alpha-blended; at least 1 if any material variant is alpha-blended
	HasLines, HasLitSurfaces                         bool
	HasTransmission, HasRoughTransmission, HasVolume bool
	HasAllLODs                                       bool
	LightNodes                                       []int
	Diagnostics                                      []scene.Diagnostic // data omitted because of the driver's limits

	Splats    *SplatSet // nil without splats; excluded from WorldBounds, since splats do not affect lighting
	Field     *Model    // a derived model with a scalar value per vertex, such as wall thickness, or nil; the views that show those values draw it instead of this model
	Materials []Material
	PoseState

	renderablesByID map[int]*Renderable
	bufferCache     bufferCache
	texturePlan     *texture.Plan
	textures        []residentTexture
	residency       residencyState
	creaseSelection creaseSelection
	materialState
}

// NewModel returns a Model with no batch or texture uploaded.
func (c *Context) NewModel(source *scene.Model, plan *texture.Plan) *Model {
	c.modelCount++
	c.openModelSerials = append(c.openModelSerials, c.modelCount)
	m := &Model{
		Context: c, Source: source, Serial: c.modelCount, renderablesByID: map[int]*Renderable{}, bufferCache: newBufferCache(c),
		texturePlan: plan, textures: make([]residentTexture, len(plan.Textures)),
	}
	m.initializeMaterials()
	for node := range source.Nodes {
		if source.Nodes[node].Light != scene.None {
			m.LightNodes = append(m.LightNodes, node)
		}
	}
	return m
}

// UploadBatch uploads one version of a batch: its coarse proxy mesh, its full-detail mesh or its LODs.
func (m *Model) UploadBatch(b *batch.Batch) {
	if b.SplatClouds != nil {
		m.uploadSplats(b.SplatClouds)
		return
	}
	r := m.renderablesByID[b.ID]
	if r == nil {
		r = newRenderable(b, m.Source.Materials)
		m.renderablesByID[b.ID] = r
	}
	mesh := m.newMesh(b)
	m.Context.Uploads.addStep(func() {
		if r.Mesh == nil && r.ProxyMesh == nil {
			// Sort by ID for deterministic output: the arrival order of batches depends on timing, and draw order
			// determines which of two fragments at equal depth is visible.
			index, _ := slices.BinarySearchFunc(m.Renderables, b.ID, func(other *Renderable, id int) int { return other.ID - id })
			m.Renderables = slices.Insert(m.Renderables, index, r)
			m.addFeatures(b)
		}
		switch b.Stage {
		case batch.StageProxy:
			r.ProxyMesh = mesh
		case batch.StageFullDetail:
			r.Mesh, r.minUVDensity = mesh, float64(b.MinUVDensity)
			m.countElements(b, len(r.Instances))
			if m.Source.IsTessellated {
				m.uploadCADEdges(r)
			}
		case batch.StageLOD:
			m.deleteMeshes(r)
			r.Mesh = mesh
			return
		}
		m.Version, m.GeometryVersion = m.Version+1, m.GeometryVersion+1
	})
}

// addFeatures updates the feature flags of m from b's topology and materials, including its variant materials.
func (m *Model) addFeatures(b *batch.Batch) {
	m.HasLines = m.HasLines || b.Primitive.Topology == scene.Lines
	for _, index := range append([]int{b.Primitive.Material}, b.Primitive.Variants...) {
		material := &m.Materials[index]
		flags := material.Features.Flags
		m.HasLitSurfaces = m.HasLitSurfaces || flags&scene.Unlit == 0 && (b.Primitive.Topology == scene.Triangles || b.Geometry.Normals != nil)
		if flags&scene.Transmission != 0 {
			isAnimated := material.uploadedValues != nil
			m.HasTransmission, m.HasVolume = true, m.HasVolume || flags&scene.Volume != 0
			m.HasRoughTransmission = m.HasRoughTransmission || material.Features.HasRoughTransmission || isAnimated
		}
		if material.Features.AlphaMode == scene.Blend {
			m.BlendedElementCount = max(m.BlendedElementCount, 1) // at least 1, even before countElements has counted the full-detail mesh
		}
	}
}

func (m *Model) countElements(b *batch.Batch, instanceCount int) {
	count := instanceCount * b.Geometry.GetIndexCount() / b.Primitive.Topology.GetVerticesPerElement()
	if m.ElementCount += count; m.Materials[b.Primitive.Material].Features.AlphaMode == scene.Blend {
		m.BlendedElementCount += count
	}
}

// MarkLODsBuilt sets HasAllLODs once the queued uploads have run. Call it after the last UploadBatch.
func (m *Model) MarkLODsBuilt() {
	m.Context.Uploads.addStep(func() { m.HasAllLODs = true })
}

// SetScalarField sets m.Field after the queued uploads have run. The caller remains responsible for closing the previous
// m.Field.
func (m *Model) SetScalarField(field *Model) {
	m.Context.Uploads.addStep(func() { m.Field, m.Version = field, m.Version+1 })
}

// Close deletes the model's GPU resources. It retains the shader programs of m, since a reloaded model or the next file
// is likely to need them. It deletes the programs that were used only by models older than m and than every other open
// model.
func (m *Model) Close() {
	c := m.Context
	c.Uploads.Process(time.Time{})
	for _, r := range m.Renderables {
		m.deleteMeshes(r)
		m.deleteLineMeshes(r)
	}
	for i := range m.textures {
		c.Device.DeleteTexture(&m.textures[i].Texture)
	}
	m.deleteSplats()
	c.Device.DeleteBuffer(&m.materialBuffer)
	for _, table := range []*gpu.Table{&m.materialTable, &m.objectTable, &m.partTable} {
		c.Device.DeleteTable(table)
	}
	c.Programs.DeleteSurfaces(c.openModelSerials[0])
	c.openModelSerials = slices.DeleteFunc(c.openModelSerials, func(serial int) bool { return serial == m.Serial })
	*m = Model{Context: c}
}
