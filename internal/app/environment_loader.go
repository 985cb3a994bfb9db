package app

import (
	"context"
	"fmt"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/render/ibl"
	"orbitviewer/internal/render/settings"
)

// environmentLoader decodes and prefilters the environment map for image-based lighting on a background goroutine.
type environmentLoader struct {
	preset       settings.Preset
	panoramaPath string
	result       chan environmentResult // non-nil from startLoad until takeResult
}

type environmentResult struct {
	environment *ibl.Environment
	err         error
}

// startLoad starts loading the built-in preset or the panorama file that s selects, unless the previous call had the same
// selection. The wake callback runs on the background goroutine when the result is ready.
func (l *environmentLoader) startLoad(s *settings.Settings, wake func()) {
	if s.Preset == l.preset && s.Panorama == l.panoramaPath {
		return
	}
	*l = environmentLoader{s.Preset, s.Panorama, make(chan environmentResult, 1)}
	go func(request environmentLoader) {
		var result environmentResult
		if request.panoramaPath == "" {
			result.environment = ibl.NewFromPreset(request.preset)
		} else if err := parallel.CatchPanic(func() (err error) {
			result.environment, err = loadPanorama(request.panoramaPath)
			return err
		}); err != nil {
			result.err = fmt.Errorf("%s: %w", request.panoramaPath, err)
		}
		request.result <- result
		wake()
	}(*l)
}

func (l *environmentLoader) isLoading() bool { return l.result != nil }

func (l *environmentLoader) hasResult() bool { return len(l.result) > 0 }

// takeResult blocks until the load is done, and returns its result.
func (l *environmentLoader) takeResult() (*ibl.Environment, error) {
	result := <-l.result
	l.result = nil
	return result.environment, result.err
}

func loadPanorama(path string) (*ibl.Environment, error) {
	src, err := source.Open(context.Background(), path, source.Limits{})
	if err != nil {
		return nil, err
	}
	defer src.Close()
	data, err := source.ReadAll(src.GetMainFile())
	if err != nil {
		return nil, err
	}
	panorama, err := imagefile.DecodePanorama(data)
	if err != nil {
		return nil, err
	}
	return ibl.NewFromPanorama(panorama.Width, panorama.Height, panorama.RGB), nil
}
