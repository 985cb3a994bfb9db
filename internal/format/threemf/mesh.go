package threemf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// objectMesh accumulates an object's mesh during parsing.
type objectMesh struct {
	*object
	id                                   int
	defaultGroupID, defaultPropertyIndex int // pid and pindex, for triangles without properties
	vertexCount                          int // number of <vertex> elements; paint subdivision appends further positions
	triangleIndex, componentIndex        int // indices of the next <triangle> and the next <component>

	settings    objectSettings
	partsByID   map[int]volumeSettings // for each object ID, the first element of settings.parts with that ID
	volumeIndex int                    // index of the first element of settings.volumes whose lastTriangle is at least triangleIndex

	submeshesByKey map[submeshKey]*submesh
	lastSubmesh    *submesh
	subdivider     subdivider
}

// submeshKey groups the triangles of an object: triangles with equal keys form one primitive.
type submeshKey struct {
	volumeIndex int // scene.None if the triangles are in no slicer volume
	material    int // material index; scene.None selects the filament's colour
	filament    int // the painted filament; 0 selects the instance's filament
}

type submesh struct {
	submeshKey
	attributes      *vertexAttributes // nil if there are no per-vertex colours or UVs
	indices         []uint32
	propertyIndices []uint32        // indices into attributes, parallel to indices
	geometry        *scene.Geometry // set by resolveMesh
}

func (p *partReader) openObject(t *tag) error {
	if err := cmp.Or(p.closeObject(), p.src.Reserve(builder.NodeBytes, "objects")); err != nil {
		return err
	}
	mesh := &objectMesh{
		id:                   t.parseIndex("id"),
		defaultGroupID:       t.parseOptionalIndex("pid", scene.None),
		defaultPropertyIndex: t.parseOptionalIndex("pindex", 0),
		submeshesByKey:       map[submeshKey]*submesh{},
		partsByID:            map[int]volumeSettings{},
	}
	if settings := p.project.objects[mesh.id]; settings != nil && p.part == p.rootPart {
		mesh.settings = *settings
		delete(p.project.objects, mesh.id)
		p.reportNonPrintingVolumes(settings)
		for _, part := range slices.Backward(settings.parts) {
			mesh.partsByID[part.objectID] = part
		}
	}
	mesh.object = &object{name: cmp.Or(mesh.settings.name, t.getString("name"), fmt.Sprint("object ", mesh.id)), filament: mesh.settings.filament}
	p.objects[resourceKey{p.part, mesh.id}], p.currentMesh, p.vertexBuffer = mesh.object, mesh, p.vertexBuffer[:0]
	return nil
}

// consumePartSettings returns the slicer's settings for the next component, and increments m.componentIndex. It uses
// the part at m.componentIndex if that part has objectID, and otherwise the first part with objectID. The index takes
// precedence because several parts may reference one object.
func (m *objectMesh) consumePartSettings(objectID int) volumeSettings {
	index := m.componentIndex
	if m.componentIndex++; index < len(m.settings.parts) && m.settings.parts[index].objectID == objectID {
		return m.settings.parts[index]
	}
	return m.partsByID[objectID]
}

// consumeVolumeIndex returns the index of the slicer's volume that contains the next triangle, or scene.None, and
// increments m.triangleIndex.
func (m *objectMesh) consumeVolumeIndex() int {
	volumes, triangleIndex := m.settings.volumes, m.triangleIndex
	for m.volumeIndex < len(volumes) && volumes[m.volumeIndex].lastTriangle < triangleIndex {
		m.volumeIndex++
	}
	if m.triangleIndex++; m.volumeIndex < len(volumes) && volumes[m.volumeIndex].firstTriangle <= triangleIndex {
		return m.volumeIndex
	}
	return scene.None
}

// setVertices chooses the origin, and converts the vertices to float32.
func (m *objectMesh) setVertices(vertices []mgl64.Vec3) {
	samples := make([]mgl64.Vec3, 0, min(len(vertices), 2*builder.OriginSampleCount))
	for i := range builder.IterateSampleIndices(len(vertices), builder.OriginSampleCount) {
		samples = append(samples, vertices[i])
	}
	m.origin, m.vertexCount, m.positions = builder.ChooseOrigin(samples), len(vertices), make([]mgl32.Vec3, len(vertices))
	for i := range vertices {
		m.positions[i] = builder.ToLocal(&vertices[i], &m.origin)
	}
}

func (p *partReader) addTriangle(t *tag) error {
	mesh := p.currentMesh
	if mesh.triangleIndex == 0 {
		mesh.setVertices(p.vertexBuffer)
	}
	a, b, c := t.parseIndex("v1"), t.parseIndex("v2"), t.parseIndex("v3")
	if maxIndex := max(a, b, c); maxIndex >= mesh.vertexCount {
		return fmt.Errorf("index %d is out of range (vertex count %d)", maxIndex, mesh.vertexCount)
	}
	volumeIndex := mesh.consumeVolumeIndex()
	if volumeIndex != scene.None && mesh.settings.volumes[volumeIndex].nonPrintingType != "" {
		return nil
	}
	properties, err := p.resolveProperties(t)
	if err != nil {
		return err
	}
	vertices := triangle{uint32(a), uint32(b), uint32(c)}
	if code := t.getPaintCode(); len(code) > 0 {
		return p.addPaintedTriangle(vertices, volumeIndex, properties, code)
	}
	return p.appendTriangle(vertices, submeshKey{volumeIndex, properties.material, 0}, &properties)
}

