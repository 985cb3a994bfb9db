package scene

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func assertBox(t *testing.T, label string, actual, expected Box) {
	t.Helper()
	assertNear(t, label+": minimum", actual.Min, expected.Min)
	assertNear(t, label+": maximum", actual.Max, expected.Max)
}

func TestBoxCenterSizeAndRadius(t *testing.T) {
	box := Box{mgl64.Vec3{-1, 2, 4}, mgl64.Vec3{1, 5, 10}}
	assertNear(t, "center", box.GetCenter(), mgl64.Vec3{0, 3.5, 7})
	assertNear(t, "size", box.GetSize(), mgl64.Vec3{2, 3, 6})
	if actual := box.GetRadius(); math.Abs(actual-3.5) > 1e-12 {
		t.Errorf("radius is %v, expected 3.5", actual)
	}
}

func TestEmptyBoxIsIdentityOfUnion(t *testing.T) {
	empty, box := NewEmptyBox(), Box{mgl64.Vec3{-3, 2, 4}, mgl64.Vec3{-1, 5, 10}}
	assertBox(t, "empty ∪ box", empty.Union(box), box)
	assertBox(t, "box ∪ empty", box.Union(empty), box)
	point := mgl64.Vec3{1, -2, 3}
	assertBox(t, "empty box extended by a point", empty.Extend(point), Box{point, point})
}

func TestIsEmpty(t *testing.T) {
	for name, test := range map[string]struct {
		box      Box
		expected bool
	}{
		"NewEmptyBox":          {NewEmptyBox(), true},
		"union of empty boxes": {NewEmptyBox().Union(NewEmptyBox()), true},
		"no points":            {ComputeBounds(nil), true},
		"no indices":           {ComputeIndexedBounds([]mgl32.Vec3{{1, 2, 3}}, nil), true},
		"NaN":                  {Box{Min: mgl64.Vec3{math.NaN()}}, true},
		"single point":         {Box{}, false},
	} {
		if actual := test.box.IsEmpty(); actual != test.expected {
			t.Errorf("%s: IsEmpty is %v, expected %v", name, actual, test.expected)
		}
	}
}

func TestUnionAndExtendArePerAxis(t *testing.T) {
	a, b := Box{mgl64.Vec3{0, 0, 0}, mgl64.Vec3{1, 1, 1}}, Box{mgl64.Vec3{-2, 0.5, 3}, mgl64.Vec3{-1, 0.75, 4}}
	assertBox(t, "union", a.Union(b), Box{mgl64.Vec3{-2, 0, 0}, mgl64.Vec3{1, 1, 4}})
	assertBox(t, "exterior point", a.Extend(mgl64.Vec3{5, -6, 0.5}), Box{mgl64.Vec3{0, -6, 0}, mgl64.Vec3{5, 1, 1}})
	assertBox(t, "interior point", a.Extend(mgl64.Vec3{0.5, 0.5, 0.5}), a)
}

func TestComputeBoundsIsIndependentOfPointOrder(t *testing.T) {
	points := []mgl32.Vec3{{1, -5, 9}, {2, -4, 7}, {4, -6, 8}, {3, -3, 6}}
	for first := range points {
		actual := ComputeBounds(slices.Concat(points[first:], points[:first]))
		assertBox(t, fmt.Sprint("starting at point ", first), actual, Box{mgl64.Vec3{1, -6, 6}, mgl64.Vec3{4, -3, 9}})
	}
}

func TestComputeIndexedBoundsUsesOnlyReferencedPoints(t *testing.T) {
	points := []mgl32.Vec3{{-100, -100, -100}, {1, 2, 3}, {4, -5, 6}, {100, 100, 100}}
	// Point 2 is referenced once, at each offset in turn, which includes all chunk boundaries.
	for offset := range 300 {
		indices := slices.Repeat([]uint32{1}, 300)
		indices[offset] = 2
		assertBox(t, fmt.Sprint("offset ", offset), ComputeIndexedBounds(points, indices), Box{mgl64.Vec3{1, -5, 3}, mgl64.Vec3{4, 2, 6}})
	}
}

func TestBoxTransformMatchesTransformedCorners(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	box := Box{mgl64.Vec3{-1, 2, 4}, mgl64.Vec3{1, 5, 10}}
	for range 100 {
		m := newRandomAffine(random)
		var coordinates [3][]float64
		for _, x := range []float64{-1, 1} {
			for _, y := range []float64{2, 5} {
				for _, z := range []float64{4, 10} {
					for axis, value := range m.Mul4x1(mgl64.Vec4{x, y, z, 1}).Vec3() {
						coordinates[axis] = append(coordinates[axis], value)
					}
				}
			}
		}
		var expected Box
		for axis, values := range coordinates {
			expected.Min[axis], expected.Max[axis] = slices.Min(values), slices.Max(values)
		}
		assertBox(t, "transformed box", box.Transform(&m), expected)
		if actual := NewEmptyBox().Transform(&m); actual != NewEmptyBox() {
			t.Fatalf("transformed empty box is %v, expected it to be unchanged", actual)
		}
	}
}
