package topology

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestWeldNumbersKeysInOrderOfFirstOccurrence(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, keyCount := range []int{0, 1, ChunkIndexCount, 2*ChunkIndexCount + 5} {
		keys := make([]VertexKey, keyCount)
		for i := range keys {
			keys[i] = VertexKey{random.Uint32N(40), random.Uint32N(40), random.Uint32N(40)}
		}
		indices := make([]uint32, keyCount)
		uniqueKeys, err := Weld(t.Context(), unlimitedBudget{}, indices, func(i int) VertexKey { return keys[i] })
		if err != nil {
			t.Fatal(err)
		}
		expectedIndices := map[VertexKey]uint32{}
		for i, key := range keys {
			if _, exists := expectedIndices[key]; !exists {
				expectedIndices[key] = uint32(len(expectedIndices))
			}
			if indices[i] != expectedIndices[key] || uniqueKeys[indices[i]] != key {
				t.Fatalf("keyCount=%d: indices[%d] is %d, expected %d with key %v", keyCount, i, indices[i], expectedIndices[key], key)
			}
		}
		if len(uniqueKeys) != len(expectedIndices) {
			t.Errorf("keyCount=%d: %d unique keys, expected %d", keyCount, len(uniqueKeys), len(expectedIndices))
		}
	}
}

type exhaustedBudget struct{ unlimitedBudget }

var errExhausted = errors.New("budget exhausted")

func (exhaustedBudget) Reserve(int64, string) error { return errExhausted }

func TestWeldReturnsBudgetAndContextErrors(t *testing.T) {
	getKey := func(i int) VertexKey { return VertexKey{uint32(i)} }
	if _, err := Weld(t.Context(), exhaustedBudget{}, make([]uint32, 3), getKey); err != errExhausted {
		t.Errorf("error is %v, expected %v", err, errExhausted)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Weld(ctx, unlimitedBudget{}, make([]uint32, 3), getKey); err != context.Canceled {
		t.Errorf("error is %v, expected %v", err, context.Canceled)
	}
}

func TestWeldPositionsIgnoresSignOfZero(t *testing.T) {
	negativeZero := float32(math.Copysign(0, -1))
	actual, expected := WeldPositions([]mgl32.Vec3{{0, 1, 0}, {1, 0, 0}, {negativeZero, 1, negativeZero}}), []uint32{0, 1, 0}
	if !slices.Equal(actual, expected) {
		t.Errorf("remap is %v, expected %v", actual, expected)
	}
}

func TestGatherSelectsValuesAndPreservesNil(t *testing.T) {
	values := []byte("abc")
	actual := string(Gather(values, []uint32{2, 0, 2})) + " " + string(GatherByKey(values, []VertexKey{{0, 0, 1}, {1, 1, 2}}, 2))
	if expected := "cac bc"; actual != expected {
		t.Errorf("gathered %q, expected %q", actual, expected)
	}
	if actual := Gather[byte](nil, []uint32{0}); actual != nil {
		t.Errorf("gathered %v from nil, expected nil", actual)
	}
}

func TestTriangulationPreservesAreaOfConcavePolygons(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var triangulator Triangulator
	for range 500 {
		vertexCount := 4 + random.IntN(60)
		rotation := mgl32.QuatRotate(random.Float32()*7, mgl32.Vec3{random.Float32(), random.Float32(), random.Float32()}.Normalize())
		var positions []mgl32.Vec3
		var vertices []uint32
		for i := range vertexCount {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(vertexCount))
			positions = append(positions, rotation.Rotate(mgl32.Vec3{float32(cos), float32(sin), 0}.Mul(0.1+random.Float32())))
			vertices = append(vertices, uint32(i))
		}
		var actual, expected float64
		for i, p := range positions {
			expected += float64(p.Cross(positions[(i+1)%vertexCount]).Len()) / 2
		}
		indices, polygon := AppendFan(nil, vertices), Polygon{VertexCount: int32(vertexCount)}
		ReplaceFan(indices, polygon, triangulator.TriangulateConcave(positions, indices, polygon))
		for p := range slices.Chunk(Gather(positions, indices), 3) {
			actual += float64(p[1].Sub(p[0]).Cross(p[2].Sub(p[0])).Len()) / 2
		}
		if math.Abs(actual-expected) > 1e-4 {
			t.Fatalf("vertexCount=%d: area is %v, expected %v", vertexCount, actual, expected)
		}
	}
}
