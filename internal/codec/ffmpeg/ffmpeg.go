// Package ffmpeg encodes video with the ffmpeg executable, as a child process that reads raw frames from a pipe.
package ffmpeg

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Container is a video file format. Each container is used with one codec.
type Container string

// The containers. Their values are ffmpeg's muxer names.
const (
	MP4  Container = "mp4"  // H.264
	WebM Container = "webm" // VP9
)

// IsVideo reports whether header is the start of an MP4 or WebM file.
func IsVideo(header []byte) bool {
	const ebmlSignature, maxEBMLHeaderSize = "\x1a\x45\xdf\xa3", 64
	if bytes.HasPrefix(header, []byte(ebmlSignature)) {
		return bytes.Contains(header[:min(len(header), maxEBMLHeaderSize)], []byte(WebM))
	}
	return len(header) >= 12 && slices.Contains([]string{"ftypiso", "ftypmp4", "ftypavc"}, string(header[4:11]))
}

// FindExecutable returns the path of the ffmpeg executable in PATH.
func FindExecutable() (path string, err error) { return exec.LookPath("ffmpeg") }

// Config describes a video.
type Config struct {
	ExecutablePath string
	Container      Container
	Size           image.Point // rounded up to even numbers, which 4:2:0 chroma requires
	FrameRate      float64
	HasAlpha       bool // WebM only
}

func (c *Config) listArguments(outputPath string) []string {
	pixelFormat := "yuv420p"
	if c.HasAlpha {
		pixelFormat = "yuva420p"
	}
	codecArguments := "-c:v libx264 -preset fast -crf 18 -movflags +faststart"
	if c.Container == WebM {
		codecArguments = "-c:v libvpx-vp9 -crf 24 -b:v 0 -deadline good -cpu-used 4 -row-mt 1"
	}
	// The BT.709 colour matrix is used for the conversion and recorded in the metadata. ffmpeg defaults to BT.601,
	// whereas players assume BT.709 for large frames.
	arguments := fmt.Sprintf("-loglevel error -f rawvideo -pixel_format rgba -video_size %dx%d -framerate %g -i pipe:0 "+
		"-vf scale=out_color_matrix=bt709:out_range=tv,format=%s -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv %s -f %s",
		roundUpToEven(c.Size.X), roundUpToEven(c.Size.Y), c.FrameRate, pixelFormat, codecArguments, c.Container)
	return append(strings.Fields(arguments), "file:"+outputPath)
}

func roundUpToEven(length int) int { return length + length%2 }

// Encoder is a running ffmpeg process. Close may be called while another method is running; that method then returns an
// error.
type Encoder struct {
	process     *os.Process
	input       io.WriteCloser
	outputPath  string // a temporary file rather than a pipe, since both muxers seek in their output
	waitForExit func() error
}

// StartEncoder starts the process. The caller must call Close.
func StartEncoder(c Config) (*Encoder, error) {
	directory, err := os.MkdirTemp("", "viewer-video-")
	if err != nil {
		return nil, err
	}
	e := &Encoder{outputPath: filepath.Join(directory, "video")}
	var messages strings.Builder
	command := exec.Command(c.ExecutablePath, c.listArguments(e.outputPath)...)
	command.Stderr = &messages
	if e.input, err = command.StdinPipe(); err == nil {
		err = command.Start()
	}
	if err != nil {
		os.Remove(directory)
		return nil, err
	}
	e.process, e.waitForExit = command.Process, sync.OnceValue(func() error {
		if err := command.Wait(); err != nil {
			firstLine, _, _ := strings.Cut(strings.TrimSpace(messages.String()), "\n")
			return fmt.Errorf("ffmpeg failed: %s", cmp.Or(firstLine, err.Error()))
		}
		return nil
	})
	return e, nil
}

// WriteFrame blocks until the process has accepted frame.
func (e *Encoder) WriteFrame(frame *image.NRGBA) error {
	if _, err := e.input.Write(padToEvenSize(frame)); err != nil {
		return cmp.Or(e.waitForExit(), err)
	}
	return nil
}

// padToEvenSize returns the pixels of frame, padded to an even width and height by duplicating the last column or row.
func padToEvenSize(frame *image.NRGBA) []byte {
	width, height := frame.Rect.Dx(), frame.Rect.Dy()
	if width%2 == 0 && height%2 == 0 {
		return frame.Pix
	}
	pixels := make([]byte, 0, 4*roundUpToEven(width)*roundUpToEven(height))
	for y := range roundUpToEven(height) {
		row := frame.Pix[min(y, height-1)*frame.Stride:][:4*width]
		pixels = append(append(pixels, row...), row[len(row)-4*(width%2):]...)
	}
	return pixels
}

// FinishFile waits for the remaining frames to be encoded, and returns the content of the video file.
func (e *Encoder) FinishFile() ([]byte, error) {
	e.input.Close()
	if err := e.waitForExit(); err != nil {
		return nil, err
	}
	return os.ReadFile(e.outputPath)
}

// Close kills the process if it is running, and removes its temporary file.
func (e *Encoder) Close() {
	_ = e.process.Kill() // fails if the process has exited
	e.input.Close()      // if the killed process was a wrapper script, end of input terminates its ffmpeg child
	_ = e.waitForExit()
	os.RemoveAll(filepath.Dir(e.outputPath))
}
