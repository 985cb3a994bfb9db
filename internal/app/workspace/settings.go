package workspace

import (
	"cmp"

	"orbitviewer/internal/base/units"
	"orbitviewer/internal/config"
	"orbitviewer/internal/render/settings"
)

// GetSettings returns the current settings. The caller must not modify them.
func (w *Workspace) GetSettings() *config.Settings { return &w.settings }

// GetRenderSettings returns the render settings with the default point size and the section plane's offset computed for the
// displayed models.
func (w *Workspace) GetRenderSettings() settings.Settings {
	// A point cloud with fewer than maxSparsePointCount points is hard to see at the default point size of one pixel.
	const maxSparsePointCount, sparsePointSize = 100_000, 3
	result := w.settings.Render
	for d := range w.VisitDocuments {
		if count := d.Model.UnsizedPointCount; count > 0 && count < maxSparsePointCount && !w.settings.IsExplicit("point-size") {
			result.PointSize = sparsePointSize
		}
	}
	w.applySectionPosition(&result)
	return result
}

// GetFormatter returns the formatter for lengths in the primary document's units.
func (w *Workspace) GetFormatter() units.Formatter {
	if d := w.GetPrimary(); d != nil {
		return w.settings.GetFormatter(d.Model.MetresPerUnit)
	}
	return w.settings.GetFormatter(1)
}

// updateEyeDomeDefault enables eye-dome lighting if a displayed model has PrefersEyeDome set, and otherwise disables it. It
// does nothing if the user has set the eye-dome option. The value is stored in the settings, so that the UI displays it and the
// toggle command inverts it.
func (w *Workspace) updateEyeDomeDefault() {
	if w.settings.IsExplicit("eye-dome") {
		return
	}
	w.settings.Render.EyeDome = false
	for d := range w.VisitDocuments {
		w.settings.Render.EyeDome = w.settings.Render.EyeDome || d.Model.PrefersEyeDome
	}
}

// SetOption parses a value for the named option, and applies it with ApplySettings.
func (w *Workspace) SetOption(name, value string) error {
	return w.TryUpdateSettings(func(s *config.Settings) error { return s.Set(name, value) })
}

// UpdateSettings calls editSettings on a copy of the settings, and applies the copy with ApplySettings.
func (w *Workspace) UpdateSettings(editSettings func(*config.Settings)) error {
	next := w.settings
	editSettings(&next)
	return w.ApplySettings(next)
}

// TryUpdateSettings is like UpdateSettings, but returns an error from editSettings as a usage error without applying the copy.
func (w *Workspace) TryUpdateSettings(editSettings func(*config.Settings) error) error {
	next := w.settings
	if err := editSettings(&next); err != nil {
		return config.ToUsageError(err)
	}
	return w.ApplySettings(next)
}

// ApplySettings validates nextSettings and replaces the current settings with them. If validation fails, nothing changes. If a
// file that nextSettings specifies fails to load, the error is returned and nextSettings remains in effect.
func (w *Workspace) ApplySettings(nextSettings config.Settings) error {
	if err := w.validateSettings(&nextSettings); err != nil {
		return err
	}
	previous := w.settings
	applyDefectEdgeDefault(&nextSettings, previous.Analyze)
	w.settings = nextSettings
	w.watchedFilesDirty = w.watchedFilesDirty || nextSettings.Watch != previous.Watch
	err := cmp.Or(
		w.controller.SetOptions(nextSettings.Controls),
		w.view.HandleSettingsChange(&previous),
		w.applyPlaylistSettings(&previous),
		w.applyTessellationSettings(&previous),
		w.applyDocumentSettings(&previous),
		w.applyCameraSettings(&previous),
	)
	if err == nil && nextSettings.SavedView != previous.SavedView {
		return w.applySavedViewOption()
	}
	return err
}

func (w *Workspace) validateSettings(next *config.Settings) error {
	if err := next.Validate(); err != nil {
		return config.ToUsageError(err)
	}
	if next.Compare && !w.playlist.canCompare() {
		return config.NewUsageError(`compare: there is one file; "compare FILE" names the other`)
	}
	if hasActiveItemChange(&w.settings, next) {
		for d := range w.VisitDocuments {
			if _, err := w.resolveActiveItems(d, next); err != nil {
				return err
			}
		}
	}
	if pose, isSet := w.resolvePose(next); isSet && hasPoseChange(&w.settings, next) {
		return config.ToUsageError(pose.Validate())
	}
	return nil
}

func (w *Workspace) applyDocumentSettings(previous *config.Settings) error {
	hasSceneChange := w.settings.Scene != previous.Scene
	if previous.AnimationTime.IsSet && !w.settings.AnimationTime.IsSet {
		w.playback = playback{}
	}
	for d := range w.VisitDocuments {
		if hasActiveItemChange(previous, &w.settings) {
			if err := w.applyActiveItems(d); err != nil {
				return err
			}
		}
		if hasSceneChange {
			w.updateBounds(d)
		}
		d.budgetLimits = w.settings.Budget
		if hasSceneChange || w.settings.Strict && (!previous.Strict || w.settings.Budget != previous.Budget || w.settings.Analyze && !previous.Analyze) {
			w.updateSummary(d)
		}
	}
	if hasSceneChange {
		return w.updateFraming(true)
	}
	if w.settings.Explode != previous.Explode {
		return w.applyExplosion()
	}
	return nil
}
