package export

import (
	"bytes"
	"image"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"orbitviewer/internal/codec/ffmpeg"
	"orbitviewer/internal/codec/gif"
	"orbitviewer/internal/codec/png"
	"orbitviewer/internal/codec/webp"
	"orbitviewer/internal/config"
	"orbitviewer/internal/format"
)

// Format is a file format that can be exported.
type Format struct {
	Name       string
	Extensions []string // the first element is the default extension
	HasAlpha   bool

	// encodeImage is nil if the format supports only animations.
	encodeImage func(frame *image.NRGBA, hasAlpha bool) ([]byte, error)
	// newAnimationSink is nil if an animation is written as one numbered file per frame.
	newAnimationSink func(timeline *timeline, hasAlpha bool) (frameSink, error)
	maxFrameRate     float64 // in frames per second; 0 is unlimited
}

// ListFormats returns every format. The first is the default.
func ListFormats() []Format {
	return []Format{
		{Name: "PNG", Extensions: []string{".png"}, HasAlpha: true, encodeImage: encodePNG},
		{Name: "JPEG", Extensions: []string{".jpg", ".jpeg", ".jpe", ".jfif"}, encodeImage: encodeJPEG},
		{Name: "WebP", Extensions: []string{".webp"}, HasAlpha: true, encodeImage: encodeWebP, newAnimationSink: newWebPSink},
		{Name: "GIF", Extensions: []string{".gif"}, HasAlpha: true, newAnimationSink: newGIFSink, maxFrameRate: gif.MaxFrameRate},
		{Name: "MP4", Extensions: []string{".mp4"}, newAnimationSink: newVideoSinkFactory(ffmpeg.MP4)},
		{Name: "WebM", Extensions: []string{".webm"}, HasAlpha: true, newAnimationSink: newVideoSinkFactory(ffmpeg.WebM)},
	}
}

// SupportsStill reports whether the format can be exported as a still image.
func (f *Format) SupportsStill() bool { return f.encodeImage != nil }

// SupportsAnimation reports whether the format stores all frames of an animation in one file.
func (f *Format) SupportsAnimation() bool { return f.newAnimationSink != nil }

func (f *Format) checkStillSupport(path string) error {
	if !f.SupportsStill() {
		return config.NewUsageError("%s: a still image is written as PNG, JPEG or WebP, not %s", path, f.Name)
	}
	return nil
}

func encodePNG(frame *image.NRGBA, hasAlpha bool) ([]byte, error) {
	var file bytes.Buffer
	err := png.Encode(&file, frame.Pix, frame.Rect.Dx(), frame.Rect.Dy(), hasAlpha)
	return file.Bytes(), err
}

func encodeJPEG(frame *image.NRGBA, _ bool) ([]byte, error) {
	var file bytes.Buffer
	// The encoder has a fast path for RGBA, and an opaque image has the same bytes in RGBA and NRGBA.
	err := jpeg.Encode(&file, (*image.RGBA)(frame), &jpeg.Options{Quality: 92})
	return file.Bytes(), err
}

func encodeWebP(frame *image.NRGBA, _ bool) ([]byte, error) { return webp.Encode(frame, true) }

// unsupportedExtensions lists the extensions that FindFormat rejects in addition to those of model formats. The system's MIME
// database is not used, because it differs between machines and includes suffixes of temporary files, such as .part.
const unsupportedExtensions = `
	jxl jp2 bmp tif tiff exr hdr pic pfm tga dds ktx ktx2 basis avif heic heif psd xcf kra
	ico icns ppm pgm pbm pnm pam qoi svg eps ps
	m4v mov mkv avi mpg mpeg ogv wmv flv y4m
	bin blend1 gcode bgcode scad vtk vtp vtu vox mtlx
	pdf txt md csv json xml toml yaml yml htm doc docx odt xlsx pptx`

// FindFormat returns the format that the extension of path names, or a usage error if that format cannot be exported. An
// unknown extension, such as the random suffix from mktemp, selects PNG.
func FindFormat(path string) (*Format, error) {
	formats, extension := ListFormats(), strings.ToLower(filepath.Ext(path))
	if index := slices.IndexFunc(formats, func(f Format) bool { return slices.Contains(f.Extensions, extension) }); index >= 0 {
		return &formats[index], nil
	}
	if format.IsKnownPath(path) || slices.Contains(strings.Fields(unsupportedExtensions), strings.TrimPrefix(extension, ".")) {
		return nil, config.NewUsageError("%s: the output formats are PNG, JPEG, WebP, GIF, MP4 and WebM, not %s", path, extension)
	}
	return &formats[0], nil
}

// CheckImagePath returns a usage error if path ends with a separator, or if its extension names a format that cannot be
// exported.
func CheckImagePath(path string) error {
	if path != "" && os.IsPathSeparator(path[len(path)-1]) {
		return config.NewUsageError("%s is a directory; add a file name, such as %s.png", path, modelPlaceholder)
	}
	_, err := FindFormat(path)
	return err
}
