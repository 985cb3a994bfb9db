package gltf

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// Limits on the totals over all nodes, including instances.
const (
	maxElementCount           = 2_000_000_000 // triangles, lines and points
	maxPrimitiveInstanceCount = 20_000_000    // primitives × instances
	maxDeformerCount          = 200_000_000   // joints and morph targets, counted for each primitive
)

// primitiveInstanceBytes approximates the renderer's memory per primitive instance: matrix, bounds and draw list entry.
const primitiveInstanceBytes = 288

// checkTotals rejects a file that exceeds maxElementCount, maxPrimitiveInstanceCount, maxDeformerCount or the splat
// limit. It also reserves memory for the primitive instances.
func (r *reader) checkTotals() error {
	meshElementCounts := make([]int64, len(r.model.Meshes))
	for i, mesh := range r.model.Meshes {
		for _, primitive := range mesh.Primitives {
			meshElementCounts[i] += int64(primitive.ElementCount)
		}
	}
	var primitiveInstanceCount, elementCount, deformerCount int64
	for i := range r.model.Nodes {
		node := &r.model.Nodes[i]
		if node.Mesh == scene.None {
			continue
		}
		instanceCount, primitiveCount := int64(max(1, len(node.Instances))), int64(len(r.model.Meshes[node.Mesh].Primitives))
		if primitiveInstanceCount += instanceCount * primitiveCount; primitiveInstanceCount > maxPrimitiveInstanceCount {
			return newElementPath("nodes", i).formatError("cumulative primitive instance count %d exceeds the limit of %d", primitiveInstanceCount, maxPrimitiveInstanceCount)
		}
		deformersPerPrimitive := len(node.Weights)
		if node.Skin != scene.None {
			deformersPerPrimitive += len(r.model.Skins[node.Skin].Joints)
		}
		if deformerCount += int64(deformersPerPrimitive) * primitiveCount; deformerCount > maxDeformerCount {
			return newElementPath("nodes", i).formatError("cumulative count of %d joints and morph targets exceeds the limit of %d", deformerCount, maxDeformerCount)
		}
		if elementCount += instanceCount * meshElementCounts[node.Mesh]; elementCount > maxElementCount {
			return newElementPath("nodes", i).formatError("cumulative count of %d triangles, lines and points exceeds the limit of %d", elementCount, maxElementCount)
		}
	}
	if err := r.checkSplatTotal(); err != nil {
		return err
	}
	return r.src.Reserve(primitiveInstanceCount*primitiveInstanceBytes, "primitive instances")
}

// maxCumulativeScale exceeds the scale of any real model, and is low enough that squared distances are finite in
// float64.
const maxCumulativeScale = 1e100

// checkScales rejects a hierarchy in which the product of scales exceeds maxCumulativeScale.
func (r *reader) checkScales() error {
	type visit struct {
		node  int
		scale float64 // product of the ancestors' scales
	}
	var stack []visit
	for root := range r.model.Nodes {
		if r.model.Nodes[root].Parent == scene.None {
			stack = append(stack, visit{root, 1})
		}
		for len(stack) > 0 {
			v := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			node := &r.model.Nodes[v.node]
			localScale := max(math.Abs(node.Scale[0]), math.Abs(node.Scale[1]), math.Abs(node.Scale[2]))
			if node.Matrix != nil {
				localScale = mgl64.ExtractMaxScale(*node.Matrix)
			}
			if v.scale *= localScale; v.scale > maxCumulativeScale {
				return newElementPath("nodes", v.node).formatError("cumulative scale %g exceeds the limit of %g", v.scale, maxCumulativeScale)
			}
			for _, child := range node.Children {
				stack = append(stack, visit{child, v.scale})
			}
		}
	}
	return nil
}
