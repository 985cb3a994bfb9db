package assimp

import (
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// keyframes is a linearly interpolated curve of a node's field.
type keyframes struct {
	field  scene.Field
	times  []float64 // seconds
	values []float64 // the same number of components for each time
}

// appendKey appends a key. If time does not exceed the last key's time, it overwrites that key's value instead, so that
// k.times remains strictly increasing.
func (k *keyframes) appendKey(time float64, components ...float64) {
	if last := len(k.times) - 1; last >= 0 && !(time > k.times[last]) {
		copy(k.values[last*len(components):], components)
		return
	}
	k.times, k.values = append(k.times, time), append(k.values, components...)
}

func (k *keyframes) getValue(key int) []float64 {
	componentCount := len(k.values) / len(k.times)
	return k.values[key*componentCount:][:componentCount]
}

// evaluateAt appends the value at time to dst. k must have at least one key.
func (k *keyframes) evaluateAt(time float64, dst []float64) []float64 {
	next := sort.SearchFloat64s(k.times, time)
	if next == 0 || next == len(k.times) || k.times[next] == time {
		return append(dst, k.getValue(min(next, len(k.times)-1))...)
	}
	from, to, fraction := k.getValue(next-1), k.getValue(next), (time-k.times[next-1])/(k.times[next]-k.times[next-1])
	if k.field == scene.NodeRotation {
		a, b := toRotation(from), toRotation(to)
		if a.Dot(b) < 0 {
			b = b.Scale(-1)
		}
		q := mgl64.QuatSlerp(a, b, fraction)
		return append(dst, q.V[0], q.V[1], q.V[2], q.W)
	}
	for i := range from {
		dst = append(dst, from[i]+fraction*(to[i]-from[i]))
	}
	return dst
}

func toRotation(components []float64) mgl64.Quat {
	return scene.NormalizeRotation(mgl64.Vec4(components))
}

// timeRange is the interval, in seconds, to which a clip restricts its curves. end may be infinite.
type timeRange struct{ start, end float64 }

// toChannel returns a channel with the keys within r, at times relative to r.start. A constant curve is reduced to its
// last key.
func (k *keyframes) toChannel(node int, r timeRange) scene.Channel {
	channel := scene.Channel{Target: scene.Target{Field: k.field, Index: node}, Times: make([]float32, 0, len(k.times)), Values: make([]float32, 0, len(k.values))}
	var value []float64
	for key, time := range k.times {
		clampedTime := min(max(time, r.start), r.end)
		if key > 0 && clampedTime == min(max(k.times[key-1], r.start), r.end) {
			continue
		}
		if value = k.getValue(key); clampedTime != time {
			value = k.evaluateAt(clampedTime, nil)
		}
		channel.Times = append(channel.Times, float32(clampedTime-r.start))
		for _, component := range value {
			channel.Values = append(channel.Values, float32(component))
		}
	}
	if firstValue := channel.Values[:len(value)]; slices.Equal(channel.Values[len(value):], channel.Values[:len(channel.Values)-len(value)]) {
		channel.Times, channel.Values = slices.Clone(channel.Times[len(channel.Times)-1:]), slices.Clone(firstValue)
	}
	return channel
}

// transformCurves are the translation, rotation and scale of a node.
type transformCurves [3]keyframes

// resetKeys removes all keys, and retains the capacity of the slices.
func (c *transformCurves) resetKeys() {
	for field := range c {
		c[field] = keyframes{scene.Field(field), c[field].times[:0], c[field].values[:0]}
	}
}

func (c *transformCurves) appendTransform(time float64, t scene.Transform) {
	c[scene.NodeTranslation].appendKey(time, t.Translation[:]...)
	c[scene.NodeRotation].appendKey(time, t.Rotation.V[0], t.Rotation.V[1], t.Rotation.V[2], t.Rotation.W)
	c[scene.NodeScale].appendKey(time, t.Scale[:]...)
}
