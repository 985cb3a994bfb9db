package resource

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/program"
)

// uploadMorphTargets stores the morph targets in a buffer texture, since there are too few vertex attribute locations
// for them. If they exceed the driver's limit, it disables them and returns an error.
func (m *Mesh) uploadMorphTargets(device *gpu.Device) error {
	geometry, features := m.Geometry, &m.Features
	for _, target := range geometry.MorphTargets {
		hasUVs := target.UVs != nil && features.UVSetCount > 0
		for bit, isDisplaced := range [...]bool{target.Positions != nil, target.Normals != nil, target.Tangents != nil, target.Colors != nil, hasUVs} {
			if isDisplaced {
				features.MorphAttributes |= 1 << bit
			}
		}
	}
	if features.MorphAttributes == 0 {
		return nil
	}
	if texelCount := len(geometry.MorphTargets) * features.CountMorphStreams() * len(geometry.Positions); texelCount > device.MaxBufferTexelCount {
		features.MorphAttributes = 0
		return fmt.Errorf("morph targets disabled: %d texels exceed GL_MAX_TEXTURE_BUFFER_SIZE (%d)", texelCount, device.MaxBufferTexelCount)
	}
	texels := make([]mgl32.Vec4, features.CountMorphStreams()*len(geometry.Positions))
	getStream := func(attribute program.MorphAttributes, offset int) []mgl32.Vec4 {
		return texels[min((features.MorphAttributes.GetStreamIndex(attribute)+offset)*len(geometry.Positions), len(texels)):]
	}
	bytesPerTarget := len(memory.ToBytes(texels))
	m.morphBuffer = device.AllocateBuffer(len(geometry.MorphTargets) * bytesPerTarget)
	for index, target := range geometry.MorphTargets {
		clear(texels)
		for bit, displacements := range [...][]mgl32.Vec3{target.Positions, target.Normals, target.Tangents} {
			stream := getStream(1<<bit, 0)
			for vertex, displacement := range displacements {
				stream[vertex] = displacement.Vec4(0)
			}
		}
		copy(getStream(program.MorphColor, 0), target.Colors)
		for i, set := range features.UVSets[:features.UVSetCount] {
			if stream := getStream(program.MorphUVs, i); int(set) < len(target.UVs) {
				for vertex, displacement := range target.UVs[set] {
					stream[vertex] = displacement.Vec4(0, 0)
				}
			}
		}
		device.WriteBuffer(m.morphBuffer, index*bytesPerTarget, memory.ToBytes(texels))
	}
	m.MorphTable = device.NewBufferTexture(m.morphBuffer)
	return nil
}
