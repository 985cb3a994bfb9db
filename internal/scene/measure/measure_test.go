package measure

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
	"orbitviewer/internal/scene/raycast"
)

type vec3 = mgl64.Vec3

// triangleSoup has no shared vertices, like an STL file.
type triangleSoup []vec3

func (s *triangleSoup) addQuad(a, b, c, d vec3) { *s = append(*s, a, b, c, a, c, d) }

// addBand joins two loops with the same point count.
func (s *triangleSoup) addBand(lower, upper []vec3) {
	for i := range lower {
		next := (i + 1) % len(lower)
		s.addQuad(lower[i], lower[next], upper[next], upper[i])
	}
}

// joinLoops returns a closed surface that connects consecutive loops, and the last loop to the first.
func joinLoops(loops ...[]vec3) (soup triangleSoup) {
	for i, loop := range loops {
		soup.addBand(loop, loops[(i+1)%len(loops)])
	}
	return soup
}

func buildCircle(radius, z float64, pointCount int, phase float64) (loop []vec3) {
	for i := range pointCount {
		sin, cos := math.Sincos(2 * math.Pi * (float64(i) + phase) / float64(pointCount))
		loop = append(loop, vec3{radius * cos, radius * sin, z})
	}
	return loop
}

// buildSquare returns points on a square of side 40, at the same polar angles as buildCircle's points. pointCount must
// be a multiple of 8.
func buildSquare(z float64, pointCount int) (loop []vec3) {
	for _, point := range buildCircle(1, 0, pointCount, 0) {
		loop = append(loop, point.Mul(20/max(math.Abs(point[0]), math.Abs(point[1]))).Add(vec3{0, 0, z}))
	}
	return loop
}

// buildPlate returns a 40×40×6 plate with a hole of radius 5. A non-zero phase rotates the hole's upper rim, which
// skews the wall's triangles.
func buildPlate(pointCount int, phase float64) triangleSoup {
	return joinLoops(buildSquare(0, pointCount), buildSquare(6, pointCount), buildCircle(5, 6, pointCount, phase), buildCircle(5, 0, pointCount, 0))
}

// buildRoundedBar returns a bar of 30×30×6 whose vertical edges have fillets of radius 3.
func buildRoundedBar() triangleSoup {
	var lower, upper []vec3
	for corner, center := range []vec3{{12, 12}, {-12, 12}, {-12, -12}, {12, -12}} {
		for step := range 7 {
			sin, cos := math.Sincos(math.Pi / 2 * (float64(corner) + float64(step)/6))
			lower, upper = append(lower, center.Add(vec3{3 * cos, 3 * sin})), append(upper, center.Add(vec3{3 * cos, 3 * sin, 6}))
		}
	}
	return joinLoops(slices.Repeat([]vec3{{}}, len(lower)), lower, upper, slices.Repeat([]vec3{{0, 0, 6}}, len(lower)))
}

type fixture struct {
	t         *testing.T
	raycaster *raycast.Raycaster
	pose      *animation.Pose
	world     mgl64.Mat4
}

// newFixture returns a fixture with one node per entry of soups, each with the transform world.
func newFixture(t *testing.T, world mgl64.Mat4, soups ...triangleSoup) *fixture {
	m := &scene.Model{Scenes: []scene.Scene{{}}, Materials: []scene.Material{{}}}
	for i, soup := range soups {
		g, primitive, node := &scene.Geometry{}, &scene.Primitive{}, scene.NewNode("")
		for _, point := range soup {
			g.Positions = append(g.Positions, scene.ToFloat32(point))
		}
		g.Bounds, node.Mesh, node.Matrix = scene.ComputeBounds(g.Positions), i, &world
		primitive.Publish(g)
		m.Meshes, m.Nodes, m.Scenes[0].Roots = append(m.Meshes, scene.Mesh{Primitives: []*scene.Primitive{primitive}}), append(m.Nodes, node), append(m.Scenes[0].Roots, i)
	}
	f := &fixture{t, raycast.New(t.Context(), m, nil), animation.NewPose(m), world}
	if err := f.raycaster.Wait(); err != nil {
		t.Fatal(err)
	}
	return f
}

