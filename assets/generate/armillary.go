package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Lengths in this file are in millimetres, and angles are in degrees.
const (
	centerHeight     = 190.0
	sphereRadius     = 84.0
	cradleRadius     = 106.0
	obliquity        = 23.4 // tilt of the ecliptic from the equator
	latitude         = 52.0 // elevation of the polar axis above the horizon ring
	ringSegmentCount = 80
)

func newTranslation(x, y, z float64) mgl64.Mat4 { return mgl64.Translate3D(x/1000, y/1000, z/1000) }
func newScale(factor float64) mgl64.Mat4        { return mgl64.Scale3D(factor, factor, factor) }
func newRotationX(angle float64) mgl64.Mat4     { return mgl64.HomogRotate3DX(mgl64.DegToRad(angle)) }
func newRotationY(angle float64) mgl64.Mat4     { return mgl64.HomogRotate3DY(mgl64.DegToRad(angle)) }
func newRotationZ(angle float64) mgl64.Mat4     { return mgl64.HomogRotate3DZ(mgl64.DegToRad(angle)) }

// modelBuilder is a glTF document under construction. It stores the indices of the shared materials and the shared
// mesh.
type modelBuilder struct {
	*document
	brass, bronze, steel int // material indices
	beadMesh             int // index of a sphere mesh of radius 1 mm
}

// buildArmillary returns the sample model: an armillary sphere 0.3 m high.
func buildArmillary() *document {
	b := modelBuilder{document: &document{arrays: map[string][]jsonObject{}}}
	b.brass = b.addMetalMaterial("Polished brass", mgl64.Vec3{0.93, 0.68, 0.28}, 0.24)
	b.bronze = b.addMetalMaterial("Bronze", mgl64.Vec3{0.76, 0.42, 0.22}, 0.32)
	b.steel = b.addMetalMaterial("Steel", mgl64.Vec3{0.75, 0.77, 0.8}, 0.2)
	b.beadMesh = b.addMesh("Bead", newSphereProfile(1, 10).buildRevolution(360, 20, nil), b.brass)
	root := b.addNode("Armillary sphere", noMesh, []int{b.addStand(), b.addFrame()})
	b.addElement("scenes", jsonObject{"name": "Armillary sphere", "nodes": []int{root}})
	return b.document
}

// addMeshNode adds a mesh and a node that references it, and returns the node index.
func (b modelBuilder) addMeshNode(name string, s surface, material int, transforms ...mgl64.Mat4) int {
	return b.addNode(name, b.addMesh(name, s, material), nil, transforms...)
}

func (b modelBuilder) addStand() int {
	base := slices.Concat(
		profile{{0, 6}}, newArc(66, 11, 5, -90, 90, 6), profile{{62, 16}},
		newBezierCurve(mgl64.Vec2{61.5, 16.5}, mgl64.Vec2{60, 29}, mgl64.Vec2{46, 21}, mgl64.Vec2{40, 30}, 7),
		profile{{39.4, 30.5}, {0, 30.5}},
	)
	computeWoodUV := func(_, _ float32, p mgl32.Vec3) mgl32.Vec2 {
		return mgl32.Vec2{0.5 + p[0]*6, 0.45 + p[2]*6 + p[1]*2}
	}
	stem := slices.Concat(
		newArc(27, 30.5, 3, 0, 90, 3),
		newBezierCurve(mgl64.Vec2{24, 33.5}, mgl64.Vec2{14, 34}, mgl64.Vec2{7, 37}, mgl64.Vec2{6.5, 45}, 5),
		newArc(0, 55, 11.5, -54, 54, 8),
		newBezierCurve(mgl64.Vec2{6.3, 65}, mgl64.Vec2{4, 70}, mgl64.Vec2{5, 75}, mgl64.Vec2{10, 77.5}, 4),
		newArc(10.5, 79.5, 1.8, -80, 90, 3), profile{{7, 82}, {6, 86}, {0, 86}},
	)
	children := []int{
		b.addMeshNode("Base", base.buildRevolution(360, 64, computeWoodUV), b.addWalnutMaterial()),
		b.addMeshNode("Stem", stem.buildRevolution(360, 32, nil), b.brass),
	}
	for i := range 4 {
		children = append(children, b.addNode(fmt.Sprint("Foot ", i+1), b.beadMesh, nil, newRotationY(45+90*float64(i)), newTranslation(57, 5, 0), mgl64.Scale3D(9, 5, 9)))
	}
	return b.addNode("Stand", noMesh, children)
}

