package field

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/geometry/spatial"
	"orbitviewer/internal/scene"
)

// thicknessEvaluator measures the distance along the inward normal to the point where a ray exits the instance's own mesh.
type thicknessEvaluator struct{ *computation }

func (thicknessEvaluator) getKey(instance *analysis.Instance) instanceKey {
	return getShapeKey(instance)
}

// triangleList is the input of spatial.BuildTree.
type triangleList struct {
	positions []mgl32.Vec3
	triangles [][3]uint32
}

func (l *triangleList) addPart(p *part) {
	base := uint32(len(l.positions))
	l.positions = append(l.positions, p.positions...)
	for triangle := range p.countTriangles() {
		vertices := p.getVertices(triangle)
		l.triangles = append(l.triangles, [3]uint32{base + vertices[0], base + vertices[1], base + vertices[2]})
	}
}

// getOutwardSign returns -1 if the faces of l point inwards, as in a mirrored instance, and otherwise 1.
func (l *triangleList) getOutwardSign() float64 {
	volume, center := 0.0, scene.ToFloat32(scene.ComputeBounds(l.positions).GetCenter())
	for _, vertices := range l.triangles {
		t := scene.NewTriangle(&l.positions[vertices[0]], &l.positions[vertices[1]], &l.positions[vertices[2]])
		volume += t.ComputeAreaVector().Dot(t.A.Subtract(scene.NewVector(&center)))
	}
	return math.Copysign(1, volume)
}

func (e thicknessEvaluator) evaluateInstance(instance *measuredInstance) error {
	e.loadPositions(instance, instance.GetOrigin(e.pose))
	var list triangleList
	for i := range instance.parts {
		list.addPart(&instance.parts[i])
	}
	tree, err := spatial.BuildTree(e.task, list.positions, list.triangles)
	if err != nil {
		return err
	}
	if len(instance.parts) == 1 { // the tree then has the part's vertex indices
		instance.parts[0].vertexOrder = tree.ListVertices()
	}
	meshProbe := thicknessProbe{tree, list.getOutwardSign(), 2e-6 * instance.radius}
	return e.sampleInstance(instance, sampler{newProbe: func() probe { return meshProbe.measureThickness }, inset: 1e-4 * instance.radius})
}

type thicknessProbe struct {
	tree        *spatial.Tree
	outwardSign float64
	minDistance float64 // minimum hit distance, which excludes the surface that a ray starts on
}

// measureThickness returns the wall thickness at point, treating overlapping shells as their union. A face that the ray
// hits at a grazing angle reflects the ray instead of ending it. Such a face is, for example, a tapered side next to point,
// and not the opposite side of the wall.
func (g *thicknessProbe) measureThickness(point, normal scene.Vector) float32 {
	const maxHitCount, minExitCosine = 16, 0.5
	direction, thickness, distance, depth := normal.Scale(-g.outwardSign), float32(scene.NoScalar), 0.0, 1
	for i := 0; i < maxHitCount && depth > 0 && normal != (scene.Vector{}); i++ {
		hit, found := g.tree.CastRay(point, direction, g.minDistance)
		if !found {
			break
		}
		cosine, step, nextDirection := hit.Normal.Dot(direction), hit.Distance, direction
		if cosine*g.outwardSign < 0 {
			depth++
		} else if thickness = float32(distance + step); depth == 1 && math.Abs(cosine) < minExitCosine {
			// Reflecting at 90% of the hit distance prevents a ray that hits an edge from exiting through the adjacent face.
			step, nextDirection = 0.9*step, direction.Subtract(hit.Normal.Scale(2*cosine))
		} else {
			depth--
		}
		point, distance, direction = point.Add(direction.Scale(step)), distance+step, nextDirection
	}
	return thickness
}