// findLocation returns the surface location nearest to the object-space point (x, y, z).
func (f *fixture) findLocation(x, y, z float64) Location {
	location, found := FindNearestLocation(f.raycaster, f.pose, scene.TransformPoint(&f.world, vec3{x, y, z}))
	if !found {
		f.t.Fatal("FindNearestLocation found no surface")
	}
	return location
}

// computeSection returns the cross-section by the plane with the given object-space normal and point.
func (f *fixture) computeSection(normal, point vec3) Section {
	plane := Plane{Normal: f.world.Mat3().Mul3x1(normal).Normalize()}
	plane.Offset = plane.Normal.Dot(scene.TransformPoint(&f.world, point))
	var surfaces []raycast.Surface
	f.raycaster.VisitSurfaces(f.pose, plane.IntersectsBox, func(surface raycast.Surface) { surfaces = append(surfaces, surface) })
	return ComputeSection(surfaces, plane)
}

func assertNear(t *testing.T, description string, actual, expected float64) {
	t.Helper()
	if !(math.Abs(actual-expected) <= 2e-5*max(math.Abs(expected), 1)) {
		t.Errorf("%s: actual %.9g, expected %.9g", description, actual, expected)
	}
}

// isometries are length-preserving transforms. The second includes a reflection, an oblique rotation and a large translation.
var isometries = []mgl64.Mat4{
	mgl64.Ident4(), mgl64.Translate3D(4e5, -3e5, 70).Mul4(mgl64.HomogRotate3D(1, vec3{1, 2, 3}.Normalize())).Mul4(mgl64.Scale3D(-1, 1, 1)),
}

func TestHoleRadiusIsExactAtAnyTessellation(t *testing.T) {
	for _, world := range isometries {
		for _, pointCount := range []int{8, 16, 24, 96, 400} {
			for _, phase := range []float64{0, 0.4} {
				f := newFixture(t, world, buildPlate(pointCount, phase))
				for name, location := range map[string]Location{"wall": f.findLocation(3.4, 3.1, 4), "lower wall": f.findLocation(3.4, 3.1, 1), "face": f.findLocation(-5.5, 0.3, 6)} {
					description := fmt.Sprintf("%s of %d segments with phase %g", name, pointCount, phase)
					circle, found := location.FindCircle(math.Inf(1), scene.TransformPoint(&world, vec3{0, 0, 50}))
					if !found || !circle.IsClosed() {
						t.Errorf("%s: found %t, closed %t", description, found, circle.IsClosed())
						continue
					}
					assertNear(t, description+": radius", circle.Radius, 5)
					assertNear(t, description+": circumference", circle.Length, 10*math.Pi)
					assertNear(t, description+": distance from the axis", scene.TransformPoint(new(world.Inv()), circle.Point).Vec2().Len(), 0)
					if phase == 0 {
						assertNear(t, description+": height of the rim", scene.TransformPoint(new(world.Inv()), circle.Point).Z(), 6)
					}
				}
			}
		}
	}
}

func TestFilletIsAnArcBetweenStraightEdges(t *testing.T) {
	for _, world := range isometries {
		f := newFixture(t, world, buildRoundedBar())
		fillet, _ := f.findLocation(14.5, 14, 3).FindCircle(0, vec3{})
		assertNear(t, "fillet radius", fillet.Radius, 3)
		arc, _ := f.findLocation(14.5, 14, 5.8).FindEdge(1)
		assertNear(t, "arc length", arc.Length, 1.5*math.Pi)
		straight, _ := f.findLocation(3, 14.8, 6).FindEdge(1)
		assertNear(t, "straight length", straight.Length, 24)
		if circle, found := f.findLocation(3, 15, 5.8).FindCircle(1, vec3{}); found {
			t.Errorf("a flat face has the radius %g", circle.Radius)
		}
		if edge, found := f.findLocation(3, 2, 6).FindEdge(1); found {
			t.Errorf("an edge of length %g is within 1 of the face's centre", edge.Length)
		}
	}
}

