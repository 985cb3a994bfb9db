package gltf

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/gltf/document"
	"orbitviewer/internal/scene"
)

// matrixBytes is the size of an mgl64.Mat4.
const matrixBytes = 16 * 8

func (r *reader) convertNodes() error {
	isMeshSkinned := make([]bool, len(r.doc.Meshes))
	for i, mesh := range r.doc.Meshes {
		isMeshSkinned[i] = slices.ContainsFunc(mesh.Primitives, func(p document.Primitive) bool { return p.Attributes.Find("JOINTS_0").IsSet })
	}
	for i := range r.doc.Nodes {
		declared, node, location := &r.doc.Nodes[i], &r.model.Nodes[i], newElementPath("nodes", i)
		node.Extras = formatExtras(declared.Extras)
		node.Camera = r.resolveOptionalIndex(declared.Camera, len(r.model.Cameras), "camera", location.withProperty("camera"))
		r.convertTransform(declared, node, location)
		if node.Skin != scene.None && !isMeshSkinned[node.Mesh] {
			node.Skin = scene.None
			r.reportRepair(location, "node has a skin, but its mesh has no JOINTS_0; the skin is ignored")
		}
		if node.Mesh != scene.None && len(r.model.Meshes[node.Mesh].MorphTargetNames) > 0 {
			if err := r.src.Reserve(8*int64(len(r.model.Meshes[node.Mesh].MorphTargetNames)), "morph weights"); err != nil {
				return err
			}
			node.Weights = r.resolveMorphWeights(node.Mesh, declared.Weights, location)
		}
		if declared.Extensions != nil {
			if err := r.convertNodeExtensions(declared.Extensions, node, location); err != nil {
				return err
			}
		}
	}
	return nil
}

// resolveMorphWeights returns the declared node weights, or the mesh's default weights if declared is nil.
func (r *reader) resolveMorphWeights(meshIndex int, declared document.Numbers, location jsonPath) []float32 {
	if declared == nil {
		declared, location = r.doc.Meshes[meshIndex].Weights, newElementPath("meshes", meshIndex)
	}
	weights := make([]float32, len(r.model.Meshes[meshIndex].MorphTargetNames))
	if len(declared) > len(weights) || declared != nil && !declared.IsFiniteVector(len(weights)) {
		r.reportRepair(location.withProperty("weights"), "expected %d finite numbers, one per morph target", len(weights))
	}
	for i := range min(len(weights), len(declared)) {
		if declared[i : i+1].IsFiniteVector(1) {
			weights[i] = float32(declared[i])
		}
	}
	return weights
}

// checkOptionalVector reports whether numbers has count finite components. If not, it adds a diagnostic unless numbers
// is nil.
func (r *reader) checkOptionalVector(numbers document.Numbers, count int, location jsonPath) bool {
	isValid := numbers.IsFiniteVector(count)
	if numbers != nil && !isValid {
		r.reportRepair(location, "expected %d finite numbers; the value is ignored", count)
	}
	return isValid
}

func (r *reader) convertTransform(declared *document.Node, node *scene.Node, location jsonPath) {
	if r.checkOptionalVector(declared.Matrix, 16, location.withProperty("matrix")) && mgl64.Mat4(declared.Matrix) != mgl64.Ident4() {
		node.Matrix = (*mgl64.Mat4)(declared.Matrix)
		r.makeAffine(node.Matrix, location.withProperty("matrix"))
		if declared.Translation != nil || declared.Rotation != nil || declared.Scale != nil {
			r.reportRepair(location, "node has a matrix; its translation, rotation and scale are ignored")
		}
		return
	}
	if r.checkOptionalVector(declared.Translation, 3, location.withProperty("translation")) {
		node.Translation = mgl64.Vec3(declared.Translation)
	}
	if r.checkOptionalVector(declared.Scale, 3, location.withProperty("scale")) {
		node.Scale = mgl64.Vec3(declared.Scale)
	}
	if q := declared.Rotation; r.checkOptionalVector(q, 4, location.withProperty("rotation")) {
		if length := mgl64.Vec4(q).Len(); math.Abs(length-1) > 0.01 {
			r.reportRepair(location.withProperty("rotation"), "quaternion length is %.3g; it is normalised", length)
		}
		node.Rotation = scene.NormalizeRotation(mgl64.Vec4(q))
	}
}

