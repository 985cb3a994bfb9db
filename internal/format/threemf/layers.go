package threemf

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/scene"
)

const maxLayerCount = 8

// layer is one property group of a <multiproperties>.
type layer struct {
	*propertyGroup
	isMultiplied bool           // blended by "multiply" instead of "mix"
	input        imagefile.Info // dimensions of the texture; zero if the layer has no valid texture
}

// layerValues contains each layer's value at one point: an sRGB colour and alpha in [0, 1], or a UV in the first two
// components.
type layerValues [maxLayerCount]mgl32.Vec4

// layerStack is a <multiproperties>. The renderer has no layered materials, so the importer blends the layers. A stack
// without textures becomes vertex colours. For a stack with textures, resolveLayers assigns each triangle either a
// shared image or a chart in an atlas.
type layerStack struct {
	layers       []layer
	entryIndices []int // len(layers) property indices per <multi>
	isInvalid    bool  // a property index of an entry is out of range
	isTextured   bool
	isBlended    bool // at least one entry has a translucent base material

	blended        vertexAttributes // per entry: the first texture's UV if isTextured, otherwise the blended colour
	colorMaterial  int
	imageMaterials map[layerValues]int // material index, keyed by the constants result of findSharedMapping
	atlas          atlas
}

// newLayerStack returns the stack for a <multiproperties> tag. It returns nil if the tag has no layers, an undefined
// layer, or more than maxLayerCount layers.
func (p *partReader) newLayerStack(t *tag) (*layerStack, error) {
	s := &layerStack{colorMaterial: scene.None, imageMaterials: map[layerValues]int{}, atlas: atlas{material: scene.None}}
	blendMethods := strings.Fields(t.getString("blendmethods"))
	for i, id := range t.appendIndices(nil, "pids") {
		l := layer{propertyGroup: p.groups[id], isMultiplied: i > 0 && i <= len(blendMethods) && blendMethods[i-1] == "multiply"}
		if l.propertyGroup == nil || i == maxLayerCount {
			return nil, nil
		}
		if l.isTexture() {
			l.input = p.resolveLayerInput(l.texture.Image)
		}
		s.layers, s.isTextured = append(s.layers, l), s.isTextured || l.input.Width > 0
	}
	if len(s.layers) == 0 {
		return nil, nil
	}
	p.layerStacks = append(p.layerStacks, s)
	return s, p.src.Reserve(builder.MaterialBytes, "materials")
}

func (l *layer) isTexture() bool { return len(l.uvs) > 0 }

func (r *reader) resolveLayerInput(imageIndex int) imagefile.Info {
	if _, exists := r.layerInputs[imageIndex]; !exists && imageIndex != scene.None {
		encoded, err := imagefile.ReadEncoded(r.Images[imageIndex].Read)
		if r.layerInputs[imageIndex] = encoded.Info; err != nil {
			r.Report.AddLoadError(fmt.Sprint("/images/", imageIndex), err)
		}
	}
	return r.layerInputs[imageIndex]
}

// getEntryCount returns the number of <multi> entries, or 0 for an invalid stack.
func (s *layerStack) getEntryCount() int {
	if s.isInvalid {
		return 0
	}
	return len(s.entryIndices) / len(s.layers)
}

// addEntry appends the entry for a <multi> tag. Missing property indices default to 0, and surplus indices are ignored.
func (s *layerStack) addEntry(t *tag) {
	var indices [maxLayerCount]int
	copy(indices[:], t.appendIndices(indices[:0], "pindices"))
	for i, l := range s.layers {
		s.isInvalid = s.isInvalid || indices[i] >= l.getEntryCount()
	}
	if s.isInvalid {
		return
	}
	s.entryIndices = append(s.entryIndices, indices[:len(s.layers)]...)
	values := s.getValues(s.getEntryCount() - 1)
	s.isBlended = s.isBlended || s.hasBaseMaterial() && values[0][3] < 1
	if s.isTextured {
		s.blended.uvs = append(s.blended.uvs, values[s.findFirstTexture()].Vec2())
		return
	}
	for i, l := range s.layers {
		if values[i] = decodeColor(values[i]); l.isTexture() {
			values[i] = l.getNeutralColor()
		}
	}
	s.blended.colors = append(s.blended.colors, encodeColor(s.blendLayers(&values)))
}

func (s *layerStack) hasBaseMaterial() bool { return len(s.layers[0].materials) > 0 }

func (s *layerStack) findFirstTexture() int {
	return slices.IndexFunc(s.layers, func(l layer) bool { return l.input.Width > 0 })
}

// getNeutralColor returns the colour that leaves the lower layers unchanged when l is blended. It replaces a missing
// texture.
func (l *layer) getNeutralColor() mgl32.Vec4 {
	if l.isMultiplied {
		return mgl32.Vec4{1, 1, 1, 1}
	}
	return mgl32.Vec4{1, 1, 1, 0}
}

