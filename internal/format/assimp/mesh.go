package assimp

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/assimp/collada"
	"orbitviewer/internal/format/assimp/threeds"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// meshGroup contains the Assimp meshes of one node; Assimp creates one mesh per material. The group becomes one
// scene.Mesh.
type meshGroup struct {
	submeshes []*submesh
	joints    []joint
	targets   []morphTarget
}

// submesh is one Assimp mesh. Assimp does not share vertices between faces.
type submesh struct {
	mesh         *aiMesh
	extracted    *collada.Primitive // nil unless mesh is a placeholder from package collada
	group        *meshGroup
	isFlat       bool     // the mesh is flat-shaded, so its normals are ignored
	jointIndices []uint16 // the index in group.joints of each element of mesh.mBones
	shapes       []shape  // shapes[i] belongs to group.targets[i]
	primitives   []builder.Primitive
}

// convertMeshes builds the meshes of all nodes. It sets each primitive's Material to Assimp's material index, which
// convertMaterials later replaces.
func (c *converter) convertMeshes() error {
	var groups []*meshGroup
	var submeshes []*submesh
	groupsByKey, nodeGroups := map[string]*meshGroup{}, make([]*meshGroup, len(c.nodeInfos))
	for i, info := range c.nodeInfos {
		if info.submeshes == nil {
			continue
		}
		key := string(memory.ToBytes(info.submeshes))
		if groupsByKey[key] == nil {
			group, err := c.newMeshGroup(info.submeshes)
			if err != nil {
				return fmt.Errorf("node %.80q: %w", c.Nodes[i].Name, err)
			}
			groupsByKey[key], groups, submeshes = group, append(groups, group), append(submeshes, group.submeshes...)
		}
		nodeGroups[i] = groupsByKey[key]
	}
	const progressRange = 0.9 * (1 - parseProgress) // meshes take most of the time after parsing
	var completedCount atomic.Int64
	if err := parallel.TryEach(c.request.GetContext(), len(submeshes), func(i int) error {
		if err := submeshes[i].buildPrimitives(c.request.Source); err != nil {
			return fmt.Errorf("mesh %.80q: %w", c.getMeshName(submeshes[i].mesh), err)
		}
		c.request.SetProgress(parseProgress + progressRange*float64(completedCount.Add(1))/float64(len(submeshes)))
		return nil
	}); err != nil {
		return err
	}
	meshIndices := map[*meshGroup]int{nil: scene.None}
	for _, group := range groups {
		meshIndices[group] = c.addMesh(group)
	}
	for i, group := range nodeGroups {
		if c.Nodes[i].Mesh = meshIndices[group]; c.Nodes[i].Mesh != scene.None {
			c.Nodes[i].Weights = group.listWeights()
		}
	}
	return nil
}

func (c *converter) newMeshGroup(meshes []*aiMesh) (*meshGroup, error) {
	group := new(meshGroup)
	for _, mesh := range meshes {
		group.submeshes = append(group.submeshes, &submesh{mesh: mesh, extracted: c.findExtractedPrimitive(mesh), group: group, isFlat: c.getMeshInfo(mesh).IsFlat})
	}
	if c.format == COLLADA {
		c.collectCOLLADATargets(group)
	} else {
		group.collectFBXTargets()
	}
	return group, group.collectJoints()
}

func (c *converter) addMesh(group *meshGroup) int {
	var primitives []builder.Primitive
	for _, s := range group.submeshes {
		primitives = append(primitives, s.primitives...)
	}
	index := c.AddMesh(c.getMeshName(group.submeshes[0].mesh), primitives...)
	if index != scene.None {
		c.meshGroups = append(c.meshGroups, group)
		for _, target := range group.targets {
			c.Meshes[index].MorphTargetNames = append(c.Meshes[index].MorphTargetNames, target.name)
		}
	}
	return index
}

// getMeshInfo returns the 3DS chunk information of mesh, or the zero value for formats other than 3DS.
func (c *converter) getMeshInfo(mesh *aiMesh) threeds.Mesh {
	if index, err := strconv.Atoi(toString(&mesh.mName)); err == nil && uint(index) < uint(len(c.meshInfos)) {
		return c.meshInfos[index]
	}
	return threeds.Mesh{}
}

func (c *converter) getMeshName(mesh *aiMesh) string {
	return cmp.Or(source.DecodeName(c.getMeshInfo(mesh).Name), c.getName(toString(&mesh.mName)))
}

// buildPrimitives builds one primitive for each topology in the mesh.
func (s *submesh) buildPrimitives(src *source.Source) error {
	if s.extracted != nil {
		g, err := buildExtractedGeometry(src, s.extracted)
		if err == nil {
			s.addPrimitive(g, scene.Triangles, src.GetReport())
		}
		return err
	}
	lists, err := s.listElements()
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(lists[:], func(indices []uint32) bool { return len(indices) > 0 }) {
		return nil
	}
	attributes := s.listAttributes()
	hashes := attributes.hashVertices()
	s.hashInfluences(hashes)
	for topology, indices := range lists {
		if len(indices) == 0 {
			continue
		}
		vertices, err := weldVertices(src, indices, hashes)
		if err != nil {
			return err
		}
		g := attributes.gatherGeometry(vertices)
		g.Indices = indices
		s.gatherInfluences(g, vertices, src.GetReport())
		s.addPrimitive(g, scene.Topology(topology), src.GetReport())
	}
	return nil
}

func (s *submesh) addPrimitive(g *scene.Geometry, topology scene.Topology, report *scene.Report) {
	primitive := builder.Primitive{Geometry: g, Topology: topology, Material: int(s.mesh.mMaterialIndex)}
	primitive.Sanitize(report)
	s.primitives = append(s.primitives, primitive)
}
