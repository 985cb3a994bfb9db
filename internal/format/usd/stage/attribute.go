package stage

import (
	"fmt"
	"sort"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/usd/asset"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/scene"
)

// Attribute is the strongest value of an attribute, with its composed metadata. Its methods are safe for concurrent
// use. Their time parameter is a time code of the stage; -Inf selects the first sample.
type Attribute struct {
	Metadata layer.PropertyMetadata
	prim     *Prim
	property *layer.Property // nil if the attribute has no value
	layer    *asset.Layer
	offset   layer.TimeOffset
}

// GetAttribute resolves the attribute called name. The result has no value if the attribute is absent or blocked.
func (p *Prim) GetAttribute(name string) Attribute {
	a, isResolved := Attribute{prim: p}, false
	for _, o := range p.opinions {
		property := o.spec.FindProperty(name)
		if property == nil {
			continue
		}
		if a.Metadata = a.Metadata.Merge(property.Metadata); isResolved {
			continue
		}
		isResolved = property.Samples != nil || property.Default.Kind != layer.Absent
		if property.Samples != nil || property.Default.IsPresent() {
			a.property, a.layer, a.offset = property, o.layer.Layer, o.getTimeOffset()
		}
	}
	if a.Metadata.HasSpline {
		p.stage.WarnUnsupported(p.GetPath(), "animation splines are not read")
	}
	return a
}

// HasValue reports whether the attribute has a default value or time samples.
func (a Attribute) HasValue() bool { return a.property != nil }

// IsAnimated reports whether the attribute has more than one time sample.
func (a Attribute) IsAnimated() bool { return a.property != nil && len(a.property.Samples) > 1 }

// GetLayer returns the layer that authors the value. Relative asset paths are resolved against that layer.
func (a Attribute) GetLayer() *asset.Layer { return a.layer }

// Identity is a comparable key for an attribute. Attributes with equal identities have equal values at all times.
type Identity struct {
	metadata     layer.PropertyMetadata
	defaultValue layer.Value
	firstSample  *layer.Sample
	offset       layer.TimeOffset
}

// GetIdentity returns the key under which results that derive from the attribute can be cached.
func (a Attribute) GetIdentity() Identity {
	switch {
	case a.property == nil:
		return Identity{}
	case a.property.Samples == nil:
		return Identity{metadata: a.Metadata, defaultValue: a.property.Default}
	}
	return Identity{metadata: a.Metadata, firstSample: &a.property.Samples[0], offset: a.offset}
}

// AppendSampleTimes appends the attribute's sample times to times, as time codes of the stage. It omits non-finite
// times, and appends nothing unless IsAnimated is true.
func (a Attribute) AppendSampleTimes(times []float64) []float64 {
	for i := 0; a.IsAnimated() && i < len(a.property.Samples); i++ {
		if time := a.offset.Apply(a.property.Samples[i].Time); layer.IsFinite(time) {
			times = append(times, time)
		}
	}
	return times
}

// findInterval returns the samples before and after time, and the interpolation weight of upper. weight is 0 if no
// interpolation applies, in which case lower is the value at time.
func (a Attribute) findInterval(time float64) (lower, upper layer.Value, weight float64) {
	if a.property == nil {
		return lower, upper, 0
	}
	samples := a.property.Samples
	if samples == nil {
		return a.property.Default, upper, 0
	}
	next := sort.Search(len(samples), func(i int) bool { return a.offset.Apply(samples[i].Time) > time })
	if lower = samples[max(next-1, 0)].Value; next == 0 || next == len(samples) || samples[next].Value.Type != lower.Type || !lower.IsPresent() {
		return lower, upper, 0
	}
	start, end := a.offset.Apply(samples[next-1].Time), a.offset.Apply(samples[next].Time)
	if weight = (time - start) / (end - start); !layer.IsFinite(weight) {
		weight = 0
	}
	return lower, samples[next].Value, weight
}

// GetHeldValue returns the value at time with held (step) interpolation, which is the last sample at or before time.
// Before the first sample, it returns the first sample. Without samples, it returns the default value.
func (a Attribute) GetHeldValue(time float64) layer.Value {
	lower, _, _ := a.findInterval(time)
	return lower
}

// wrapError prefixes a non-nil err with the names of the attribute and its layer.
func (a Attribute) wrapError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%.80s in %q: %w", a.property.Name, a.layer.Name, err)
}