func (r *reader) makeAffine(m *mgl64.Mat4, location jsonPath) {
	affineRow := mgl64.Vec4{3: 1}
	if m.Row(3).Sub(affineRow).Len() > 1e-3 {
		r.reportRepair(location, "last matrix row is not (0, 0, 0, 1), and is replaced with it")
	}
	m.SetRow(3, affineRow)
}

func (r *reader) convertNodeExtensions(extensions *document.NodeExtensions, node *scene.Node, location jsonPath) error {
	if light := extensions.Light.Light; light.IsSet {
		r.recordExtensionUse("KHR_lights_punctual", location)
		node.Light = r.resolveOptionalIndex(light, len(r.model.Lights), "light", location)
	}
	if visible := extensions.Visibility.Visible; visible != nil {
		r.recordExtensionUse("KHR_node_visibility", location)
		node.Hidden = !*visible
	}
	attributes := extensions.Instancing.Attributes
	if len(attributes) == 0 {
		return nil
	}
	r.recordExtensionUse("EXT_mesh_gpu_instancing", location)
	if node.Mesh == scene.None || node.Skin != scene.None {
		r.reportRepair(location, "instancing requires a mesh without a skin; the instances are ignored")
		return nil
	}
	return r.convertInstances(attributes, node, location)
}

func (r *reader) convertInstances(attributes document.Attributes, node *scene.Node, location jsonPath) error {
	var translations, rotations, scales []float32
	instanceCount := 0
	for i, reference := range attributes {
		a, err := r.resolveAccessor(reference.Index, location)
		if err != nil {
			return err
		}
		if i > 0 && a.count != instanceCount || a.count == 0 || a.count > maxPrimitiveInstanceCount {
			return location.formatError("instance attribute %.80q has count %d; all counts must be equal, and from 1 to the limit of %d",
				reference.Name, a.count, maxPrimitiveInstanceCount)
		}
		instanceCount = a.count
		dst, componentCount := &translations, uint8(3)
		switch reference.Name {
		case "TRANSLATION":
		case "SCALE":
			dst = &scales
		case "ROTATION":
			dst, componentCount = &rotations, 4
		default:
			continue
		}
		if a.componentCount != componentCount {
			return location.formatError("instance attribute %s is not VEC%d", reference.Name, componentCount)
		}
		if *dst, err = r.readFloatsEagerly(a, &r.model.ByteCounts.Geometry, location); err != nil {
			return err
		}
	}
	if r.instanceCount += instanceCount; r.instanceCount > maxPrimitiveInstanceCount {
		return location.formatError("cumulative instance count %d exceeds the limit of %d", r.instanceCount, maxPrimitiveInstanceCount)
	}
	if err := r.src.Reserve(matrixBytes*int64(instanceCount), "instances"); err != nil {
		return err
	}
	node.Instances = make([]mgl64.Mat4, instanceCount)
	for i := range node.Instances {
		t, q := scene.Transform{Scale: mgl64.Vec3{1, 1, 1}}, mgl64.Vec4{}
		copyElementAsFloat64(t.Translation[:], translations, i)
		copyElementAsFloat64(t.Scale[:], scales, i)
		copyElementAsFloat64(q[:], rotations, i)
		t.Rotation = scene.NormalizeRotation(q)
		node.Instances[i] = t.Compose()
	}
	return nil
}

// copyElementAsFloat64 copies len(dst) values to dst, starting at numbers[index*len(dst)]. It does nothing if numbers
// is nil.
func copyElementAsFloat64(dst []float64, numbers []float32, index int) {
	if numbers != nil {
		for i := range dst {
			dst[i] = float64(numbers[index*len(dst)+i])
		}
	}
}
