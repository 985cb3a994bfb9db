// Package export writes rendered frames to files: still images, numbered sequences, animations and videos.
package export

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/camera"
	"orbitviewer/internal/config"
	"orbitviewer/internal/platform/atomicfile"
	"orbitviewer/internal/platform/termination"
)

// StdoutPath is the output path that selects standard output.
const StdoutPath = "-"

// Renderer draws the frames of a workspace.
type Renderer interface {
	// StartFrame draws the models at the current animation time from viewCamera. It may return before the pixels are read back.
	StartFrame(request *Request, viewCamera camera.Camera) (PendingFrame, error)
	// YieldThread suspends the export, if necessary, so that a window can process its events. An error cancels the export.
	YieldThread() error
}

// PendingFrame is a frame whose readback may be in progress. ReadImage must be called once.
type PendingFrame interface{ ReadImage() *image.NRGBA }

// Exporter writes images of a workspace.
type Exporter struct {
	Workspace *workspace.Workspace
	Renderer  Renderer
	Stdout    io.Writer
	Guard     *OverwriteGuard
	Signals   *termination.Handler
	// ModelName replaces {model} in a path. If it is empty, the primary document's file name without its extension is used.
	ModelName string

	// If DeferWrite is set, ExportFile passes it a function that writes the encoded file, instead of writing the file itself.
	// That function may be called from any goroutine. Standard output, numbered sequences and automatically named screenshots
	// are always written immediately.
	DeferWrite func(write func() error)

	progress Progress
}

// GetProgress returns the progress of the running export or, if none is running, of the last export.
func (e *Exporter) GetProgress() Progress { return e.progress }

// WriteOutput writes the image or animation that the output option names.
func (e *Exporter) WriteOutput() error {
	settings := e.Workspace.GetSettings()
	request := Request{Path: settings.OutputPath, Settings: *settings}
	if !IsAnimationRequested(settings) {
		request.Path = strings.ReplaceAll(request.Path, framePlaceholder, "000")
	}
	_, err := e.ExportFile(request)
	return err
}

// SaveScreenshot writes a still image to path or, if path is empty, to a new file named after the model.
func (e *Exporter) SaveScreenshot(path string) error {
	request := Request{Path: path, Settings: *e.Workspace.GetSettings()}
	request.Settings.Motion = config.MotionStill
	writtenPath, err := e.ExportFile(request)
	if err == nil && path == "" {
		e.ReportSavedFile(writtenPath)
	}
	return err
}

// ReportSavedFile shows and logs a confirmation that path has been written.
func (e *Exporter) ReportSavedFile(path string) {
	e.Workspace.Messages.ShowNotice("Saved " + path)
	e.Workspace.Messages.Log("saved " + path)
}

// ExportFile renders and writes the image or animation that request describes, and returns the output path with {model}
// expanded. After an error or a cancellation the output file is unchanged, but the completed files of a numbered sequence
// remain.
func (e *Exporter) ExportFile(request Request) (path string, err error) {
	path = e.ExpandPath(request.Path)
	format, err := FindFormat(path)
	if err != nil {
		return "", err
	}
	timeline, err := buildTimeline(&request.Settings, format, e.Workspace.GetClipDuration())
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	if isTransparent := &request.Settings.Render.Transparent; *isTransparent && !format.HasAlpha {
		*isTransparent = false
		e.Workspace.Messages.Log(fmt.Sprintf("%s: warning: %s has no alpha channel, so no-background is ignored", path, format.Name))
	}
	sink, err := e.openSink(path, format, timeline, request.Settings.Render.Transparent)
	if err != nil {
		return "", err
	}
	var file []byte
	encodeFile := func() (err error) {
		defer sink.closeSink()
		file, err = e.encodeTimeline(&request, timeline, sink)
		return err
	}
	if timeline.isAnimated() {
		err = e.Signals.RunCriticalSection(encodeFile) // a termination signal must wait for closeSink to remove temporary files
	} else {
		err = encodeFile()
	}
	if _, hasPath := errors.AsType[fileError](err); err != nil && !hasPath {
		err = fmt.Errorf("%s: %w", cmp.Or(path, "screenshot"), err)
	}
	if err != nil || file == nil {
		return path, err
	}
	return e.writeFile(path, file)
}

