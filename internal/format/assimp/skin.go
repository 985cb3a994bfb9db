package assimp

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// maxInfluenceCount is the number of influences per vertex that scene.Geometry supports.
const maxInfluenceCount = 8

// joint is a bone of a meshGroup. Vertices without bone weights are bound to one additional joint, which is the node
// that instantiates the mesh.
type joint struct {
	nodeID            string
	inverseBindMatrix mgl64.Mat4
}

// collectJoints sets g.joints to the distinct bones of all submeshes, and sets each submesh's jointIndices.
func (g *meshGroup) collectJoints() error {
	indices := map[joint]int{}
	for _, s := range g.submeshes {
		for _, bone := range toSlice(s.mesh.mBones, s.mesh.mNumBones) {
			key := joint{toString(&bone.mName), toMatrix(&bone.mOffsetMatrix)}
			index, exists := indices[key]
			if !exists {
				index = len(g.joints)
				indices[key], g.joints = index, append(g.joints, key)
			}
			s.jointIndices = append(s.jointIndices, uint16(index))
		}
	}
	if len(g.joints) > math.MaxUint16 {
		return fmt.Errorf("joint count %d exceeds the limit of %d", len(g.joints), math.MaxUint16)
	}
	return nil
}

// visitInfluences calls visit for each bone weight, except for weights with an invalid vertex index or value.
func (s *submesh) visitInfluences(visit func(vertex int, joint uint16, weight float32)) {
	for i, bone := range toSlice(s.mesh.mBones, s.mesh.mNumBones) {
		for _, w := range toSlice(bone.mWeights, bone.mNumWeights) {
			if w.mVertexId < s.mesh.mNumVertices && w.mWeight > 0 && w.mWeight <= math.MaxFloat32 {
				visit(int(w.mVertexId), s.jointIndices[i], float32(w.mWeight))
			}
		}
	}
}

func (s *submesh) hashInfluences(hashes []uint64) {
	s.visitInfluences(func(vertex int, joint uint16, weight float32) {
		hashes[vertex] = mixHash(hashes[vertex], packFloats(float32(joint), weight))
	})
}

// influences contains the largest joint influences of a vertex, in descending order of weight.
type influences struct {
	joints  [maxInfluenceCount]uint16
	weights [maxInfluenceCount]float32
}

func (in *influences) insertInfluence(joint uint16, weight float32) {
	for i := range in.weights {
		if weight > in.weights[i] {
			in.joints[i], in.weights[i], joint, weight = joint, weight, in.joints[i], in.weights[i]
		}
		if weight == 0 {
			return
		}
	}
}

// gatherInfluences sets the joints and weights of g. vertices[i] is the index in s.mesh of vertex i of g.
func (s *submesh) gatherInfluences(g *scene.Geometry, vertices []uint32, report *scene.Report) {
	if s.group.joints == nil {
		return
	}
	weldedIndices, vertexInfluences := make([]uint32, s.mesh.mNumVertices), make([]influences, len(vertices))
	for i, vertex := range vertices {
		weldedIndices[vertex] = uint32(i) + 1 // 0 marks a vertex that is not in g
	}
	setCount, isTruncated := 1, false
	s.visitInfluences(func(vertex int, joint uint16, weight float32) {
		if i := weldedIndices[vertex]; i > 0 {
			in := &vertexInfluences[i-1]
			isTruncated = isTruncated || in.weights[maxInfluenceCount-1] > 0
			if in.insertInfluence(joint, weight); in.weights[4] > 0 {
				setCount = 2
			}
		}
	})
	if isTruncated {
		report.Add(scene.Repair, "", "vertices have more than eight influences; the largest eight are used")
	}
	for range setCount {
		g.Joints, g.Weights = append(g.Joints, make([][4]uint16, len(vertices))), append(g.Weights, make([]mgl32.Vec4, len(vertices)))
	}
	for i := range vertexInfluences {
		in, sum := &vertexInfluences[i], 0.0
		if in.weights[0] == 0 {
			in.insertInfluence(uint16(len(s.group.joints)), 1)
		}
		for _, weight := range in.weights {
			sum += float64(weight)
		}
		for set := range setCount {
			g.Joints[set][i], g.Weights[set][i] = [4]uint16(in.joints[4*set:]), mgl32.Vec4(in.weights[4*set:]).Mul(float32(1/sum))
		}
	}
}

// hasUnweightedVertices reports whether any vertex of g has no bone weight. Such a vertex is bound to the additional
// joint at index len(g.joints).
func (g *meshGroup) hasUnweightedVertices() bool {
	for _, s := range g.submeshes {
		for _, p := range s.primitives {
			if slices.ContainsFunc(p.Joints[0], func(joints [4]uint16) bool { return int(joints[0]) == len(g.joints) }) {
				return true
			}
		}
	}
	return false
}

func (c *converter) convertSkins() {
	for i := range c.Nodes {
		node := &c.Nodes[i]
		if node.Mesh == scene.None || c.meshGroups[node.Mesh].joints == nil {
			continue
		}
		skin, group := scene.Skin{Name: node.Name}, c.meshGroups[node.Mesh]
		for _, j := range group.joints {
			jointNode := c.findNearestNode(j.nodeID, i)
			if jointNode == scene.None {
				c.Report.Add(scene.Repair, "", fmt.Sprintf("joint %.80q does not exist; its vertices follow the mesh's node", j.nodeID))
				jointNode, j.inverseBindMatrix = i, mgl64.Ident4()
			} else if c.nodeInfos[i].isGeometricTransformNode && !isVersionAtLeast(5, 4) { // from version 5.4, Assimp includes the geometric transform in the matrix
				j.inverseBindMatrix = j.inverseBindMatrix.Mul4(node.Compose())
			}
			skin.Joints, skin.InverseBindMatrices = append(skin.Joints, jointNode), append(skin.InverseBindMatrices, j.inverseBindMatrix)
		}
		if group.hasUnweightedVertices() {
			skin.Joints, skin.InverseBindMatrices = append(skin.Joints, i), append(skin.InverseBindMatrices, mgl64.Ident4())
		}
		node.Skin, c.Skins = len(c.Skins), append(c.Skins, skin)
	}
}

// findNearestNode returns the node with the given id, or scene.None. If several nodes have that id, it returns the node
// whose common ancestor with origin is deepest. IDs can repeat, because the skeletons in one FBX file often use the
// same joint names.
func (c *converter) findNearestNode(id string, origin int) int {
	nearest, nearestAncestor := scene.None, scene.None-1
	for _, candidate := range c.nodesByID[id] {
		ancestor, other := candidate, origin
		for ancestor != other && len(c.nodesByID[id]) > 1 { // a parent's index is less than the indices of its children
			ancestor, other = c.Nodes[max(ancestor, other)].Parent, min(ancestor, other)
		}
		if ancestor > nearestAncestor {
			nearest, nearestAncestor = candidate, ancestor
		}
	}
	return nearest
}
