package fbx

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/assimp/curve"
	"orbitviewer/internal/scene"
)

// Clip is an animation stack, sampled for linear interpolation.
type Clip struct {
	Name       string
	Start, End float64 // seconds, on the same timeline as Track.Times; End may be infinite
	Tracks     []*Track
}

// Track is the animation of either one node's transform or one blend shape channel. A transform excludes the node's
// pivots.
type Track struct {
	Node       NodeID
	Times      []float64
	Transforms []scene.Transform // one transform per element of Times; nil for a blend shape channel
	Channel    string            // the name of the blend shape channel
	Weights    []float64         // one weight per element of Times; nil for a transform

	target     *object
	curveNodes [len(animatedProperties)]*object
}

// animatedProperties lists the FBX properties that are read. The indices of the first three equal
// scene.NodeTranslation, scene.NodeRotation and scene.NodeScale.
var animatedProperties = [...]string{"Lcl Translation", "Lcl Rotation", "Lcl Scaling", "DeformPercent"}

// weightProperty is the index of "DeformPercent" in animatedProperties.
const weightProperty = 3

// rotationOrders maps each value of the property RotationOrder to three axis indices, in the order in which the
// rotations are applied.
var rotationOrders = [...][3]int{{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}

func readClips(objects []*object, nodes []node, report *scene.Report) (clips []Clip) {
	var tracks []*Track
	for _, stack := range objects {
		if stack.class != "AnimationStack" {
			continue
		}
		clip := Clip{Name: stack.name, End: math.Inf(1), Tracks: listTracks(stack, nodes, report)}
		properties := stack.readProperties()
		if start, end := properties["LocalStart"][0]/ticksPerSecond, properties["LocalStop"][0]/ticksPerSecond; start < end && end-start <= math.MaxFloat32 {
			clip.Start, clip.End = start, end
		}
		clips, tracks = append(clips, clip), append(tracks, clip.Tracks...)
	}
	parallel.ForEachWithScratch(len(tracks), func(i int, arrays *arrayReader) { tracks[i].sampleCurves(arrays, report) })
	return clips
}

// listTracks returns the unsampled tracks of an animation stack. If several layers animate a property, the first layer
// is used.
func listTracks(stack *object, nodes []node, report *scene.Report) (tracks []*Track) {
	layerIndices := map[*object]int{} // the 1-based layer index of each curve node
	for i, layer := range stack.listSources("AnimationLayer") {
		for _, curveNode := range layer.sources {
			layerIndices[curveNode.object] = i + 1
		}
	}
	addTrack := func(track Track, firstProperty, propertyCount int) {
		for _, c := range track.target.sources {
			property := slices.Index(animatedProperties[:], c.property)
			if layerIndices[c.object] == 0 || property < firstProperty || property >= firstProperty+propertyCount {
				continue
			}
			selected := &track.curveNodes[property]
			if *selected != nil {
				report.Add(scene.IgnoredExtension, "", fmt.Sprintf("clip %.80q: animation layers are not blended; the lowest is used", stack.name))
			}
			if *selected == nil || layerIndices[c.object] < layerIndices[*selected] {
				*selected = c.object
			}
		}
		if track.curveNodes != [len(animatedProperties)]*object{} {
			tracks = append(tracks, new(track))
		}
	}
	for _, n := range nodes {
		addTrack(Track{Node: n.id, target: n.object}, 0, weightProperty)
		for _, channel := range n.channels {
			addTrack(Track{Node: n.id, Channel: channel.name, target: channel}, weightProperty, 1)
		}
	}
	return tracks
}

// componentCurve is a curve and its destination. The curve's value is written to target[0].
type componentCurve struct {
	*curve.Curve
	target []float64
}

// bindCurves reads the curve node of animatedProperties[property]. It copies the node's default values to value, and
// returns a curve for each animated component of value. It also merges the curves' sample times into t.Times.
func (t *Track) bindCurves(property int, value *[3]float64, arrays *arrayReader, report *scene.Report) (curves []componentCurve) {
	curveNode, names := t.curveNodes[property], []string{"d|X", "d|Y", "d|Z"}
	if curveNode == nil {
		return nil
	} else if property == weightProperty {
		names = []string{"d|DeformPercent"}
	}
	constants := curveNode.readProperties()
	for i, name := range names {
		if constant, exists := constants[name]; exists {
			value[i] = constant[0]
		}
	}
	for _, c := range curveNode.listSources("AnimationCurve") {
		if component := slices.Index(names, c.property); component >= 0 {
			if parsed, err := arrays.readCurve(c.record); err != nil {
				report.Add(scene.InvalidData, "", fmt.Sprintf("an animation curve of %.80q is ignored: %v", t.target.name, err))
			} else {
				curves, t.Times = append(curves, componentCurve{parsed, value[component:]}), parsed.MergeSampleTimes(t.Times, property == int(scene.NodeRotation))
			}
		}
	}
	return curves
}

func (t *Track) sampleCurves(arrays *arrayReader, report *scene.Report) {
	properties, values := t.target.readProperties(), [len(animatedProperties)][3]float64{scene.NodeScale: {1, 1, 1}}
	var curves []componentCurve
	for i, name := range animatedProperties {
		if value, exists := properties[name]; exists {
			values[i] = value
		}
		curves = append(curves, t.bindCurves(i, &values[i], arrays, report)...)
	}
	order := rotationOrders[0]
	if index := properties["RotationOrder"][0]; index > 0 && index < float64(len(rotationOrders)) {
		order = rotationOrders[int(index)]
	}
	if t.curveNodes[weightProperty] == nil {
		t.Transforms = make([]scene.Transform, 0, len(t.Times))
	}
	for _, time := range t.Times {
		for _, c := range curves {
			c.EvaluateAt(time, c.target)
		}
		if t.curveNodes[weightProperty] != nil {
			t.Weights = append(t.Weights, values[weightProperty][0]/100)
		} else {
			t.Transforms = append(t.Transforms, scene.Transform{
				Translation: values[scene.NodeTranslation], Rotation: composeEulerAngles(values[scene.NodeRotation], order), Scale: values[scene.NodeScale],
			})
		}
	}
}

func composeEulerAngles(degrees [3]float64, order [3]int) mgl64.Quat {
	rotation := mgl64.QuatIdent()
	for _, axis := range order {
		var factor mgl64.Quat
		factor.V[axis], factor.W = math.Sincos(mgl64.DegToRad(degrees[axis]) / 2)
		rotation = factor.Mul(rotation)
	}
	return rotation
}
