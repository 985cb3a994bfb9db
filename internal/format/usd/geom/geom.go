// Package geom converts the geometric prims of a stage to primitives: meshes, implicit shapes, points and curves.
package geom

import (
	"hash/maphash"
	"slices"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/format/usd/timeline"
	"orbitviewer/internal/scene"
)

// These are the sizes of vertex attributes, for memory reservations.
const (
	indexBytes        = 4
	byteColorBytes    = 4
	vec2Bytes         = 8
	vec3Bytes         = 12
	vec4Bytes         = 16
	influenceSetBytes = 8 + vec4Bytes // four 16-bit joint indices and four weights
)

// Plan contains the attributes of a geometric prim, resolved but not yet decoded. NewPlan accesses the stage and must
// not run concurrently; Decode may run on any goroutine.
type Plan struct {
	Parts       []Part // Parts[0] contains the faces that are in no GeomSubset; only a mesh has further parts
	Skin        Skin
	BlendShapes []BlendShape

	prim       *stage.Prim
	schema     *schema
	attributes []stage.Attribute // one for each of schema.attributeNames
	normals    stage.Primvar
	timeline   *timeline.Timeline
}

// Part is the subset of a prim's geometry that uses one material. It includes the primvars that the material reads.
type Part struct {
	Faces          stage.Attribute // the indices of a GeomSubset
	UVs            []stage.Primvar // one primvar per UV set; a primvar without a value yields UVs of (0, 0)
	Color, Opacity stage.Primvar
	IsTiled        bool // the faces are divided into one primitive per UDIM tile of UVs[0]
}

// Primitive is decoded geometry. Its Material is not set.
type Primitive struct {
	builder.Primitive
	PartIndex int
	Tile      int // a UDIM number, or 0
}

// Result is the geometry of a prim.
type Result struct {
	Primitives  []Primitive
	TargetNames []string
	// SampleTimes contains the time code of each morph target if the targets are time samples. It is nil if they are
	// blend shapes.
	SampleTimes []float64
}

type schema struct {
	attributeNames []string
	topology       scene.Topology
	// decode returns the geometry at time. It is nil for meshSchema, which uses Plan.decodeMesh.
	decode func(p *Plan, time float64) (*scene.Geometry, error)
}

func findSchema(typeName string) *schema {
	switch typeName {
	case "Mesh":
		return &meshSchema
	case "Points":
		return &pointsSchema
	case "BasisCurves", "NurbsCurves":
		return &curvesSchema
	case "Cube", "Plane", "Sphere", "Cylinder", "Cylinder_1", "Cone", "Capsule", "Capsule_1":
		return &shapeSchema
	}
	return nil
}

// IsSupportedType reports whether prims of typeName are geometry that NewPlan accepts.
func IsSupportedType(typeName string) bool { return findSchema(typeName) != nil }

// NewPlan resolves the attributes of the scope's prim. The caller adds the parts and the deformers.
func NewPlan(scope *stage.Scope, t *timeline.Timeline) *Plan {
	p := &Plan{prim: scope.Prim, schema: findSchema(scope.Prim.TypeName), timeline: t}
	p.attributes = make([]stage.Attribute, len(p.schema.attributeNames))
	for i, name := range p.schema.attributeNames {
		p.attributes[i] = p.prim.GetAttribute(name)
	}
	if p.schema != &meshSchema {
		return p
	}
	if p.normals = scope.FindPrimvar("normals"); !p.normals.Values.HasValue() {
		p.normals.Values = p.prim.GetAttribute("normals")
		p.normals.Values.Metadata = p.normals.Values.Metadata.Merge(layer.PropertyMetadata{Interpolation: layer.Vertex})
	}
	return p
}

// GetPrim returns the prim that the plan describes.
func (p *Plan) GetPrim() *stage.Prim { return p.prim }

// GetTopology returns the topology of the primitives that Decode returns.
func (p *Plan) GetTopology() scene.Topology { return p.schema.topology }

// SupportsPrimvars reports whether Decode applies the primvars of a Part. It is false for implicit shapes such as
// Sphere.
func (p *Plan) SupportsPrimvars() bool { return p.schema != &shapeSchema }

