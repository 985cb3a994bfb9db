package resource

import (
	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/limits"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/scene"
)

// Mesh is one version of a batch's geometry on the GPU: a coarse proxy, the full-detail geometry, or the LOD tree.
type Mesh struct {
	Features program.MeshFeatures
	LODRoot  batch.LODNode
	Geometry *scene.Geometry
	Indices  []uint32 // a CPU copy, retained only for a software rasteriser

	VertexArray *gpu.VertexArray
	IndexBuffer gpu.Buffer
	MorphTable  gpu.Texture

	vertexBuffers []gpu.Buffer
	morphBuffer   gpu.Buffer
	partBuffer    gpu.Buffer
}

// newMesh returns a mesh that can be drawn once the upload steps queued so far have run.
func (m *Model) newMesh(b *batch.Batch) *Mesh {
	device, geometry := m.Context.Device, b.Geometry
	mesh := &Mesh{Geometry: geometry, LODRoot: b.Root, VertexArray: device.NewVertexArray(), Features: program.MeshFeatures{
		Topology: b.Primitive.Topology, HasNormals: geometry.Normals != nil, HasTangents: geometry.Tangents != nil && geometry.Normals != nil,
		HasColors: geometry.Colors != nil || geometry.ByteColors != nil, HasSRGBColors: geometry.SRGBColors, JointSetCount: uint8(len(geometry.Joints)),
		HasScalars: geometry.Scalars != nil,
	}}
	addAttribute := func(location int, data []byte, component gpu.ComponentType, componentCount int) {
		if len(data) > 0 {
			buffer := m.bufferCache.acquireBuffer(data)
			mesh.vertexBuffers = append(mesh.vertexBuffers, buffer)
			device.SetAttribute(mesh.VertexArray, gpu.Attribute{Location: location, Buffer: buffer, ComponentType: component, ComponentCount: componentCount})
		}
	}
	addAttribute(program.PositionLocation, memory.ToBytes(geometry.Positions), gpu.Float32, 3)
	addAttribute(program.NormalLocation, memory.ToBytes(geometry.Normals), gpu.Float32, 3)
	addAttribute(program.TangentLocation, memory.ToBytes(geometry.Tangents), gpu.Float32, 4)
	addAttribute(program.ColorLocation, memory.ToBytes(geometry.Colors), gpu.Float32, 4)
	addAttribute(program.ColorLocation, memory.ToBytes(geometry.ByteColors), gpu.Unorm8, 4)
	addAttribute(program.ColorLocation, memory.ToBytes(geometry.Scalars), gpu.Float32, 1)
	for set := range geometry.Joints {
		addAttribute(program.JointsLocation+set, memory.ToBytes(geometry.Joints[set]), gpu.Uint16, 4)
		addAttribute(program.WeightsLocation+set, memory.ToBytes(geometry.Weights[set]), gpu.Float32, 4)
	}
	uvSets, _ := limits.SelectUVSets(m.Source, m.texturePlan, b.Primitive, geometry)
	if uvSets == nil && len(geometry.UVs) > 0 && geometry.UVs[0] != nil {
		uvSets = []int{0} // for the UV checker view
	}
	for i, set := range uvSets {
		addAttribute(program.UVLocation+i, memory.ToBytes(geometry.UVs[set]), gpu.Float32, 2)
		mesh.Features.UVSets[i], mesh.Features.UVSetCount = int32(set), uint8(i+1)
	}
	if err := mesh.uploadMorphTargets(device); err != nil && b.Stage == batch.StageFullDetail {
		m.Diagnostics = append(m.Diagnostics, scene.Diagnostic{Kind: scene.Repair, Location: "/meshes", Message: err.Error()})
	}
	if b.Indices != nil {
		mesh.IndexBuffer = m.Context.uploadBuffer(memory.ToBytes(b.Indices))
	}
	if device.IsSoftware {
		mesh.Indices = b.Indices
	}
	return mesh
}

// uploadBuffer returns a buffer that contains data once the upload steps queued so far have run. data must be
// immutable.
func (c *Context) uploadBuffer(data []byte) gpu.Buffer {
	if len(data) <= maxUploadStepByteCount || !c.Uploads.IsDeferred {
		return c.Device.NewBuffer(data)
	}
	buffer := c.Device.AllocateBuffer(len(data))
	for offset := 0; offset < len(data); offset += maxUploadStepByteCount {
		c.Uploads.addStep(func() {
			c.Device.WriteBuffer(buffer, offset, data[offset:min(offset+maxUploadStepByteCount, len(data))])
		})
	}
	return buffer
}

// EnsurePartAttribute creates the vertex attribute of r.Mesh that contains each vertex's index into r.Parts, unless the
// attribute exists. r must be a merged batch, whose parts are its source meshes.
func (m *Model) EnsurePartAttribute(r *Renderable) {
	mesh := r.Mesh
	if mesh.partBuffer != (gpu.Buffer{}) {
		return
	}
	partIndices := make([]float32, 0, len(mesh.Geometry.Positions))
	for i, part := range r.Parts {
		for range part.VertexCount {
			partIndices = append(partIndices, float32(i))
		}
	}
	m.setPartAttribute(mesh, partIndices)
}

func (m *Model) setPartAttribute(mesh *Mesh, partIndices []float32) {
	mesh.partBuffer = m.Context.Device.NewBuffer(memory.ToBytes(partIndices))
	m.Context.Device.SetAttribute(mesh.VertexArray, gpu.Attribute{Location: program.ObjectLocation, Buffer: mesh.partBuffer, ComponentCount: 1})
}

// GetDeformationUniform returns arguments[3] of the surface shaders: the skinning and morphing parameters of inst or,
// for a merged batch, the offset in the part table. For an instanced draw, inst is the first instance.
func (r *Renderable) GetDeformationUniform(mesh *Mesh, inst *Instance) mgl32.Vec4 {
	if r.Parts != nil {
		return mgl32.Vec4{float32(r.firstPart)}
	}
	return inst.Deformation.Vec4(float32(len(mesh.Geometry.Positions)))
}

func (m *Model) deleteMeshes(r *Renderable) {
	m.deleteMesh(r.Mesh)
	m.deleteMesh(r.ProxyMesh)
	r.Mesh, r.ProxyMesh, r.programs = nil, nil, nil
}

// deleteMesh frees the GPU resources of mesh, which may be nil.
func (m *Model) deleteMesh(mesh *Mesh) {
	if mesh == nil {
		return
	}
	device := m.Context.Device
	device.DeleteVertexArray(mesh.VertexArray)
	for _, buffer := range mesh.vertexBuffers {
		m.bufferCache.releaseBuffer(buffer)
	}
	device.DeleteBuffer(&mesh.IndexBuffer)
	device.DeleteBuffer(&mesh.partBuffer)
	device.DeleteTexture(&mesh.MorphTable)
	device.DeleteBuffer(&mesh.morphBuffer)
}
