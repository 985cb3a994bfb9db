package animation

import (
	"math"
	"sort"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// keyframeInterval is a time within a channel, as a keyframe index and an interpolation factor.
type keyframeInterval struct {
	channel  *scene.Channel
	keyframe int
	fraction float64 // interpolation factor in [0, 1); 0 for step interpolation and outside the keyframe range
	duration float64 // seconds to the next keyframe
}

// seekChannel sets k to the keyframe interval of channel at seconds, and returns k. It skips the search if channel shares
// its Times slice with the previous channel, so seconds must be the same in every call on k.
func (k *keyframeInterval) seekChannel(channel *scene.Channel, seconds float64) *keyframeInterval {
	if last := k.channel; last != nil && &last.Times[0] == &channel.Times[0] && len(last.Times) == len(channel.Times) && last.Interpolation == channel.Interpolation {
		k.channel = channel
	} else {
		*k = findKeyframeInterval(channel, seconds)
	}
	return k
}

func findKeyframeInterval(channel *scene.Channel, seconds float64) keyframeInterval {
	times := channel.Times
	next := sort.Search(len(times), func(i int) bool { return times[i] > float32(seconds) })
	interval := keyframeInterval{channel: channel, keyframe: max(next-1, 0)}
	if next > 0 && next < len(times) && channel.Interpolation != scene.InterpolationStep {
		interval.duration = float64(times[next]) - float64(times[interval.keyframe])
		interval.fraction = max(0, (seconds-float64(times[interval.keyframe]))/interval.duration)
	}
	return interval
}

// sampleComponents interpolates each component independently into dst (glTF 2.0, appendix C).
func sampleComponents[T float32 | float64](dst []T, interval *keyframeInterval) {
	componentCount, t := len(dst), interval.fraction
	isCubic := interval.channel.Interpolation == scene.InterpolationCubic
	values := interval.channel.Values[interval.keyframe*componentCount:]
	if isCubic {
		values = interval.channel.Values[(3*interval.keyframe+1)*componentCount:]
	}
	for i := range dst {
		value := float64(values[i])
		switch {
		case t == 0:
		case isCubic:
			outTangent, inTangent, next := float64(values[componentCount+i]), float64(values[2*componentCount+i]), float64(values[3*componentCount+i])
			value += t*t*(3-2*t)*(next-value) + interval.duration*t*(t-1)*((t-1)*outTangent+t*inTangent)
		default:
			value += t * (float64(values[componentCount+i]) - value)
		}
		dst[i] = T(value)
	}
}

func (k *keyframeInterval) sampleRotation() mgl64.Quat {
	var q mgl64.Vec4
	if k.fraction == 0 || k.channel.Interpolation == scene.InterpolationCubic {
		sampleComponents(q[:], k)
	} else {
		interpolateSpherical(&q, (*[8]float32)(k.channel.Values[4*k.keyframe:]), k.fraction)
	}
	return scene.NormalizeRotation(q)
}

// interpolateSpherical computes the shortest-arc slerp of two quaternions of any length. It does not normalise q.
func interpolateSpherical(q *mgl64.Vec4, keyframes *[8]float32, t float64) {
	var aa, ab, bb float64 // dot products of the two quaternions a and b
	for i := range 4 {
		a, b := float64(keyframes[i]), float64(keyframes[4+i])
		aa, ab, bb = aa+a*a, ab+a*b, bb+b*b
	}
	weightA, weightB := 1-t, t
	if aa > 0 && bb > 0 {
		lengthA, lengthB := math.Sqrt(aa), math.Sqrt(bb)
		if cosine := math.Abs(ab) / (lengthA * lengthB); cosine < 1-1e-6 {
			angle := math.Acos(cosine)
			weightA, weightB = math.Sin(weightA*angle), math.Sin(weightB*angle)
		}
		weightA, weightB = weightA*lengthB, math.Copysign(weightB*lengthA, ab)
	}
	for i := range q {
		q[i] = weightA*float64(keyframes[i]) + weightB*float64(keyframes[4+i])
	}
}
