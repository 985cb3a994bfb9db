package workspace

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/config"
	"orbitviewer/internal/controls"
	"orbitviewer/internal/scene"
)

// ViewState contains the camera, section plane, playback time, selection, node visibility and measurements of the primary
// document. It can be stored as JSON and restored on another version of the file.
type ViewState struct {
	Camera  CameraState   `json:"camera"`
	Section *SectionState `json:"section,omitzero"`
	Time    *float64      `json:"time,omitzero"` // the playback time in seconds; nil selects the rest pose
	Explode float64       `json:"explode,omitzero"`
	XRay    bool          `json:"x_ray,omitzero"`
	Items   *ItemState    `json:"items,omitzero"` // nil preserves the current scene, variant and animation
	NodeState
	Measurements []Measurement `json:"measurements,omitempty"` // an empty list preserves the current measurements
}

// CameraState contains the camera's pose and projection.
type CameraState struct {
	Eye          mgl64.Vec3    `json:"eye"`
	Target       mgl64.Vec3    `json:"target"`
	Up           mgl64.Vec3    `json:"up,omitzero"` // zero if the camera has no roll
	ViewAngle    float64       `json:"view_angle"`  // degrees
	Orthographic bool          `json:"orthographic,omitzero"`
	UpAxis       controls.Axis `json:"up_axis,omitzero"` // empty preserves the current up axis
}

// SectionState contains the values of the section-normal, section-offset and section-position options.
type SectionState struct {
	Normal   mgl64.Vec3 `json:"normal"`
	Offset   float64    `json:"offset"`
	Position *float64   `json:"position,omitzero"` // in model units
}

// ItemState contains the values of the scene, variant and animation options.
type ItemState struct {
	Scene     config.Selector `json:"scene,omitzero"`
	Variant   config.Selector `json:"variant,omitzero"`
	Animation config.Selector `json:"animation,omitzero"`
}

// NodeState is the part of a ViewState that refers to nodes.
type NodeState struct {
	Selection      *NameKey          `json:"selection,omitzero"`
	OtherSelection []NameKey         `json:"other_selection,omitempty"` // the nodes selected before Selection
	Visibility     []VisibilityState `json:"visibility,omitempty"`      // in the order applied
	Weights        []WeightState     `json:"weights,omitempty"`
}

// VisibilityState records a SetVisibility action on one node. Consecutive states with the same Action are applied as one
// action.
type VisibilityState struct {
	Node   NameKey          `json:"node"`
	Action VisibilityAction `json:"action"`
}

// WeightState records the arguments of one SetMorphWeight call.
type WeightState struct {
	Node   NameKey `json:"node"`
	Target NameKey `json:"target"`
	Weight float32 `json:"weight"`
}

// CaptureViewState returns the current ViewState.
func (w *Workspace) CaptureViewState() ViewState {
	s, pose, options := &w.settings, w.controller.GetPose(), w.controller.GetOptions()
	state := ViewState{
		Camera:  CameraState{pose.Eye, pose.Target, pose.Up, options.ViewAngle, options.Orthographic, options.Up},
		Explode: s.Explode, XRay: s.Render.XRay, Items: &ItemState{s.Scene, s.Variant, w.getAnimationSelector()}, Measurements: w.measurements,
	}
	if s.Render.Section {
		if state.Section = (&SectionState{Normal: s.Render.SectionNormal, Offset: s.Render.SectionOffset}); s.SectionPosition.IsSet {
			state.Section.Position = new(s.SectionPosition.Value.ToModelUnits(w.GetFormatter().MetresPerUnit))
		}
	}
	if w.playback.isPosed {
		state.Time = new(w.playback.seconds)
	}
	if d := w.GetPrimary(); d != nil {
		state.NodeState = d.captureNodeState()
	}
	return state
}

// RestoreViewState applies a ViewState, skipping the nodes that a document lacks. If the ViewState is invalid, it returns an
// error and changes nothing.
func (w *Workspace) RestoreViewState(state ViewState) error {
	pose := controls.Pose{Eye: state.Camera.Eye, Target: state.Camera.Target, Up: state.Camera.Up}
	err := w.TryUpdateSettings(func(s *config.Settings) error {
		return cmp.Or(pose.Validate(), validateMeasurements(state.Measurements), validateVisibility(state.Visibility), validateWeights(state.Weights), state.applyToSettings(s))
	})
	if err != nil {
		return err
	}
	for d := range w.VisitDocuments {
		d.restoreSelection(&state.NodeState)
		d.restoreWeights(state.Weights)
	}
	w.editVisibility(func(d *Document) visibilityEdits { return d.resolveVisibility(state.Visibility) })
	if len(state.Measurements) > 0 {
		w.SetMeasurements(state.Measurements)
	}
	var next playback
	if state.Time != nil {
		next = playback{isPosed: true, seconds: *state.Time}
	}
	defer w.controller.Update(0)
	return cmp.Or(w.setPlayback(next), w.controller.SetPose(pose))
}

func (state *ViewState) applyToSettings(s *config.Settings) error {
	s.Camera, s.Controls.ViewAngle, s.Controls.Orthographic = "", state.Camera.ViewAngle, state.Camera.Orthographic
	if s.Render.XRay, s.Render.Section = state.XRay, state.Section != nil; state.Items != nil {
		s.Scene, s.Variant, s.Animation = state.Items.Scene, state.Items.Variant, state.Items.Animation
	}
	err := s.Set("explode", config.FormatNumber(state.Explode))
	if state.Camera.UpAxis != "" {
		err = cmp.Or(err, s.Set("up", string(state.Camera.UpAxis)))
	}
	if section := state.Section; section != nil {
		err = cmp.Or(err, s.Set("section-normal", config.FormatVector(section.Normal)), s.Set("section-offset", config.FormatNumber(section.Offset)))
		if section.Position != nil {
			err = cmp.Or(err, s.Set("section-position", config.FormatNumber(*section.Position)))
		}
	}
	return err
}

func (d *Document) captureNodeState() NodeState {
	state := NodeState{Visibility: d.captureVisibility(), Weights: d.captureWeights()}
	for _, node := range d.SelectedNodes.ListNodes() {
		if key := d.GetNodeKey(node); node == d.Selection {
			state.Selection = &key
		} else {
			state.OtherSelection = append(state.OtherSelection, key)
		}
	}
	return state
}

func (d *Document) restoreSelection(state *NodeState) {
	var nodes []int
	for _, key := range state.OtherSelection {
		nodes = append(nodes, d.FindNode(key))
	}
	if state.Selection != nil {
		nodes = append(nodes, d.FindNode(*state.Selection))
	}
	d.setSelection(slices.DeleteFunc(nodes, func(node int) bool { return node == scene.None }))
}

// copyNodeState copies the selection, visibility and morph weights from the source document, which is another version of the
// same file.
func (d *Document) copyNodeState(source *Document) {
	d.setSelection(d.matchNodes(source, source.SelectedNodes.ListNodes()))
	d.copyVisibility(source)
	d.restoreWeights(source.captureWeights())
}
