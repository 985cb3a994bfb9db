package geom

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/scene"
)

// MaxJointCount is the number of distinct 16-bit joint indices in scene.Geometry.
const MaxJointCount = math.MaxUint16 + 1

// Skin contains the joint influences of a mesh.
type Skin struct {
	Indices, Weights stage.Primvar
	JointCount       int // 0 if the mesh is not skinned; at most MaxJointCount
}

// influenceSets contains one or two sets of four influences per point, indexed by set and then by point.
type influenceSets struct {
	joints  [][][4]uint16
	weights [][]mgl32.Vec4
}

type influence struct {
	joint  int32
	weight float32
}

// flattenPrimvar returns the values of a scalar primvar with its indices resolved. Each index selects groupSize
// consecutive values.
func flattenPrimvar[T float32 | int32](p *Plan, primvar stage.Primvar, groupSize int) ([]T, error) {
	values, err := stage.DecodeArray[T](primvar.Values, p.timeline.RestTime, 1)
	indices := stage.GetArray[int32](primvar.Indices, p.timeline.RestTime, 1)
	if err != nil || len(indices) == 0 {
		return values, err
	}
	if err := checkIndices(indices, len(values)/groupSize); err != nil {
		return nil, fmt.Errorf("%s: %w", primvar.Indices.GetName(), err)
	}
	flattened, err := layer.Allocate[T](p.getBudget(), len(indices)*groupSize, "geometry")
	for i := 0; i < len(indices) && err == nil; i++ {
		copy(flattened[i*groupSize:][:groupSize], values[int(indices[i])*groupSize:])
	}
	return flattened, err
}

// decodeInfluences stores the valid joint influences of each point in m.influences. It retains at most the eight with
// the largest weights, and normalises their weights to a sum of 1.
func (m *mesh) decodeInfluences() error {
	const maxInfluenceCount = 8
	if m.Skin.JointCount == 0 {
		return nil
	}
	groupSize := int(max(1, m.Skin.Indices.Values.Metadata.ElementSize))
	joints, jointErr := flattenPrimvar[int32](m.Plan, m.Skin.Indices, groupSize)
	weights, weightErr := flattenPrimvar[float32](m.Plan, m.Skin.Weights, groupSize)
	groupCount := len(m.points)
	if m.Skin.Indices.IsConstant() {
		groupCount = 1
	}
	err := cmp.Or(jointErr, weightErr)
	if err == nil && min(len(joints), len(weights)) < groupCount*groupSize {
		err = fmt.Errorf("there are %d joint indices and %d weights, expected %d", len(joints), len(weights), groupCount*groupSize)
	}
	if err != nil {
		m.addWarning(scene.Repair, "the mesh is not skinned: %v", err)
		return m.getBudget().GetError()
	}
	setCount := (min(groupSize, maxInfluenceCount) + 3) / 4
	if err := m.getBudget().Reserve(int64(influenceSetBytes*setCount*len(m.points)), "geometry"); err != nil {
		return err
	}
	sets := &m.influences
	for range setCount {
		sets.joints, sets.weights = append(sets.joints, make([][4]uint16, len(m.points))), append(sets.weights, make([]mgl32.Vec4, len(m.points)))
	}
	var influences []influence
	var hasInvalidInfluence, exceedsInfluenceLimit bool
	for point := range m.points {
		if point < groupCount {
			influences = influences[:0]
			for i := point * groupSize; i < (point+1)*groupSize; i++ {
				if weights[i] > 0 && weights[i] <= math.MaxFloat32 && uint(joints[i]) < uint(m.Skin.JointCount) {
					influences = append(influences, influence{joints[i], weights[i]})
				} else if weights[i] != 0 {
					hasInvalidInfluence = true
				}
			}
		}
		if len(influences) > maxInfluenceCount {
			slices.SortStableFunc(influences, func(a, b influence) int { return cmp.Compare(b.weight, a.weight) })
			influences, exceedsInfluenceLimit = influences[:maxInfluenceCount], true
		}
		sum := 0.0
		for _, entry := range influences {
			sum += float64(entry.weight)
		}
		for i, entry := range influences {
			sets.joints[i/4][point][i%4], sets.weights[i/4][point][i%4] = uint16(entry.joint), float32(float64(entry.weight)/sum)
		}
	}
	if hasInvalidInfluence {
		m.addWarning(scene.Repair, "influences with a negative or non-finite weight or an out-of-range joint index are ignored")
	}
	if exceedsInfluenceLimit {
		m.addWarning(scene.Repair, "points have more than eight influences; the largest eight are used")
	}
	return nil
}
