package assimptest

import (
	"fmt"
	"strings"
)

// BuildCOLLADA returns a document with the given top-level elements, and a scene with the given nodes.
func BuildCOLLADA(elements, nodes string) string {
	return `<?xml version="1.0" encoding="utf-8"?><COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">` + elements +
		`<library_visual_scenes><visual_scene id="scene">` + nodes + `</visual_scene></library_visual_scenes>` +
		`<scene><instance_visual_scene url="#scene"/></scene></COLLADA>`
}

// BuildSource returns a <source> element that contains values. arrayName is the tag of the array element, such as
// "float_array". parameters lists the space-separated names of the accessor's param elements.
func BuildSource(id, arrayName, parameters, values string) string {
	var params strings.Builder
	stride, count := 0, len(strings.Fields(values))
	for name := range strings.FieldsSeq(parameters) {
		kind, size := "float", 1
		if name == "TRANSFORM" {
			kind, size = "float4x4", 16
		}
		stride += size
		fmt.Fprintf(&params, `<param name=%q type=%q/>`, name, kind)
	}
	return fmt.Sprintf(`<source id="%[1]s"><%[2]s id="%[1]s-array" count="%[3]d">%[4]s</%[2]s><technique_common>`+
		`<accessor source="#%[1]s-array" count="%[5]d" stride="%[6]d">%[7]s</accessor></technique_common></source>`, id, arrayName, count, values, count/stride, stride, &params)
}

// BuildGeometry returns a geometry that uses its positions as UV set 1. Each element of polygons is a space-separated
// index list; polygon i has the material symbol "m<i>".
func BuildGeometry(id, positions string, polygons ...string) string {
	var primitives strings.Builder
	for i, polygon := range polygons {
		fmt.Fprintf(&primitives, `<polylist count="1" material="m%d"><input semantic="VERTEX" source="#%s-vertices" offset="0"/>`+
			`<input semantic="TEXCOORD" source="#%[2]s-positions" offset="0" set="1"/><vcount>%d</vcount><p>%s</p></polylist>`, i, id, len(strings.Fields(polygon)), polygon)
	}
	return fmt.Sprintf(`<geometry id="%[1]s" name="%[1]s name"><mesh>%[2]s<vertices id="%[1]s-vertices"><input semantic="POSITION" source="#%[1]s-positions"/></vertices>%[3]s</mesh></geometry>`,
		id, BuildSource(id+"-positions", "float_array", "X Y Z", positions), &primitives)
}

// BuildMaterial returns the effect and material libraries that define a material with the ID "material". shader is an
// element such as <phong>.
func BuildMaterial(shader string) string {
	return `<library_effects><effect id="effect"><profile_COMMON><technique sid="common">` + shader + `</technique></profile_COMMON></effect></library_effects>` +
		`<library_materials><material id="material" name="paint"><instance_effect url="#effect"/></material></library_materials>`
}

// BuildInstance returns an instance of a geometry. It binds the symbol "m0" to the material that BuildMaterial defines.
func BuildInstance(geometryID string) string {
	return `<instance_geometry url="#` + geometryID + `"><bind_material><technique_common><instance_material symbol="m0" target="#material">` +
		`<bind_vertex_input semantic="uv" input_semantic="TEXCOORD" input_set="1"/></instance_material></technique_common></bind_material></instance_geometry>`
}

// BuildAnimation returns an animation of one scalar. For a BEZIER curve, tangents are the IN_TANGENT and OUT_TANGENT
// control points.
func BuildAnimation(id, target, interpolation, times, values string, tangents ...string) string {
	sources := BuildSource(id+"-INPUT", "float_array", "TIME", times) + BuildSource(id+"-OUTPUT", "float_array", "X", values) +
		BuildSource(id+"-INTERPOLATION", "Name_array", "INTERPOLATION", strings.Repeat(interpolation+" ", len(strings.Fields(times))))
	semantics := []string{"INPUT", "OUTPUT", "INTERPOLATION", "IN_TANGENT", "OUT_TANGENT"}[:3+len(tangents)]
	for i, points := range tangents {
		sources += BuildSource(id+"-"+semantics[3+i], "float_array", "X Y", points)
	}
	var inputs strings.Builder
	for _, semantic := range semantics {
		fmt.Fprintf(&inputs, `<input semantic="%[1]s" source="#%[2]s-%[1]s"/>`, semantic, id)
	}
	return fmt.Sprintf(`<animation id="%[1]s">%[2]s<sampler id="%[1]s-sampler">%[3]s</sampler><channel source="#%[1]s-sampler" target="%[4]s"/></animation>`, id, sources, &inputs, target)
}