func (s *layerStack) getValues(entryIndex int) (values layerValues) {
	for i, l := range s.layers {
		switch index := s.entryIndices[entryIndex*len(s.layers)+i]; {
		case l.isTexture():
			values[i] = l.uvs[min(index, len(l.uvs)-1)].Vec4(0, 0)
		case index < len(l.materials):
			values[i] = toVector(l.materials[index].color)
		default:
			values[i] = toVector(l.colors[index])
		}
	}
	return values
}

// blendLayers combines linear colours as chapter 5 of the 3MF materials extension specifies. The layers above a base
// material are combined first, and the result is blended over the base material.
func (s *layerStack) blendLayers(colors *layerValues) mgl32.Vec4 {
	firstIndex := 0
	if s.hasBaseMaterial() && len(s.layers) > 1 {
		firstIndex = 1
	}
	result := colors[firstIndex]
	if !s.hasBaseMaterial() {
		result[3] = 1
	}
	for i := firstIndex + 1; i < len(s.layers); i++ {
		if !s.layers[i].isMultiplied {
			result = blendOver(result, colors[i])
			continue
		}
		for channel := range result {
			result[channel] *= colors[i][channel]
		}
	}
	if firstIndex > 0 {
		return blendOver(colors[0], result)
	}
	return result
}

func blendOver(below, above mgl32.Vec4) mgl32.Vec4 {
	alpha := above[3]
	above[3] = 1
	return below.Mul(1 - alpha).Add(above.Mul(alpha))
}

func (s *layerStack) getAlphaMode() scene.AlphaMode {
	if s.isBlended {
		return scene.Blend
	}
	return scene.Opaque
}

// resolveLayers returns the properties of a triangle whose corners have the given entries of s.
func (r *reader) resolveLayers(s *layerStack, entryIndices [3]int) (_ triangleProperties, err error) {
	const maxImageCount = 16
	if !s.isTextured {
		if s.colorMaterial == scene.None {
			s.colorMaterial, err = r.addSurfaceMaterial(scene.NewTexture(scene.None), s.getAlphaMode())
		}
		return triangleProperties{s.colorMaterial, &s.blended, entryIndices}, err
	}
	corners := s.getCornerValues(entryIndices)
	if constants, ok := s.findSharedMapping(&corners); ok {
		material, exists := s.imageMaterials[constants]
		if exists {
			return triangleProperties{material, &s.blended, entryIndices}, nil
		}
		if len(s.imageMaterials) < maxImageCount {
			s.imageMaterials[constants], err = r.addSharedImage(s, constants)
			return triangleProperties{s.imageMaterials[constants], &s.blended, entryIndices}, err
		}
	}
	return r.addChart(s, entryIndices)
}

func (s *layerStack) getCornerValues(entryIndices [3]int) (corners [3]layerValues) {
	for i, entryIndex := range entryIndices {
		if corners[i] = s.getValues(entryIndex); s.hasBaseMaterial() {
			corners[i][0] = corners[0][0] // materials are not interpolated
		}
	}
	return corners
}

// findSharedMapping reports whether one image in the first texture's UV space can represent the triangle with the given
// corner values. Each colour layer must be constant over the triangle. All texture layers must have equal UVs and, for
// UVs outside [0, 1], equal wrap modes other than "none". constants contains the colour of each colour layer, and zero
// for each texture layer.
func (s *layerStack) findSharedMapping(corners *[3]layerValues) (constants layerValues, ok bool) {
	firstIndex := s.findFirstTexture()
	firstSampler := s.layers[firstIndex].texture.Sampler
	for i, l := range s.layers {
		if !l.isTexture() {
			if constants[i] = corners[0][i]; corners[1][i] != constants[i] || corners[2][i] != constants[i] {
				return constants, false
			}
			continue
		}
		for corner := range corners {
			uv := corners[corner][i]
			isOutside := [2]bool{uv[0] < 0 || uv[0] > 1, uv[1] < 0 || uv[1] > 1}
			if uv != corners[corner][firstIndex] ||
				isOutside[0] && (l.texture.isCropped[0] || l.texture.Sampler.WrapS != firstSampler.WrapS) ||
				isOutside[1] && (l.texture.isCropped[1] || l.texture.Sampler.WrapT != firstSampler.WrapT) {
				return constants, false
			}
		}
	}
	return constants, true
}

// addSharedImage adds a material with a baked image, and returns the material index. The image covers the unit UV
// square at the maximum width and height of the textures of s.
func (r *reader) addSharedImage(s *layerStack, constants layerValues) (int, error) {
	var size image.Point
	corners := [3]layerValues{constants, constants, constants}
	for i, l := range s.layers {
		if l.isTexture() {
			size, corners[1][i][0], corners[2][i][1] = image.Pt(max(size.X, l.input.Width), max(size.Y, l.input.Height)), 1, 1
		}
	}
	if err := r.reserveBakedImage(size); err != nil {
		return 0, err
	}
	colorMap := s.layers[s.findFirstTexture()].texture.Texture
	colorMap.Image = r.addBakedImage(s, &size, func(b *baker) {
		b.fillRectangle(image.Rectangle{Max: size}, image.Rectangle{Max: size}, &corners)
	})
	return r.addSurfaceMaterial(colorMap, s.getAlphaMode())
}
