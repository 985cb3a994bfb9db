package tangent

import (
	"context"
	"math"
	"sync"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/scene"
)

// Mapping describes how a texture is mapped to a surface: its UV set, and the linear part of its UV transform.
type Mapping struct {
	UVSet      int
	Direction  mgl64.Vec2 // unit vector in the UV set along which the texture's U increases
	IsMirrored bool
}

// NewMapping returns the mapping of texture. isValid is false if its transform is singular.
func NewMapping(texture *scene.Texture) (mapping Mapping, isValid bool) {
	scaleU, scaleV := float64(texture.Scale[0]), float64(texture.Scale[1])
	if scaleU == 0 || scaleV == 0 {
		return mapping, false
	}
	// This is the first column of the inverse of KHR_texture_transform's matrix.
	sine, cosine := math.Sincos(float64(texture.Rotation))
	u, v := cosine/scaleU, sine/scaleV
	length := math.Hypot(u, v)
	return Mapping{texture.UVSet, mgl64.Vec2{u / length, v / length}, scaleU*scaleV < 0}, true
}

// Generator generates missing tangents for the primitives of one model. It is safe for concurrent use.
type Generator struct {
	model      *scene.Model
	isAnimated map[scene.Target]bool // the TextureRotation targets of all clips

	mutex   sync.Mutex
	results map[inputKey]cachedResult // one result per distinct input, shared by primitives with the same accessors
}

type inputKey struct {
	mapping   Mapping
	addresses string // the address of every slice of the geometry, followed by its counts
}

type cachedResult struct {
	source   *scene.Geometry // retained so that the allocator cannot reuse the addresses in the key
	generate func() (*scene.Geometry, error)
}

// NewGenerator returns a generator for model.
func NewGenerator(model *scene.Model) *Generator {
	generator := &Generator{model: model, isAnimated: map[scene.Target]bool{}, results: map[inputKey]cachedResult{}}
	for _, clip := range model.Clips {
		for i := range clip.Channels {
			if target := clip.Channels[i].Target; target.Field == scene.TextureRotation {
				generator.isAnimated[target] = true
			}
		}
	}
	return generator
}

// EnsureTangents returns a copy of g with generated tangents if g has none and a material of primitive needs them.
// Otherwise it returns g. g is the decoded geometry of primitive.
func (generator *Generator) EnsureTangents(ctx context.Context, budget topology.MemoryBudget, primitive *scene.Primitive, g *scene.Geometry) (*scene.Geometry, error) {
	// Flat-shaded triangles have no tangents in common, so the shader's per-triangle tangents are sufficient.
	if primitive.Topology != scene.Triangles || g.Tangents != nil || g.Normals == nil || g.UVs == nil {
		return g, nil
	}
	mapping, isNeeded := generator.selectMapping(primitive, g)
	if !isNeeded {
		return g, nil
	}
	key := newInputKey(*g, mapping)
	generator.mutex.Lock()
	result, found := generator.results[key]
	if !found {
		result = cachedResult{g, sync.OnceValues(func() (*scene.Geometry, error) { return Generate(ctx, budget, g, mapping) })}
		generator.results[key] = result
	}
	generator.mutex.Unlock()
	return result.generate()
}

func newInputKey(g scene.Geometry, mapping Mapping) inputKey {
	addresses := []uintptr{uintptr(unsafe.Pointer(unsafe.SliceData(g.Indices)))}
	for _, a := range listAttributes(&g) {
		addresses = append(addresses, a.address)
	}
	return inputKey{mapping, string(memory.ToBytes(append(addresses, uintptr(len(g.Positions)), uintptr(len(g.Indices)), uintptr(len(g.UVs)), uintptr(len(g.Joints)))))}
}

// selectMapping returns the texture mapping from which to generate the tangents of primitive. A single tangent attribute
// cannot represent variants with different mappings, or an animated texture rotation; isNeeded is then false, and the
// shader derives the tangents.
func (generator *Generator) selectMapping(primitive *scene.Primitive, g *scene.Geometry) (selected Mapping, isNeeded bool) {
	for _, material := range primitive.ListMaterials() {
		m := &generator.model.Materials[material]
		slot, found := findTangentSlot(m, g)
		if !found {
			continue
		}
		mapping, isValid := NewMapping(&m.Textures[slot])
		if !isValid || isNeeded && mapping != selected || generator.isAnimated[scene.Target{Field: scene.TextureRotation, Index: material, Slot: slot}] {
			return Mapping{}, false
		}
		selected, isNeeded = mapping, true
	}
	return selected, isNeeded
}

// findTangentSlot returns the texture slot that defines the tangent space of m on g. An anisotropic material needs a
// tangent space even without a texture.
func findTangentSlot(m *scene.Material, g *scene.Geometry) (slot scene.Slot, found bool) {
	hasUVs := func(slot scene.Slot) bool {
		return m.Textures[slot].UVSet < len(g.UVs) && g.UVs[m.Textures[slot].UVSet] != nil
	}
	for _, slot := range [...]scene.Slot{scene.NormalMap, scene.AnisotropyMap, scene.ClearcoatNormalMap} {
		if m.Textures[slot].Image != scene.None && hasUVs(slot) {
			return slot, true
		}
	}
	return scene.AnisotropyMap, m.Features&scene.Anisotropy != 0 && hasUVs(scene.AnisotropyMap)
}
