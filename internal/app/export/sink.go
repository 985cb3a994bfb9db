package export

import (
	"errors"
	"fmt"
	"image"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"orbitviewer/internal/codec/ffmpeg"
	"orbitviewer/internal/codec/gif"
	"orbitviewer/internal/codec/webp"
	"orbitviewer/internal/platform/atomicfile"
)

// frameSink encodes the frames of one export.
type frameSink interface {
	// prepareFrame returns a task that encodes the frame. prepareFrame is called in frame order on the workspace's goroutine, and
	// the tasks run concurrently.
	prepareFrame(index int, frame *image.NRGBA) (task func() error, err error)
	// finishFile returns the encoded file, or nil if each task has written a separate file. It is called on another goroutine
	// after all tasks have completed.
	finishFile() ([]byte, error)
	// closeSink releases the sink's resources. After an error or a cancellation, tasks may still be running.
	closeSink()
}

// memorySink encodes each frame into memory, and joins the encoded frames into one file.
type memorySink struct {
	encodeFrame func(index int, previous, frame *image.NRGBA) ([]byte, error)
	joinFrames  func(frames [][]byte, size image.Point) ([]byte, error)
	frames      [][]byte
	lastFrame   *image.NRGBA
}

func (s *memorySink) prepareFrame(index int, frame *image.NRGBA) (func() error, error) {
	previous := s.lastFrame
	s.lastFrame = frame
	return func() (err error) {
		s.frames[index], err = s.encodeFrame(index, previous, frame)
		return err
	}, nil
}

func (s *memorySink) finishFile() ([]byte, error) {
	return s.joinFrames(s.frames, s.lastFrame.Rect.Size())
}

func (s *memorySink) closeSink() {}

func newStillSink(format *Format, hasAlpha bool) frameSink {
	return &memorySink{
		frames:      make([][]byte, 1),
		encodeFrame: func(_ int, _, frame *image.NRGBA) ([]byte, error) { return format.encodeImage(frame, hasAlpha) },
		joinFrames:  func(frames [][]byte, _ image.Point) ([]byte, error) { return frames[0], nil },
	}
}

func newGIFSink(t *timeline, hasAlpha bool) (frameSink, error) {
	const centisecondsPerSecond = 100
	return &memorySink{
		frames: make([][]byte, t.frameCount),
		encodeFrame: func(index int, previous, frame *image.NRGBA) ([]byte, error) {
			return gif.EncodeFrame(previous, frame, hasAlpha, min(t.getDelay(index, centisecondsPerSecond), math.MaxUint16))
		},
		joinFrames: func(frames [][]byte, _ image.Point) ([]byte, error) { return gif.JoinFrames(frames), nil },
	}, nil
}

func newWebPSink(t *timeline, hasAlpha bool) (frameSink, error) {
	const millisecondsPerSecond = 1000
	return &memorySink{
		frames: make([][]byte, t.frameCount),
		encodeFrame: func(index int, _, frame *image.NRGBA) ([]byte, error) {
			return webp.EncodeFrame(frame, t.getDelay(index, millisecondsPerSecond))
		},
		joinFrames: func(frames [][]byte, size image.Point) ([]byte, error) {
			return webp.JoinFrames(frames, size, hasAlpha)
		},
	}, nil
}

// videoSink pipes the frames to ffmpeg. It starts ffmpeg when it receives the first frame, because that frame determines the
// video's size.
type videoSink struct {
	config       ffmpeg.Config
	encoder      *ffmpeg.Encoder
	lastTaskDone chan struct{}
}

func newVideoSinkFactory(container ffmpeg.Container) func(*timeline, bool) (frameSink, error) {
	return func(t *timeline, hasAlpha bool) (frameSink, error) {
		path, err := ffmpeg.FindExecutable()
		if err != nil {
			return nil, errors.New("MP4 and WebM require ffmpeg, which is not in PATH; install it, or export GIF (.gif), animated WebP (.webp) or numbered PNG images (.png)")
		}
		return &videoSink{config: ffmpeg.Config{ExecutablePath: path, Container: container, FrameRate: t.frameRate, HasAlpha: hasAlpha}}, nil
	}
}

func (s *videoSink) prepareFrame(index int, frame *image.NRGBA) (task func() error, err error) {
	if index == 0 {
		s.config.Size = frame.Rect.Size()
		s.encoder, err = ffmpeg.StartEncoder(s.config)
	}
	previousDone, done := s.lastTaskDone, make(chan struct{})
	s.lastTaskDone = done
	return func() error {
		defer close(done)
		if previousDone != nil {
			<-previousDone
		}
		return s.encoder.WriteFrame(frame)
	}, err
}

func (s *videoSink) finishFile() ([]byte, error) { return s.encoder.FinishFile() }

func (s *videoSink) closeSink() {
	if s.encoder != nil {
		s.encoder.Close()
	}
}

// sequenceSink writes each frame to a separate file. A file's path is the pattern field with {frame} replaced by the
// zero-padded frame index.
type sequenceSink struct {
	exporter   *Exporter
	format     *Format
	hasAlpha   bool
	pattern    string
	digitCount int
	tasks      sync.WaitGroup
}

func (e *Exporter) newSequenceSink(path string, format *Format, frameCount int, hasAlpha bool) frameSink {
	if extension := filepath.Ext(path); !strings.Contains(path, framePlaceholder) {
		path = strings.TrimSuffix(path, extension) + "-" + framePlaceholder + extension
	}
	return &sequenceSink{exporter: e, format: format, hasAlpha: hasAlpha, pattern: path, digitCount: max(len(strconv.Itoa(frameCount-1)), 3)}
}

func (s *sequenceSink) prepareFrame(index int, frame *image.NRGBA) (func() error, error) {
	path := strings.ReplaceAll(s.pattern, framePlaceholder, fmt.Sprintf("%0*d", s.digitCount, index))
	if err := s.exporter.Guard.checkPath(path, s.exporter.Workspace); err != nil {
		return nil, fileError{err}
	}
	s.tasks.Add(1)
	return func() error {
		defer s.tasks.Done()
		file, err := s.format.encodeImage(frame, s.hasAlpha)
		if err != nil {
			return err
		}
		if err := atomicfile.Write(path, file); err != nil {
			return fileError{err}
		}
		return nil
	}, nil
}

func (s *sequenceSink) finishFile() ([]byte, error) { return nil, nil }

func (s *sequenceSink) closeSink() { s.tasks.Wait() }

// fileError marks an error whose message already starts with a path, so that ExportFile adds no prefix.
type fileError struct{ error }
