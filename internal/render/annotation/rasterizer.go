package annotation

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"orbitviewer/internal/render/overlay"
)

// Sizes in points. One point is rasterizer.scale pixels.
const (
	fontSize     = 13
	lineHeight   = 18
	cornerRadius = 5
	swatchSize   = 12
	rampHeight   = 144
)

var (
	backgroundColor = color.NRGBA{0x1b, 0x1d, 0x22, 0xeb}
	textColor       = color.NRGBA{0xf2, 0xf3, 0xf6, 0xff}
)

// rasterizer draws labels and legends into images, at one scale.
type rasterizer struct {
	scale float64
	face  font.Face // created on first use
}

func (r *rasterizer) getFace() font.Face {
	if r.face == nil {
		parsed, _ := opentype.Parse(gomedium.TTF) // cannot fail, since the embedded font is valid
		r.face, _ = opentype.NewFace(parsed, &opentype.FaceOptions{Size: fontSize * r.scale, DPI: 72})
	}
	return r.face
}

func (r *rasterizer) measureText(text string) int {
	return font.MeasureString(r.getFace(), text).Ceil()
}

// drawText draws text with its left edge at x, and its capital letters vertically centred on centerY.
func (r *rasterizer) drawText(img *image.RGBA, x, centerY int, text string) {
	baseline := centerY + (r.getFace().Metrics().CapHeight / 2).Round()
	drawer := font.Drawer{Dst: img, Src: image.NewUniform(textColor), Face: r.getFace(), Dot: fixed.P(x, baseline)}
	drawer.DrawString(text)
}

// newBackground returns the background image of a label or legend: a rectangle of backgroundColor with anti-aliased
// rounded corners.
func (r *rasterizer) newBackground(width, height int) *image.RGBA {
	img, radius := image.NewRGBA(image.Rect(0, 0, width, height)), cornerRadius*r.scale
	getCornerOffset := func(coordinate, length int) float64 {
		return max(radius-float64(min(coordinate, length-1-coordinate))-0.5, 0)
	}
	for y := range height {
		for x := range width {
			pixel := backgroundColor
			pixel.A = uint8(float64(pixel.A) * min(max(radius+0.5-math.Hypot(getCornerOffset(x, width), getCornerOffset(y, height)), 0), 1))
			img.Set(x, y, pixel)
		}
	}
	return img
}

func (r *rasterizer) drawLabel(text string) *image.RGBA {
	padding := toPixels(7, r.scale)
	img := r.newBackground(r.measureText(text)+2*padding, toPixels(lineHeight+4, r.scale))
	r.drawText(img, padding, img.Rect.Dy()/2, text)
	return img
}

// legendText is a line of a legend's text. Its position is in pixels from the top left of the legend's content area,
// which excludes the padding.
type legendText struct {
	x, centerY int
	text       string
}

// legendFill is a rectangle of one colour: a swatch, a tick mark, or one row of pixels of a colour bar.
type legendFill struct {
	rect  image.Rectangle
	color color.NRGBA
}

func (r *rasterizer) drawLegend(legend *overlay.Legend) *image.RGBA {
	texts, fills, height := r.computeLegendLayout(legend)
	width, padding := toPixels(swatchSize, r.scale), image.Pt(toPixels(10, r.scale), toPixels(6, r.scale))
	for _, line := range texts {
		width = max(width, line.x+r.measureText(line.text))
	}
	img := r.newBackground(width+2*padding.X, height+2*padding.Y)
	for _, fill := range fills {
		draw.Draw(img, fill.rect.Add(padding), image.NewUniform(fill.color), image.Point{}, draw.Over)
	}
	for _, line := range texts {
		r.drawText(img, padding.X+line.x, padding.Y+line.centerY, line.text)
	}
	return img
}

func (r *rasterizer) computeLegendLayout(legend *overlay.Legend) (texts []legendText, fills []legendFill, height int) {
	rowHeight, swatchWidth, indent := toPixels(lineHeight, r.scale), toPixels(swatchSize, r.scale), toPixels(swatchSize+7, r.scale)
	if legend.Title != "" {
		texts, height = append(texts, legendText{0, rowHeight / 2, legend.Title}), toPixels(lineHeight+2, r.scale)
	}
	if len(legend.Ramp) > 0 {
		top, barHeight := height+rowHeight/2, toPixels(rampHeight, r.scale)
		for y := range barHeight {
			fills = append(fills, legendFill{image.Rect(0, top+y, swatchWidth, top+y+1), overlay.SampleRamp(legend.Ramp, 1-float64(y)/float64(barHeight-1))})
		}
		for _, tick := range legend.Ticks {
			y := top + int(math.Round((1-tick.Position)*float64(barHeight-1)))
			texts = append(texts, legendText{indent, y, tick.Text})
			fills = append(fills, legendFill{image.Rect(swatchWidth, y, swatchWidth+toPixels(3, r.scale), y+toPixels(1, r.scale)), textColor})
		}
		height += barHeight + rowHeight
	}
	for _, row := range legend.Rows {
		line := legendText{0, height + rowHeight/2, row.Text}
		if row.Swatch.A > 0 {
			line.x, fills = indent, append(fills, legendFill{image.Rect(0, 0, swatchWidth, swatchWidth).Add(image.Pt(0, line.centerY-swatchWidth/2)), row.Swatch})
		}
		texts, height = append(texts, line), height+rowHeight
	}
	return texts, fills, height
}
