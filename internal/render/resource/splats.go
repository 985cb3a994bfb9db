package resource

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// splatTexel is a texel of SplatSet.Records.
type splatTexel [4]uint32

const bytesPerSplatTexel = 16

// SplatSet contains all Gaussian splats of a model on the GPU. The splats of all instances are numbered consecutively,
// and the depth sort orders those indices.
type SplatSet struct {
	// Records has 2 to 4 texels per splat. The first stores the position, opacity, spherical harmonics scale and LOD
	// radius. The second stores the shape and colour. Any others store the spherical harmonics.
	Records    gpu.Texture
	Instances  []SplatInstance // by ascending FirstIndex
	SplatCount int             // over all instances

	MaxDegree                int // of the spherical harmonics
	HasLODs, HasLinearColors bool

	buffer gpu.Buffer
}

// SplatInstance is one occurrence of a splat cloud in the scene.
type SplatInstance struct {
	batch.Instance
	Cloud                  *batch.SplatCloud
	FirstIndex, FirstTexel int
}

func countSplatTexels(cloud *batch.SplatCloud) int {
	return 2 + 2*scene.GetHarmonicStride(cloud.Splats.Degree)/bytesPerSplatTexel
}

// uploadSplats sets m.Splats once the upload steps have run. It takes ownership of each cloud's shading data.
func (m *Model) uploadSplats(clouds []batch.SplatCloud) {
	device, set, texelCount := m.Context.Device, &SplatSet{HasLODs: true}, 0
	var steps []func()
	var scratch []splatTexel
	for i := range clouds {
		cloud, firstTexel := &clouds[i], texelCount
		count, stride, shading := len(cloud.Positions), countSplatTexels(cloud), cloud.Splats.TakeShading()
		if neededCount := max(texelCount+count*stride, set.SplatCount+count*len(cloud.Instances), 4*(len(set.Instances)+len(cloud.Instances))); neededCount > device.MaxBufferTexelCount {
			message := fmt.Sprintf("%d splats are not drawn: %d texels exceed GL_MAX_TEXTURE_BUFFER_SIZE (%d)", count, neededCount, device.MaxBufferTexelCount)
			m.Diagnostics = append(m.Diagnostics, scene.Diagnostic{Kind: scene.Repair, Location: "/meshes", Message: message})
			continue
		}
		set.addCloud(cloud, firstTexel)
		texelCount += count * stride
		for start, stepLength := 0, maxUploadStepByteCount/(stride*bytesPerSplatTexel); start < count; start += stepLength {
			steps = append(steps, func() {
				scratch = packSplatRecords(scratch, cloud, shading, start, min(start+stepLength, count))
				device.WriteBuffer(set.buffer, (firstTexel+start*stride)*bytesPerSplatTexel, memory.ToBytes(scratch))
			})
		}
	}
	if texelCount == 0 {
		return
	}
	set.buffer = device.AllocateBuffer(texelCount * bytesPerSplatTexel)
	for _, step := range steps {
		m.Context.Uploads.addStep(step)
	}
	m.Context.Uploads.addStep(func() {
		set.Records = device.NewIntegerBufferTexture(set.buffer, 4)
		m.Splats, m.Version = set, m.Version+1
	})
}

func (s *SplatSet) addCloud(cloud *batch.SplatCloud, firstTexel int) {
	for _, instance := range cloud.Instances {
		s.Instances = append(s.Instances, SplatInstance{instance, cloud, s.SplatCount, firstTexel})
		s.SplatCount += len(cloud.Positions)
	}
	s.MaxDegree, s.HasLinearColors = max(s.MaxDegree, cloud.Splats.Degree), s.HasLinearColors || cloud.Splats.IsLinear
	s.HasLODs = s.HasLODs && cloud.LODRadii != nil
}

// packSplatRecords returns the records for the index range [start, end) of cloud. The result reuses the backing array
// of the texels argument.
func packSplatRecords(texels []splatTexel, cloud *batch.SplatCloud, shading *scene.SplatShading, start, end int) []splatTexel {
	stride := countSplatTexels(cloud)
	texels = slices.Grow(texels[:0], (end-start)*stride)[:(end-start)*stride]
	for i := start; i < end; i++ {
		record, position, shape := texels[(i-start)*stride:][:stride], &cloud.Positions[i], &cloud.Splats.Shapes[i]
		scalars := uint32(cloud.Splats.Opacities[i])
		if cloud.LODRadii != nil {
			scalars |= uint32(cloud.LODRadii[i]) << 16
		}
		if stride > 2 {
			scalars |= uint32(shading.HarmonicScales[i]) << 8
			copy(memory.ToBytes(record[2:]), memory.ToBytes(shading.Harmonics[i*shading.HarmonicStride:]))
		}
		record[0] = splatTexel{math.Float32bits(position[0]), math.Float32bits(position[1]), math.Float32bits(position[2]), scalars}
		record[1] = splatTexel{shape[0], shape[1], shape[2], shading.Colors[i]}
	}
	return texels
}

// ComputeBounds returns the world-space bounding box of the centres of the visible splats. s may be nil.
func (s *SplatSet) ComputeBounds(pose *animation.Pose) scene.Box {
	bounds := scene.NewEmptyBox()
	for i := 0; s != nil && i < len(s.Instances); i++ {
		if world, isVisible := s.Instances[i].GetWorldTransform(pose); isVisible {
			bounds = bounds.Union(s.Instances[i].Cloud.Bounds.Transform(&world))
		}
	}
	return bounds
}

// GetWorldTransform returns the instance's world matrix in pose. isVisible is false if the node is hidden, or if the
// scale is zero or overflows float32.
func (inst *SplatInstance) GetWorldTransform(pose *animation.Pose) (world mgl64.Mat4, isVisible bool) {
	world = inst.GetWorldMatrix(pose)
	scale := mgl64.ExtractMaxScale(world)
	return world, pose.Visible[inst.Node] && scale > 0 && scale*inst.Cloud.Bounds.GetRadius() < math.MaxFloat32
}

func (m *Model) deleteSplats() {
	if m.Splats != nil {
		m.Context.Device.DeleteTexture(&m.Splats.Records)
		m.Context.Device.DeleteBuffer(&m.Splats.buffer)
	}
}