// ComputeHash returns a hash of the inputs of Decode, so that plans with equal hashes can share one Result.
func (p *Plan) ComputeHash(seed maphash.Seed) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seed)
	hash.WriteString(p.prim.TypeName)
	writeAttributes := func(attributes ...stage.Attribute) {
		for _, attribute := range attributes {
			if hash.WriteByte(0); attribute.HasValue() {
				maphash.WriteComparable(&hash, attribute.GetIdentity())
			}
		}
	}
	writePrimvars := func(primvars ...stage.Primvar) {
		hash.WriteByte(byte(len(primvars)))
		for _, primvar := range primvars {
			writeAttributes(primvar.Values, primvar.Indices)
		}
	}
	writeAttributes(p.attributes...)
	writePrimvars(p.normals, p.Skin.Indices, p.Skin.Weights)
	maphash.WriteComparable(&hash, [...]int{p.Skin.JointCount, len(p.Parts)})
	for _, part := range p.Parts {
		writeAttributes(part.Faces)
		writePrimvars(part.UVs...)
		writePrimvars(part.Color, part.Opacity)
		maphash.WriteComparable(&hash, part.IsTiled)
	}
	for _, shape := range p.BlendShapes {
		hash.WriteString(shape.Name)
		writeAttributes(shape.PointIndices, shape.Offsets, shape.NormalOffsets)
	}
	return hash.Sum64()
}

// Decode converts the plan's attributes to primitives. Result.Primitives is empty if the prim has no elements.
func (p *Plan) Decode() (*Result, error) {
	for _, part := range p.Parts {
		if slices.ContainsFunc(append([]stage.Primvar{part.Color, part.Opacity}, part.UVs...), func(v stage.Primvar) bool { return v.Values.IsAnimated() }) {
			p.prim.GetStage().WarnUnsupported(p.prim.GetPath(), "the animation of colours and texture coordinates is ignored")
		}
	}
	if p.schema == &meshSchema {
		return p.decodeMesh()
	}
	g, err := p.decodeAt(p.timeline.RestTime)
	if err != nil || g.GetIndexCount() == 0 {
		return &Result{}, err
	}
	result := &Result{Primitives: []Primitive{{Primitive: builder.Primitive{Geometry: g, Topology: p.schema.topology}}}}
	if err := p.addSampleTargets(result, p.timeline.ListKeyTimes(p.attributes...), func(time float64) (bool, error) {
		sample, err := p.decodeAt(time)
		if err != nil || len(sample.Positions) != len(g.Positions) || !slices.Equal(sample.Indices, g.Indices) {
			return false, err
		}
		g.MorphTargets = append(g.MorphTargets, scene.MorphTarget{Positions: convertToOffsets(sample.Positions, g.Positions)})
		return true, nil
	}); err != nil {
		return nil, err
	}
	return result, p.reserveGeometry(g)
}

func (p *Plan) decodeAt(time float64) (*scene.Geometry, error) {
	g, err := p.schema.decode(p, time)
	if err == nil {
		p.sanitizeGeometry(g)
	}
	return g, err
}

func (p *Plan) sanitizeGeometry(g *scene.Geometry) {
	var report scene.Report
	builder.Primitive{Geometry: g, Topology: p.schema.topology}.Sanitize(&report)
	for _, diagnostic := range report.ListDiagnostics() {
		p.addWarning(diagnostic.Kind, "%s", diagnostic.Message)
	}
	g.SRGBColors = g.ByteColors != nil
}

func (p *Plan) addWarning(kind scene.DiagnosticKind, format string, arguments ...any) {
	p.prim.GetStage().Warn(kind, p.prim.GetPath(), format, arguments...)
}

func (p *Plan) getBudget() *layer.Budget { return p.prim.GetStage().Budget }

// reserveGeometry reserves the memory of g with Budget.ReserveOutput, so that it remains reserved after the import.
func (p *Plan) reserveGeometry(g *scene.Geometry) error {
	vertexBytes := vec2Bytes*len(g.UVs) + influenceSetBytes*len(g.Joints) + morphVertexBytes*len(g.MorphTargets)
	byteCount := (vec3Bytes+vertexBytes)*len(g.Positions) + vec3Bytes*len(g.Normals) + vec4Bytes*len(g.Colors) +
		byteColorBytes*len(g.ByteColors) + indexBytes*len(g.Indices)
	return p.getBudget().ReserveOutput(int64(byteCount), "geometry")
}
