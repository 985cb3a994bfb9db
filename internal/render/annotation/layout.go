// Package annotation rasterises the labels and legends of an overlay, and positions them without overlaps.
// It does not depend on OpenGL.
package annotation

import (
	"image"
	"math"
	"slices"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/render/overlay"
)

// Desc is the input of a layout. Coordinates are frame pixels from the top left.
type Desc struct {
	List        *overlay.List
	Camera      camera.Camera
	View        image.Rectangle   // the rectangle that contains the rendered views
	RegionCount int               // number of side-by-side views of equal width in View; all use Camera
	Bounds      image.Rectangle   // the part of View that labels and legends may cover
	Obstacles   []image.Rectangle // rectangles that labels must not overlap
	Scale       float64           // pixels per point, the DPI-independent unit of length
}

// Sprite is an image with premultiplied alpha, and its rectangle in the frame. Image is immutable, so its address
// identifies its content.
type Sprite struct {
	Image *image.RGBA
	Rect  image.Rectangle
}

// Leader is the line from a label's anchor point to the label's rectangle.
type Leader struct{ From, To image.Point }

// Layout contains the positioned annotations of a frame. The zero value is empty. Update reuses the cached images of
// unchanged labels and legends.
type Layout struct {
	Sprites []Sprite
	Leaders []Leader
	Scale   float64

	previousSprites []Sprite
	previousLeaders []Leader
	occupiedRects   []image.Rectangle
	images          imageCache
}

// Update recomputes the layout for desc, and reports whether its sprites or leaders have changed.
func (l *Layout) Update(desc *Desc) (hasChanged bool) {
	l.Sprites, l.previousSprites = l.previousSprites[:0], l.Sprites
	l.Leaders, l.previousLeaders = l.previousLeaders[:0], l.Leaders
	l.Scale, l.occupiedRects = desc.Scale, append(l.occupiedRects[:0], desc.Obstacles...)
	l.images.beginFrame(desc.Scale)
	l.addLegends(desc)
	for index := range desc.RegionCount {
		width := desc.View.Dx() / desc.RegionCount
		l.addLabels(desc, image.Rect(0, 0, width, desc.View.Dy()).Add(desc.View.Min).Add(image.Pt(index*width, 0)))
	}
	l.images.deleteUnused()
	return !slices.Equal(l.Sprites, l.previousSprites) || !slices.Equal(l.Leaders, l.previousLeaders)
}

func (l *Layout) addSprite(sprite Sprite) {
	const spacing = 3 // points
	l.Sprites, l.occupiedRects = append(l.Sprites, sprite), append(l.occupiedRects, sprite.Rect.Inset(-toPixels(spacing, l.Scale)))
}

// addLegends positions the legends from left to right along the bottom edge, and omits any legend that does not fit.
func (l *Layout) addLegends(desc *Desc) {
	margin := toPixels(12, l.Scale)
	x := desc.Bounds.Min.X + margin
	for i := range desc.List.Legends {
		img := l.images.getLegend(&desc.List.Legends[i])
		if rect := img.Rect.Add(image.Pt(x, desc.Bounds.Max.Y-margin-img.Rect.Dy())); rect.In(desc.Bounds) {
			l.addSprite(Sprite{img, rect})
			x += rect.Dx() + margin
		}
	}
}

func (l *Layout) addLabels(desc *Desc, region image.Rectangle) {
	bounds, pixelRatio := region.Intersect(desc.Bounds), float64(region.Dy())/desc.Camera.Height
	projectAnchor := func(label *overlay.Label) (anchor image.Point, isVisible bool) {
		x, y, isInFront := desc.Camera.Project(label.Anchor)
		if !isInFront || !(math.Abs(x)+math.Abs(y) < math.MaxInt16) {
			return anchor, false
		}
		anchor = region.Min.Add(image.Pt(int(x*pixelRatio), int(y*pixelRatio)))
		return anchor, anchor.In(bounds)
	}
	for i := range desc.List.Labels {
		if anchor, isVisible := projectAnchor(&desc.List.Labels[i]); isVisible {
			l.occupiedRects = append(l.occupiedRects, image.Rectangle{anchor, anchor}.Inset(-toPixels(4, l.Scale)))
		}
	}
	for i := range desc.List.Labels {
		label := &desc.List.Labels[i]
		anchor, isVisible := projectAnchor(label)
		if !isVisible {
			continue
		}
		img := l.images.getLabel(label.Text)
		if rect, found := l.findFreeRect(anchor, img.Rect.Size(), bounds); found {
			l.addSprite(Sprite{img, rect})
			l.Leaders = append(l.Leaders, Leader{anchor, clampPoint(anchor, rect.Inset(toPixels(2, l.Scale)))})
		}
	}
}

// searchDirections lists the directions from an anchor to its label, in order of preference. Diagonals come first, so
// that a label does not cover a horizontal or vertical line that passes through its anchor.
var searchDirections = [...]image.Point{{1, -1}, {-1, -1}, {1, 1}, {-1, 1}, {0, -1}, {0, 1}, {1, 0}, {-1, 0}}

// findFreeRect searches outwards from anchor, and returns the first rectangle of the given size that is within bounds
// and overlaps no occupied rectangle.
func (l *Layout) findFreeRect(anchor, size image.Point, bounds image.Rectangle) (rect image.Rectangle, found bool) {
	const maxRingCount = 32
	for ring := range maxRingCount {
		gap := toPixels(8, l.Scale) + ring*size.Y/2
		for _, direction := range searchDirections {
			topLeft := anchor.Add(image.Pt(direction.X*gap+(direction.X-1)*size.X/2, direction.Y*gap+(direction.Y-1)*size.Y/2))
			topLeft = clampPoint(topLeft, image.Rectangle{bounds.Min, bounds.Max.Sub(size)})
			if rect = (image.Rectangle{topLeft, topLeft.Add(size)}); rect.In(bounds) && !slices.ContainsFunc(l.occupiedRects, rect.Overlaps) {
				return rect, true
			}
		}
	}
	return rect, false
}

// clampPoint returns p clamped to rect, with rect.Max inclusive.
func clampPoint(p image.Point, rect image.Rectangle) image.Point {
	return image.Pt(max(min(p.X, rect.Max.X), rect.Min.X), max(min(p.Y, rect.Max.Y), rect.Min.Y))
}

func toPixels(points, scale float64) int { return max(int(math.Round(points*scale)), 1) }
