package raycast

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// newSplatStack returns disc-shaped splats with a standard deviation of 0.1 on the Z axis: disc i is at z = -i, rotated
// about Y by tilt.
func newSplatStack(tilt float32, opacities ...uint8) *scene.Geometry {
	g, q := &scene.Geometry{Splats: &scene.SplatCloud{Opacities: opacities}}, mgl32.QuatRotate(tilt, mgl32.Vec3{0, 1, 0})
	for i := range opacities {
		g.Positions, g.Splats.Shapes = append(g.Positions, mgl32.Vec3{2: float32(-i)}), append(g.Splats.Shapes, scene.PackSplatShape(mgl32.Vec3{0.1, 0.1}, q.V.Vec4(q.W)))
	}
	g.Splats.InlierBounds = scene.ComputeBounds(g.Positions)
	return g
}

func TestRayHitsSplatsAtTheirMedianDepth(t *testing.T) {
	filter := NewDefaultFilter()
	r, pose := buildRaycaster(t, newTestModel(newSplatStack(0, 40, 40, 250, 255), scene.Points, 1))
	if hit := assertHit(t, r, pose, newNegativeZRay(0.01, 0), filter, mgl64.Vec3{0.01, 0, -2}); hit.Element != 2 {
		t.Errorf("element %d, expected 2", hit.Element)
	}
	assertHit(t, r, pose, newNegativeZRay(0.1, 0), filter, mgl64.Vec3{0.1, 0, -2}) // far outside the bounding box of the splat centres
	assertHit(t, r, pose, newNegativeZRay(0.27, 0), filter, noHit)
	filter.SectionNormal, filter.SectionOffset = mgl64.Vec3{0, 0, 1}, -2.5
	assertHit(t, r, pose, newNegativeZRay(0, 0), filter, mgl64.Vec3{0, 0, -3})
}

func TestRayHitsThePlaneOfATiltedSplat(t *testing.T) {
	r, pose := buildRaycaster(t, newTestModel(newSplatStack(math.Pi/4, 255), scene.Points, 1))
	if hit, outcome := r.Cast(pose, newNegativeZRay(0.05, 0), NewDefaultFilter()); outcome != Found || math.Abs(hit.Point[2]+0.05) > 1e-3 {
		t.Errorf("outcome %v at %v, expected a hit at z = -0.05", outcome, hit.Point)
	}
}

func TestSplatsOccludeAMeshOnlyIfMostlyOpaque(t *testing.T) {
	for opacity, expectedZ := range map[uint8]float64{100: -0.5, 200: 0} {
		m := newTestModel(newSplatStack(0, opacity, 255), scene.Points, 2)
		m.Meshes = append(m.Meshes, newTestModel(newSquare(), scene.Triangles, 0).Meshes...)
		m.Nodes[1].Mesh, m.Nodes[1].Translation[2] = 1, -0.5
		r, pose := buildRaycaster(t, m)
		assertHit(t, r, pose, newNegativeZRay(0, 0), NewDefaultFilter(), mgl64.Vec3{2: expectedZ})
	}
}
