package gltf

import (
	"strings"
	"sync"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/gltf/document"
	"orbitviewer/internal/scene"
)

// primitivePlan contains the validated inputs for decoding one primitive.
type primitivePlan struct {
	reporter
	meshIndex, primitiveIndex int
	mode                      primitiveMode
	indices                   *accessor
	allowsRestart             bool        // the indices may contain primitive restart values
	attributes                []attribute // POSITION is first
	targets                   [][]attribute
	targetCount               int       // the mesh's morph target count, which may exceed len(targets)
	jointCount                int       // the smallest joint count among the skins applied to the mesh; 0 if the mesh is not skinned
	declaredBounds            scene.Box // from the POSITION accessor's min and max
	dracoView                 *bufferView
	splats                    *splatPlan // nil unless the points are Gaussian splats
}

func (p *primitivePlan) getPath() jsonPath {
	return newElementPath("meshes", p.meshIndex).withElement("primitives", p.primitiveIndex)
}

func (r *reader) convertMeshes() error {
	r.model.Meshes = make([]scene.Mesh, len(r.doc.Meshes))
	var elementCount int64
	for i := range r.doc.Meshes {
		declared, mesh := &r.doc.Meshes[i], &r.model.Meshes[i]
		mesh.Name, mesh.Extras = r.resolveName(declared.Name, newElementPath("meshes", i)), formatExtras(declared.Extras)
		mesh.MorphTargetNames = r.readTargetNames(i)
		if len(declared.Primitives) == 0 {
			r.reportViolation(newElementPath("meshes", i), "mesh has no primitives")
		}
		for j, declaredPrimitive := range r.iteratePrimitives(i) {
			p := &primitivePlan{reporter: r.reporter, meshIndex: i, primitiveIndex: j, targetCount: len(mesh.MorphTargetNames), jointCount: r.minJointCounts[i]}
			primitive, err := r.convertPrimitive(declaredPrimitive, p)
			if err != nil {
				return err
			}
			if primitive != nil {
				mesh.Primitives = append(mesh.Primitives, primitive)
				elementCount += int64(primitive.ElementCount)
			}
		}
		if elementCount > maxElementCount {
			return newElementPath("meshes", i).formatError("cumulative count of %d triangles, lines and points exceeds the limit of %d", elementCount, maxElementCount)
		}
	}
	return r.reservePendingBytes("meshes")
}

func formatExtras(raw []byte) string {
	if string(raw) == "null" {
		return ""
	}
	return strings.ToValidUTF8(string(raw), "\uFFFD")
}

func (r *reader) readTargetNames(meshIndex int) []string {
	declared, targetCount := &r.doc.Meshes[meshIndex], 0
	for i := range declared.Primitives {
		targetCount = max(targetCount, len(declared.Primitives[i].Targets))
	}
	if targetCount == 0 {
		return nil
	}
	names := make([]string, targetCount)
	for i, name := range declared.ParseTargetNames() {
		if i < targetCount {
			names[i] = name.Value // the schema does not restrict extras, so a non-string name causes no diagnostic
		}
	}
	return names
}

// convertPrimitive validates declared, fills in the plan p, and returns a primitive that decodes p on demand. It
// returns nil for a primitive with no drawable elements.
func (r *reader) convertPrimitive(declared *document.Primitive, p *primitivePlan) (*scene.Primitive, error) {
	location := p.getPath()
	if p.mode = modeTriangles; declared.Mode.IsSet {
		if !declared.Mode.IsInRange(int(modeTriangleFan) + 1) {
			return nil, location.formatError("invalid primitive mode %d", declared.Mode.Value)
		}
		p.mode = primitiveMode(declared.Mode.Value)
	}
	if !declared.Attributes.Find("POSITION").IsSet {
		r.reportRepair(location, "POSITION attribute is missing; the primitive is skipped")
		return nil, nil
	}
	if err := r.prepareAccessors(declared, p); err != nil {
		return nil, err
	}
	positions := p.attributes[0].accessor
	indexCount := positions.count
	if p.indices != nil {
		indexCount = p.indices.count
	}
	primitive := &scene.Primitive{Topology: p.mode.toTopology(), VertexCount: positions.count, ElementCount: p.mode.countElements(indexCount)}
	if primitive.ElementCount == 0 {
		r.reportRepair(location, "%d vertices form no complete point, line or triangle; the primitive is skipped", indexCount)
		return nil, nil
	}
	if p.mode.isConnected() || p.indices == nil && indexCount%primitive.Topology.GetVerticesPerElement() != 0 {
		r.pendingBytes += 4 * int64(primitive.ElementCount) * int64(primitive.Topology.GetVerticesPerElement())
	}
	r.pendingBytes += int64(p.targetCount) * (int64(unsafe.Sizeof(scene.MorphTarget{})) + p.computeMorphBytesPerVertex()*int64(positions.count))
	if p.splats != nil {
		r.splatCounts[p.meshIndex] += int64(primitive.ElementCount)
	}
	p.declaredBounds = r.readDeclaredBounds(positions)
	// sync.OnceValues drops its reference to p after the call, so the buffer views and accessors can be
	// garbage-collected once every primitive is decoded.
	primitive.Bounds, primitive.Decode = p.declaredBounds, sync.OnceValues(p.decodeGeometry)
	r.assignMaterials(declared, p, primitive)
	return primitive, nil
}

