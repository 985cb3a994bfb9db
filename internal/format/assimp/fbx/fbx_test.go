package fbx

import (
	"slices"
	"testing"

	"orbitviewer/internal/format/assimp/assimptest"
	"orbitviewer/internal/scene"
)

func FuzzRead(f *testing.F) {
	seed := assimptest.NewFBX()
	node, layer := seed.AddNode(0, "a*{", assimptest.Properties{"RotationOrder": 3}), seed.AddClip("clip", 0, 1)
	deformer := seed.AddObject(seed.AddMesh(node, []float64{0, 0, 0}, []int32{^0}), "Deformer", "", "BlendShape")
	seed.AddCurves(layer, node, "Lcl Rotation", assimptest.Curve{Component: "d|X", Seconds: []float64{0, 1}, Values: []float32{0, 90}, Flags: assimptest.Cubic, Slope: 2})
	seed.AddCurves(layer, seed.AddObject(deformer, "Deformer", "shape", "BlendShapeChannel"), "DeformPercent",
		assimptest.Curve{Component: "d|DeformPercent", Seconds: []float64{0, 1}, Values: []float32{0, 100}, Flags: assimptest.Constant})
	for _, content := range []string{seed.EncodeText(), seed.EncodeBinary()} {
		if trackCount := len(Prepare([]byte(content)).Read(new(scene.Report)).Clips[0].Tracks); trackCount != 2 {
			f.Errorf("the seed has %d tracks, expected 2", trackCount)
		}
		f.Add([]byte(content))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, clip := range Prepare(slices.Clone(data)).Read(new(scene.Report)).Clips {
			for _, track := range clip.Tracks {
				if len(track.Transforms)+len(track.Weights) != len(track.Times) || !slices.IsSorted(track.Times) {
					t.Errorf("times %v, %d transforms, %d weights", track.Times, len(track.Transforms), len(track.Weights))
				}
			}
		}
	})
}
