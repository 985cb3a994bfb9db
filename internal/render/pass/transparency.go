package pass

import (
	"image"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/drawlist"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/scene"
)

const (
	// maxLayerCount is the maximum number of depth-peeled layers. The last layer includes all nearer surfaces, which
	// are sorted only approximately.
	maxLayerCount = 64
	// peelTolerance is the depth difference below which surfaces are treated as coplanar and share a layer. It equals
	// 16 steps of a 24-bit depth buffer.
	peelTolerance = 1.0 / (1 << 20)
	// maxSoftwarePeelElementCount is the number of blended elements (triangles, lines and points) above which a still
	// frame on a software rasteriser sorts triangles instead of depth peeling. Peeling draws every triangle twice per
	// layer, and the triangles of such a dense model are small enough for sorting to be nearly exact.
	maxSoftwarePeelElementCount = 100_000
	// refractionTileMargin is the assumed maximum sampling distance of refraction and blur, in pixels.
	refractionTileMargin = 256
)

// transparencyPass draws transmissive and translucent surfaces. If usesDepthPeeling is true, it uses depth peeling,
// which orders up to maxLayerCount layers per sample. Otherwise it sorts the geometry, and transmissive surfaces are
// not visible through each other.
var transparencyPass = Pass{
	Name: "transparency",
	IsEnabled: func(p *Params) bool {
		return p.Model != nil && (hasTransmission(p) || countBlendedElements(p) > 0)
	},
	DeclareRequirements: func(p *Params, r *Requirements) {
		if r.IsApproximate = true; hasTransmission(p) {
			r.NeedsRadiance, r.TileMargin = true, max(r.TileMargin, refractionTileMargin)
			r.CoversBackground = r.CoversBackground || p.Model.HasRoughTransmission // rough transmission blurs pixels from far outside the model's bounds
		}
	},
	Execute: func(f *Frame) error {
		draws := f.List.GetQueues(drawlist.TransmissiveQueue, drawlist.BlendedQueue)
		if len(draws) == 0 {
			return nil
		}
		margin := int(f.Settings.PointSize*f.PixelRatio*f.ResolutionScale) + 2
		layers := layerRenderer{Frame: f, rect: f.View.ComputeScreenBounds(drawlist.ComputeBounds(draws)).Inset(-margin).Intersect(f.target.Bounds())}
		defer f.device.BeginPass(gpu.PassDesc{Target: f.target})
		defer f.context.Pool.Release(&layers.transmissionBuffer)
		if f.usesDepthPeeling() {
			return layers.drawPeeledLayers()
		}
		return layers.drawSortedSurfaces()
	},
}

func hasTransmission(p *Params) bool {
	_, flags := program.ReduceForView(p.Settings.View, scene.Opaque, scene.Transmission)
	return p.Model.HasTransmission && flags != 0
}

func countBlendedElements(p *Params) int {
	if alphaMode, _ := program.ReduceForView(p.Settings.View, scene.Blend, 0); p.Model == nil || alphaMode != scene.Blend {
		return 0
	}
	return p.Model.BlendedElementCount
}

func (f *Frame) exceedsPeelElementLimit() bool {
	return f.device.IsSoftware && countBlendedElements(&f.Params) > maxSoftwarePeelElementCount
}

func (f *Frame) usesDepthPeeling() bool {
	return f.IsStill && !f.exceedsPeelElementLimit() && !f.hasSingleLayer()
}

// hasSingleLayer reports whether the only transparent draw is one transmissive object. An object's back faces are not
// visible through its transmissive front faces, so a single object needs no depth peeling.
func (f *Frame) hasSingleLayer() bool {
	draws := f.List.GetQueues(drawlist.TransmissiveQueue, drawlist.BlendedQueue)
	return len(draws) == 1 && draws[0].Queue == drawlist.TransmissiveQueue && draws[0].IsSingleObject() &&
		f.Pose.Materials[draws[0].MaterialIndex].AlphaMode != scene.Blend
}

func (f *Frame) newTransparentSubmission() drawlist.Submission {
	s := f.newSubmission(program.ModeShaded)
	s.AlphaFilter, s.Pipeline.Blend, s.Pipeline.DepthWrite = drawlist.TranslucentFragments, gpu.BlendOver, false
	if f.usesDepthPeeling() {
		s.Style.IsPeeled, s.Style.IsMultisampled = true, f.SampleCount > 0
	}
	return s
}

// layerRenderer is the state of one transparency pass.
type layerRenderer struct {
	*Frame
	rect               image.Rectangle // the screen bounds of the layers that remain to be drawn
	transmissionBuffer gpu.Texture     // the radiance behind the transmissive surfaces
}

func (l *layerRenderer) hasTransmissiveDraws() bool {
	return len(l.List.GetQueues(drawlist.TransmissiveQueue, drawlist.TransmissiveQueue)) > 0
}

