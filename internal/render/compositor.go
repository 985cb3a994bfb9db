package render

import (
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/pass"
	"orbitviewer/internal/render/resource"
	"orbitviewer/internal/render/settings"
)

// frameQuality is a pass.Quality in which neither multisampling nor supersampling is enabled yet. If the frame needs
// anti-aliasing, compositor.prepareFrame enables one of them, unless skipsAntiAliasing is set.
type frameQuality struct {
	pass.Quality
	skipsAntiAliasing bool
}

var (
	fullInteractiveQuality = frameQuality{Quality: pass.Quality{ResolutionScale: 1}}
	stillQuality           = frameQuality{Quality: pass.Quality{ResolutionScale: 1, IsStill: true}}
	finalQuality           = frameQuality{Quality: pass.Quality{ResolutionScale: 1, IsStill: true, OcclusionSampleCount: pass.MaxOcclusionSampleCount}}
)

// compositor renders a frame with one pass.Frame per model, and combines their images.
type compositor struct {
	context   *resource.Context
	scheduler frameScheduler
	frames    [2]*pass.Frame

	// The state that the last prepareFrame call set.
	tile         image.Rectangle
	regions      []viewRegion
	isDifference bool

	pixelDifferences gpu.Texture // per-pixel differences of the two models' images, from the last frame with isDifference set
}

// viewRegion is the part of a frame that shows one model.
type viewRegion struct {
	*pass.Frame
	renderedRect, visibleRect image.Rectangle // in frame pixels; visibleRect is the part of renderedRect that is composited
}

func newCompositor(context *resource.Context, scheduler frameScheduler) *compositor {
	budget := scheduler.getLightingBudget()
	return &compositor{context: context, scheduler: scheduler, frames: [2]*pass.Frame{pass.NewFrame(context, budget), pass.NewFrame(context, budget)}}
}

// prepareFrame divides the frame into one region per visible model, and builds each region's draw list.
func (c *compositor) prepareFrame(params *FrameParams, quality frameQuality) {
	c.tile, c.regions = params.Tile, c.regions[:0]
	c.isDifference = params.Comparison.Model != nil && params.Settings.Comparison == settings.Difference
	fullRect := image.Rectangle{Max: params.Size}
	if c.tile.Empty() {
		c.tile = fullRect
	}
	fullRect.Max.X -= params.RightInset
	if params.Comparison.Model == nil {
		c.addRegion(params, params.ModelInstance, fullRect, fullRect)
	} else {
		c.addComparisonRegions(params, fullRect)
	}
	// Both models of a comparison use the same anti-aliasing method, so that their edges match.
	if params.Settings.AntiAliasing && !quality.skipsAntiAliasing && c.hasRegion(func(f *pass.Frame) bool { return !f.HasOnlySplats() }) {
		canSupersample, elementCount := supersampleScale*max(c.tile.Dx(), c.tile.Dy()) <= c.context.Device.MaxRenderTargetSize, 0
		for _, region := range c.regions {
			if pass.GetRequirements(&region.Params, &region.Requirements); region.Model != nil {
				canSupersample, elementCount = canSupersample && !region.Requirements.HasThinLines, elementCount+region.Model.ElementCount
			}
		}
		quality.Quality = c.scheduler.addAntiAliasing(quality.Quality, canSupersample, elementCount, params.Size.X*params.Size.Y)
	}
	for _, region := range c.regions {
		region.Quality = quality.Quality
		region.Prepare()
	}
}

func (c *compositor) addComparisonRegions(params *FrameParams, fullRect image.Rectangle) {
	left, right := fullRect, fullRect
	switch params.Settings.Comparison {
	case settings.SideBySide:
		left.Max.X, right.Min.X = fullRect.Dx()/2, fullRect.Dx()/2
		c.addRegion(params, params.ModelInstance, left, left)
		c.addRegion(params, params.Comparison, right, right)
		return
	case settings.Wipe:
		left.Max.X = int(params.Settings.WipePosition * float64(fullRect.Dx()))
		right.Min.X = left.Max.X
	}
	c.addRegion(params, params.ModelInstance, fullRect, left)
	c.addRegion(params, params.Comparison, fullRect, right)
}

