package threemf

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/scene"
)

const (
	maxAtlasSize   = 4096  // preferred maximum width and height in texels; exceeded only if the charts do not fit even at 1 texel each
	maxChartSize   = 2048  // maximum width and height in texels
	chartGutter    = 1     // texels around a chart, for bilinear filtering
	chartBytes     = 256   // approximate memory use of a chart and its UVs
	maxTextureSize = 16384 // a wider or taller atlas is an error
)

// atlas is an image with one rectangular chart per triangle. The triangle covers the top-left half of its chart.
type atlas struct {
	vertexAttributes // three UVs per chart; set by packAtlas
	charts           []chart
	size             image.Point
	material         int
}

type chart struct {
	entryIndices [3]int          // index of each corner's <multi> entry
	texelCounts  mgl32.Vec2      // lengths of the edges from corner 0 to corners 1 and 2, in texels of the most detailed layer
	bounds       image.Rectangle // area in the atlas, excluding the gutter; set by packAtlas
}

func (r *reader) addChart(s *layerStack, entryIndices [3]int) (_ triangleProperties, err error) {
	a := &s.atlas
	if a.material == scene.None {
		colorMap := scene.NewTexture(r.addBakedImage(s, &a.size, s.bakeAtlas))
		// Mipmaps would mix unrelated charts.
		colorMap.Sampler = scene.Sampler{NoMipmaps: true, WrapS: scene.ClampToEdge, WrapT: scene.ClampToEdge}
		a.material, err = r.addSurfaceMaterial(colorMap, s.getAlphaMode())
	}
	c, corners := chart{entryIndices: entryIndices}, s.getCornerValues(entryIndices)
	for i, l := range s.layers {
		for axis := range c.texelCounts {
			const gradientTexelCount = 32 // texels per unit of Euclidean distance between two RGBA colours
			edge := corners[1+axis][i].Sub(corners[0][i])
			texelCount := float64(edge.Len()) * gradientTexelCount
			if l.isTexture() {
				texelCount = math.Hypot(float64(edge[0])*l.getBakeResolution(l.input.Width), float64(edge[1])*l.getBakeResolution(l.input.Height))
			}
			c.texelCounts[axis] = max(c.texelCounts[axis], float32(min(texelCount, maxChartSize)))
		}
	}
	a.charts = append(a.charts, c)
	firstIndex := 3 * (len(a.charts) - 1)
	return triangleProperties{a.material, &a.vertexAttributes, [3]int{firstIndex, firstIndex + 1, firstIndex + 2}}, cmp.Or(err, r.src.Reserve(chartBytes, "layered triangles"))
}

// getBakeResolution returns the number of chart texels per UV unit, for a texture of size texels.
func (l *layer) getBakeResolution(size int) float64 {
	// The texture is filtered bilinearly twice: during baking, and when the atlas is drawn. Oversampling reduces the
	// resulting blur.
	const oversampling, minHardEdgeResolution = 2, 1024
	if l.texture.isCropped != [2]bool{} || l.texture.Sampler.MagFilter == scene.Nearest {
		return float64(max(oversampling*size, minHardEdgeResolution))
	}
	return float64(oversampling * size)
}

// packAtlas sets the bounds and the UVs of the charts of s. It reduces the chart resolution until the atlas fits in
// maxAtlasSize, or every chart is 1 texel.
func (r *reader) packAtlas(s *layerStack) error {
	a := &s.atlas
	if len(a.charts) == 0 {
		return nil
	}
	sortedCharts := make([]*chart, len(a.charts))
	for i := range a.charts {
		sortedCharts[i] = &a.charts[i]
	}
	slices.SortStableFunc(sortedCharts, func(a, b *chart) int { return cmp.Compare(b.texelCounts[1], a.texelCounts[1]) })
	const scaleStep = 0.7 // about halves the area
	for scale := float32(1); ; scale *= scaleStep {
		if a.size = packShelves(sortedCharts, scale); max(a.size.X, a.size.Y) <= maxAtlasSize || scale*maxChartSize < 1 {
			break
		}
	}
	if max(a.size.X, a.size.Y) > maxTextureSize {
		return fmt.Errorf("%d triangles with layered textures exceed an image of %d×%d pixels", len(a.charts), maxTextureSize, maxTextureSize)
	}
	for _, c := range a.charts {
		for _, corner := range []image.Point{c.bounds.Min, {c.bounds.Max.X, c.bounds.Min.Y}, {c.bounds.Min.X, c.bounds.Max.Y}} {
			a.uvs = append(a.uvs, mgl32.Vec2{float32(corner.X) / float32(a.size.X), float32(corner.Y) / float32(a.size.Y)})
		}
	}
	return r.reserveBakedImage(a.size)
}

// packShelves sets the bounds of charts by shelf packing, and returns the size of the atlas. charts must be sorted by
// descending height. scale multiplies each chart's size.
func packShelves(charts []*chart, scale float32) (size image.Point) {
	area := 0
	for _, c := range charts {
		c.bounds = image.Rect(0, 0, 1+int(c.texelCounts[0]*scale), 1+int(c.texelCounts[1]*scale))
		cell := c.bounds.Inset(-chartGutter).Size()
		area, size.X = area+cell.X*cell.Y, max(size.X, cell.X)
	}
	size.X = max(size.X, int(math.Sqrt(float64(area))))
	var cursor image.Point
	for _, c := range charts {
		cell := c.bounds.Inset(-chartGutter).Size()
		if cursor.X+cell.X > size.X {
			cursor = image.Pt(0, size.Y)
		}
		c.bounds = c.bounds.Add(cursor).Add(image.Pt(chartGutter, chartGutter))
		cursor.X, size.Y = cursor.X+cell.X, max(size.Y, cursor.Y+cell.Y)
	}
	return size
}

func (s *layerStack) bakeAtlas(b *baker) {
	const chartsPerTask = 64
	parallel.ForEachRange(len(s.atlas.charts), chartsPerTask, func(start, end int) {
		for _, c := range s.atlas.charts[start:end] {
			b.fillRectangle(c.bounds.Inset(-chartGutter), c.bounds, new(s.getCornerValues(c.entryIndices)))
		}
	})
}