func TestEdgeJoinsCollinearSegmentsAndEndsAtCorners(t *testing.T) {
	f := newFixture(t, isometries[1], buildPlate(8, 0))
	for point, expected := range map[vec3]float64{{19.5, 3, 6}: 40, {20, 19.5, 3}: 6, {4.8, 2, 6}: 10 * math.Sin(math.Pi/8)} {
		edge, _ := f.findLocation(point.Elem()).FindEdge(math.Inf(1))
		assertNear(t, fmt.Sprint("edge near ", point), edge.Length, expected)
	}
}

func TestFaceDistanceIsPerpendicular(t *testing.T) {
	for _, world := range isometries {
		f := newFixture(t, world, buildPlate(32, 0))
		top, outline := f.findLocation(12, 7, 6).FindFace()
		bottom, _ := f.findLocation(-15, -11, 0).FindFace()
		side, _ := f.findLocation(20, 1, 2).FindFace()
		_, projection, isParallel := CompareFaces(&top, &bottom)
		assertNear(t, "thickness", projection.Sub(top.Point).Len(), 6)
		assertNear(t, "outward normal", top.Normal.Dot(world.Col(2).Vec3()), 1)
		angle, _, isSideParallel := CompareFaces(&top, &side)
		if assertNear(t, "corner angle", angle, 90); !isParallel || isSideParallel || len(outline) != 64 {
			t.Errorf("parallel %t and %t with %d outline segments, expected true, false and 64", isParallel, isSideParallel, len(outline))
		}
	}
	f := newFixture(t, mgl64.Ident4(), buildPlate(8, 0))
	first, _ := f.findLocation(4, 1.5, 3).FindFace()
	second, _ := f.findLocation(1.5, 4, 3).FindFace()
	angle, _, _ := CompareFaces(&first, &second)
	assertNear(t, "interior angle of an octagon", angle, 135)
}

func TestSectionAreaOfPlateWithHole(t *testing.T) {
	const pointCount = 32
	plate, holeArea := buildPlate(pointCount, 0), pointCount*25*math.Sin(2*math.Pi/pointCount)/2
	for _, world := range isometries {
		for name, soups := range map[string][]triangleSoup{"one node": {plate}, "two open nodes": {plate[:30], plate[30:]}} {
			f := newFixture(t, world, soups...)
			for _, test := range []struct {
				normal, point vec3
				expected      float64
			}{
				{vec3{0, 0, 1}, vec3{0, 0, 2}, 1600 - holeArea},
				{vec3{-1, 0, 0}, vec3{}, 30 * 6},
				{vec3{1, 0, 1}, vec3{12, 0, 3}, 40 * 6 * math.Sqrt2},
				{vec3{0, 0, 1}, vec3{0, 0, 7}, 0},
			} {
				section := f.computeSection(test.normal, test.point)
				if assertNear(t, fmt.Sprint(name, ": area across ", test.normal), section.Area, test.expected); section.HasOpenContours {
					t.Errorf("%s: the section across %v is open", name, test.normal)
				}
			}
		}
	}
	assertNear(t, "area along the top face", newFixture(t, mgl64.Ident4(), plate).computeSection(vec3{0, 0, 1}, vec3{0, 0, 6}).Area, 1600-holeArea)
}

func TestSectionOmitsOpenSurfaces(t *testing.T) {
	var tube triangleSoup
	tube.addBand(buildCircle(30, 0, 16, 0.5), buildCircle(30, 6, 16, 0.5))
	section := newFixture(t, mgl64.Ident4(), buildPlate(8, 0), tube).computeSection(vec3{1, 0, 0}, vec3{10, 0, 0})
	if assertNear(t, "area", section.Area, 240); !section.HasOpenContours {
		t.Error("HasOpenContours is false for a lengthwise section of a tube, expected true")
	}
}
