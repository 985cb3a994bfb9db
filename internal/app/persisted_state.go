package app

import (
	"fmt"
	"image"
	"path/filepath"

	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/config"
	"orbitviewer/internal/config/state"
)

// persistedState loads and saves the part of a window's state that is stored in state.json.
type persistedState struct {
	path    string      // empty if nothing is persisted
	initial state.State // the file's content at start-up
}

func loadPersistedState(c *config.Config, streams Streams) (p persistedState) {
	if !c.NoConfig {
		p.path = state.GetDefaultPath()
	}
	if p.path != "" {
		var err error
		if p.initial, err = state.Read(p.path); err != nil {
			streams.logMessage(fmt.Sprint("warning: ", err, "; starting with the defaults"))
		}
	}
	return p
}

// applyToSettings applies the window defaults and the persisted options to settings. It reports whether the window size comes
// from the resolution option or from state.json.
func (p *persistedState) applyToSettings(settings *config.Settings) (hasWindowSize bool) {
	settings.ApplyWindowDefaults(p.initial.Options)
	if resized := *settings; !settings.IsExplicit("resolution") && resized.Set("resolution", p.initial.Size) == nil {
		settings.Width, settings.Height = resized.Width, resized.Height
		return true
	}
	return settings.IsExplicit("resolution")
}

// saveChanges writes only the values that this window has changed, because another process may have updated the file since
// start-up.
func (p *persistedState) saveChanges(w *workspace.Workspace, initialSize image.Point) error {
	if p.path == "" {
		return nil
	}
	settings := w.GetSettings()
	return state.Update(p.path, func(s *state.State) {
		if image.Pt(settings.Width, settings.Height) != initialSize && !settings.FullScreen {
			s.Size = fmt.Sprint(settings.Width, ",", settings.Height)
		}
		for name, value := range settings.GetPersistedOptions() {
			if initialValue, found := p.initial.Options[name]; found && initialValue == value {
				continue
			}
			if name == "hdri-file" && value != "" {
				value, _ = filepath.Abs(value) // empty if there is no working directory
			}
			s.Options[name] = value
		}
		s.Recent = state.MergeRecent(s.Recent, p.initial.Recent, w.ListRecentFiles())
	})
}