func (l *layerRenderer) drawSortedSurfaces() error {
	transmissive, blended := l.List.GetQueues(drawlist.TransmissiveQueue, drawlist.TransmissiveQueue), l.List.GetQueues(drawlist.BlendedQueue, drawlist.BlendedQueue)
	s := l.newTransparentSubmission()
	s.DrawsBackFacesFirst = true
	if err := l.List.Submit(blended, &s); err != nil || len(transmissive) == 0 {
		return err
	}
	l.createTransmissionBuffer()
	l.device.BeginPass(gpu.PassDesc{Target: l.target})
	transmissiveSubmission := l.newTransparentSubmission()
	transmissiveSubmission.Pipeline.DepthWrite, transmissiveSubmission.Pipeline.Stencil = true, gpu.StencilMark
	if err := l.submitTransmissiveDraws(&transmissiveSubmission); err != nil {
		return err
	}
	// The transmissive draws have overwritten any blended surface in front of them, so draw the blended surfaces again
	// at the pixels that the transmissive draws marked in the stencil buffer.
	s.Pipeline.Stencil = gpu.StencilTestMarked
	return l.List.Submit(blended, &s)
}

// submitTransmissiveDraws draws the transmissive surfaces. A surface samples the colour behind it from the transmission
// buffer, so it is drawn without blending unless its alpha mode is scene.Blend.
func (l *layerRenderer) submitTransmissiveDraws(s *drawlist.Submission) error {
	draws := l.List.GetQueues(drawlist.TransmissiveQueue, drawlist.TransmissiveQueue)
	for i, d := range draws {
		if s.Pipeline.Blend = gpu.BlendNone; l.Pose.Materials[d.MaterialIndex].AlphaMode == scene.Blend {
			s.Pipeline.Blend = gpu.BlendOver
		}
		if err := l.List.Submit(draws[i:i+1], s); err != nil {
			return err
		}
	}
	return nil
}

// drawPeeledLayers draws the layers from back to front, with two passes per layer. For each sample, the first pass finds the
// farthest fragment that is nearer than the previous layer. The second pass shades the fragments at that depth.
func (l *layerRenderer) drawPeeledLayers() error {
	var layers [2]gpu.RenderTarget // the depth and the object IDs of the last two layers
	for i := range layers {
		layers[i] = gpu.NewRenderTarget(gpu.Texture{}, l.acquireTexture(gpu.Depth24, l.SampleCount))
		defer l.releaseTarget(&layers[i])
		if l.hasTransmissiveDraws() {
			layers[i].Color[0] = l.acquireTexture(gpu.RGBA8, l.SampleCount)
		}
	}
	// The negative offset treats a transparent surface that is coplanar with an opaque surface as in front of it.
	previous, offset := l.target.Depth, float32(-peelTolerance)
	for layer := range maxLayerCount {
		target := l.target
		target.Depth = layers[layer%2].Depth
		l.device.BindTexture(program.PreviousLayerUnit, previous, l.context.NearestSampler)
		if hasLayer, err := l.renderLayerDepth(layers[layer%2], offset); !hasLayer || err != nil {
			return err
		}
		if layer == 0 && l.hasTransmissiveDraws() {
			l.createTransmissionBuffer()
		} else if l.hasTransmissiveDraws() {
			l.updateTransmissionBuffer(layers[layer%2].Color[0], layers[1-layer%2].Color[0])
		}
		if err := l.reportPixelWork(l.rect.Size()); err != nil {
			return err
		}
		if layer > 0 {
			l.shrinkRectToLayer(target.Depth)
		}
		s := l.newTransparentSubmission()
		s.DepthBias, s.PeelOffset, s.Pipeline.DepthTest = peelTolerance, offset, gpu.DepthGreaterEqual
		if layer == maxLayerCount-1 {
			s.Pipeline.DepthTest = gpu.DepthDisabled
		}
		l.device.BeginPass(gpu.PassDesc{Target: target, Scissor: l.rect})
		if err := l.List.Submit(l.List.GetQueues(drawlist.BlendedQueue, drawlist.BlendedQueue), &s); err != nil {
			return err
		}
		if err := l.submitTransmissiveDraws(&s); err != nil {
			return err
		}
		previous, offset = target.Depth, peelTolerance
	}
	return nil
}

// renderLayerDepth renders the depth and object IDs of the next layer into target. It reports whether the layer covers any
// sample. Uncovered samples get depth 0 and object ID 0.
func (l *layerRenderer) renderLayerDepth(target gpu.RenderTarget, offset float32) (hasLayer bool, err error) {
	s := l.newSubmission(program.ModeDepth)
	if l.hasTransmissiveDraws() {
		s.Style.Mode = program.ModeObjectID
	}
	s.Style.IsPeeled, s.Style.IsMultisampled, s.PeelOffset = true, l.SampleCount > 0, offset
	s.AlphaFilter, s.Pipeline.DepthTest = drawlist.TranslucentFragments, gpu.DepthGreaterEqual
	l.device.BeginPass(gpu.PassDesc{Target: target, Scissor: l.rect, ClearsDepth: true, ClearsColor: l.hasTransmissiveDraws()})
	l.device.BeginQuery(&l.peelQuery, gpu.AnySamplesPassed)
	err = l.List.Submit(l.List.GetQueues(drawlist.TransmissiveQueue, drawlist.BlendedQueue), &s)
	l.device.EndQuery(gpu.AnySamplesPassed)
	return err == nil && l.peelQuery.GetResult() != 0, err
}

