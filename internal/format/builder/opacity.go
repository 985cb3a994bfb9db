package builder

import (
	"errors"
	"fmt"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/codec/derived"
	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// An 8-bit opacity below minPartialOpacity counts as fully transparent, and one above maxPartialOpacity as fully
// opaque. The margins tolerate JPEG noise.
const minPartialOpacity, maxPartialOpacity = 8, 247

// OpacityMap is an opacity channel with the AlphaMode that ClassifyOpacityMaps determines from its texels.
type OpacityMap struct {
	ChannelMap // derived.NoComponent selects the image's alpha, or its luma if the image is opaque
	AlphaMode  scene.AlphaMode
}

// ClassifyOpacityMaps decodes maps in parallel, and sets the AlphaMode and Component of each map. A map that cannot be
// decoded gets a diagnostic and remains opaque. The only errors are the memory limit and cancellation.
func (b *Builder) ClassifyOpacityMaps(maps []*OpacityMap) error {
	var files []source.File
	mapsByFile := map[source.File][]*OpacityMap{}
	for _, m := range maps {
		if mapsByFile[m.File] == nil {
			files = append(files, m.File)
		}
		mapsByFile[m.File] = append(mapsByFile[m.File], m)
	}
	return parallel.TryEach(b.src.GetContext(), len(files), func(i int) error { return b.classifyFile(files[i], mapsByFile[files[i]]) })
}

func (b *Builder) classifyFile(file source.File, maps []*OpacityMap) error {
	label := fmt.Sprintf("opacity map %q", source.DecodeName(file.Name()))
	encoded, err := imagefile.ReadEncoded(func() ([]byte, error) { return source.ReadAll(file) })
	image := opacityImage{width: encoded.Width, height: encoded.Height}
	if err == nil {
		byteCount := int64(encoded.GetWorkingByteCount() + 4*image.width*image.height)
		if err := b.src.Reserve(byteCount, label); err != nil {
			return err
		}
		defer b.src.Release(byteCount)
		image.rgba = memory.Allocate[byte](4 * image.width * image.height)
		defer memory.Discard(image.rgba)
		err = imagefile.Decode(encoded.Data, image.rgba)
	}
	if err != nil && !errors.Is(err, imagefile.ErrPartial) {
		b.Report.AddLoadError("", fmt.Errorf("%s: %w", label, err))
		return nil
	}
	type request struct {
		component derived.Component
		curve     derived.Curve
	}
	alphaModes := map[request]scene.AlphaMode{}
	getAlphaMode := func(r request) scene.AlphaMode {
		if _, exists := alphaModes[r]; !exists {
			alphaModes[r] = image.classifyComponent(r.component, &r.curve)
		}
		return alphaModes[r]
	}
	for _, m := range maps {
		if m.Component == derived.NoComponent {
			if m.Component = derived.Alpha; getAlphaMode(request{component: derived.Alpha}) == scene.Opaque {
				m.Component = derived.Luma
			}
		}
		m.AlphaMode = getAlphaMode(request{m.Component, m.Curve})
		if err := b.src.GetContext().Err(); err != nil {
			return err
		}
	}
	return nil
}

type opacityImage struct {
	rgba          []byte
	width, height int
}

// classifyComponent returns the alpha mode for the opacities in one component of the image:
//   - scene.Blend if over 1/4 of the texels are partially opaque, or over 1/1000 are inside a partially opaque region
//   - scene.Opaque if all texels are opaque
//   - otherwise scene.Mask, for example for a cutout with antialiased edges
func (image *opacityImage) classifyComponent(component derived.Component, curve *derived.Curve) scene.AlphaMode {
	getOpacity := func(x, y int) uint8 {
		return curve.Evaluate(component.GetValue([4]uint8(image.rgba[4*(y*image.width+x):])))
	}
	isPartial := func(x, y int) bool {
		opacity := getOpacity(min(max(x, 0), image.width-1), min(max(y, 0), image.height-1))
		return opacity >= minPartialOpacity && opacity <= maxPartialOpacity
	}
	// A partially opaque texel is interior if the four texels at a distance of edgeRadius are also partially opaque.
	edgeRadius := 1 + min(image.width, image.height)/512
	var transparentCount, partialCount, interiorCount int
	for y := range image.height {
		for x := range image.width {
			if opacity := getOpacity(x, y); opacity < minPartialOpacity {
				transparentCount++
			} else if opacity <= maxPartialOpacity {
				partialCount++
				if isPartial(x-edgeRadius, y) && isPartial(x+edgeRadius, y) && isPartial(x, y-edgeRadius) && isPartial(x, y+edgeRadius) {
					interiorCount++
				}
			}
		}
	}
	switch texelCount := image.width * image.height; {
	case interiorCount > texelCount/1000 || partialCount > texelCount/4:
		return scene.Blend
	case transparentCount+partialCount > 0:
		return scene.Mask
	}
	return scene.Opaque
}
