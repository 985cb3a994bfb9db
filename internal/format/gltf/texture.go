package gltf

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"orbitviewer/internal/codec/avif"
	"orbitviewer/internal/format/gltf/document"
	"orbitviewer/internal/scene"
)

func (r *reader) convertImages() {
	r.model.Images = make([]scene.Image, len(r.doc.Images))
	for i, declared := range r.doc.Images {
		location, declaredType, diagnostics := newElementPath("images", i), declared.MimeType, r.reporter
		readImage, name := r.newImageReader(&declared, location), r.resolveName(declared.Name, location)
		if !isDataURI(declared.URI) {
			name = cmp.Or(name, declared.URI)
		}
		r.model.Images[i] = scene.Image{Name: name, Read: func() ([]byte, error) {
			data, err := readImage()
			if err != nil {
				return nil, location.formatError("%w", err)
			}
			if actualType := detectMIMEType(data); declaredType != "" && actualType != "" && !strings.EqualFold(declaredType, actualType) {
				diagnostics.reportRepair(location.withProperty("mimeType"), "mimeType %.40q does not match the data; the image is decoded as %s", declaredType, actualType)
			}
			return data, nil
		}}
	}
}

// newImageReader returns a function that reads the encoded image. The returned function also reports any error from
// opening the image, so a missing image does not make Read fail.
func (r *reader) newImageReader(declared *document.Image, location jsonPath) func() ([]byte, error) {
	var view bufferView
	var err error
	src, uri := r.src, declared.URI
	switch index := declared.BufferView; {
	case index.IsInRange(len(r.views)):
		r.views[index.Value].addStoredBytes(&r.model.ByteCounts.Textures)
		view = r.views[index.Value]
		if cache, isCached := view.file.(*blockCache); isCached {
			view.file = cache.File // a reference to the cache would retain its blocks for the lifetime of the image
		}
	case isDataURI(uri):
		r.model.ByteCounts.Textures += int64(len(uri)-strings.IndexByte(uri, ',')-1) * 3 / 4 // base64 stores 3 bytes in 4 characters
		return func() ([]byte, error) { return decodeDataURI(uri) }
	case uri != "":
		if view.file, err = r.openURI(uri, src.OpenImage, location); err == nil {
			view.length = view.file.Size()
			r.model.ByteCounts.Textures += view.length
		}
	default:
		err = errors.New(describeInvalidIndex(index, len(r.views), "buffer view"))
	}
	if err != nil {
		return func() ([]byte, error) { return nil, err }
	}
	return func() ([]byte, error) { return view.readAll(src, location) }
}

func detectMIMEType(data []byte) string {
	for _, format := range [...]struct{ signature, mimeType string }{
		{"\x89PNG", "image/png"}, {"\xff\xd8\xff", "image/jpeg"}, {"RIFF", "image/webp"}, {"\xabKTX 20", "image/ktx2"},
	} {
		if bytes.HasPrefix(data, []byte(format.signature)) {
			return format.mimeType
		}
	}
	if avif.Detect(data) {
		return "image/avif"
	}
	return ""
}

func (r *reader) convertTextures() {
	samplers := make([]scene.Sampler, len(r.doc.Samplers))
	for i, declared := range r.doc.Samplers {
		samplers[i] = r.convertSampler(declared, newElementPath("samplers", i))
	}
	// If a texture has several of these sources, the last in this list is used. AVIF takes precedence over
	// "source" only if the AVIF decoder is installed.
	sourcePaths := []string{"extensions/EXT_texture_avif/source", "source", "extensions/EXT_texture_webp/source", "extensions/KHR_texture_basisu/source"}
	if r.recordedExtensions["EXT_texture_avif"] && avif.IsInstalled() {
		sourcePaths[0], sourcePaths[1] = sourcePaths[1], sourcePaths[0]
	}
	r.textures = make([]scene.Texture, len(r.doc.Textures))
	for i, declared := range r.doc.Textures {
		location, image := newElementPath("textures", i), scene.None
		r.recordNestedExtensionUses(declared, location)
		for _, path := range sourcePaths {
			if found := r.resolveOptionalIndex(declared.ParseIndex(path), len(r.model.Images), "image", location.withProperty(path)); found != scene.None {
				image = found
			}
		}
		if r.textures[i] = scene.NewTexture(image); image == scene.None {
			r.reportRepair(location, "texture has no image source, and is ignored")
		}
		if sampler := r.resolveOptionalIndex(declared.ParseIndex("sampler"), len(samplers), "sampler", location.withProperty("sampler")); sampler != scene.None {
			r.textures[i].Sampler = samplers[sampler]
		}
	}
}

// OpenGL enums for filters and wrap modes.
const (
	filterNearest              = 9728
	filterLinear               = 9729
	filterNearestMipmapNearest = 9984
	filterLinearMipmapNearest  = 9985
	filterNearestMipmapLinear  = 9986
	filterLinearMipmapLinear   = 9987
	wrapRepeat                 = 10497
	wrapClampToEdge            = 33071
	wrapMirroredRepeat         = 33648
)

func (r *reader) convertSampler(declared document.Sampler, location jsonPath) (s scene.Sampler) {
	switch declared.MagFilter {
	case 0, filterLinear:
	case filterNearest:
		s.MagFilter = scene.Nearest
	default:
		r.reportRepair(location.withProperty("magFilter"), "invalid magFilter %d; LINEAR is used", declared.MagFilter)
	}
	switch declared.MinFilter {
	case 0, filterLinearMipmapLinear:
	case filterNearest:
		s.MinFilter, s.NoMipmaps = scene.Nearest, true
	case filterLinear:
		s.NoMipmaps = true
	case filterNearestMipmapNearest:
		s.MinFilter, s.MipmapFilter = scene.Nearest, scene.Nearest
	case filterLinearMipmapNearest:
		s.MipmapFilter = scene.Nearest
	case filterNearestMipmapLinear:
		s.MinFilter = scene.Nearest
	default:
		r.reportRepair(location.withProperty("minFilter"), "invalid minFilter %d; LINEAR_MIPMAP_LINEAR is used", declared.MinFilter)
	}
	s.WrapS, s.WrapT = r.convertWrap(declared.WrapS, location.withProperty("wrapS")), r.convertWrap(declared.WrapT, location.withProperty("wrapT"))
	return s
}

func (r *reader) convertWrap(declared document.Size, location jsonPath) scene.Wrap {
	switch declared {
	case 0, wrapRepeat:
	case wrapClampToEdge:
		return scene.ClampToEdge
	case wrapMirroredRepeat:
		return scene.MirroredRepeat
	default:
		r.reportRepair(location, "invalid wrap mode %d; REPEAT is used", declared)
	}
	return scene.Repeat
}
