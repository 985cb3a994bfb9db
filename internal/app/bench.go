package app

import (
	"cmp"
	"image"
	"slices"
	"time"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/app/command"
	"orbitviewer/internal/app/export"
	"orbitviewer/internal/config"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/render"
)

type benchReport struct {
	OpenTime        float64 `json:"open_ms"`
	PrepareTime     float64 `json:"prepare_ms"`
	MedianFrameTime float64 `json:"frame_ms_median"`
	MaxFrameTime    float64 `json:"frame_ms_max"`
	TotalFrameTime  float64 `json:"frame_ms_total"`
	FrameCount      int     `json:"frames"`

	// The settings that adaptive quality has selected after the last timed frame.
	IsMultisampled  bool    `json:"multisampled"`
	ErrorPixels     float64 `json:"error_pixels"`
	ResolutionScale float64 `json:"resolution_scale"`

	// The mean counts per timed frame.
	DrawCallCount int `json:"draw_calls"`
	TriangleCount int `json:"triangles"`

	ModelTriangleCount int    `json:"model_triangles"`
	Renderer           string `json:"renderer"`
}

// intervalTimer measures consecutive intervals.
type intervalTimer struct{ start time.Time }

// finishInterval returns the current interval's duration in milliseconds, and starts the next interval.
func (t *intervalTimer) finishInterval() float64 {
	start := t.start
	t.start = time.Now()
	return toMilliseconds(t.start.Sub(start))
}

// runBench implements --bench: it measures the frame times of one camera revolution about a model, at the quality that a window
// uses during camera motion.
func runBench(c *config.Config, streams Streams) error {
	if len(listPrimaryFiles(c)) > 1 {
		return config.NewUsageError("bench: it requires one file, not %d", len(c.Files))
	}
	timer := intervalTimer{time.Now()}
	a, err := startHeadless(c, streams)
	if err != nil {
		return err
	}
	w := a.workspace
	if err := w.WaitForPhase(loader.TexturesLoaded); err != nil {
		return err
	}
	report := benchReport{
		OpenTime: timer.finishInterval(), FrameCount: c.BenchFrameCount,
		ModelTriangleCount: analysis.CountElements(w.GetPrimary().Pose).TriangleCount, Renderer: a.graphics.device.Name,
	}
	if err := w.WaitForPhase(loader.LODsBuilt); err != nil {
		return err
	}
	if _, err := a.updateAnalyses(true); err != nil {
		return err
	}
	device, viewport, params := a.graphics.device, a.graphics.renderer.NewViewport(), a.buildFrameParams()
	drawFrame := func(revolutions float64) error {
		w.AdvancePlayback(1.0 / 60)
		params.Camera = export.OrbitCamera(w.GetCamera(), params.Up, revolutions)
		_, err := viewport.Update(&params, true)
		device.Finish()
		return err
	}
	if err := cmp.Or(w.SetPlaying(c.BenchAnimation), a.graphics.renderer.PrepareInteractiveFrames(&params)); err != nil {
		return err
	}
	if err := runWarmUp(viewport, c.Render.Adaptive, drawFrame); err != nil {
		return err
	}
	report.PrepareTime, device.Stats = timer.finishInterval(), gpu.DrawStats{}

	frameTimes := make([]float64, c.BenchFrameCount)
	var halfwayImage *image.NRGBA
	for i := range frameTimes {
		if err := drawFrame(float64(i+1) / float64(len(frameTimes))); err != nil {
			return err
		}
		frameTimes[i] = timer.finishInterval()
		report.TotalFrameTime += frameTimes[i]
		if i == (len(frameTimes)-1)/2 && c.OutputPath != "" {
			halfwayImage = viewport.ReadImage()
			timer.finishInterval() // excludes the readback from the next frame's time
		}
	}
	report.DrawCallCount, report.TriangleCount = device.Stats.DrawCallCount/len(frameTimes), device.Stats.TriangleCount/len(frameTimes)
	slices.Sort(frameTimes)
	report.MedianFrameTime, report.MaxFrameTime = frameTimes[len(frameTimes)/2], frameTimes[len(frameTimes)-1]
	report.IsMultisampled, report.ErrorPixels, report.ResolutionScale = viewport.GetMotionQuality()
	if halfwayImage != nil {
		if err := a.exporter.WriteImage(c.OutputPath, halfwayImage); err != nil {
			return err
		}
	}
	return cmp.Or(command.PrintJSON(streams.Out, report), getRunError(&w.Messages))
}

// runWarmUp draws at most maxFrameCount untimed frames, so that the shaders are compiled and the adaptive quality converges.
// The camera orbits by the golden angle per frame, which samples all sides of the model and avoids the angles of the timed
// frames.
func runWarmUp(viewport *render.Viewport, isAdaptive bool, drawFrame func(revolutions float64) error) error {
	const minFrameCount, maxFrameCount, goldenAngleRevolutions = 2, 48, 0.381966
	for frame := 1; frame <= maxFrameCount && (frame <= minFrameCount || isAdaptive && !viewport.IsQualityStable()); frame++ {
		if err := drawFrame(float64(frame) * goldenAngleRevolutions); err != nil {
			return err
		}
	}
	return nil
}
