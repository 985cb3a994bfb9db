package convert

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// addNodes expands the graph of parts into a node tree. It checks the node count first, because the count can be
// exponential in the file size.
func (c *converter) addNodes(root *part) error {
	nodeCount := root.countNodes()
	if nodeCount > source.MaxNodeCount {
		return fmt.Errorf("the assembly's node count exceeds the limit of %d", source.MaxNodeCount)
	}
	if err := c.src.Reserve(int64(nodeCount)*builder.NodeBytes, "nodes"); err != nil {
		return err
	}
	c.addInstance(&instance{part: root, matrix: mgl64.Ident4()}, scene.None, style{}, style{})
	return nil
}

// countNodes returns the node count of one instance, including descendants. The result is clamped, and is at most
// source.MaxNodeCount+1.
func (p *part) countNodes() int {
	if p.externalRoot != nil {
		return p.externalRoot.countNodes()
	}
	if p.nodeCount == 0 {
		if p.nodeCount = 1; p.bodies != nil && p.children != nil {
			p.nodeCount++
		}
		for _, child := range p.children {
			p.nodeCount = min(p.nodeCount+child.part.countNodes(), source.MaxNodeCount+1)
		}
	}
	return p.nodeCount
}

// addInstance adds the nodes of an instance. A face's own colour has the highest precedence. Next is override, the
// colour of the outermost instance that has a colour. Last is inherited, the colour of the nearest enclosing shape that
// has a colour.
func (c *converter) addInstance(i *instance, parent int, inherited, override style) {
	node := scene.NewNode("")
	node.Parent, node.Hidden = parent, i.isHidden
	inherited, override = i.inherited.inheritColors(inherited), override.inheritColors(i.override)
	productName, p := i.productName, i.part
	for ; ; p = p.externalRoot {
		productName, inherited, node.Hidden = cmp.Or(productName, p.name), p.style.inheritColors(inherited), node.Hidden || p.isHidden
		if p.externalRoot == nil {
			break
		}
	}
	node.Name = joinNames(productName, i.instanceName)
	mesh, matrix, originMatrix := c.addPartMesh(p, inherited, override), i.matrix, mgl64.Translate3D(p.origin.Elem())
	if p.children == nil {
		node.Mesh, matrix = mesh, matrix.Mul4(originMatrix)
	}
	index := c.addNodeWithMatrix(node, matrix)
	if p.children != nil && mesh != scene.None {
		geometryNode := scene.NewNode("geometry")
		geometryNode.Parent, geometryNode.Mesh = index, mesh
		c.addNodeWithMatrix(geometryNode, originMatrix)
	}
	for child := range p.children {
		c.addInstance(&p.children[child], index, inherited, override)
	}
}

func (c *converter) addNodeWithMatrix(node scene.Node, matrix mgl64.Mat4) int {
	if matrix != mgl64.Ident4() {
		node.Matrix = new(matrix)
	}
	return c.AddNode(node)
}

// joinNames returns the node name for an instance. If one name contains the other, as "bolt:2" contains "bolt", it
// returns the longer name.
func joinNames(productName, instanceName string) string {
	switch {
	case strings.Contains(strings.ToLower(productName), strings.ToLower(instanceName)):
		return cmp.Or(productName, "group")
	case strings.Contains(strings.ToLower(instanceName), strings.ToLower(productName)):
		return instanceName
	}
	return fmt.Sprintf("%s (%s)", productName, instanceName)
}

// addPartMesh returns the mesh index of p with the given styles. Each distinct colouring of a part gets one mesh, and
// these meshes share their geometry.
func (c *converter) addPartMesh(p *part, inherited, override style) int {
	primitives, materials := make([]builder.Primitive, len(p.primitives)), make([]int, len(p.primitives))
	for i, merged := range p.primitives {
		color := merged.color
		if merged.topology == scene.Lines {
			color = cmp.Or(override.curve, color, inherited.curve)
		} else if !merged.isFaceColor {
			color = cmp.Or(override.surface, color, inherited.surface)
		}
		materials[i] = c.addColorMaterial(color)
		primitives[i] = builder.Primitive{Geometry: merged.geometry, Topology: merged.topology, Material: materials[i]}
	}
	key := meshKey{p, fmt.Sprint(materials)}
	if _, exists := c.meshIndices[key]; !exists {
		c.meshIndices[key] = c.AddMesh(p.name, primitives...)
	}
	return c.meshIndices[key]
}

type meshKey struct {
	part      *part
	materials string
}

func (c *converter) addColorMaterial(color optionalColor) int {
	if _, exists := c.materialIndices[color]; !exists {
		material := builder.NewMatteMaterial("default", builder.GetDefaultColor())
		if color.isSet {
			material = builder.NewMatteMaterial(fmt.Sprintf("#%X", color.value[:3]), color.value)
		}
		c.materialIndices[color] = c.AddMaterial(material)
	}
	return c.materialIndices[color]
}
