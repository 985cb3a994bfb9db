package cadtest

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

var axisX, axisZ = mgl64.Vec3{1, 0, 0}, mgl64.Vec3{0, 0, 1}

func (s *STEP) addVector(keyword string, v mgl64.Vec3) Entity {
	return s.AddEntity("%s('',(%.9f,%.9f,%.9f))", keyword, v[0], v[1], v[2])
}

func (s *STEP) addPlacement(origin, z, x mgl64.Vec3) Entity {
	return s.AddEntity("AXIS2_PLACEMENT_3D('',%s,%s,%s)", s.addVector("CARTESIAN_POINT", origin), s.addVector("DIRECTION", z), s.addVector("DIRECTION", x))
}

func (s *STEP) addVertex(position mgl64.Vec3) Entity {
	return s.AddEntity("VERTEX_POINT('',%s)", s.addVector("CARTESIAN_POINT", position))
}

func (s *STEP) addLineEdge(startVertex, endVertex Entity, start, end mgl64.Vec3) Entity {
	line := s.AddEntity("LINE('',%s,%s)", s.addVector("CARTESIAN_POINT", start), s.AddEntity("VECTOR('',%s,1.)", s.addVector("DIRECTION", end.Sub(start).Normalize())))
	return s.AddEntity("EDGE_CURVE('',%s,%s,%s,.T.)", startVertex, endVertex, line)
}

func (s *STEP) addOrientedEdge(edge Entity, isForward bool) Entity {
	return s.AddEntity("ORIENTED_EDGE('',*,*,%s,%s)", edge, map[bool]string{true: ".T.", false: ".F."}[isForward])
}

func (s *STEP) addFace(surface Entity, loops ...[]Entity) Entity {
	var bounds []Entity
	for _, loop := range loops {
		bounds = append(bounds, s.AddEntity("FACE_BOUND('',%s,.T.)", s.AddEntity("EDGE_LOOP('',%s)", formatList(loop))))
	}
	return s.AddEntity("ADVANCED_FACE('',%s,%s,.T.)", formatList(bounds), surface)
}

func (s *STEP) addSolid(name string, faces ...Entity) Entity {
	return s.AddEntity("MANIFOLD_SOLID_BREP('%s',%s)", name, s.AddEntity("CLOSED_SHELL('',%s)", formatList(faces)))
}

// AddCube adds a cube, and returns its solid and its faces. The faces are in the order -X, +X, -Y, +Y, -Z, +Z. If size
// is negative, the faces point inward.
func (s *STEP) AddCube(name string, corner mgl64.Vec3, size float64) (solid Entity, faces []Entity) {
	var positions [8]mgl64.Vec3
	var vertices [8]Entity
	for i := range positions {
		positions[i] = corner.Add(mgl64.Vec3{float64(i & 1), float64(i >> 1 & 1), float64(i >> 2)}.Mul(size))
		vertices[i] = s.addVertex(positions[i])
	}
	edges := map[[2]int]Entity{}
	for _, quad := range [][4]int{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
		var loop []Entity
		for i, from := range quad {
			to := quad[(i+1)%4]
			key := [2]int{min(from, to), max(from, to)}
			if edges[key] == "" {
				edges[key] = s.addLineEdge(vertices[key[0]], vertices[key[1]], positions[key[0]], positions[key[1]])
			}
			loop = append(loop, s.addOrientedEdge(edges[key], from < to))
		}
		origin := positions[quad[0]]
		u, v := positions[quad[1]].Sub(origin).Normalize(), positions[quad[3]].Sub(origin).Normalize()
		faces = append(faces, s.addFace(s.AddEntity("PLANE('',%s)", s.addPlacement(origin, u.Cross(v), u)), loop))
	}
	return s.addSolid(name, faces...), faces
}

// AddFrustum adds a cylinder or a truncated cone around +Z, without a seam edge. topRadius must be at least
// bottomRadius.
func (s *STEP) AddFrustum(bottomRadius, topRadius, height float64) Entity {
	addCircle := func(radius, z float64) Entity {
		return s.AddEntity("EDGE_CURVE('',%s,%[1]s,%s,.T.)", s.addVertex(mgl64.Vec3{radius, 0, z}), s.AddEntity("CIRCLE('',%s,%f)", s.addPlacement(axisZ.Mul(z), axisZ, axisX), radius))
	}
	addCap := func(circle Entity, z, direction float64) Entity {
		return s.addFace(s.AddEntity("PLANE('',%s)", s.addPlacement(axisZ.Mul(z), axisZ.Mul(direction), axisX)), []Entity{s.addOrientedEdge(circle, direction > 0)})
	}
	bottom, top := addCircle(bottomRadius, 0), addCircle(topRadius, height)
	surface := s.AddEntity("CYLINDRICAL_SURFACE('',%s,%f)", s.origin, bottomRadius)
	if topRadius > bottomRadius {
		surface = s.AddEntity("CONICAL_SURFACE('',%s,%f,%.15f)", s.origin, bottomRadius, math.Atan2(topRadius-bottomRadius, height))
	}
	side := s.addFace(surface, []Entity{s.addOrientedEdge(bottom, true)}, []Entity{s.addOrientedEdge(top, false)})
	return s.addSolid("", side, addCap(bottom, 0, -1), addCap(top, height, 1))
}

// AddSphere adds a sphere centred on the origin. It has a single face and no edges.
func (s *STEP) AddSphere(radius float64) Entity {
	bound := s.AddEntity("FACE_BOUND('',%s,.T.)", s.AddEntity("VERTEX_LOOP('',%s)", s.addVertex(axisZ.Mul(radius))))
	return s.addSolid("", s.AddEntity("ADVANCED_FACE('',(%s),%s,.T.)", bound, s.AddEntity("SPHERICAL_SURFACE('',%s,%f)", s.origin, radius)))
}

// AddSheet adds a surface model with one face in the plane z = 0. The first loop is the counter-clockwise outer
// boundary, and the other loops are clockwise holes.
func (s *STEP) AddSheet(loops ...[]mgl64.Vec3) Entity {
	edgeLoops := make([][]Entity, len(loops))
	for i, corners := range loops {
		var vertices []Entity
		for _, corner := range corners {
			vertices = append(vertices, s.addVertex(corner))
		}
		for from := range corners {
			to := (from + 1) % len(corners)
			edgeLoops[i] = append(edgeLoops[i], s.addOrientedEdge(s.addLineEdge(vertices[from], vertices[to], corners[from], corners[to]), true))
		}
	}
	return s.AddEntity("SHELL_BASED_SURFACE_MODEL('',(%s))", s.AddEntity("OPEN_SHELL('',(%s))", s.addFace(s.AddEntity("PLANE('',%s)", s.origin), edgeLoops...)))
}

// BuildCube returns a STEP file with one product: a cube with a corner at the origin.
func BuildCube(name, unit string, size float64) string {
	s := NewSTEP(unit)
	solid, _ := s.AddCube("", mgl64.Vec3{}, size)
	s.AddProduct(name, solid)
	return s.EncodeText()
}

// BuildExternalAssembly returns a STEP assembly with an instance of each file in paths. Instance i is at X = 10i mm.
func BuildExternalAssembly(name string, paths ...string) string {
	s := NewSTEP(Millimetre)
	assembly := s.AddProduct(name)
	for i, path := range paths {
		s.AddInstance("", assembly, s.AddExternalProduct("component", path), axisX.Mul(10*float64(i)))
	}
	return s.EncodeText()
}
