package assimp

import (
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// pivotTag separates an FBX node's name from the name of a component of its transform. Assimp expands a node with
// pivots into a chain of nodes, one per component, named <node><pivotTag><component>.
const pivotTag = "_$AssimpFbx$_"

// pivotComponents are the factors of an FBX transform, from left to right. Child nodes do not inherit the Geometric
// components.
var pivotComponents = [...]string{
	"Translation", "RotationOffset", "RotationPivot", "PreRotation", "Rotation", "PostRotation", "RotationPivotInverse",
	"ScalingOffset", "ScalingPivot", "Scaling", "ScalingPivotInverse",
	"GeometricTranslation", "GeometricRotation", "GeometricScaling",
}

// Indices into pivotComponents.
const translationComponent, rotationComponent, scalingComponent, firstGeometricComponent = 0, 4, 9, 11

// pivotChain contains a transform for each element of pivotComponents.
type pivotChain [len(pivotComponents)]scene.Transform

func newPivotChain() *pivotChain {
	chain := new(pivotChain)
	for i := range chain {
		chain[i] = newIdentityTransform()
	}
	return chain
}

// collapsePivotNodes traverses the chain of Assimp's pivot nodes that starts at node. It returns the original FBX node
// at the end of the chain, and the chain's transforms. If node is not a pivot node, it returns node and nil.
func collapsePivotNodes(node *aiNode) (last *aiNode, chain *pivotChain) {
	for ; node.mNumChildren == 1; node = *node.mChildren {
		_, suffix, _ := strings.Cut(toString(&node.mName), pivotTag)
		component := slices.Index(pivotComponents[:], suffix)
		if component < 0 {
			break
		}
		if chain == nil {
			chain = newPivotChain()
		}
		if matrix := toMatrix(&node.mTransformation); strings.HasSuffix(pivotComponents[component], "Scaling") {
			chain[component].Scale = matrix.Diag().Vec3()
		} else {
			chain[component] = scene.DecomposeMatrix(&matrix)
			chain[component].Scale = mgl64.Vec3{1, 1, 1}
		}
	}
	return node, chain
}

// isInverseGeometricNode reports whether Assimp added node to cancel a geometric transform for the child nodes.
func isInverseGeometricNode(node *aiNode) bool {
	name := toString(&node.mName)
	return strings.Contains(name, pivotTag+"Geometric") && strings.HasSuffix(name, "Inverse")
}

func (c *pivotChain) composeLocal() scene.Transform {
	return composeTransforms(c[:firstGeometricComponent])
}
func (c *pivotChain) composeGeometric() scene.Transform {
	return composeTransforms(c[firstGeometricComponent:])
}

// composeTransforms returns the product of factors. The result is exact only if no rotation follows a scale in factors.
// The local and the geometric factors of a pivotChain each satisfy that condition.
func composeTransforms(factors []scene.Transform) scene.Transform {
	product := newIdentityTransform()
	for _, factor := range factors {
		for axis, scale := range product.Scale {
			factor.Translation[axis] *= scale
			product.Scale[axis] *= factor.Scale[axis]
		}
		product.Translation = product.Translation.Add(product.Rotation.Rotate(factor.Translation))
		product.Rotation = product.Rotation.Mul(factor.Rotation)
	}
	return product
}

// composeWith returns the local transform of the chain after its translation, rotation and scale are replaced by the
// values in t. It returns t if c is nil.
func (c *pivotChain) composeWith(t scene.Transform) scene.Transform {
	if c == nil {
		return t
	}
	chain := *c
	chain[translationComponent].Translation, chain[rotationComponent].Rotation, chain[scalingComponent].Scale = t.Translation, t.Rotation, t.Scale
	return chain.composeLocal()
}
