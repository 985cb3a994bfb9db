package main_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/riff"
	"golang.org/x/image/webp"

	"orbitviewer/internal/testutil/viewertest"
)

// decodedExport is an exported file, read by a decoder that shares no code with the viewer's encoder.
type decodedExport struct {
	frames  []renderedImage
	seconds float64
}

func (d *decodedExport) addFrame(frame image.Image, seconds float64) {
	converted := image.NewNRGBA(frame.Bounds())
	draw.Draw(converted, converted.Rect, frame, image.Point{}, draw.Src)
	d.frames, d.seconds = append(d.frames, renderedImage{NRGBA: converted}), d.seconds+seconds
}

func (f *renderFixture) decodeExport(name string) (decoded decodedExport) {
	f.t.Helper()
	switch file := f.ReadFile(name); filepath.Ext(name) {
	case ".jpg":
		frame, err := jpeg.Decode(bytes.NewReader(file))
		requireNoError(f.t, err)
		decoded.addFrame(frame, 0)
	case ".webp":
		return f.decodeWebP(file)
	case ".gif":
		return f.decodeGIF(file)
	case ".mp4":
		return f.decodeVideo(name, "h264", "h264")
	case ".webm":
		return f.decodeVideo(name, "vp9", "libvpx-vp9") // FFmpeg's native VP9 decoder ignores alpha
	default:
		decoded.addFrame(viewertest.DecodePNG(f.t, file), 0)
	}
	return decoded
}

func (f *renderFixture) decodeGIF(file []byte) (decoded decodedExport) {
	animation, err := gif.DecodeAll(bytes.NewReader(file))
	requireNoError(f.t, err)
	assertEqual(f.t, "loop count", animation.LoopCount, 0)
	canvas := image.NewNRGBA(image.Rect(0, 0, animation.Config.Width, animation.Config.Height))
	for i, frame := range animation.Image {
		draw.Draw(canvas, frame.Rect, frame, frame.Rect.Min, draw.Over)
		if decoded.addFrame(canvas, float64(animation.Delay[i])/100); animation.Disposal[i] == gif.DisposalBackground {
			draw.Draw(canvas, frame.Rect, image.Transparent, image.Point{}, draw.Src)
		}
	}
	return decoded
}

// decodeWebP returns the decoded frames of file. It wraps each animation frame as a still WebP, because x/image does
// not decode animations.
func (f *renderFixture) decodeWebP(file []byte) (decoded decodedExport) {
	const frameHeaderSize, alphaFlag = 16, 0x10
	_, chunks, err := riff.NewReader(bytes.NewReader(file))
	requireNoError(f.t, err)
	for {
		name, _, reader, err := chunks.Next()
		if err == io.EOF {
			break
		}
		requireNoError(f.t, err)
		body, err := io.ReadAll(reader)
		if requireNoError(f.t, err); string(name[:]) != "ANMF" {
			continue
		}
		still := body[frameHeaderSize:]
		if string(still[:4]) == "ALPH" {
			assertEqual(f.t, "alpha flag of the file", file[20]&alphaFlag, alphaFlag)
			// An ALPH chunk requires a VP8X chunk with the alpha flag. body[6:12] contains the frame's width and height.
			still = slices.Concat([]byte("VP8X\x0a\x00\x00\x00\x10\x00\x00\x00"), body[6:12], still)
		}
		frame, err := webp.Decode(bytes.NewReader(slices.Concat(binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(4+len(still))), []byte("WEBP"), still)))
		requireNoError(f.t, err)
		decoded.addFrame(expandVideoRange(frame), float64(binary.LittleEndian.Uint32(body[12:])&0xffffff)/1000)
	}
	if decoded.frames == nil {
		frame, err := webp.Decode(bytes.NewReader(file))
		requireNoError(f.t, err)
		decoded.addFrame(frame, 0)
	}
	return decoded
}

// expandVideoRange converts VP8's limited-range samples in place to the full range that image.YCbCr assumes.
func expandVideoRange(frame image.Image) image.Image {
	planes, isOpaque := frame.(*image.YCbCr)
	if !isOpaque {
		planes = &frame.(*image.NYCbCrA).YCbCr
	}
	for i, luma := range planes.Y {
		planes.Y[i] = uint8(min(max((int(luma)-16)*255/219, 0), 255))
	}
	for _, plane := range [][]uint8{planes.Cb, planes.Cr} {
		for i, chroma := range plane {
			plane[i] = uint8(min(max((int(chroma)-128)*255/224+128, 0), 255))
		}
	}
	return frame
}

func (f *renderFixture) decodeVideo(name, expectedCodec, decoder string) (decoded decodedExport) {
	runTool := func(commandLine string) []byte {
		arguments := strings.Fields(commandLine)
		command := exec.Command(arguments[0], arguments[1:]...)
		command.Dir = f.HomeDirectory
		output, err := command.Output()
		requireNoError(f.t, err)
		return output
	}
	probe := viewertest.ParseJSON[struct {
		Streams []struct {
			Codec  string `json:"codec_name"`
			Width  int    `json:"width"`
			Height int    `json:"height"`
		} `json:"streams"`
		Format struct {
			Duration string `json:"duration"`
		} `json:"format"`
	}](f.t, string(runTool("ffprobe -of json -show_entries stream=codec_name,width,height:format=duration "+name)))
	stream := probe.Streams[0]
	assertEqual(f.t, "codec", stream.Codec, expectedCodec)
	for pixels := range slices.Chunk(runTool("ffmpeg -c:v "+decoder+" -i "+name+" -f rawvideo -pix_fmt rgba -"), 4*stream.Width*stream.Height) {
		decoded.addFrame(&image.NRGBA{Pix: pixels, Stride: 4 * stream.Width, Rect: image.Rect(0, 0, stream.Width, stream.Height)}, 0)
	}
	seconds, err := strconv.ParseFloat(probe.Format.Duration, 64)
	requireNoError(f.t, err)
	decoded.seconds = seconds
	return decoded
}
