package animation

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

func TestHullPointsApproximateTheConvexHull(t *testing.T) {
	random, geometry := rand.New(rand.NewPCG(1, 2)), &scene.Geometry{}
	for range 30_000 {
		direction := mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Normalize()
		geometry.Positions = append(geometry.Positions, scene.ToFloat32(direction))
	}
	geometry.Positions[0] = mgl32.Vec3{100, 0, 0} // outside the bounds
	geometry.Bounds = scene.ComputeBounds(geometry.Positions)
	node, primitive := scene.NewNode(""), &scene.Primitive{Topology: scene.Points}
	primitive.Publish(geometry)
	node.Mesh, node.Translation = 0, mgl64.Vec3{0, 5, 0}
	pose := NewPose(&scene.Model{Nodes: []scene.Node{node}, Meshes: []scene.Mesh{{Primitives: []*scene.Primitive{primitive}}}, Scenes: []scene.Scene{{Roots: []int{0}}}})
	points := pose.AppendHullPoints(nil, scene.Box{Min: mgl64.Vec3{-1, 4, -1}, Max: mgl64.Vec3{1, 6, 1}})
	for range 100 {
		direction, support := mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Normalize(), 0.0
		for _, point := range points {
			support = max(support, point.Sub(node.Translation).Dot(direction))
		}
		if support < 0.96 || support > 1.001 || len(points) > 5000 {
			t.Fatalf("%d points have the support distance %v along %v, expected at most 5000 points and a distance of 1", len(points), support, direction)
		}
	}
}
