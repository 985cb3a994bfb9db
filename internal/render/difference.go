package render

import (
	"image"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/overlay"
	"orbitviewer/internal/render/program"
)

// drawDifference draws the colour-mapped difference between images[0] and images[1] on target, and stores the per-pixel
// differences in c.pixelDifferences for AddDifferences.
func (c *compositor) drawDifference(target gpu.RenderTarget, images [2]gpu.Texture) {
	device, rect := c.context.Device, c.regions[0].visibleRect.Sub(c.tile.Min)
	device.EnsureTexture(&c.pixelDifferences, gpu.TextureDesc{Width: rect.Dx(), Height: rect.Dy()})
	drawPass := func(desc gpu.PassDesc, macro string) {
		device.BeginPass(desc)
		device.BindTexture(0, images[0], c.context.BilinearSampler)
		device.BindTexture(1, images[1], c.context.BilinearSampler)
		if compiled := c.context.Programs.GetPass(program.PassKey{Vertex: "fullscreen", Fragment: "difference", Macro: macro}); compiled != nil {
			device.SetPipeline(gpu.Pipeline{Program: compiled})
			device.DrawProcedural(3)
		}
	}
	drawPass(gpu.PassDesc{Target: gpu.NewRenderTarget(c.pixelDifferences, gpu.Texture{})}, "MAGNITUDE")
	drawPass(gpu.PassDesc{Target: target, Viewport: rect}, "")
}

// AddDifferences adds to score the per-pixel differences of the last frame that compared two models in the mode
// settings.Difference. It blocks until the GPU has completed that frame.
func (r *Renderer) AddDifferences(score *overlay.DifferenceScore) {
	if pixelDifferences := r.compositor.pixelDifferences; pixelDifferences.IsAllocated() {
		pixels := r.context.Device.ReadPixels(pixelDifferences)
		for offset := 0; offset < len(pixels); offset += 4 {
			score.AddPixel(pixels[offset])
		}
	}
}

// MeasureDifference renders params and returns the statistics of the differences between the two models' images. params
// must have two models, and params.Settings.Comparison must be settings.Difference.
func (o *OffscreenRenderer) MeasureDifference(params FrameParams) (score overlay.DifferenceScore, err error) {
	scoringRenderer := *o
	scoringRenderer.Overlay = func(*gpu.RenderTarget, image.Point) { o.renderer.AddDifferences(&score) }
	_, err = scoringRenderer.RenderImage(params)
	return score, err
}
