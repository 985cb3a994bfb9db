package timeline

import (
	"slices"

	"orbitviewer/internal/scene"
)

// TransformTracks accumulates the translation, rotation and scale tracks of one node.
type TransformTracks [3]Track

// TransformValueCount is the number of values in a keyframe of TransformTracks.
const TransformValueCount = 10

// NewTransformTracks returns empty tracks with the capacity for one keyframe at each of times.
func NewTransformTracks(times []float64) (tracks TransformTracks) {
	componentCounts := [...]int{3, 4, 3}
	for i, field := range [...]scene.Field{scene.NodeTranslation, scene.NodeRotation, scene.NodeScale} {
		tracks[i] = Track{Target: scene.Target{Field: field}, Times: times, Values: make([]float32, 0, len(times)*componentCounts[i])}
	}
	return tracks
}

// AppendKeyframe adds the values of the next keyframe.
func (t *TransformTracks) AppendKeyframe(transform scene.Transform) {
	q := transform.Rotation
	for i, components := range [...][]float64{transform.Translation[:], {q.V[0], q.V[1], q.V[2], q.W}, transform.Scale[:]} {
		for _, component := range components {
			t[i].Values = append(t[i].Values, ToFiniteFloat32(component))
		}
	}
}

// ListVaryingTracks returns the tracks that are not constant.
func (t *TransformTracks) ListVaryingTracks() (tracks []Track) {
	for _, track := range t {
		if !track.IsConstant() {
			tracks = append(tracks, track)
		}
	}
	return tracks
}

// ListCompactTracks reduces each constant track to its first keyframe, and returns all three tracks.
func (t *TransformTracks) ListCompactTracks() []Track {
	for i := range t {
		if track := &t[i]; track.IsConstant() {
			track.Times, track.Values = track.Times[:1], slices.Clone(track.Values[:len(track.Values)/len(track.Times)])
		}
	}
	return t[:]
}
