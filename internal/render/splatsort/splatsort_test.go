package splatsort

import (
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/scene"
)

func TestSorterOrdersAndCullsAllInstances(t *testing.T) {
	small, large := scene.PackSplatShape(mgl32.Vec3{0.01}, mgl32.Vec4{}), scene.PackSplatShape(mgl32.Vec3{2}, mgl32.Vec4{})
	cloud := &batch.SplatCloud{
		Geometry: &scene.Geometry{
			Positions: []mgl32.Vec3{{0, 0, 4}, {9, 0, 2}, {-7, 0, 3}, {0, 0, -1}},
			Splats:    &scene.SplatCloud{Shapes: []scene.SplatShape{small, small, large, small}},
		},
		LODRadii: []uint16{scene.PackMagnitude(0.5), scene.PackMagnitude(0.5), scene.PackMagnitude(2), scene.PackMagnitude(0.01)},
	}
	instances := []Instance{
		{Cloud: cloud, ToView: [3]mgl32.Vec4{{1}, {1: 1}, {2: 1}}, Scale: 1},
		{Cloud: cloud, ToView: [3]mgl32.Vec4{{1}, {1: 1}, {2: 1, 3: -1.5}}, Scale: 1, FirstIndex: 4},
	}
	var sorter Sorter
	for name, c := range map[string]struct {
		view     View
		expected []uint32
	}{
		"by distance":     {View{IsPerspective: true}, []uint32{1, 5, 2, 6, 0, 4, 7, 3}},
		"by signed depth": {View{}, []uint32{0, 2, 4, 1, 6, 5, 3, 7}},
		"in the frustum":  {View{IsPerspective: true, CullsFrustum: true, FrustumSlope: mgl32.Vec2{1, 1}}, []uint32{2, 6, 0, 4}},
		"with a LOD":      {View{IsPerspective: true, LODSlope: 0.02}, []uint32{2, 6, 4}},
	} {
		sorter.Start(c.view, instances)
		if result, isDone := sorter.Wait(time.Minute); !isDone || sorter.IsRunning() || !slices.Equal(result.Order, c.expected) {
			t.Errorf("%s: order %v, expected %v", name, result.Order, c.expected)
		}
	}
}
