package batch

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

const (
	// maxMergeItemCount is the maximum number of items (primitive instances) in a merged batch. All items of a batch are drawn
	// at one level of detail, so a batch must cover only a small region.
	maxMergeItemCount = 192
	// maxBlendedMergeItemCount replaces maxMergeItemCount for alpha-blended materials. Items are depth-sorted only within a
	// batch, so fewer, larger batches give a more accurate blending order.
	maxBlendedMergeItemCount = 32 << 10
	// A non-blended material with at least minSingleMaterialItemCount items is not merged with other materials, so its
	// shader needs no per-item material lookup.
	minSingleMaterialItemCount = 64
	// maxMergeRadiusRatio limits a batch's radius relative to the radius of its smallest item. Merged positions are
	// float32 offsets from the batch origin; at this ratio their error is within 1/16,000 of the item's radius.
	maxMergeRadiusRatio = 1024
)

// mergeItem is one instance of a small static primitive.
type mergeItem struct {
	primitive       *scene.Primitive
	node            int32
	worldMatrix     mgl64.Mat4
	worldBounds     scene.Box
	restTranslation mgl64.Vec3
}

// mergeKey contains the properties that items must have in common to share buffers and a draw call.
type mergeKey struct {
	material                                                         int    // the material index or, if the batch may mix materials, len(materials) + Options.MaterialClasses[index]
	uvSetMask                                                        uint64 // bit i is set if UV set i is present
	topology                                                         scene.Topology
	hasNormals, hasTangents, hasColors, hasByteColors, hasSRGBColors bool
	hasScalars                                                       bool
}

// groupMergeItems partitions the instances of candidates into spatially compact groups with equal mergeKey.
func groupMergeItems(candidates []*Batch, restPose *animation.Pose, materialClasses []int) (groups [][]mergeItem) {
	materials := restPose.Model.Materials
	itemCounts := make([]int, len(materials))
	for _, b := range candidates {
		itemCounts[b.Primitive.Material] += len(b.Instances)
	}
	var itemsByKey [][]mergeItem
	keyIndices := map[mergeKey]int{}
	for _, b := range candidates {
		g := b.Geometry
		key := mergeKey{
			b.Primitive.Material, 0, b.Primitive.Topology,
			g.Normals != nil, g.Tangents != nil, g.Colors != nil, g.ByteColors != nil, g.SRGBColors, g.Scalars != nil,
		}
		if materialClasses != nil && (itemCounts[key.material] < minSingleMaterialItemCount || materials[key.material].AlphaMode == scene.Blend) {
			key.material = len(materials) + materialClasses[key.material]
		}
		for set, uvs := range g.UVs {
			if uvs != nil {
				key.uvSetMask |= 1 << set
			}
		}
		if _, exists := keyIndices[key]; !exists {
			keyIndices[key], itemsByKey = len(itemsByKey), append(itemsByKey, nil)
		}
		items := &itemsByKey[keyIndices[key]]
		for _, instance := range b.Instances {
			worldMatrix := instance.GetWorldMatrix(restPose)
			*items = append(*items, mergeItem{b.Primitive, instance.Node, worldMatrix, g.Bounds.Transform(&worldMatrix), restPose.WorldMatrices[instance.Node].Col(3).Vec3()})
		}
	}
	for _, items := range itemsByKey {
		keys := make([]SpatialKey, len(items))
		for i := range items {
			keys[i] = SpatialKey{scene.ToFloat32(items[i].worldBounds.GetCenter().Sub(items[0].worldBounds.GetCenter())), uint32(i)}
		}
		maxItemCount := maxMergeItemCount
		if materials[items[0].primitive.Material].AlphaMode == scene.Blend {
			maxItemCount = maxBlendedMergeItemCount
		}
		groups = appendSpatialGroups(groups, items, keys, maxItemCount)
	}
	return groups
}

// appendSpatialGroups recursively bisects the items that keys refers to, until each group satisfies maxItemCount and
// maxMergeRadiusRatio. It appends the resulting groups to groups.
func appendSpatialGroups(groups [][]mergeItem, items []mergeItem, keys []SpatialKey, maxItemCount int) [][]mergeItem {
	if len(keys) <= maxItemCount {
		group, bounds, minRadius := make([]mergeItem, len(keys)), scene.NewEmptyBox(), math.Inf(1)
		slices.SortFunc(keys, func(a, b SpatialKey) int { return int(a.Index) - int(b.Index) })
		for i, key := range keys {
			group[i] = items[key.Index]
			bounds, minRadius = bounds.Union(group[i].worldBounds), min(minRadius, group[i].worldBounds.GetRadius())
		}
		if len(group) == 1 || bounds.GetRadius() <= maxMergeRadiusRatio*minRadius {
			return append(groups, group)
		}
	}
	low, high := BisectKeys(keys)
	return appendSpatialGroups(appendSpatialGroups(groups, items, low, maxItemCount), items, high, maxItemCount)
}

