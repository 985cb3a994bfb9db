package texture

import "orbitviewer/internal/scene"

const (
	// minPooledTextureCount is the minimum number of equal-sized textures for which a texture array is faster than separate
	// bindings.
	minPooledTextureCount = 64
	maxPooledSize         = 512     // maximum width and height of a pooled texture, in texels
	maxLayerCount         = 256     // the minimum value of GL_MAX_ARRAY_TEXTURE_LAYERS that OpenGL 3.0 guarantees
	maxPooledTexelCount   = 4 << 20 // per array; limited because one worker decodes all layers, and all are uploaded at the same mip level
)

// PoolTextures combines small textures of equal size and colour space into texture arrays, so that their materials can share a
// draw call. It skips texture i if isExcluded[i] is set. newIndices maps each old texture index to the new index. The layers of
// an array are in the order of the old indices.
func (p *Plan) PoolTextures(isExcluded []bool) (newIndices []int) {
	type poolKey struct {
		width, height int
		isSRGB        bool
	}
	getKey := func(spec *Spec) poolKey { return poolKey{spec.Width, spec.Height, spec.IsSRGB} }
	isCandidate := func(index int, spec *Spec) bool {
		return !isExcluded[index] && !spec.IsArray && max(spec.Width, spec.Height) <= maxPooledSize
	}
	textures, candidateCounts, currentArrayIndices := p.Textures, map[poolKey]int{}, map[poolKey]int{}
	for i := range textures {
		if isCandidate(i, &textures[i]) {
			candidateCounts[getKey(&textures[i])]++
		}
	}
	p.Textures, newIndices = nil, make([]int, len(textures))
	layers := make([]int, len(textures))
	for i, spec := range textures {
		key := getKey(&spec)
		if !isCandidate(i, &spec) || candidateCounts[key] < minPooledTextureCount {
			newIndices[i] = p.addTexture(spec)
			continue
		}
		index, exists := currentArrayIndices[key]
		if !exists || len(p.Textures[index].Images) == min(maxLayerCount, maxPooledTexelCount/(spec.Width*spec.Height)) {
			index = p.addTexture(Spec{IsArray: true, IsSRGB: spec.IsSRGB, Channels: scene.RGB | scene.A, Width: spec.Width, Height: spec.Height})
			currentArrayIndices[key] = index
		}
		array := &p.Textures[index]
		newIndices[i], layers[i] = index, len(array.Images)
		array.Images, array.Slots = append(array.Images, spec.Images[0]), append(array.Slots, spec.Slots[0])
	}
	for material := range p.Bindings {
		for slot, binding := range &p.Bindings[material] {
			if binding.Texture != scene.None {
				p.Bindings[material][slot] = Binding{newIndices[binding.Texture], binding.Unit, binding.Layer + layers[binding.Texture]}
			}
		}
	}
	return newIndices
}

// GetByteCount returns the approximate size of the texture as RGBA8: 4 bytes per texel, times 4/3 for the mip chain.
func (s *Spec) GetByteCount() int { return s.Width * s.Height * len(s.Images) * 16 / 3 }

// GetByteCount returns the sum of Spec.GetByteCount over all textures.
func (p *Plan) GetByteCount() (byteCount int) {
	for i := range p.Textures {
		byteCount += p.Textures[i].GetByteCount()
	}
	return byteCount
}
