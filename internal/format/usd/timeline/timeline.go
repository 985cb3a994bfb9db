// Package timeline converts the time samples of a stage to one animation clip.
package timeline

import (
	"math"
	"slices"
	"unsafe"

	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/scene"
)

// Track is a scene.Channel with its times in USD time codes instead of seconds. AddTracks sets Target.Index.
type Track struct {
	Target        scene.Target
	Interpolation scene.Interpolation
	Times         []float64 // ascending and not empty
	Values        []float32
}

// IsConstant reports whether all keyframes have the same value.
func (t *Track) IsConstant() bool {
	width := len(t.Values) / len(t.Times)
	return slices.Equal(t.Values[width:], t.Values[:len(t.Values)-width])
}

// Timeline collects the tracks of a stage, and converts them to a clip.
type Timeline struct {
	// RestTime is the time code of the rest pose. It is startTimeCode if the stage declares one. Otherwise it is -Inf,
	// which selects each attribute's first sample.
	RestTime float64

	budget             *layer.Budget
	timeCodesPerSecond float64
	start, end         float64 // infinite unless the stage declares a range
	tracks             []Track
}

// New returns an empty timeline for s.
func New(s *stage.Stage) *Timeline {
	getTimeCode := func(key, legacyKey string, fallback float64) float64 {
		return stage.GetLayerNumber(s.RootLayer, key, stage.GetLayerNumber(s.RootLayer, legacyKey, fallback))
	}
	t := &Timeline{
		budget: s.Budget, timeCodesPerSecond: stage.GetTimeCodesPerSecond(s.RootLayer),
		start: getTimeCode("startTimeCode", "startFrame", math.Inf(-1)), end: getTimeCode("endTimeCode", "endFrame", math.Inf(1)),
	}
	if t.RestTime = t.start; t.end <= t.start {
		t.start, t.end = math.Inf(-1), math.Inf(1)
	}
	return t
}

// ListKeyTimes returns the distinct sample times of attributes, clamped to the stage's range, in ascending order. It
// returns nil if there are fewer than two.
func (t *Timeline) ListKeyTimes(attributes ...stage.Attribute) (times []float64) {
	for _, attribute := range attributes {
		previousCount := len(times)
		if times = attribute.AppendSampleTimes(times); len(times) > previousCount && !t.ReserveValues(2*(len(times)-previousCount)) {
			return nil
		}
	}
	for i := range times {
		times[i] = min(max(times[i], t.start), t.end)
	}
	slices.Sort(times)
	if times = slices.Compact(times); len(times) < 2 {
		return nil
	}
	return times
}

// ReserveValues reserves memory for count 32-bit values, and reports whether the reservation succeeded.
func (t *Timeline) ReserveValues(count int) bool {
	return t.budget.Reserve(4*int64(count), "animation") == nil
}

// ToFiniteFloat32 clamps number to the finite range of float32, and maps NaN to 0.
func ToFiniteFloat32(number float64) float32 {
	if math.IsNaN(number) {
		return 0
	}
	return float32(min(max(number, -math.MaxFloat32), math.MaxFloat32))
}

// AddSampledTrack adds a linearly interpolated track with the values that getValues returns at times. It adds nothing
// if times is nil or the values are constant.
func (t *Timeline) AddSampledTrack(target scene.Target, times []float64, getValues func(time float64) []float32) {
	track := Track{Target: target, Times: times}
	for _, time := range times {
		track.Values = append(track.Values, getValues(time)...)
	}
	if times != nil && t.ReserveValues(len(track.Values)) && !track.IsConstant() {
		t.AddTracks(target.Index, track)
	}
}

// AddTracks adds tracks that target the node, material, light or camera at index. The slices of each track are not
// copied, so several targets may share them.
func (t *Timeline) AddTracks(index int, tracks ...Track) {
	const channelValueCount = int(unsafe.Sizeof(Track{})+unsafe.Sizeof(scene.Channel{})) / 4
	for _, track := range tracks {
		if track.Target.Index = index; t.ReserveValues(channelValueCount) {
			t.tracks = append(t.tracks, track)
		}
	}
}

// BuildClips returns one clip that contains all tracks, and the size of its keyframe data. The clip starts at
// startTimeCode or, without a declared range, at the first keyframe. clips is nil if there are no tracks.
func (t *Timeline) BuildClips(name string) (clips []scene.Clip, byteCount int64) {
	start, end := math.Inf(1), math.Inf(-1)
	for _, track := range t.tracks {
		start, end = min(start, track.Times[0]), max(end, track.Times[len(track.Times)-1])
	}
	if t.tracks == nil {
		return nil, 0
	}
	if !math.IsInf(t.start, 0) {
		start = t.start
	}
	if !math.IsInf(t.end, 0) {
		end = t.end
	}
	toSeconds := func(time float64) float32 { return ToFiniteFloat32((time - start) / t.timeCodesPerSecond) }
	clip := scene.Clip{Name: name, Duration: float64(toSeconds(end)), Channels: make([]scene.Channel, len(t.tracks))}
	type sliceKey struct {
		first *float64
		count int
	}
	secondsByTimes, isCounted := map[sliceKey][]float32{}, map[*float32]bool{}
	for i, track := range t.tracks {
		key := sliceKey{&track.Times[0], len(track.Times)}
		if secondsByTimes[key] == nil {
			seconds := make([]float32, len(track.Times))
			for j, time := range track.Times {
				seconds[j] = toSeconds(time)
			}
			secondsByTimes[key], byteCount = seconds, byteCount+4*int64(len(seconds))
		}
		if !isCounted[&track.Values[0]] {
			isCounted[&track.Values[0]], byteCount = true, byteCount+4*int64(len(track.Values))
		}
		clip.Channels[i] = scene.Channel{Target: track.Target, Interpolation: track.Interpolation, Times: secondsByTimes[key], Values: track.Values}
	}
	return []scene.Clip{clip}, byteCount
}