// shrinkRectToLayer reduces l.rect to the bounds of the tileSize × tileSize pixel tiles that the layer with the given
// depth texture covers. Every later layer is within those bounds.
func (l *layerRenderer) shrinkRectToLayer(depth gpu.Texture) {
	const tileSize = 8
	gridSize := l.rect.Size().Add(image.Pt(tileSize-1, tileSize-1)).Div(tileSize)
	grid := l.context.Pool.Acquire(gpu.TextureDesc{Width: gridSize.X, Height: gridSize.Y})
	defer l.context.Pool.Release(&grid)
	l.device.BeginPass(gpu.PassDesc{Target: gpu.NewRenderTarget(grid, gpu.Texture{})})
	l.device.BindTexture(0, depth, l.context.NearestSampler)
	l.drawFullscreen(l.getLayerPassKey("coverage"), gpu.Pipeline{}, mgl32.Vec4{float32(l.rect.Min.X), float32(l.rect.Min.Y), float32(l.rect.Max.X - 1), float32(l.rect.Max.Y - 1)}, mgl32.Vec4{tileSize})
	texels, covered := l.device.ReadPixels(grid), image.Rectangle{}
	for i := range gridSize.X * gridSize.Y {
		if x, y := i%gridSize.X*tileSize, i/gridSize.X*tileSize; texels[4*i] != 0 {
			covered = covered.Union(image.Rect(x, y, x+tileSize, y+tileSize))
		}
	}
	if !covered.Empty() {
		l.rect = covered.Add(l.rect.Min).Intersect(l.rect)
	}
}

// getEvenAlignedRect returns l.rect expanded to even coordinates, so that it maps to whole texels at half resolution.
func (l *layerRenderer) getEvenAlignedRect() image.Rectangle {
	return image.Rect(l.rect.Min.X&^1, l.rect.Min.Y&^1, (l.rect.Max.X+1)&^1, (l.rect.Max.Y+1)&^1).Intersect(l.target.Bounds())
}

// createTransmissionBuffer acquires l.transmissionBuffer, and copies the radiance drawn so far into it.
func (l *layerRenderer) createTransmissionBuffer() {
	size, rect := l.View.Size.Div(max(int(l.ResolutionScale), 1)), l.getEvenAlignedRect()
	desc := gpu.TextureDesc{Format: gpu.RGBA16F, Width: size.X, Height: size.Y}
	if l.Model.HasRoughTransmission {
		desc.LevelCount = bits.Len(uint(max(size.X, size.Y)))
	}
	if l.transmissionBuffer = l.context.Pool.Acquire(desc); l.Model.HasRoughTransmission || l.Model.HasVolume {
		rect = l.target.Bounds()
	}
	l.copyTexture(l.transmissionBuffer, l.target.Color[1], rect)
	l.bindTransmissionBuffer()
}

// updateTransmissionBuffer copies the radiance drawn so far to the transmission buffer where the object IDs of the next
// and the previous layer differ. An object's back faces are thus not visible through its front faces. This is correct
// because the material's thickness already models the whole path through the object.
func (l *layerRenderer) updateTransmissionBuffer(nextIDs, previousIDs gpu.Texture) {
	radiance, rect := l.context.Pool.Acquire(gpu.TextureDesc{Format: gpu.RGBA16F, Width: l.transmissionBuffer.Width, Height: l.transmissionBuffer.Height}), l.getEvenAlignedRect()
	defer l.context.Pool.Release(&radiance)
	l.copyTexture(radiance, l.target.Color[1], rect)
	scale := max(int(l.ResolutionScale), 1)
	scissor := image.Rectangle{Min: rect.Min.Div(scale), Max: rect.Max.Div(scale)}
	l.device.BeginPass(gpu.PassDesc{Target: gpu.NewRenderTarget(l.transmissionBuffer, gpu.Texture{}), Scissor: scissor})
	for unit, texture := range [...]gpu.Texture{nextIDs, previousIDs, radiance} {
		l.device.BindTexture(unit, texture, l.context.NearestSampler)
	}
	l.drawFullscreen(l.getLayerPassKey("capture"), gpu.Pipeline{}, mgl32.Vec4{float32(nextIDs.Width), float32(nextIDs.Height)})
	l.bindTransmissionBuffer()
}

func (l *layerRenderer) bindTransmissionBuffer() {
	if l.transmissionBuffer.LevelCount > 1 {
		l.device.GenerateMipmaps(l.transmissionBuffer)
	}
	l.device.BindTexture(program.TransmissionUnit, l.transmissionBuffer, l.context.TrilinearSampler)
}

// getLayerPassKey returns the key of a full-screen program that reads a layer's textures, which may be multisampled.
func (l *layerRenderer) getLayerPassKey(fragment string) program.PassKey {
	key := program.PassKey{Fragment: fragment}
	if l.SampleCount > 0 {
		key.Macro = "MULTISAMPLE"
	}
	return key
}