// addFrame adds the "Frame" node at the centre of the sphere, and returns its index. Its children include the horizon
// ring, the meridian ring and the celestial sphere.
func (b modelBuilder) addFrame() int {
	dial := b.addInlayMaterial("Dial", mgl64.Vec3{0.05, 0.13, 0.36}, 512, 96, isOnDialMark)
	cradle := b.addMesh("Cradle", newRingProfile(cradleRadius-3, cradleRadius+3, 4).buildRevolution(180, ringSegmentCount/2, nil), b.bronze)
	children := []int{
		b.addMeshNode("Horizon ring", newRingProfile(98, 114, 4).buildRevolution(360, ringSegmentCount, nil), b.brass),
		b.addMeshNode("Horizon dial", profile{{112, 2.2}, {100, 2.2}}.buildRevolution(360, ringSegmentCount, func(u, v float32, _ mgl32.Vec3) mgl32.Vec2 {
			return mgl32.Vec2{12 * u, 0.02 + 0.96*v}
		}), dial),
		b.addMeshNode("Meridian ring", newRingProfile(90, 98.5, 4).buildRevolution(360, ringSegmentCount, nil), b.brass, newRotationX(90)),
		b.addNode("Meridian rest", b.beadMesh, nil, newTranslation(0, -101, 0), newScale(5.5)),
		b.addCelestialSphere(),
	}
	for i := range 2 {
		children = append(children, b.addNode(fmt.Sprint("Cradle ", i+1), cradle, nil, newRotationY(45+90*float64(i)), newRotationX(-90)))
	}
	for i := range 4 {
		children = append(children, b.addNode(fmt.Sprint("Rivet ", i+1), b.beadMesh, nil, newRotationY(45+90*float64(i)), newTranslation(cradleRadius, 3, 0), newScale(3.2)))
	}
	return b.addNode("Frame", noMesh, children, newTranslation(0, centerHeight, 0), newRotationY(-12))
}

// addCelestialSphere adds the globe and its rings under a node whose Y axis is the polar axis, and returns the index of
// that node.
func (b modelBuilder) addCelestialSphere() int {
	circle := b.addMesh("Circle", newRingProfile(sphereRadius-3.5, sphereRadius, 2.4).buildRevolution(360, 64, nil), b.bronze)
	addParallel := func(name string, declination float64) int {
		sin, cos := math.Sincos(mgl64.DegToRad(declination))
		return b.addNode(name, circle, nil, newTranslation(0, (sphereRadius-1.5)*sin, 0), mgl64.Scale3D(cos, 0.8, cos))
	}
	axis := profile{{0, -108}, {1.5, -107.5}, {1.5, 112}, {1.8, 112.4}, {5.2, 110}, {5.4, 110.4}, {0.3, 132}, {0, 132.2}}
	globeMaterial := b.addInlayMaterial("World", mgl64.Vec3{0.02, 0.33, 0.47}, 1024, 512, newGlobePattern())
	return b.addNode("Heavens", noMesh, []int{
		b.addMeshNode("Globe", newSphereProfile(34, 24).buildRevolution(360, 48, newCylindricalMapping(1)), globeMaterial),
		b.addMeshNode("Polar axis", axis.buildRevolution(360, 16, nil), b.steel),
		b.addNode("North pivot", b.beadMesh, nil, newTranslation(0, 87, 0), newScale(4)),
		b.addNode("South pivot", b.beadMesh, nil, newTranslation(0, -87, 0), newScale(4)),
		b.addNode("Counterweight", b.beadMesh, nil, newTranslation(0, -108, 0), newScale(4.5)),
		b.addNode("Solstitial colure", circle, nil, newRotationX(90)),
		b.addNode("Equinoctial colure", circle, nil, newRotationZ(90)),
		addParallel("Equator", 0), addParallel("Arctic circle", 90-obliquity), addParallel("Antarctic circle", obliquity-90),
		b.addEcliptic(),
	}, newRotationZ(latitude-90), newRotationY(-50))
}

func (b modelBuilder) addEcliptic() int {
	const outerRadius = sphereRadius + 2
	zodiac := b.addInlayMaterial("Zodiac", mgl64.Vec3{0.05, 0.13, 0.36}, 384, 120, isOnZodiacMark)
	return b.addNode("Ecliptic", noMesh, []int{
		b.addMeshNode("Ecliptic band", newRingProfile(sphereRadius, outerRadius, 17).buildRevolution(360, ringSegmentCount, nil), b.brass),
		b.addMeshNode("Zodiac", profile{{outerRadius + 0.2, -7}, {outerRadius + 0.2, 7}}.buildRevolution(360, ringSegmentCount, newCylindricalMapping(12)), zodiac),
	}, newRotationX(-obliquity))
}
