package assimp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// morphTarget is a morph target of a meshGroup.
type morphTarget struct {
	name       string
	weight     float32
	geometryID string // the ID of the base geometry; empty unless the format is COLLADA
}

// shape is the vertex data of one morph target for one submesh. The zero value has no displacement.
type shape struct {
	positions, normals []mgl32.Vec3
	isRelative         bool // the vectors are displacements
}

func (s shape) gatherTarget(base *vertexAttributes, vertices []uint32) scene.MorphTarget {
	gatherDisplacements := func(vectors, baseVectors []mgl32.Vec3) []mgl32.Vec3 {
		if vectors == nil || baseVectors == nil {
			return nil
		} else if s.isRelative {
			return topology.Gather(vectors, vertices)
		}
		displacements := gatherConverted(vertices, func(i uint32) mgl32.Vec3 { return vectors[i].Sub(baseVectors[i]) })
		if !slices.ContainsFunc(displacements, func(v mgl32.Vec3) bool { return v != mgl32.Vec3{} }) {
			return nil
		}
		return displacements
	}
	return scene.MorphTarget{Positions: gatherDisplacements(s.positions, base.positions), Normals: gatherDisplacements(s.normals, base.normals)}
}

func (g *meshGroup) listWeights() (weights []float32) {
	for _, target := range g.targets {
		weights = append(weights, target.weight)
	}
	return weights
}

// setShape sets the shape of s at targetIndex. It first extends the shapes of every submesh to the group's target
// count.
func (g *meshGroup) setShape(s *submesh, targetIndex int, value shape) {
	for _, other := range g.submeshes {
		other.shapes = append(other.shapes, make([]shape, len(g.targets)-len(other.shapes))...)
	}
	s.shapes[targetIndex] = value
}

// collectFBXTargets adds a morph target for each blend shape channel. Consecutive shapes with the same name are the
// in-between shapes of one channel. Only the last of them is used, because it is the shape at weight 1.
func (g *meshGroup) collectFBXTargets() {
	for _, s := range g.submeshes {
		index, previousName := -1, ""
		for _, imported := range toSlice(s.mesh.mAnimMeshes, s.mesh.mNumAnimMeshes) {
			name := toString(&imported.mName)
			if half := name[:len(name)/2]; name == half+"."+half { // Assimp 6 names a shape "<channel>.<shape>", and the two names are usually equal
				name = half
			}
			if index < 0 || name != previousName || name == "" {
				index, previousName = index+1, name
			}
			if index == len(g.targets) {
				g.targets = append(g.targets, morphTarget{name: name})
			}
			vertexCount := s.mesh.mNumVertices // Assimp creates each shape as a copy of the base mesh
			g.setShape(s, index, shape{positions: toVectors(imported.mVertices, vertexCount), normals: toVectors(imported.mNormals, vertexCount)})
		}
	}
}

// findFBXTarget returns the index of a blend shape channel among the morph targets of node, or -1.
func (c *converter) findFBXTarget(node int, channel string) int {
	if c.Nodes[node].Mesh == scene.None {
		return -1
	}
	names, name := c.Meshes[c.Nodes[node].Mesh].MorphTargetNames, source.DecodeName(channel)
	if index := slices.Index(names, name); index >= 0 {
		return index
	}
	return slices.IndexFunc(names, func(other string) bool { return strings.HasPrefix(other, name+".") })
}

func (c *converter) applyFBXWeights() {
	for _, weight := range c.fbxDocument.Weights {
		if node := c.findFBXNode(weight.Node); node != scene.None {
			node = c.getMeshNode(node)
			if target := c.findFBXTarget(node, weight.Channel); target >= 0 {
				c.Nodes[node].Weights[target] = toFinite(weight.Value)
			}
		}
	}
}

func (c *converter) collectMorphSubmeshes(meshes []*aiMesh) {
	c.morphSubmeshes = map[string][]*aiMesh{}
	for _, mesh := range meshes {
		if id := toString(&mesh.mName); !slices.Contains(c.morphSubmeshes[id], mesh) {
			c.morphSubmeshes[id] = append(c.morphSubmeshes[id], mesh)
		}
	}
}

// collectCOLLADATargets adds the morph targets of g. The Nth submesh of a base geometry is paired with the Nth submesh
// of each target geometry.
func (c *converter) collectCOLLADATargets(g *meshGroup) {
	submeshCounts := map[string]int{}
	for _, s := range g.submeshes {
		id := toString(&s.mesh.mName)
		morph, submeshIndex := c.document.Morphs[id], submeshCounts[id]
		if submeshCounts[id]++; morph == nil {
			continue
		}
		for i := 0; submeshIndex == 0 && i < len(morph.TargetIDs); i++ {
			g.targets = append(g.targets, morphTarget{c.getName(morph.TargetIDs[i]), toFinite(morph.Weights[i]), id})
		}
		for i, targetID := range morph.TargetIDs {
			var value shape
			if meshes := c.morphSubmeshes[targetID]; submeshIndex < len(meshes) && meshes[submeshIndex].mNumVertices == s.mesh.mNumVertices {
				m := meshes[submeshIndex]
				value = shape{toVectors(m.mVertices, m.mNumVertices), toVectors(m.mNormals, m.mNumVertices), morph.IsRelative}
			} else {
				c.Report.Add(scene.InvalidData, "", fmt.Sprintf("morph target %.80q does not have the faces of %.80q, and has no effect", targetID, id))
			}
			g.setShape(s, g.findFirstTarget(id)+i, value)
		}
	}
}

// findFirstTarget returns the index in g.targets of the first morph target of a COLLADA base geometry, or -1.
func (g *meshGroup) findFirstTarget(geometryID string) int {
	return slices.IndexFunc(g.targets, func(target morphTarget) bool { return target.geometryID == geometryID })
}
