package scene

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func assertNear(t *testing.T, label string, actual, expected mgl64.Vec3) {
	t.Helper()
	if !(actual.Sub(expected).Len() < 1e-12) {
		t.Fatalf("%s is %v, expected %v", label, actual, expected)
	}
}

// newRandomAffine returns a matrix with translation, shear and non-uniform scale, and a determinant of either sign.
func newRandomAffine(random *rand.Rand) mgl64.Mat4 {
	m := mgl64.Ident4()
	for row := range 3 {
		for column := range 4 {
			m.Set(row, column, random.NormFloat64())
		}
	}
	return m
}

func TestComposeScalesThenRotatesThenTranslates(t *testing.T) {
	// A rotation of 120° about (1, 1, 1) maps X to Y, Y to Z and Z to X.
	transform := Transform{
		Translation: mgl64.Vec3{10, 20, 30},
		Rotation:    mgl64.Quat{W: 0.5, V: mgl64.Vec3{0.5, 0.5, 0.5}},
		Scale:       mgl64.Vec3{2, -3, 4},
	}
	expected := mgl64.Mat4{0, 2, 0, 0, 0, 0, -3, 0, 4, 0, 0, 0, 10, 20, 30, 1}
	actual := transform.Compose()
	if actual != expected {
		t.Errorf("matrix is\n%v\nexpected\n%v", actual, expected)
	}
	assertNear(t, "transformed point", TransformPoint(&actual, mgl64.Vec3{1, 2, 3}), mgl64.Vec3{22, 22, 24})
}

func TestComposeMatchesMatrixProduct(t *testing.T) {
	axis := mgl64.Vec3{2, 3, 6}.Mul(1.0 / 7)
	transform := Transform{Translation: mgl64.Vec3{1, 2, 3}, Rotation: mgl64.QuatRotate(1, axis), Scale: mgl64.Vec3{4, 5, -6}}
	actual, expected := transform.Compose(), mgl64.Translate3D(1, 2, 3).Mul4(mgl64.HomogRotate3D(1, axis)).Mul4(mgl64.Scale3D(4, 5, -6))
	for column := range 4 {
		assertNear(t, fmt.Sprint("column ", column), actual.Col(column).Vec3(), expected.Col(column).Vec3())
	}
}

func TestNewNodeHasIdentityTransformAndNoReferences(t *testing.T) {
	node := NewNode("root")
	if node.Name != "root" || node.Compose() != mgl64.Ident4() || [...]int{node.Parent, node.Mesh, node.Skin, node.Camera, node.Light} != [...]int{-1, -1, -1, -1, -1} {
		t.Errorf("node is %+v, expected the name root, the identity transform and no references", node)
	}
}

func TestNormalizeRotationReadsXYZW(t *testing.T) {
	for q, expected := range map[mgl64.Vec4]mgl64.Quat{
		{1, -2, 4, 2}: {W: 0.4, V: mgl64.Vec3{0.2, -0.4, 0.8}},
		{0, 0, 0, -3}: {W: -1},
		{}:            {W: 1},
	} {
		if actual := NormalizeRotation(q); actual != expected {
			t.Errorf("%v normalises to %v, expected %v", q, actual, expected)
		}
	}
}

func TestTransformPointMatchesHomogeneousProduct(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 1))
	for range 20 {
		m, point := newRandomAffine(random), mgl64.Vec3{2, -3, 5}
		assertNear(t, "transformed point", TransformPoint(&m, point), m.Mul4x1(point.Vec4(1)).Vec3())
	}
}

func TestIsMirroredMatchesDeterminantSign(t *testing.T) {
	for scale, expected := range map[mgl64.Vec3]bool{
		{1, 1, 1}: false, {-1, 1, 1}: true, {1, -2, 1}: true, {1, 1, -1e-9}: true, {-1, -1, 1}: false, {-1, -1, -1}: true, {-1, 1, 0}: false,
	} {
		if actual := IsMirrored(new(mgl64.Scale3D(scale.Elem()))); actual != expected {
			t.Errorf("scale %v: IsMirrored is %v, expected %v", scale, actual, expected)
		}
	}
	random := rand.New(rand.NewPCG(3, 1))
	for range 200 {
		if m := newRandomAffine(random); IsMirrored(&m) != (m.Det() < 0) {
			t.Fatalf("IsMirrored is %v for determinant %v", IsMirrored(&m), m.Det())
		}
	}
}

func TestComputeAngleReturnsDegreesAtVertex(t *testing.T) {
	vertex := mgl64.Vec3{1, 2, 3}
	for direction, expected := range map[mgl64.Vec3]float64{
		{5, 0, 0}: 0, {1, 0, 1}: 45, {1, -math.Sqrt(3), 0}: 60, {0, 7, 0}: 90, {-1, 1, 0}: 135, {-1, 0, 0}: 180,
		{1, 1e-9, 0}: 1e-9 * 180 / math.Pi, // an arccosine would return 0
		{}:           0,
	} {
		actual := ComputeAngle(vertex.Add(mgl64.Vec3{2, 0, 0}), vertex, vertex.Add(direction))
		if !(math.Abs(actual-expected) < 1e-12) {
			t.Errorf("angle from +X to %v is %v, expected %v", direction, actual, expected)
		}
	}
}
