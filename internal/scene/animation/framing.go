package animation

import (
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// Outliers are excluded only if the bounding radius with them is at least minRadiusRatio times the radius without them.
// Below this ratio, the inliers are still large enough to be visible.
const minRadiusRatio = 5

// ComputeFramingBounds returns two world-space boxes of the subtree at node. full is the result of ComputeBounds. framed is
// the box that the camera is fitted to: it excludes zero-scale instances, splats outside their cloud's InlierBounds, and
// outliers.
//
// Outliers are a small fraction of the geometry, far from the rest, and too small to be visible when the camera is fitted
// to the full box. A sample of fixed size is tested first. All elements are visited only if that sample indicates outliers.
func (p *Pose) ComputeFramingBounds(node int) (framed, full scene.Box) {
	framed, hasCollapsed := p.computeBounds(p.iterateVisiblePrimitives(node), true)
	if full = framed; hasCollapsed {
		full = p.ComputeBounds(node)
	}
	if framed.IsEmpty() {
		return full, full
	}
	parts := p.listParts(node)
	if cube, found := findInlierCube(p.sampleElements(parts), framed); found {
		if inlierBounds := p.measureShells(parts, &cube).computeInlierBounds(); framed.GetRadius() >= minRadiusRatio*inlierBounds.GetRadius() {
			framed = inlierBounds
		}
	}
	return framed, full
}

// isCollapsed reports whether a zero scale in world reduces every element to a point, or every triangle to a line.
func isCollapsed(world *mgl64.Mat4, topology scene.Topology) bool {
	axisCount := 0
	for column := 0; column < 12; column += 4 {
		if world[column] != 0 || world[column+1] != 0 || world[column+2] != 0 {
			axisCount++
		}
	}
	return axisCount == 0 || axisCount == 1 && topology == scene.Triangles
}

// part is a visible primitive with geometry.
type part struct {
	node                        int
	geometry                    *scene.Geometry
	primitive                   *scene.Primitive
	elementCount, instanceCount int
}

func (p *Pose) listParts(root int) (parts []part) {
	for item := range p.iterateVisiblePrimitives(root) {
		if g := item.primitive.GetGeometry(); g != nil {
			if elementCount := g.GetIndexCount() / item.primitive.Topology.GetVerticesPerElement(); elementCount > 0 {
				parts = append(parts, part{item.node, g, item.primitive, elementCount, max(1, len(p.Model.Nodes[item.node].Instances))})
			}
		}
	}
	return parts
}

// element is a posed triangle, line or point. A line or point repeats its last vertex.
type element [3]mgl64.Vec3

func (d *deformer) computeElement(topology scene.Topology, index int) (e element) {
	vertexCount := topology.GetVerticesPerElement()
	for i := range e {
		if i < vertexCount {
			e[i] = d.computePosition(int(d.geometry.GetVertexIndex(index*vertexCount + i)))
		} else {
			e[i] = e[i-1]
		}
	}
	return e
}

func (e *element) computeBounds() scene.Box {
	return scene.Box{Min: e[0], Max: e[0]}.Extend(e[1]).Extend(e[2])
}

func (e *element) computeArea() float64 { return e[1].Sub(e[0]).Cross(e[2].Sub(e[0])).Len() / 2 }

// getFarthestDistance returns the half size of the smallest cube around center that contains box.
func getFarthestDistance(box *scene.Box, center mgl64.Vec3) (distance float64) {
	for axis, coordinate := range center {
		distance = max(distance, box.Max[axis]-coordinate, coordinate-box.Min[axis])
	}
	return distance
}