// openSink returns the frameSink that encodes the frames for path. It checks that the format supports the export and, for a
// single-file animation, that path can be written, so that these errors occur before any frame is rendered.
func (e *Exporter) openSink(path string, format *Format, timeline *timeline, hasAlpha bool) (frameSink, error) {
	switch {
	case !timeline.isAnimated():
		return newStillSink(format, hasAlpha), format.checkStillSupport(path)
	case path == StdoutPath:
		return nil, config.NewUsageError("output: a turntable or a clip requires a file name")
	case !format.SupportsAnimation() || format.SupportsStill() && strings.Contains(path, framePlaceholder):
		return e.newSequenceSink(path, format, timeline.frameCount, hasAlpha), nil
	}
	sink, err := format.newAnimationSink(timeline, hasAlpha)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := e.Guard.checkPath(path, e.Workspace); err != nil {
		return nil, err
	}
	return sink, atomicfile.CheckWritable(path)
}

func (e *Exporter) encodeTimeline(request *Request, timeline *timeline, sink frameSink) ([]byte, error) {
	w := e.Workspace
	recording := w.StartRecording(workspace.RecordingDesc{
		Size: request.Size, IsTurntable: timeline.isTurntable, PlaysClip: timeline.playsClip, Seconds: timeline.getSeconds(timeline.frameCount), IgnoresPanels: request.MatchesWindow,
	})
	defer recording.RestorePoses()
	p := pipeline{exporter: e, sink: sink}
	return p.encodeFrames(timeline.frameCount, func(index int) (PendingFrame, error) {
		viewCamera := recording.SeekFrame(timeline.getSeconds(index))
		return e.Renderer.StartFrame(request, OrbitCamera(viewCamera, w.GetController().GetUpAxis(), timeline.getRevolutions(index)))
	})
}

// WriteImage encodes frame and writes it to the path pattern, with {model} expanded. It returns an error if e.Guard protects
// that path.
func (e *Exporter) WriteImage(pattern string, frame *image.NRGBA) error {
	path := e.ExpandPath(pattern)
	format, err := FindFormat(path)
	if err == nil {
		err = format.checkStillSupport(path)
	}
	if err != nil {
		return err
	}
	file, err := format.encodeImage(frame, e.Workspace.GetSettings().Render.Transparent)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	_, err = e.writeFile(path, file)
	return err
}

// writeFile writes data to path, or to standard output for StdoutPath, and returns the path. If path is empty, it creates a new
// numbered PNG file in the screenshot directory.
func (e *Exporter) writeFile(path string, data []byte) (writtenPath string, err error) {
	switch path {
	case StdoutPath:
		_, err = e.Stdout.Write(data)
	case "":
		err = e.Signals.RunCriticalSection(func() (err error) {
			path, err = atomicfile.WriteNew(e.getNumberedPrefix(), ".png", data)
			return err
		})
	default:
		if err := e.Guard.checkPath(path, e.Workspace); err != nil {
			return path, err
		}
		write := func() error {
			return e.Signals.RunCriticalSection(func() error { return atomicfile.Write(path, data) })
		}
		if e.DeferWrite == nil {
			return path, write()
		}
		e.DeferWrite(func() error {
			// Other batch workers may have added documents to the guard since the checkPath call.
			if err := e.Guard.recheckPath(path); err != nil {
				return err
			}
			return write()
		})
	}
	return path, err
}

// OrbitCamera returns c rotated by 2π·revolutions radians about the line that passes through c.Target and is parallel to axis.
func OrbitCamera(c camera.Camera, axis mgl64.Vec3, revolutions float64) camera.Camera {
	if revolutions != 0 {
		rotation := mgl64.QuatRotate(2*math.Pi*revolutions, axis)
		c.LookAt(c.Target.Add(rotation.Rotate(c.Eye.Sub(c.Target))), c.Target, rotation.Rotate(c.Up))
	}
	return c
}
