package workspace

import (
	"errors"
	"fmt"
	"slices"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/config"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// ActiveItems are the indices that the scene, variant, animation and camera options select in one model.
type ActiveItems struct {
	SceneIndex int
	Variant    int // scene.None selects the default materials
	Clips      []int
	CameraNode int // the node of the selected camera, if it is defined in the model file; otherwise scene.None
}

func hasActiveItemChange(a, b *config.Settings) bool {
	return a.Scene != b.Scene || a.Variant != b.Variant || a.Animation != b.Animation || a.Camera != b.Camera || a.AnimationTime != b.AnimationTime
}

// resolveActiveItems returns the scene, variant, clips and camera of d that the settings s select. If d lacks a selected item,
// the result has the model's default for that item, and the returned error names the item.
func (w *Workspace) resolveActiveItems(d *Document, s *config.Settings) (ActiveItems, error) {
	var errs []error
	findIndex := func(optionName string, selector config.Selector, names []string, defaultIndex int) int {
		if selector == "" {
			return defaultIndex
		}
		index, err := selector.Find(names)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %s: %w", d.Model.Path, optionName, err))
			return defaultIndex
		}
		return index
	}
	items := ActiveItems{
		SceneIndex: findIndex("scene", s.Scene, d.ItemNames.Scenes, d.Model.DefaultScene),
		Variant:    findIndex("variant", s.Variant, d.ItemNames.Variants, scene.None),
		CameraNode: scene.None,
	}
	var err error
	items.Clips, err = SelectClips(d.Model, s)
	errs = append(errs, err)
	if d != w.GetPrimary() {
		return items, errors.Join(errs...)
	}
	if camera := findIndex("camera", s.Camera, d.ItemNames.Cameras, scene.None); camera != scene.None {
		if items.CameraNode = slices.IndexFunc(d.Model.Nodes, func(n scene.Node) bool { return n.Camera == camera }); items.CameraNode == scene.None {
			errs = append(errs, fmt.Errorf("%s: camera: no node references camera %d", d.Model.Path, camera))
		}
	}
	return items, errors.Join(errs...)
}

// SelectClips returns the indices of the model's animation clips that the settings s select. If s names an unknown clip, it
// returns the default clips and an error.
func SelectClips(model *scene.Model, s *config.Settings) ([]int, error) {
	clips := animation.SelectDefaultClips(model)
	if s.AnimationTime.IsSet && len(clips) > 0 {
		clips = []int{0}
	}
	switch s.Animation {
	case "":
	case config.AllClips:
		clips = make([]int, len(model.Clips))
		for clip := range clips {
			clips[clip] = clip
		}
	default:
		clip, err := s.Animation.Find(analysis.ListItemNames(model).Clips)
		if err != nil {
			return clips, fmt.Errorf("%s: animation: %w", model.Path, err)
		}
		clips = []int{clip}
	}
	return clips, nil
}

// ToClipTime converts fileSeconds, a time on the file's keyframe timeline (as in the animation-time option), to seconds since
// the start of clips[0].
func ToClipTime(model *scene.Model, clips []int, fileSeconds float64) float64 {
	if len(clips) == 0 {
		return fileSeconds
	}
	return fileSeconds - model.Clips[clips[0]].StartTime
}

func (w *Workspace) applyActiveItems(d *Document) (err error) {
	d.ActiveItems, err = w.resolveActiveItems(d, &w.settings)
	d.Pose.SetScene(d.SceneIndex)
	if analysis.ReportEmptyScene(d.Model, d.SceneIndex) {
		w.Messages.ShowNotice("The scene has no visible geometry")
	}
	if w.settings.AnimationTime.IsSet {
		w.playback = playback{isPosed: true, seconds: ToClipTime(d.Model, d.Clips, w.settings.AnimationTime.Value)}
	}
	w.updatePoses()
	return err
}
