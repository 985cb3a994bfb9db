package raycast

import (
	"context"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/scene"
)

// minBlendedAlpha is the alpha below which a blended surface is invisible, and therefore not hit.
const minBlendedAlpha = 0.02

// AlphaDecoder returns the alpha of Model.Images[imageIndex], or nil if the image cannot be decoded.
type AlphaDecoder func(imageIndex int) *scene.AlphaMap

// decodeAlphaMaps returns the alpha maps of the base colour textures of masked and blended materials, by image index.
func decodeAlphaMaps(ctx context.Context, model *scene.Model, decodeAlpha AlphaDecoder) []*scene.AlphaMap {
	isNeeded, alphaMaps := make([]bool, len(model.Images)), make([]*scene.AlphaMap, len(model.Images))
	for i := range model.Materials {
		if m := &model.Materials[i]; m.AlphaMode != scene.Opaque && m.Textures[scene.BaseColorMap].Image != scene.None {
			isNeeded[m.Textures[scene.BaseColorMap].Image] = true
		}
	}
	parallel.ForEachInBackground(len(alphaMaps), func(i int) {
		if isNeeded[i] && ctx.Err() == nil {
			alphaMaps[i] = decodeAlpha(i)
		}
	})
	return alphaMaps
}

// alphaTest rejects the hits at which a material is transparent. The zero value accepts every hit.
type alphaTest struct {
	material *scene.Material
	alphaMap *scene.AlphaMap // nil without a base colour texture
	minAlpha float32
}

func (r *Raycaster) newAlphaTest(material *scene.Material, filter *Filter) alphaTest {
	test := alphaTest{material: material}
	switch {
	case material.AlphaMode == scene.Mask && !filter.IgnoresAlphaMask:
		test.minAlpha = material.AlphaCutoff
	case material.AlphaMode == scene.Blend && !filter.IgnoresAlphaBlend:
		test.minAlpha = minBlendedAlpha
	default:
		return alphaTest{}
	}
	if imageIndex := material.Textures[scene.BaseColorMap].Image; imageIndex != scene.None {
		test.alphaMap = r.alphaMaps[imageIndex]
	}
	return test
}

// acceptsHit reports whether the alpha at a point of element is at least minAlpha. weights contains the point's barycentric
// coordinates.
func (t *alphaTest) acceptsHit(primitive *scene.Primitive, element int, weights mgl64.Vec3) bool {
	if t.material == nil {
		return true
	}
	geometry, texture := primitive.GetGeometry(), &t.material.Textures[scene.BaseColorMap]
	isTextured := t.alphaMap != nil && texture.UVSet < len(geometry.UVs) && geometry.UVs[texture.UVSet] != nil
	var uv mgl32.Vec2
	var alpha float32
	verticesPerElement := primitive.Topology.GetVerticesPerElement()
	for i := range verticesPerElement {
		vertex, weight := int(geometry.GetVertexIndex(element*verticesPerElement+i)), float32(weights[i])
		alpha += weight * getVertexAlpha(geometry, vertex)
		if isTextured {
			uv = uv.Add(geometry.UVs[texture.UVSet][vertex].Mul(weight))
		}
	}
	if isTextured {
		alpha *= t.alphaMap.SampleAlpha(texture, uv)
	}
	const roundingTolerance = 1e-6 // the weights sum to 1 only approximately
	return alpha*t.material.BaseColor[3] >= t.minAlpha-roundingTolerance
}

func getVertexAlpha(geometry *scene.Geometry, vertex int) float32 {
	switch {
	case geometry.Colors != nil:
		return geometry.Colors[vertex][3]
	case geometry.ByteColors != nil:
		return float32(geometry.ByteColors[vertex][3]) / 255
	}
	return 1
}