func (a Attribute) warnInvalid(err error) {
	if err != nil {
		a.prim.stage.Warn(scene.InvalidData, a.prim.GetPath(), "%v; the value is ignored", a.wrapError(err))
	}
}

// GetString returns the string, token or asset path at time, or "" if the attribute has no valid value. The result may
// alias the file's content.
func (a Attribute) GetString(time float64) string {
	value := a.GetHeldValue(time)
	if !value.IsPresent() {
		return ""
	}
	decoded, err := value.DecodeString()
	a.warnInvalid(err)
	return decoded
}

// GetStrings returns the array of strings, tokens or asset paths at time. An invalid value adds a warning.
func (a Attribute) GetStrings(time float64) []string {
	decoded, err := a.GetHeldValue(time).DecodeStrings()
	a.warnInvalid(err)
	return decoded
}

// GetTuple returns the interpolated components of a scalar, a vector or a matrix, and their count. width is 0 if the
// attribute has no value. An invalid or non-finite value also yields 0, and adds a warning.
func (a Attribute) GetTuple(time float64) (tuple layer.Tuple, width int) {
	lower, upper, weight := a.findInterval(time)
	if !lower.IsPresent() {
		return tuple, 0
	}
	tuple, err := lower.DecodeTuple()
	if err == nil && weight > 0 {
		var next layer.Tuple
		next, err = upper.DecodeTuple()
		interpolateComponents(tuple[:lower.Width], next[:lower.Width], weight, lower.Kind)
	}
	for _, component := range tuple[:lower.Width] {
		if err == nil && !layer.IsFinite(component) {
			err = fmt.Errorf("%g is not finite", component)
		}
	}
	if a.warnInvalid(err); err != nil {
		return layer.Tuple{}, 0
	}
	return tuple, int(lower.Width)
}

// GetNumber returns the first component of GetTuple, or fallback.
func (a Attribute) GetNumber(time, fallback float64) float64 {
	if tuple, width := a.GetTuple(time); width > 0 {
		return tuple[0]
	}
	return fallback
}

// DecodeArray returns the components of an array whose elements have width components, or nil if the attribute has no
// value. If T is a floating-point type, it interpolates between adjacent samples of equal length.
func DecodeArray[T layer.Component](a Attribute, time float64, width int) ([]T, error) {
	lower, upper, weight := a.findInterval(time)
	if lower.IsNumeric() && int(lower.Width) != width {
		return nil, a.wrapError(fmt.Errorf("elements have %d components, expected %d", lower.Width, width))
	}
	components, err := layer.DecodeArray[T](lower)
	if _, isInteger := any(T(0)).(int32); err == nil && weight > 0 && !isInteger {
		var next []T
		if next, err = layer.DecodeArray[T](upper); len(next) == len(components) {
			interpolateComponents(components, next, weight, lower.Kind)
		}
	}
	return components, a.wrapError(err)
}

// GetArray is like DecodeArray, but on an error it adds a warning and returns nil.
func GetArray[T layer.Component](a Attribute, time float64, width int) []T {
	components, err := DecodeArray[T](a, time, width)
	if err != nil {
		a.prim.stage.Warn(scene.InvalidData, a.prim.GetPath(), "%v; the value is ignored", err)
		return nil
	}
	return components
}

// interpolateComponents interpolates from current to next by weight, and stores the result in current. Quaternions are
// interpolated along the shortest arc.
func interpolateComponents[T layer.Component](current, next []T, weight float64, kind layer.Kind) {
	if kind != layer.Quaternion {
		for i := range current {
			current[i] = T(float64(current[i])*(1-weight) + float64(next[i])*weight)
		}
		return
	}
	toRotation := func(q []T) mgl64.Quat {
		return scene.NormalizeRotation(mgl64.Vec4{float64(q[0]), float64(q[1]), float64(q[2]), float64(q[3])})
	}
	for i := 0; i < len(current); i += 4 {
		q := InterpolateRotation(toRotation(current[i:]), toRotation(next[i:]), weight)
		current[i], current[i+1], current[i+2], current[i+3] = T(q.V[0]), T(q.V[1]), T(q.V[2]), T(q.W)
	}
}

// InterpolateRotation is the spherical interpolation of unit quaternions along the shortest arc.
func InterpolateRotation(from, to mgl64.Quat, weight float64) mgl64.Quat {
	if from.Dot(to) < 0 {
		to = to.Scale(-1)
	}
	return mgl64.QuatSlerp(from, to, weight)
}

// GetName returns the name of an attribute that has a value.
func (a Attribute) GetName() string { return a.property.Name }
