package gltf

import (
	"fmt"

	"orbitviewer/internal/codec/draco"
	"orbitviewer/internal/format/gltf/document"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

func (r *reader) prepareDraco(declared *document.Draco, p *primitivePlan) error {
	r.recordExtensionUse("KHR_draco_mesh_compression", p.getPath())
	index, err := resolveRequiredIndex(declared.BufferView, len(r.views), "buffer view", p.getPath().withProperty("extensions/KHR_draco_mesh_compression"))
	if err != nil {
		return err
	}
	p.dracoView = &r.views[index]
	p.dracoView.addStoredBytes(&r.model.ByteCounts.Geometry)
	for i, a := range p.attributes {
		p.attributes[i].dracoID = declared.Attributes.Find(a.String())
	}
	return nil
}

// findDracoAccessors returns the set of accessor indices that Draco-compressed primitives reference. These accessors
// need no buffer view.
func (r *reader) findDracoAccessors() map[int]bool {
	isDracoAccessor := map[int]bool{}
	for _, mesh := range r.doc.Meshes {
		for _, primitive := range mesh.Primitives {
			if primitive.Extensions.Draco == nil {
				continue
			}
			if primitive.Indices.IsSet {
				isDracoAccessor[int(primitive.Indices.Value)] = true
			}
			for _, attribute := range primitive.Attributes {
				isDracoAccessor[int(attribute.Index.Value)] = true
			}
		}
	}
	return isDracoAccessor
}

// decompressDraco sets g.Indices and replaces the plan's accessors with the decoded attributes.
func (p *primitivePlan) decompressDraco(g *scene.Geometry) error {
	stream, err := p.dracoView.readAll(p.src, p.getPath())
	if err != nil {
		return err
	}
	// The accessor counts give an upper bound for the decoded size. marginFactor and marginBytes raise that bound,
	// because some exporters write inexact counts.
	const maxAttributeBytes, marginFactor, marginBytes = 16, 16, 16 << 20
	declaredBytes := int64(p.attributes[0].accessor.count) * maxAttributeBytes * int64(len(p.attributes))
	if p.indices != nil {
		declaredBytes += 4 * int64(p.indices.count)
	}
	limitBytes := marginFactor*declaredBytes + marginBytes
	mesh, err := draco.Decode(stream, min(limitBytes, source.MaxFileBytes))
	if err != nil {
		return err
	}
	defer mesh.Close()
	// registerAccessorUse counts the memory of an accessor once. Each Draco stream that shares the accessor decodes a
	// separate copy, which must be reserved here.
	extraBytes := int64(mesh.GetVertexCount()) * maxAttributeBytes * int64(len(p.attributes))
	g.Indices = mesh.CopyIndices()
	if extraBytes += 4 * int64(len(g.Indices)); p.attributes[0].accessor.referenceCount < 2 {
		extraBytes = max(0, extraBytes-declaredBytes)
	}
	if err := p.src.Reserve(extraBytes, "Draco stream"); err != nil {
		return err
	}
	if g.Indices != nil {
		if p.indices = nil; p.mode == modeTriangleStrip {
			p.mode = modeTriangles // the decoder always returns a triangle list
		}
	}
	for i, a := range p.attributes {
		if !a.dracoID.IsSet {
			continue
		}
		layout := a.accessor.accessorLayout
		data, err := mesh.CopyAttribute(int(a.dracoID.Value), int(layout.componentType), int(layout.componentCount))
		if err != nil {
			return fmt.Errorf("%v: %w", a, err)
		}
		layout.view, layout.offset = newFileView(source.NewMemoryFile("Draco", data)), 0
		layout.count, layout.stride = mesh.GetVertexCount(), int(layout.componentCount)*layout.componentType.getByteSize()
		p.attributes[i].accessor = &accessor{accessorLayout: layout, index: a.accessor.index}
	}
	return nil
}
