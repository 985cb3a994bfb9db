package glb

import (
	"strconv"

	"orbitviewer/internal/format/external/protocol"
	"orbitviewer/internal/scene"
)

type mesh struct {
	Name       string      `json:"name,omitempty"`
	Primitives []primitive `json:"primitives"`
	Extras     object      `json:"extras,omitempty"`
}

type primitive struct {
	Attributes attributes   `json:"attributes"`
	Targets    []attributes `json:"targets,omitempty"`
	Indices    *int         `json:"indices,omitzero"`
	Material   int          `json:"material"`
	Mode       int          `json:"mode"`
}

// attributes maps semantics to accessor indices.
type attributes map[string]int

func addAttribute[E any](e *encoder, a attributes, semantic string, elements []E, elementType elementType) {
	if elements != nil {
		a[semantic] = addAccessor(e, elements, elementType)
	}
}

// toPrimitiveMode returns the glTF value of primitive.mode for topology: POINTS, LINES or TRIANGLES.
func toPrimitiveMode(topology scene.Topology) int {
	return [...]int{scene.Points: 0, scene.Lines: 1, scene.Triangles: 4}[topology]
}

func (e *encoder) addMeshes() error {
	e.Meshes = make([]mesh, len(e.model.Meshes))
	for i, m := range e.model.Meshes {
		if e.Meshes[i].Name = m.Name; m.MorphTargetNames != nil {
			e.Meshes[i].Extras = object{"targetNames": m.MorphTargetNames}
		}
		for _, p := range m.Primitives {
			g, err := p.Decode()
			if err != nil {
				return err
			}
			e.addPrimitive(i, p, g)
		}
	}
	return nil
}

// addPrimitive appends p to a mesh. If g has EdgeIndices, they are stored in a second primitive; see
// protocol.PrimitiveInfo.
func (e *encoder) addPrimitive(meshIndex int, p *scene.Primitive, g *scene.Geometry) {
	primitives := &e.Meshes[meshIndex].Primitives
	info := protocol.PrimitiveInfo{
		Mesh: meshIndex, Primitive: len(*primitives),
		HasSRGBColors: g.SRGBColors && (g.Colors != nil || g.ByteColors != nil), HasEdges: len(g.EdgeIndices) > 0,
	}
	encoded := primitive{Attributes: e.addAttributes(g), Indices: e.addIndices(g.Indices), Material: p.Material, Mode: toPrimitiveMode(p.Topology)}
	for _, target := range g.MorphTargets {
		a := attributes{}
		addAttribute(e, a, "POSITION", target.Positions, newFloatType("VEC3"))
		addAttribute(e, a, "NORMAL", target.Normals, newFloatType("VEC3"))
		encoded.Targets = append(encoded.Targets, a)
	}
	if *primitives = append(*primitives, encoded); info.HasEdges {
		encoded.Indices, encoded.Mode = e.addIndices(g.EdgeIndices), toPrimitiveMode(scene.Lines)
		*primitives = append(*primitives, encoded)
	}
	if info.HasEdges || info.HasSRGBColors {
		e.result.Primitives = append(e.result.Primitives, info)
	}
}

func (e *encoder) addIndices(indices []uint32) *int {
	if indices == nil {
		return nil
	}
	return new(addAccessor(e, indices, elementType{ComponentType: typeUint32, Type: "SCALAR"}))
}

func (e *encoder) addAttributes(g *scene.Geometry) attributes {
	a := attributes{"POSITION": addAccessor(e, g.Positions, newFloatType("VEC3"))}
	if positions := &e.Accessors[a["POSITION"]]; positions.Min == nil {
		bounds := scene.ComputeBounds(g.Positions)
		positions.Min, positions.Max = bounds.Min[:], bounds.Max[:]
	}
	addAttribute(e, a, "NORMAL", g.Normals, newFloatType("VEC3"))
	addAttribute(e, a, "TANGENT", g.Tangents, newFloatType("VEC4"))
	addAttribute(e, a, "COLOR_0", g.Colors, newFloatType("VEC4"))
	addAttribute(e, a, "COLOR_0", g.ByteColors, elementType{typeUint8, "VEC4", true})
	for set, uvs := range g.UVs {
		addAttribute(e, a, "TEXCOORD_"+strconv.Itoa(set), uvs, newFloatType("VEC2"))
	}
	for set := range g.Joints {
		addAttribute(e, a, "JOINTS_"+strconv.Itoa(set), g.Joints[set], elementType{ComponentType: typeUint16, Type: "VEC4"})
		addAttribute(e, a, "WEIGHTS_"+strconv.Itoa(set), g.Weights[set], newFloatType("VEC4"))
	}
	return a
}
