package gpu

import "slices"

// TexturePool caches released textures, so that render passes can reuse them as attachments.
type TexturePool struct {
	Device       *Device
	idleTextures []idleTexture
}

type idleTexture struct {
	Texture
	trimCount int // number of Trim calls since the texture was released
}

// Acquire returns a pooled or new texture that matches desc. Its content is undefined.
func (p *TexturePool) Acquire(desc TextureDesc) Texture {
	// Prefer the most recently released texture, so that surplus textures remain idle and Trim frees them.
	for i, candidate := range slices.Backward(p.idleTextures) {
		if candidate.TextureDesc == desc {
			p.idleTextures = slices.Delete(p.idleTextures, i, i+1)
			return candidate.Texture
		}
	}
	return p.Device.NewTexture(desc)
}

// Release returns texture to the pool, and zeroes its handle. It ignores an unallocated texture.
func (p *TexturePool) Release(texture *Texture) {
	if texture.IsAllocated() {
		p.idleTextures, *texture = append(p.idleTextures, idleTexture{Texture: *texture}), Texture{}
	}
}

// Trim frees the textures that have been idle for more than maxTrimCount calls of Trim.
func (p *TexturePool) Trim(maxTrimCount int) {
	for i := range p.idleTextures {
		if p.idleTextures[i].trimCount++; p.idleTextures[i].trimCount > maxTrimCount {
			p.Device.DeleteTexture(&p.idleTextures[i].Texture)
		}
	}
	p.idleTextures = slices.DeleteFunc(p.idleTextures, func(t idleTexture) bool { return t.id == 0 })
}