// addRegion adds a region that renders model with cameraRect as the camera's viewport. Only visibleRect is composited.
// It adds no region if visibleRect is outside c.tile.
func (c *compositor) addRegion(params *FrameParams, model ModelInstance, cameraRect, visibleRect image.Rectangle) {
	region := viewRegion{c.frames[len(c.regions)], cameraRect.Intersect(c.tile), visibleRect.Intersect(c.tile)}
	if region.visibleRect.Empty() {
		return
	}
	region.Params = params.Params
	region.ModelInstance, region.Size, region.Tile = model, cameraRect.Size(), region.renderedRect.Sub(cameraRect.Min)
	if c.isDifference {
		// These features would appear as differences between the models.
		region.Selection, region.Settings.FloorShadow, region.Settings.XRay = nil, false, false
	}
	c.regions = append(c.regions, region)
}

// startPrograms starts compiling the prepared frame's shader programs, and reports whether all are ready.
func (c *compositor) startPrograms() (isReady bool) {
	isReady = true
	for _, region := range c.regions {
		isReady = region.StartPrograms() && isReady
	}
	return isReady
}

// precompileFrame starts compiling the programs of a frame.
func (c *compositor) precompileFrame(params *FrameParams, quality frameQuality) {
	quality.IsCompileOnly = true
	c.prepareFrame(params, quality)
	c.startPrograms()
}

// renderFrame renders params.Tile, or the whole frame if that is empty. The caller releases the returned texture to
// c.context.Pool. The checkpoint callback, if not nil, is called after each draw with the draw's estimated cost in
// indices. It may suspend the frame, or cancel it by returning an error.
func (c *compositor) renderFrame(params *FrameParams, quality frameQuality, checkpoint func(work int) error) (result gpu.Texture, err error) {
	// Pooled textures are freed when they have been unused for more than this number of frames. A single frame of
	// another size, such as a screenshot, therefore does not free the window's render targets.
	const maxIdleFrameCount = 2
	if c.prepareFrame(params, quality); quality.IsStill {
		c.startPrograms()
	}
	var images [2]gpu.Texture
	for i := 0; i < len(c.regions) && err == nil; i++ {
		c.regions[i].Checkpoint = checkpoint
		images[i], err = c.regions[i].Execute()
	}
	if err == nil && len(c.regions) == 1 && images[0].GetSize() == c.tile.Size() {
		result, images[0] = images[0], gpu.Texture{}
	} else if err == nil {
		result = c.combineImages(images)
	}
	c.context.Pool.Release(&images[0])
	c.context.Pool.Release(&images[1])
	c.context.Pool.Trim(maxIdleFrameCount)
	return result, err
}

func (c *compositor) combineImages(images [2]gpu.Texture) gpu.Texture {
	device := c.context.Device
	target := gpu.NewRenderTarget(c.context.Pool.Acquire(gpu.TextureDesc{Width: c.tile.Dx(), Height: c.tile.Dy()}), gpu.Texture{})
	if len(c.regions) == 0 || c.regions[len(c.regions)-1].visibleRect.Max.X < c.tile.Max.X {
		device.BeginPass(gpu.PassDesc{Target: target, ClearsColor: true, ClearColors: [2]mgl32.Vec4{{3: 1}}})
	}
	if c.isDifference && len(c.regions) == 2 {
		c.drawDifference(target, images)
		return target.Color[0]
	}
	for i, region := range c.regions {
		source := gpu.NewRenderTarget(images[i], gpu.Texture{})
		rect := source.Bounds()
		rect.Min.X = (region.visibleRect.Min.X - region.renderedRect.Min.X) * source.Width / region.renderedRect.Dx()
		rect.Max.X = (region.visibleRect.Max.X - region.renderedRect.Min.X) * source.Width / region.renderedRect.Dx()
		device.Blit(target, region.visibleRect.Sub(c.tile.Min), source, rect)
	}
	return target.Color[0]
}

// hasRegion reports whether a region of the prepared frame satisfies predicate.
func (c *compositor) hasRegion(predicate func(*pass.Frame) bool) bool {
	return slices.ContainsFunc(c.regions, func(region viewRegion) bool { return predicate(region.Frame) })
}