func (p *partReader) appendTriangle(vertices triangle, key submeshKey, properties *triangleProperties) (err error) {
	mesh := p.currentMesh
	if mesh.lastSubmesh == nil || mesh.lastSubmesh.submeshKey != key {
		if mesh.submeshesByKey[key] == nil {
			mesh.submeshesByKey[key] = &submesh{submeshKey: key, attributes: properties.attributes}
			mesh.submeshes = append(mesh.submeshes, mesh.submeshesByKey[key])
			err = p.src.Reserve(builder.NodeBytes, "objects")
		}
		mesh.lastSubmesh = mesh.submeshesByKey[key]
	}
	sub := mesh.lastSubmesh
	if sub.indices = append(sub.indices, vertices[0], vertices[1], vertices[2]); sub.attributes != nil {
		sub.propertyIndices = append(sub.propertyIndices, uint32(properties.indices[0]), uint32(properties.indices[1]), uint32(properties.indices[2]))
	}
	return err
}

func (p *partReader) closeObject() error {
	mesh := p.currentMesh
	if mesh == nil {
		return nil
	}
	if mesh.triangleIndex > 0 && mesh.componentIndex > 0 {
		return errors.New("the object has both a mesh and components")
	}
	if err := p.removeTJunctions(); err != nil {
		return err
	}
	p.currentMesh, mesh.ownsPositions = nil, len(mesh.settings.volumes) <= 1
	if len(mesh.settings.volumes) > 1 {
		mesh.splitVolumes()
		return nil
	}
	for _, sub := range mesh.submeshes {
		mesh.triangleCount += int64(len(sub.indices) / 3)
	}
	if len(mesh.settings.volumes) == 1 {
		mesh.filament = cmp.Or(mesh.settings.volumes[0].filament, mesh.filament)
	}
	return nil
}

// splitVolumes converts the mesh to an assembly with one component per slicer volume.
func (m *objectMesh) splitVolumes() {
	volumes := map[int]*object{}
	for _, sub := range m.submeshes {
		volume := volumes[sub.volumeIndex]
		if volume == nil {
			volume = &object{name: m.name, positions: m.positions}
			if sub.volumeIndex != scene.None {
				settings := m.settings.volumes[sub.volumeIndex]
				volume.name, volume.filament = cmp.Or(settings.name, m.name), settings.filament
			}
			volumes[sub.volumeIndex], m.components = volume, append(m.components, component{object: volume, transform: mgl64.Ident4()})
		}
		volume.submeshes, volume.triangleCount = append(volume.submeshes, sub), volume.triangleCount+int64(len(sub.indices)/3)
	}
	m.submeshes, m.positions = nil, nil
}

// resolveMesh returns the mesh index for the pair (o, filament), and adds the mesh on first use. filament supplies the
// colour of triangles that have no material and are unpainted. The result is scene.None if o has no triangles. The
// meshes for different filaments share their vertex data.
func (r *reader) resolveMesh(o *object, filament int) (_ int, err error) {
	if len(o.submeshes) == 0 {
		return scene.None, nil
	}
	if meshIndex, exists := o.meshIndices[filament]; exists {
		return meshIndex, nil
	}
	if o.meshIndices == nil {
		if err := r.buildGeometry(o); err != nil {
			return 0, err
		}
		o.meshIndices = map[int]int{}
	} else if err := r.src.Reserve(int64(len(o.submeshes))*builder.NodeBytes, "objects"); err != nil {
		return 0, err
	}
	primitives := make([]builder.Primitive, len(o.submeshes))
	for i, sub := range o.submeshes {
		if primitives[i] = (builder.Primitive{Geometry: new(*sub.geometry), Material: sub.material}); sub.material == scene.None {
			if primitives[i].Material, err = r.resolveBaseMaterial(r.project.getFilamentMaterial(cmp.Or(sub.filament, filament))); err != nil {
				return 0, err
			}
		}
	}
	o.meshIndices[filament] = r.AddMesh(o.name, primitives...)
	return o.meshIndices[filament], nil
}

func (r *reader) buildGeometry(o *object) error {
	for _, sub := range o.submeshes {
		sub.geometry = &scene.Geometry{Positions: o.positions, Indices: sub.indices}
		if !o.ownsPositions || len(o.submeshes) > 1 || sub.attributes != nil {
			if err := r.weldVertices(sub); err != nil {
				return err
			}
		}
		builder.Primitive{Geometry: sub.geometry}.Sanitize(r.Report)
	}
	return nil
}

// weldVertices replaces the vertex arrays of sub.geometry with new arrays that contain one vertex per distinct pair of
// position index and property index.
func (r *reader) weldVertices(sub *submesh) error {
	g := sub.geometry
	keys, err := topology.Weld(r.src.GetContext(), r.src, g.Indices, func(i int) topology.VertexKey {
		if sub.attributes == nil {
			return topology.VertexKey{g.Indices[i]}
		}
		return topology.VertexKey{g.Indices[i], sub.propertyIndices[i]}
	})
	if err != nil {
		return err
	}
	switch g.Positions = topology.GatherByKey(g.Positions, keys, 0); {
	case sub.attributes == nil:
	case len(sub.attributes.uvs) > len(sub.attributes.colors):
		g.UVs = [][]mgl32.Vec2{topology.GatherByKey(sub.attributes.uvs, keys, 1)}
	default:
		g.ByteColors = topology.GatherByKey(sub.attributes.colors, keys, 1)
	}
	return nil
}
