package geom

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/scene"
)

const (
	// morphVertexBytes is the size on the GPU of the position and the normal of a vertex in one morph target.
	morphVertexBytes = 32
	// maxSampleBytes limits the total GPU size of the morph targets that store the time samples of one prim.
	maxSampleBytes = 512 << 20
	// targetBytes is the size of a morph target without its arrays.
	targetBytes = int(unsafe.Sizeof(scene.MorphTarget{}))
)

// BlendShape is a blend shape, or one of its in-between shapes.
type BlendShape struct {
	Name                                 string
	PointIndices, Offsets, NormalOffsets stage.Attribute
}

// convertToOffsets subtracts base from values, replaces non-finite results with 0, and returns values.
func convertToOffsets(values, base []mgl32.Vec3) []mgl32.Vec3 {
	for i := range values {
		for axis := range 3 {
			if values[i][axis] -= base[i][axis]; !layer.IsFinite(values[i][axis]) {
				values[i][axis] = 0
			}
		}
	}
	return values
}

// addSampleTargets calls addTarget for each of times. Each call must append one morph target to each primitive of
// result. In three cases, addSampleTargets adds a warning and leaves the primitives without morph targets: the samples
// exceed maxSampleBytes, addTarget returns an error, or addTarget reports a changed topology.
func (p *Plan) addSampleTargets(result *Result, times []float64, addTarget func(time float64) (isCompatible bool, err error)) error {
	vertexCount := 0
	for _, primitive := range result.Primitives {
		vertexCount += len(primitive.Positions)
	}
	if len(times)*vertexCount > maxSampleBytes/morphVertexBytes {
		p.addWarning(scene.IgnoredExtension, "point animation is ignored, because its samples exceed the limit of %d MiB", maxSampleBytes>>20)
		return nil
	}
	if err := p.getBudget().Reserve(int64(len(times)*(vertexCount*2*vec3Bytes+len(result.Primitives)*targetBytes)), "animated points"); err != nil {
		return err
	}
	for _, time := range times {
		if isCompatible, err := addTarget(time); err != nil || !isCompatible {
			for _, primitive := range result.Primitives {
				primitive.MorphTargets = nil
			}
			if err != nil {
				p.addWarning(scene.InvalidData, "point animation is ignored: %v", err)
			} else {
				p.addWarning(scene.IgnoredExtension, "point animation is ignored, because the topology changes")
			}
			return p.getBudget().GetError()
		}
	}
	result.SampleTimes, result.TargetNames = times, make([]string, len(times))
	for i, time := range times {
		result.TargetNames[i] = fmt.Sprintf("time code %g", time)
	}
	return nil
}

// addMorphTargets adds morph targets for the blend shapes or, if the mesh has none, for the time samples of its points.
// vertexLists[i] contains the source corner of each vertex of result.Primitives[i].
func (m *mesh) addMorphTargets(result *Result, vertexLists [][]corner) error {
	// appendTarget appends a morph target to each primitive. If m.hasGeneratedNormals is true, it ignores the normals
	// argument and generates normals from points.
	appendTarget := func(points []mgl32.Vec3, normals *primvarData, normalOffsets []mgl32.Vec3) (err error) {
		if m.hasGeneratedNormals {
			if normals, err = m.generateNormals(points); err != nil {
				return err
			}
		}
		for i, primitive := range result.Primitives {
			target := scene.MorphTarget{Positions: convertToOffsets(gatherPoints(points, vertexLists[i]), primitive.Positions)}
			if primitive.Normals != nil && normals != nil {
				target.Normals = gatherVectors(normals, vertexLists[i])
				builder.NormalizeNormals(target.Normals)
				convertToOffsets(target.Normals, primitive.Normals)
			} else if primitive.Normals != nil && normalOffsets != nil {
				target.Normals = gatherPoints(normalOffsets, vertexLists[i])
			}
			primitive.MorphTargets = append(primitive.MorphTargets, target)
		}
		return nil
	}
	times := m.timeline.ListKeyTimes(m.attributes[meshPoints])
	if m.BlendShapes == nil {
		return m.addSampleTargets(result, times, func(time float64) (bool, error) {
			points, err := decodeVectors(m.attributes[meshPoints], time)
			if err != nil || len(points) != len(m.points) || !m.hasRestTopology(time) {
				return false, err
			}
			var normals *primvarData
			if m.Plan.normals.Values.IsAnimated() {
				normals = m.decodePrimvar(m.Plan.normals, time, 3, m.counts)
			}
			return true, appendTarget(points, normals, nil)
		})
	}
	if times != nil {
		m.addWarning(scene.IgnoredExtension, "point animation is ignored, because the mesh has blend shapes")
	}
	shapeBytes := 3 * vec3Bytes * len(m.points) // displaced points, position offsets and normal offsets
	for _, vertices := range vertexLists {
		shapeBytes += targetBytes + 2*vec3Bytes*len(vertices)
	}
	if err := m.getBudget().Reserve(int64(shapeBytes)*int64(len(m.BlendShapes)), "blend shapes"); err != nil {
		return err
	}
	for _, shape := range m.BlendShapes {
		points := slices.Clone(m.points)
		for i, offset := range m.decodeOffsets(shape, shape.Offsets) {
			points[i] = points[i].Add(offset)
		}
		if err := cmp.Or(appendTarget(points, nil, m.decodeOffsets(shape, shape.NormalOffsets)), m.getBudget().GetError()); err != nil {
			return err
		}
		result.TargetNames = append(result.TargetNames, shape.Name)
	}
	return nil
}

func (m *mesh) hasRestTopology(time float64) bool {
	attribute := m.attributes[meshFaceVertexIndices]
	return attribute.GetHeldValue(time) == attribute.GetHeldValue(m.timeline.RestTime) || slices.Equal(stage.GetArray[int32](attribute, time, 1), m.pointIndices)
}

// decodeOffsets returns one finite offset per point of the mesh. It returns nil if attribute is empty, and nil with a
// warning if attribute is invalid.
func (m *mesh) decodeOffsets(shape BlendShape, attribute stage.Attribute) []mgl32.Vec3 {
	sparse, err := decodeVectors(attribute, m.timeline.RestTime)
	if err == nil && len(sparse) == 0 {
		return nil
	}
	indices, expectedCount := stage.GetArray[int32](shape.PointIndices, m.timeline.RestTime, 1), len(m.points)
	if len(indices) > 0 {
		expectedCount = len(indices)
	}
	if err = cmp.Or(err, checkIndices(indices, len(m.points))); err == nil && len(sparse) != expectedCount {
		err = fmt.Errorf("%.80s has %d elements, expected %d", attribute.GetName(), len(sparse), expectedCount)
	}
	if err != nil {
		m.addWarning(scene.Repair, "blend shape %.80q is ignored: %v", shape.Name, err)
		return nil
	}
	offsets := make([]mgl32.Vec3, len(m.points))
	for i, offset := range sparse {
		if len(indices) > 0 {
			i = int(indices[i])
		}
		if layer.IsFinite(offset[0] + offset[1] + offset[2]) {
			offsets[i] = offset
		}
	}
	return offsets
}
