package annotation

import (
	"image"
	"maps"
	"slices"

	"orbitviewer/internal/render/overlay"
)

// imageCache caches the rasterised labels and legends. An image is evicted after the first frame that does not use it.
type imageCache struct {
	rasterizer rasterizer
	frameIndex int
	labels     map[string]cachedImage
	legends    []cachedLegend
}

type cachedImage struct {
	image          *image.RGBA
	lastFrameIndex int
}

type cachedLegend struct {
	cachedImage
	legend overlay.Legend
}

func (c *imageCache) beginFrame(scale float64) {
	if c.frameIndex++; scale != c.rasterizer.scale {
		*c = imageCache{rasterizer: rasterizer{scale: scale}, labels: map[string]cachedImage{}}
	}
}

func (c *imageCache) getLabel(text string) *image.RGBA {
	img := c.labels[text].image
	if img == nil {
		img = c.rasterizer.drawLabel(text)
	}
	c.labels[text] = cachedImage{img, c.frameIndex}
	return img
}

func (c *imageCache) getLegend(legend *overlay.Legend) *image.RGBA {
	for i := range c.legends {
		if cached := &c.legends[i]; cached.legend.IsEqual(legend) {
			cached.lastFrameIndex = c.frameIndex
			return cached.image
		}
	}
	img := c.rasterizer.drawLegend(legend)
	c.legends = append(c.legends, cachedLegend{cachedImage{img, c.frameIndex}, legend.Clone()})
	return img
}

func (c *imageCache) deleteUnused() {
	maps.DeleteFunc(c.labels, func(_ string, cached cachedImage) bool { return cached.lastFrameIndex != c.frameIndex })
	c.legends = slices.DeleteFunc(c.legends, func(cached cachedLegend) bool { return cached.lastFrameIndex != c.frameIndex })
}