func mergeItems(items []mergeItem) *Batch {
	bounds, vertexCount, indexCount := scene.NewEmptyBox(), 0, 0
	for i := range items {
		g := items[i].primitive.GetGeometry()
		bounds, vertexCount, indexCount = bounds.Union(items[i].worldBounds), vertexCount+len(g.Positions), indexCount+g.GetIndexCount()
	}
	origin := bounds.GetCenter()
	toBatchSpace := func(box scene.Box) scene.Box { return scene.Box{Min: box.Min.Sub(origin), Max: box.Max.Sub(origin)} }
	merged := allocateGeometry(items[0].primitive.GetGeometry(), vertexCount)
	merged.Indices, merged.Bounds = make([]uint32, 0, indexCount), toBatchSpace(bounds)
	clusters, parts, hasMixedMaterials := make([]Cluster, len(items)), make([]Part, len(items)), false
	for i := range items {
		item := &items[i]
		firstIndex := len(merged.Indices)
		appendItem(merged, item, origin)
		parts[i] = Part{item.node, int32(item.primitive.Material), int32(len(item.primitive.GetGeometry().Positions)), item.restTranslation, item.primitive}
		hasMixedMaterials = hasMixedMaterials || parts[i].Material != parts[0].Material
		clusters[i] = Cluster{
			Sphere:     NewBoundingSphere(toBatchSpace(item.worldBounds)),
			FirstIndex: int32(firstIndex), IndexCount: int32(len(merged.Indices) - firstIndex), Node: item.node, ConeSine: 1,
		}
	}
	return &Batch{
		Primitive: items[0].primitive, Geometry: merged, Indices: merged.Indices, Origin: origin,
		Parts: parts, HasMixedMaterials: hasMixedMaterials,
		Root: LODNode{Sphere: NewBoundingSphere(merged.Bounds), Levels: []LODLevel{{Clusters: clusters}}},
	}
}

// allocateGeometry returns empty geometry with the attributes of template and capacity for vertexCount vertices.
func allocateGeometry(template *scene.Geometry, vertexCount int) *scene.Geometry {
	g := &scene.Geometry{
		Positions:  allocateAttribute(template.Positions, vertexCount),
		Normals:    allocateAttribute(template.Normals, vertexCount),
		Tangents:   allocateAttribute(template.Tangents, vertexCount),
		Colors:     allocateAttribute(template.Colors, vertexCount),
		ByteColors: allocateAttribute(template.ByteColors, vertexCount),
		Scalars:    allocateAttribute(template.Scalars, vertexCount),
		SRGBColors: template.SRGBColors,
	}
	for _, set := range template.UVs {
		g.UVs = append(g.UVs, allocateAttribute(set, vertexCount))
	}
	return g
}

// allocateAttribute returns nil if template is nil, and otherwise an empty slice with the given capacity.
func allocateAttribute[T any](template []T, capacity int) []T {
	if template == nil {
		return nil
	}
	return make([]T, 0, capacity)
}

// appendItem transforms the item's geometry to world space, relative to origin, and appends it to the merged geometry.
func appendItem(merged *scene.Geometry, item *mergeItem, origin mgl64.Vec3) {
	g, isMirrored := item.primitive.GetGeometry(), scene.IsMirrored(&item.worldMatrix)
	baseVertex, firstIndex := uint32(len(merged.Positions)), len(merged.Indices)
	for i := range g.GetIndexCount() {
		merged.Indices = append(merged.Indices, baseVertex+g.GetVertexIndex(i))
	}
	handedness := float32(1)
	if isMirrored {
		handedness = -1
		if item.primitive.Topology == scene.Triangles {
			for t := merged.Indices[firstIndex:]; len(t) > 0; t = t[3:] {
				t[1], t[2] = t[2], t[1]
			}
		}
	}
	x, y, z := item.worldMatrix.Col(0).Vec3(), item.worldMatrix.Col(1).Vec3(), item.worldMatrix.Col(2).Vec3()
	linear, translation := mgl64.Mat3FromCols(x, y, z), item.worldMatrix.Col(3).Vec3().Sub(origin)
	cofactors := mgl64.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y)).Mul(float64(handedness))
	for i := range g.Positions {
		merged.Positions = append(merged.Positions, transformVector(&linear, &g.Positions[i], &translation))
	}
	// The vertex shader normalises normals, so their length is arbitrary. This scale only prevents float32 overflow and underflow.
	cofactors = cofactors.Mul(1 / max(y.Cross(z).Len(), z.Cross(x).Len(), x.Cross(y).Len(), math.SmallestNonzeroFloat32))
	var zero mgl64.Vec3
	for i := range g.Normals {
		merged.Normals = append(merged.Normals, transformVector(&cofactors, &g.Normals[i], &zero))
	}
	for _, t := range g.Tangents {
		direction := t.Vec3()
		merged.Tangents = append(merged.Tangents, transformVector(&linear, &direction, &zero).Vec4(t[3]*handedness))
	}
	merged.Colors, merged.ByteColors = append(merged.Colors, g.Colors...), append(merged.ByteColors, g.ByteColors...)
	merged.Scalars = append(merged.Scalars, g.Scalars...)
	for set := range min(len(g.UVs), len(merged.UVs)) {
		merged.UVs[set] = append(merged.UVs[set], g.UVs[set]...)
	}
}

func transformVector(m *mgl64.Mat3, v *mgl32.Vec3, translation *mgl64.Vec3) mgl32.Vec3 {
	x, y, z := float64(v[0]), float64(v[1]), float64(v[2])
	return mgl32.Vec3{
		float32(m[0]*x + m[3]*y + m[6]*z + translation[0]),
		float32(m[1]*x + m[4]*y + m[7]*z + translation[1]),
		float32(m[2]*x + m[5]*y + m[8]*z + translation[2]),
	}
}