// computeMorphBytesPerVertex returns the GPU size per vertex of one morph target. All targets have the same size,
// because an attribute that one target displaces is allocated for every target.
func (p *primitivePlan) computeMorphBytesPerVertex() int64 {
	var morphedAttributes []attribute
	for _, target := range p.targets {
		for _, a := range target {
			if findAccessor(morphedAttributes, a.semantic, a.setIndex) == nil {
				morphedAttributes = append(morphedAttributes, a)
			}
		}
	}
	const bytesPerAttribute = 16 // four float32 components
	return bytesPerAttribute * int64(len(morphedAttributes))
}

func (r *reader) prepareAccessors(declared *document.Primitive, p *primitivePlan) (err error) {
	location := p.getPath()
	if p.attributes, err = r.prepareAttributes(declared.Attributes, p, false); err != nil {
		return err
	}
	if len(declared.Targets) != p.targetCount {
		r.reportRepair(location, "primitive has %d of the mesh's %d morph targets; the missing targets have no effect", len(declared.Targets), p.targetCount)
	}
	for _, target := range declared.Targets {
		attributes, err := r.prepareAttributes(target, p, true)
		if err != nil {
			return err
		}
		p.targets = append(p.targets, attributes)
	}
	if declared.Indices.IsSet {
		if p.indices, err = r.resolveAccessor(declared.Indices, location.withProperty("indices")); err != nil {
			return err
		}
		if p.indices.componentCount != 1 {
			return location.formatError("indices accessor %d is not SCALAR", p.indices.index)
		}
		if c := p.indices.componentType; !c.isUnsignedInteger() {
			r.reportRepair(location.withProperty("indices"), "componentType %d is not an unsigned integer type; the indices are converted", c)
		}
		p.allowsRestart = p.mode.isConnected() && (r.recordedExtensions[restartGroupsExtension] || r.recordedExtensions[restartExtension])
		r.registerAccessorUse(p.indices, &r.model.ByteCounts.Geometry, 4)
	}
	if declared.Extensions.Splats != nil {
		if err := r.prepareSplats(declared, p); err != nil {
			return err
		}
	}
	if declared.Extensions.Draco != nil {
		return r.prepareDraco(declared.Extensions.Draco, p)
	}
	return nil
}

func (r *reader) readDeclaredBounds(positions *accessor) scene.Box {
	minimum, maximum := r.doc.Accessors[positions.index].Min, r.doc.Accessors[positions.index].Max
	if !minimum.IsFiniteVector(3) || !maximum.IsFiniteVector(3) || minimum[0] > maximum[0] || minimum[1] > maximum[1] || minimum[2] > maximum[2] {
		r.reportViolation(positions.getPath(), "POSITION accessor requires a valid min and max")
		return scene.NewEmptyBox()
	}
	scale := 1.0
	if positions.isNormalized {
		scale /= float64(positions.componentType.getNormalizationDivisor())
	}
	return scene.Box{Min: mgl64.Vec3(minimum).Mul(scale), Max: mgl64.Vec3(maximum).Mul(scale)}
}

func (r *reader) assignMaterials(declared *document.Primitive, p *primitivePlan, primitive *scene.Primitive) {
	location := p.getPath()
	primitive.Material = r.resolveOptionalIndex(declared.Material, len(r.doc.Materials), "material", location.withProperty("material"))
	if primitive.Material == scene.None {
		if r.defaultMaterial == scene.None {
			r.defaultMaterial = len(r.model.Materials)
			r.model.Materials = append(r.model.Materials, scene.NewMaterial("default"))
		}
		primitive.Material = r.defaultMaterial
	}
	r.checkUVSets(p, primitive.Material)
	if declared.Extensions.Variants == nil {
		return
	}
	r.recordExtensionUse("KHR_materials_variants", location)
	var mappings []scene.VariantMapping
	for _, mapping := range declared.Extensions.Variants.Mappings {
		material := r.resolveOptionalIndex(mapping.Material, len(r.doc.Materials), "material", location)
		for _, index := range mapping.Variants {
			if variant := r.resolveOptionalIndex(index, len(r.model.Variants), "variant", location); variant != scene.None && material != scene.None {
				mappings = append(mappings, scene.VariantMapping{Variant: variant, Material: material})
			}
		}
	}
	r.pendingBytes += int64(cap(mappings)) * int64(unsafe.Sizeof(scene.VariantMapping{}))
	primitive.SetVariantMappings(mappings)
}

func (r *reader) checkUVSets(p *primitivePlan, material int) {
	for slot := range scene.SlotCount {
		if texture := &r.model.Materials[material].Textures[slot]; texture.Image != scene.None && findAccessor(p.attributes, semanticTexCoord, texture.UVSet) == nil {
			r.reportRepair(p.getPath(), "TEXCOORD_%d is missing; the %v texture is not applied", texture.UVSet, slot)
		}
	}
}
