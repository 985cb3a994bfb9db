package export

import (
	"errors"
	"image"
	"runtime"
	"time"

	"orbitviewer/internal/base/parallel"
)

var errTerminated = errors.New("interrupted by a signal")

// Progress counts the frames of an export.
type Progress struct{ EncodedCount, FrameCount int }

// pipeline overlaps three stages: while a frame is drawn, the previous one is read back and earlier ones are encoded.
type pipeline struct {
	exporter *Exporter
	sink     frameSink
	results  []chan error // one per running encode task, oldest first
}

// encodeFrames renders and encodes frameCount frames. It returns the encoded file, or nil if the sink has written one file per
// frame.
func (p *pipeline) encodeFrames(frameCount int, startFrame func(index int) (PendingFrame, error)) (file []byte, err error) {
	p.exporter.progress = Progress{FrameCount: frameCount}
	var previous PendingFrame
	for index := 0; index <= frameCount; index++ {
		var current PendingFrame
		if index < frameCount {
			current, err = startFrame(index)
		}
		if previous != nil {
			if frame := previous.ReadImage(); err == nil {
				err = p.submitFrame(index-1, frame)
			}
		}
		if previous = current; err != nil {
			if current != nil {
				current.ReadImage() // releases the readback buffer
			}
			return nil, err
		}
	}
	if err := p.waitForTasks(0); err != nil {
		return nil, err
	}
	var encodedBytes []byte // not a named result, because after a cancellation the task can write to it after this call returns
	p.startTask(func() (err error) { encodedBytes, err = p.sink.finishFile(); return err })
	if err := p.waitForTasks(0); err != nil {
		return nil, err
	}
	return encodedBytes, nil
}

func (p *pipeline) submitFrame(index int, frame *image.NRGBA) error {
	const maxQueuedByteCount = 256 << 20
	if err := p.waitForTasks(min(runtime.GOMAXPROCS(0), maxQueuedByteCount/len(frame.Pix))); err != nil {
		return err
	}
	task, err := p.sink.prepareFrame(index, frame)
	if err == nil {
		p.startTask(task)
	}
	return err
}

func (p *pipeline) startTask(task func() error) {
	result := make(chan error, 1)
	p.results = append(p.results, result)
	go func() { result <- parallel.CatchPanic(task) }()
}

// waitForTasks blocks until at most maxCount tasks remain, the oldest task has failed, or the export is cancelled.
func (p *pipeline) waitForTasks(maxCount int) error {
	const pollInterval = 5 * time.Millisecond
	for progress := &p.exporter.progress; ; {
		if p.exporter.Signals.IsSignalPending() {
			return errTerminated
		}
		if err := p.exporter.Renderer.YieldThread(); err != nil {
			return err
		}
		if len(p.results) == 0 || len(p.results) <= maxCount && len(p.results[0]) == 0 {
			return nil
		}
		select {
		case err := <-p.results[0]:
			if p.results = p.results[1:]; err != nil {
				return err
			}
			progress.EncodedCount = min(progress.EncodedCount+1, progress.FrameCount)
		case <-time.After(pollInterval):
		}
	}
}
