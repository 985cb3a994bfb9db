package resource

import (
	"math"
	"math/bits"
	"runtime"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/loader/texture"
	"orbitviewer/internal/render/view"
	"orbitviewer/internal/scene"
)

const (
	// If ResidencyPolicy.IsInteractive is set, and a model's textures exceed neither maxFullyResidentByteCount nor the
	// texture budget, every mip level is resident. No texture is then decoded twice.
	maxFullyResidentByteCount = 256 << 20
	// defaultTextureBudget is the texture budget in bytes if the driver does not report its memory size.
	defaultTextureBudget = 2 << 30
	// minResidentSize selects the finest resident mip level of a texture that is out of view: the smallest level whose
	// larger dimension is at least minResidentSize texels. When the texture comes into view, that level is sampled
	// until a finer level has been decoded.
	minResidentSize = 64
)

// ResidencyPolicy controls which mip levels of a model's textures are resident on the GPU.
type ResidencyPolicy struct {
	IsInteractive bool // the camera is expected to move, so all levels are resident if the model's textures are small enough
	IsExact       bool // every level that the view samples is resident, even if that exceeds the budget
}

type residencyState struct {
	key           residencyKey
	levels        []int // indexed by texture: the finest level that should be resident
	results       chan decodeResult
	decodingCount int
}

type residencyKey struct {
	view    view.View
	pose    poseKey
	variant int
	policy  ResidencyPolicy
}

type decodeResult struct {
	index  int
	pixels *texture.Pixels
}

func (s *residencyState) getLevel(index int) int {
	if s.levels == nil {
		return 0
	}
	return s.levels[index]
}

func (m *Model) getTextureBudget() int {
	if byteCount := m.Context.Device.VideoMemoryByteCount; byteCount > 0 {
		return byteCount / 2
	}
	return defaultTextureBudget
}

// SelectTextureLevels selects, for each texture, the finest mip level that v can sample with the given material
// variant. Unless policy.IsExact is set, it then selects coarser levels until they fit the texture budget. Call
// UpdatePose first.
func (m *Model) SelectTextureLevels(v *view.View, variant int, policy ResidencyPolicy) {
	s, specs := &m.residency, m.texturePlan.Textures
	key := residencyKey{*v, m.lastPoseKey, variant, policy}
	if key == s.key || policy.IsInteractive && m.texturePlan.GetByteCount() <= min(maxFullyResidentByteCount, m.getTextureBudget()) {
		return
	}
	if s.key = key; s.levels == nil {
		s.levels, s.results = make([]int, len(specs)), make(chan decodeResult, len(specs))
	}
	for i := range specs {
		s.levels[i] = max(bits.Len(uint(max(specs[i].Width, specs[i].Height)/minResidentSize))-1, 0)
	}
	for _, r := range m.Renderables {
		m.requireTextureLevels(r, v, r.Primitive.GetMaterial(variant))
	}
	for bias := 0; !policy.IsExact && bias < 16 && m.countTextureBytes(s.getLevel) > m.getTextureBudget(); bias++ {
		for i := range s.levels {
			s.levels[i]++
		}
	}
}

// requireTextureLevels updates residencyState.levels for each texture that r samples, if v needs a finer mip level than
// the selected one. All materials of a merged batch use the same textures, so one materialIndex is sufficient.
func (m *Model) requireTextureLevels(r *Renderable, v *view.View, materialIndex int) {
	material, source := &m.Materials[materialIndex], &m.lastPoseKey.pose.Materials[materialIndex]
	pixelSize := math.Inf(1) // in object space
	for i := 0; i < len(r.Instances) && material.bindings != nil; i++ {
		inst := &r.Instances[i]
		// An alpha texture affects the shadow of an object even when the object is out of view.
		if depth, isVisible := v.TestSphere(&inst.Center, inst.Radius); isVisible || source.AlphaMode != scene.Opaque {
			pixelSize = min(pixelSize, v.GetPixelSize(depth-inst.Radius)/inst.Scale)
		}
	}
	for _, binding := range material.bindings {
		spec, reference := &m.texturePlan.Textures[binding.textureIndex], &source.Textures[binding.slot]
		uvScale := min(math.Abs(float64(reference.Scale[0])), math.Abs(float64(reference.Scale[1])))
		if reference.Sampler.NoMipmaps {
			uvScale = 0
		}
		// The division by 2 is a safety margin for the corners of a wide-angle view, and for the driver's approximation
		// of the pixel footprint.
		texelsPerPixel := pixelSize * r.minUVDensity * uvScale * float64(min(spec.Width, spec.Height)) / 2
		if level := &m.residency.levels[binding.textureIndex]; !math.IsInf(pixelSize, 1) {
			*level = min(*level, max(math.Ilogb(max(texelsPerPixel, 1)), 0))
		}
	}
}

func (m *Model) countTextureBytes(getLevel func(index int) int) (byteCount int) {
	for i := range m.textures {
		size := m.texturePlan.Textures[i].GetByteCount() >> (2 * getLevel(i))
		if m.textures[i].Format.IsCompressed() {
			size /= 4
		}
		byteCount += size
	}
	return byteCount
}

// CountResidentTextureBytes estimates the GPU memory of the model's textures.
func (m *Model) CountResidentTextureBytes() int {
	return m.countTextureBytes(func(i int) int { return m.textures[i].firstLevel })
}

// UpdateResidency uploads the textures whose background decode has finished. It starts a decode for each texture that
// needs finer mip levels, or whose finest levels must be evicted. If isBlocking is set, it returns only when no decode
// remains. It reports whether any decode is in progress.
func (m *Model) UpdateResidency(isBlocking bool) (isPending bool) {
	for s := &m.residency; s.levels != nil; {
		m.startTextureDecodes()
		if s.decodingCount == 0 || !isBlocking && len(s.results) == 0 {
			break
		}
		result := <-s.results
		if s.decodingCount--; result.pixels != nil {
			m.UploadTexture(result.index, result.pixels, func() {})
		}
	}
	return m.residency.decodingCount > 0
}

func (m *Model) startTextureDecodes() {
	s := &m.residency
	// Levels that the view no longer needs are evicted only if the textures would otherwise exceed the budget.
	mustEvict := m.countTextureBytes(func(i int) int { return min(m.textures[i].firstLevel, s.levels[i]) }) > m.getTextureBudget()
	for i := range m.textures {
		t, level := &m.textures[i], s.levels[i]
		needsFinerLevel := level < t.firstLevel && 2*max(t.Width, t.Height) <= m.Context.Device.MaxTextureSize
		canEvictLevel := level > t.firstLevel && t.LevelCount > 1 && (!t.Format.IsCompressed() || (t.Width|t.Height)%(2*gpu.BlockSize) == 0)
		if t.IsAllocated() && !t.isDecoding && (needsFinerLevel || mustEvict && canEvictLevel) && s.decodingCount < runtime.GOMAXPROCS(0) {
			t.isDecoding, s.decodingCount = true, s.decodingCount+1
			go decodeTexture(m.texturePlan, i, s.results, m.Context.Wake)
		}
	}
}

func decodeTexture(plan *texture.Plan, index int, results chan<- decodeResult, wake func()) {
	if results <- (decodeResult{index, plan.Decode(index)}); wake != nil {
		wake()
	}
}
