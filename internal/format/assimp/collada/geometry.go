package collada

import (
	"fmt"
	"html"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
)

// Primitive is a <triangles> or <polylist> element. Its indices are within range, and each polygon has at least 3
// corners.
type Primitive struct {
	Position, Normal, Color Attribute
	UVSets                  []Attribute // in ascending order of the set number
	VertexCounts            []uint32    // the vertex count of each polygon; nil for a triangles element
	CornerCount             int
	materialSymbol          string
}

// Attribute is an indexed vertex attribute. The zero value represents an absent attribute.
type Attribute struct {
	values         []float32
	componentCount int
	indices        []uint32 // interleaved with the indices of the other attributes
	indexStride    int
}

// IsPresent reports whether the primitive has the attribute.
func (a *Attribute) IsPresent() bool { return a.values != nil }

// GetComponents returns the 2 to 4 components at a polygon corner.
func (a *Attribute) GetComponents(corner int) []float32 {
	return a.values[int(a.indices[corner*a.indexStride])*a.componentCount:][:a.componentCount]
}

// GetValue returns the value at a polygon corner. A missing third component is 0, and a missing fourth component is 1.
func (a *Attribute) GetValue(corner int) mgl32.Vec4 {
	switch v := a.GetComponents(corner); len(v) {
	case 2:
		return mgl32.Vec4{v[0], v[1], 0, 1}
	case 3:
		return mgl32.Vec4{v[0], v[1], v[2], 1}
	default:
		return mgl32.Vec4(v)
	}
}

// extractGeometries parses static meshes in parallel into Primitives, because Assimp parses on one core and allocates
// each face separately. It replaces each parsed mesh with a placeholder mesh. Assimp still resolves the instances and
// material bindings of the placeholder. A mesh that is deformed, invalid or in an unsupported layout remains in the
// text for Assimp to parse.
func (p *preparer) extractGeometries() {
	const maxIDBytes = 1023 // the capacity of Assimp's aiString
	geometries, isAssimpOnly := p.byName["geometry"], p.findAssimpOnlyGeometries()
	primitives := make([][]*Primitive, len(geometries))
	parallel.ForEach(len(geometries), func(i int) {
		geometry := geometries[i]
		id, mesh := geometry.getAttribute("id"), geometry.findChild("mesh")
		if mesh != nil && p.byID[id] == geometry && !isAssimpOnly[geometry] && len(id) <= maxIDBytes && !strings.ContainsAny(id, whitespace) {
			primitives[i] = p.parseMesh(mesh)
		}
	})
	for i, geometry := range geometries {
		if primitives[i] != nil {
			p.Primitives[geometry.getAttribute("id")] = primitives[i]
			p.replaceElement(geometry.findChild("mesh"), formatPlaceholder(i, primitives[i]))
		}
	}
}

// findAssimpOnlyGeometries returns the geometries that must not be replaced by placeholders. These are the geometries
// that a controller uses, the geometries that share a <source> with another element, and the geometries in the same
// node as a skinned or morphed geometry.
func (p *preparer) findAssimpOnlyGeometries() map[*element]bool {
	findGeometry := func(e *element) *element {
		const maxDepth = 4 // an accessor element is 4 levels below its geometry
		for depth := 0; e != nil && depth <= maxDepth; e, depth = e.parent, depth+1 {
			if e.name == "geometry" {
				return e
			}
		}
		return nil
	}
	isAssimpOnly := map[*element]bool{}
	for _, e := range slices.Concat(p.byName["input"], p.byName["accessor"], p.byName["skin"], p.byName["morph"]) {
		if referrer, owner := findGeometry(e), findGeometry(p.resolveURL(e, "source")); referrer != owner {
			isAssimpOnly[referrer], isAssimpOnly[owner] = true, true
		}
	}
	for _, morph := range p.Morphs {
		for _, id := range morph.TargetIDs {
			isAssimpOnly[p.byID[id]] = true
		}
	}
	// All geometries of a node are merged into one mesh, in which every primitive needs the same joints and morph
	// targets.
	for _, node := range p.byName["node"] {
		isDeformed := node.findChild("instance_controller") != nil
		for instance := range node.iterateChildren("instance_geometry") {
			isDeformed = isDeformed || p.Morphs[p.resolveURL(instance, "url").getAttribute("id")] != nil
		}
		for instance := range node.iterateChildren("instance_geometry") {
			if isDeformed {
				isAssimpOnly[p.resolveURL(instance, "url")] = true
			}
		}
	}
	return isAssimpOnly
}

// formatPlaceholder returns a mesh with one triangle for each primitive. The X coordinate of the triangle's vertices is
// the primitive's index.
func formatPlaceholder(geometryIndex int, primitives []*Primitive) string {
	var positions, triangles strings.Builder
	id := "$placeholder" + strconv.Itoa(geometryIndex)
	for i, primitive := range primitives {
		fmt.Fprintf(&positions, "%d 0 0 ", i)
		fmt.Fprintf(&triangles, `<triangles count="1" material="%s"><input semantic="VERTEX" source="#%s-vertices" offset="0"/><p>%d %[3]d %[3]d</p></triangles>`,
			html.EscapeString(primitive.materialSymbol), id, i)
	}
	return fmt.Sprintf(`<mesh><source id="%[1]s"><float_array id="%[1]s-array" count="%[2]d">%[3]s</float_array><technique_common>`+
		`<accessor source="#%[1]s-array" count="%[4]d" stride="3"><param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/></accessor>`+
		`</technique_common></source><vertices id="%[1]s-vertices"><input semantic="POSITION" source="#%[1]s"/></vertices>%[5]s</mesh>`,
		id, 3*len(primitives), &positions, len(primitives), &triangles)
}

