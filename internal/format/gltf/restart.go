package gltf

import (
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"

	"orbitviewer/internal/format/gltf/document"
	"orbitviewer/internal/scene"
)

// restartGroupsExtension merges primitives into a group with one index accessor, which contains primitive restart
// values. Its successor, restartExtension, allows restart values in the indices of any strip, loop or fan.
const (
	restartGroupsExtension = "EXT_mesh_primitive_restart"
	restartExtension       = "KHR_mesh_primitive_restart"
)

// iteratePrimitives yields each primitive of a mesh and its index in mesh.Primitives. For a primitive group, it yields
// only the first member, with Indices set to the group's accessor. If any group is invalid, all groups of the mesh are
// ignored.
func (r *reader) iteratePrimitives(meshIndex int) iter.Seq2[int, *document.Primitive] {
	mesh := &r.doc.Meshes[meshIndex]
	var replacements map[int]*document.Primitive
	if restart := mesh.Extensions.Restart; restart != nil {
		var err error
		location := newElementPath("meshes", meshIndex)
		r.recordExtensionUse(restartGroupsExtension, location)
		if replacements, err = r.resolvePrimitiveGroups(mesh.Primitives, restart.Groups); err != nil {
			r.reportViolation(location, "%s is ignored: %v", restartGroupsExtension, err)
		}
	}
	return func(yield func(int, *document.Primitive) bool) {
		for i := range mesh.Primitives {
			primitive, isGrouped := replacements[i]
			if !isGrouped {
				primitive = &mesh.Primitives[i]
			}
			if primitive != nil && !yield(i, primitive) {
				return
			}
		}
	}
}

// resolvePrimitiveGroups returns a map keyed by primitive index. The first member of each group maps to the merged
// primitive, and the other members map to nil.
func (r *reader) resolvePrimitiveGroups(primitives []document.Primitive, groups []document.PrimitiveGroup) (map[int]*document.Primitive, error) {
	replacements := map[int]*document.Primitive{}
	for i, group := range groups {
		if !group.Indices.IsInRange(len(r.accessors)) {
			return nil, fmt.Errorf("group %d: %s", i, describeInvalidIndex(group.Indices, len(r.accessors), "accessor"))
		}
		if indices := &r.accessors[group.Indices.Value]; indices.componentCount != 1 || !indices.componentType.isUnsignedInteger() {
			return nil, fmt.Errorf("group %d: accessor %d does not contain unsigned integer scalars", i, indices.index)
		}
		var replacement *document.Primitive
		for _, member := range group.Primitives {
			index := int(member.Value)
			if _, isGrouped := replacements[index]; isGrouped || !member.IsInRange(len(primitives)) {
				return nil, fmt.Errorf("group %d: primitive %d is repeated or out of range", i, index)
			}
			primitive := primitives[index]
			isConnected := primitive.Mode.IsInRange(int(modeTriangleFan)+1) && primitiveMode(primitive.Mode.Value).isConnected()
			if !isConnected || !primitive.Indices.IsSet || len(primitive.Targets) > 0 {
				return nil, fmt.Errorf("group %d: primitive %d is not an indexed strip, loop or fan without morph targets", i, index)
			}
			if primitive.Indices, replacements[index] = group.Indices, nil; replacement == nil {
				replacement, replacements[index] = &primitive, &primitive
			} else if !reflect.DeepEqual(&primitive, replacement) {
				return nil, fmt.Errorf("group %d: primitive %d differs from the first in more than its indices", i, index)
			}
		}
	}
	return replacements, nil
}

// getRestartIndex returns the largest value of the component type of p.indices, which must not be nil.
func (p *primitivePlan) getRestartIndex() uint32 {
	return math.MaxUint32 >> (32 - 8*p.indices.componentType.getByteSize())
}

// convertRestartsToList is convertToList for indices in which restartIndex ends a strip, loop or fan.
func (m primitiveMode) convertRestartsToList(indices []uint32, restartIndex uint32) []uint32 {
	list := make([]uint32, 0, m.countElements(len(indices))*m.toTopology().GetVerticesPerElement())
	for len(indices) > 0 {
		length := slices.Index(indices, restartIndex)
		if length < 0 {
			length = len(indices)
		}
		list, indices = m.appendList(list, &scene.Geometry{Indices: indices[:length]}), indices[min(length+1, len(indices)):]
	}
	return list
}
