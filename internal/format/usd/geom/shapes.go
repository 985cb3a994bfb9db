package geom

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// These constants are indices into shapeSchema.attributeNames.
const (
	shapeAxis = iota
	shapeSize
	shapeRadius
	shapeHeight
	shapeWidth
	shapeLength
	shapeRadiusBottom
	shapeRadiusTop
)

var shapeSchema = schema{
	attributeNames: []string{"axis", "size", "radius", "height", "width", "length", "radiusBottom", "radiusTop"},
	topology:       scene.Triangles, decode: decodeShape,
}

const sectorCount = 48 // number of segments in a full circle

// profilePoint is a point of the profile of a surface of revolution about Z. elevation is the angle in radians between
// the surface normal and the XY plane.
type profilePoint struct{ radius, z, elevation float64 }

// decodeShape tessellates an implicit shape around the Z axis, and then rotates the shape so that Z maps to the axis
// that the prim's "axis" attribute names. The fallback dimensions are the UsdGeom schema defaults.
func decodeShape(p *Plan, time float64) (*scene.Geometry, error) {
	getNumber := func(index int, fallback float64) float64 { return p.attributes[index].GetNumber(time, fallback) }
	getRadii := func(fallback float64) (bottom, top float64) {
		radius := getNumber(shapeRadius, fallback)
		return getNumber(shapeRadiusBottom, radius), getNumber(shapeRadiusTop, radius)
	}
	g, axis := &scene.Geometry{Indices: []uint32{}}, p.attributes[shapeAxis].GetString(time)
	switch p.prim.TypeName {
	case "Cube":
		halfSize := float32(getNumber(shapeSize, 2) / 2)
		for i := range 6 {
			var normal, u, v mgl32.Vec3
			sign := float32(1 - 2*(i/3))
			normal[i%3], u[(i+1)%3], v[(i+2)%3] = sign, halfSize, sign*halfSize
			addRectangle(g, normal.Mul(halfSize), u, v, normal)
		}
	case "Plane":
		width, length := float32(getNumber(shapeWidth, 2)/2), float32(getNumber(shapeLength, 2)/2)
		// For these axes, the rotation at the end of this function maps local Y to the plane's width direction.
		if axis == "X" || axis == "Y" {
			width, length = length, width
		}
		addRectangle(g, mgl32.Vec3{}, mgl32.Vec3{width, 0, 0}, mgl32.Vec3{0, length, 0}, mgl32.Vec3{0, 0, 1})
	case "Sphere":
		addSurfaceOfRevolution(g, appendArc(nil, getNumber(shapeRadius, 1), 0, -math.Pi/2, math.Pi/2, sectorCount/2))
	case "Capsule", "Capsule_1":
		bottom, top := getRadii(0.5)
		height, elevation := getNumber(shapeHeight, 1), 0.0
		if math.Abs(bottom-top) < height {
			elevation = math.Asin((bottom - top) / height)
		}
		profile := appendArc(nil, bottom, -height/2, -math.Pi/2, elevation, sectorCount/4)
		addSurfaceOfRevolution(g, appendArc(profile, top, height/2, elevation, math.Pi/2, sectorCount/4))
	default:
		bottom, top := getRadii(1)
		if p.prim.TypeName == "Cone" {
			top = 0
		}
		z := getNumber(shapeHeight, 2) / 2
		elevation := math.Atan2(bottom-top, 2*z)
		addSurfaceOfRevolution(g, []profilePoint{{0, -z, -math.Pi / 2}, {bottom, -z, -math.Pi / 2}})
		addSurfaceOfRevolution(g, []profilePoint{{bottom, -z, elevation}, {top, z, elevation}})
		addSurfaceOfRevolution(g, []profilePoint{{top, z, math.Pi / 2}, {0, z, math.Pi / 2}})
	}
	for _, vectors := range [][]mgl32.Vec3{g.Positions, g.Normals} {
		for i, v := range vectors {
			switch axis {
			case "X":
				vectors[i] = mgl32.Vec3{v[2], v[0], v[1]}
			case "Y":
				vectors[i] = mgl32.Vec3{v[1], v[2], v[0]}
			}
		}
	}
	return g, p.getBudget().Reserve(int64(2*vec3Bytes*len(g.Positions)+indexBytes*len(g.Indices)), "geometry")
}

func addRectangle(g *scene.Geometry, center, u, v, normal mgl32.Vec3) {
	first := uint32(len(g.Positions))
	g.Positions = append(g.Positions, center.Sub(u).Sub(v), center.Add(u).Sub(v), center.Add(u).Add(v), center.Sub(u).Add(v))
	g.Normals = append(g.Normals, normal, normal, normal, normal)
	g.Indices = append(g.Indices, first, first+1, first+2, first, first+2, first+3)
}

// appendArc appends stepCount+1 points of a circular arc centred on the Z axis at centerZ. The elevations are in
// radians.
func appendArc(profile []profilePoint, radius, centerZ, startElevation, endElevation float64, stepCount int) []profilePoint {
	for step := range stepCount + 1 {
		elevation := startElevation + (endElevation-startElevation)*float64(step)/float64(stepCount)
		sin, cos := math.Sincos(elevation)
		if cos < 1e-9 {
			cos = 0 // exactly 0 at a pole, so that addSurfaceOfRevolution omits the degenerate triangles
		}
		profile = append(profile, profilePoint{radius * cos, centerZ + radius*sin, elevation})
	}
	return profile
}

// addSurfaceOfRevolution revolves profile about Z, and appends the surface to g. It omits the degenerate triangles at
// rings of radius 0.
func addSurfaceOfRevolution(g *scene.Geometry, profile []profilePoint) {
	for ring, point := range profile {
		first := uint32(len(g.Positions))
		normalZ, normalRadius := math.Sincos(point.elevation)
		for sector := range uint32(sectorCount) {
			sin, cos := math.Sincos(2 * math.Pi * float64(sector) / sectorCount)
			g.Positions = append(g.Positions, scene.ToFloat32(mgl64.Vec3{point.radius * cos, point.radius * sin, point.z}))
			g.Normals = append(g.Normals, scene.ToFloat32(mgl64.Vec3{normalRadius * cos, normalRadius * sin, normalZ}))
			current, next := first+sector, first+(sector+1)%sectorCount
			if ring > 0 && profile[ring-1].radius != 0 {
				g.Indices = append(g.Indices, current-sectorCount, next-sectorCount, next)
			}
			if ring > 0 && point.radius != 0 {
				g.Indices = append(g.Indices, current-sectorCount, next, current)
			}
		}
	}
}
