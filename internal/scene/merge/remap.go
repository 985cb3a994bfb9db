package merge

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"orbitviewer/internal/scene"
)

// appendRemapped appends shallow copies of items to list, and calls remap on each copy.
func appendRemapped[T any](list, items []T, remap func(*T)) []T {
	list = append(list, items...)
	for i := len(list) - len(items); i < len(list); i++ {
		remap(&list[i])
	}
	return list
}

func offsetIndex(index, offset int) int {
	if index == scene.None {
		return scene.None
	}
	return index + offset
}

func offsetIndices(indices []int, offset int) []int {
	return appendRemapped(nil, indices, func(index *int) { *index += offset })
}

func (s *sourceModel) remapNode(n *scene.Node) {
	n.Parent, n.Children = offsetIndex(n.Parent, s.nodeOffset), offsetIndices(n.Children, s.nodeOffset)
	n.Mesh, n.Skin = offsetIndex(n.Mesh, s.meshOffset), offsetIndex(n.Skin, s.skinOffset)
	n.Camera, n.Light = offsetIndex(n.Camera, s.cameraOffset), offsetIndex(n.Light, s.lightOffset)
}

func (s *sourceModel) remapMaterial(m *scene.Material) {
	for slot := range m.Textures {
		m.Textures[slot].Image = offsetIndex(m.Textures[slot].Image, s.imageOffset)
	}
}

func (s *sourceModel) remapPrimitive(original *scene.Primitive) *scene.Primitive {
	remapped := &scene.Primitive{
		Material: original.Material + s.materialOffset, Topology: original.Topology,
		Bounds: original.Bounds, VertexCount: original.VertexCount, ElementCount: original.ElementCount, Decode: original.Decode,
	}
	remapped.SetVariantMappings(appendRemapped(nil, original.ListVariantMappings(), func(mapping *scene.VariantMapping) {
		mapping.Variant, mapping.Material = s.variantIndices[mapping.Variant], mapping.Material+s.materialOffset
	}))
	return remapped
}

func (s *sourceModel) remapChannel(c *scene.Channel) {
	switch field := c.Target.Field; {
	case field.IsNodeField():
		c.Target.Index += s.nodeOffset
	case field >= scene.CameraViewAngle:
		c.Target.Index += s.cameraOffset
	case field >= scene.LightColor:
		c.Target.Index += s.lightOffset
	default:
		c.Target.Index += s.materialOffset
	}
}

// CollectDiagnostics copies the current diagnostics of the source models to the merged report.
// Importers add diagnostics while geometry and images are decoded, so call it again afterwards.
func (r *Result) CollectDiagnostics() {
	for _, source := range r.sources {
		for _, diagnostic := range source.model.Report.ListDiagnostics() {
			r.Report.Add(diagnostic.Kind, source.remapPointer(diagnostic.Location), filepath.Base(source.model.Path)+": "+diagnostic.Message)
		}
	}
}

// remapPointer replaces the source model's element index in a JSON pointer with the merged model's index.
func (s *sourceModel) remapPointer(pointer string) string {
	tokens := strings.Split(pointer, "/")
	if len(tokens) >= 3 {
		offset, hasOffset := map[string]int{
			"nodes": s.nodeOffset, "meshes": s.meshOffset, "materials": s.materialOffset,
			"images": s.imageOffset, "skins": s.skinOffset, "cameras": s.cameraOffset,
		}[tokens[1]]
		if index, err := strconv.Atoi(tokens[2]); hasOffset && err == nil {
			tokens[2] = fmt.Sprint(index + offset)
		}
	}
	return strings.Join(tokens, "/")
}