// parseMesh returns the primitives of mesh, or nil if Assimp must parse the mesh.
func (p *preparer) parseMesh(mesh *element) (primitives []*Primitive) {
	for _, child := range mesh.children {
		if !slices.Contains([]string{"source", "vertices", "triangles", "polylist", "extra"}, child.name) {
			return nil
		}
	}
	attributes, indices := make([]Attribute, len(mesh.children)), make([][]uint32, len(mesh.children))
	parallel.ForEach(len(mesh.children), func(i int) {
		if child := mesh.children[i]; child.name == "source" {
			attributes[i] = p.parseSource(child)
		} else {
			indices[i] = child.findChild("p").parseIndices()
		}
	})
	sources := map[*element]Attribute{}
	for i, child := range mesh.children {
		sources[child] = attributes[i]
	}
	for i, child := range mesh.children {
		if hasSingleIndexList(child) {
			primitive := p.newPrimitive(child, indices[i], sources)
			if primitive == nil {
				return nil
			}
			primitives = append(primitives, primitive)
		}
	}
	return primitives
}

// parseSource returns the values of source as an attribute without indices. It returns the zero Attribute unless the
// components are tightly packed, in a standard order such as X Y Z.
func (p *preparer) parseSource(source *element) Attribute {
	accessor, array := source.findChild("technique_common").findChild("accessor"), source.findChild("float_array")
	var names []string
	for param := range accessor.iterateChildren("param") {
		names = append(names, param.getAttribute("name"))
	}
	count := accessor.getInteger("count")
	if !slices.Contains([]string{"X Y Z", "S T", "S T P", "U V", "R G B", "R G B A"}, strings.Join(names, " ")) ||
		accessor.getInteger("stride") != len(names) || accessor.getInteger("offset") != 0 || p.resolveURL(accessor, "source") != array {
		return Attribute{}
	}
	values := array.parseFloats()
	if count <= 0 || count > len(values)/len(names) {
		return Attribute{}
	}
	return Attribute{values: values[:count*len(names)], componentCount: len(names)}
}

// listInputs returns the inputs of primitive and their index offsets. The VERTEX input is expanded to the inputs of its
// vertices element. Both results are nil if there are more than maxInputCount inputs.
func (p *preparer) listInputs(primitive *element) (inputs []*element, offsets []int) {
	for input := range primitive.iterateChildren("input") {
		if input.getAttribute("semantic") == "VERTEX" {
			inputs = slices.AppendSeq(inputs, p.resolveURL(input, "source").iterateChildren("input"))
		} else {
			inputs = append(inputs, input)
		}
		offsets = append(offsets, slices.Repeat([]int{input.getInteger("offset")}, len(inputs)-len(offsets))...)
		if len(inputs) > maxInputCount {
			return nil, nil
		}
	}
	return inputs, offsets
}

// maxInputCount limits the inputs of a primitive, because each input requires one pass over the indices.
const maxInputCount = 10

// newPrimitive returns the primitive for e, or nil if e is invalid or has a layout that only Assimp parses.
func (p *preparer) newPrimitive(e *element, indices []uint32, sources map[*element]Attribute) *Primitive {
	inputs, offsets := p.listInputs(e)
	if inputs == nil || slices.Min(offsets) < 0 || slices.Max(offsets) >= len(indices) {
		return nil
	}
	stride := slices.Max(offsets) + 1
	primitive := &Primitive{CornerCount: len(indices) / stride, materialSymbol: e.getAttribute("material")}
	if len(indices)%stride != 0 || !primitive.parsePolygons(e) {
		return nil
	}
	uvSets := map[int]*Attribute{}
	for i, input := range inputs {
		var target *Attribute
		switch set := input.getInteger("set"); input.getAttribute("semantic") {
		case "POSITION":
			target = &primitive.Position
		case "NORMAL":
			target = &primitive.Normal
		case "COLOR":
			target = &primitive.Color
		case "TEXCOORD":
			if uvSets[set] == nil {
				uvSets[set] = new(Attribute)
			}
			target = uvSets[set]
		default:
			continue
		}
		attribute := sources[p.resolveURL(input, "source")]
		attribute.indices, attribute.indexStride = indices[offsets[i]:], stride
		if target.IsPresent() || !attribute.IsPresent() || !attribute.hasValidIndices() {
			return nil
		}
		*target = attribute
	}
	for _, set := range slices.Sorted(maps.Keys(uvSets)) {
		primitive.UVSets = append(primitive.UVSets, *uvSets[set])
	}
	if !primitive.Position.IsPresent() {
		return nil
	}
	return primitive
}

// parsePolygons sets VertexCounts, and reports whether the polygons of e have CornerCount corners in total.
func (primitive *Primitive) parsePolygons(e *element) bool {
	polygonCount := e.getInteger("count")
	if e.name == "triangles" {
		return primitive.CornerCount%3 == 0 && primitive.CornerCount/3 == polygonCount
	}
	primitive.VertexCounts = e.findChild("vcount").parseIndices()
	cornerCount := 0
	for _, vertexCount := range primitive.VertexCounts {
		if cornerCount += int(vertexCount); vertexCount < 3 {
			return false
		}
	}
	return len(primitive.VertexCounts) == polygonCount && cornerCount == primitive.CornerCount
}

func (a *Attribute) hasValidIndices() bool {
	var maxIndex uint32
	for i := 0; i < len(a.indices); i += a.indexStride {
		maxIndex = max(maxIndex, a.indices[i])
	}
	return int(maxIndex) < len(a.values)/a.componentCount
}
