package workspace

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"
	"strings"

	"orbitviewer/internal/config"
	"orbitviewer/internal/config/state"
)

// savedViewNames caches the names of a document's saved views (named ViewState values on disk), because the UI lists them in
// every frame.
type savedViewNames struct {
	names    []string
	isLoaded bool
}

func (w *Workspace) getViewStore() (state.ViewStore, error) {
	switch d := w.GetPrimary(); {
	case d == nil:
		return state.ViewStore{}, ErrNoModel
	case w.statePath == "":
		return state.ViewStore{}, errors.New("saved views require a home directory")
	default:
		return state.NewViewStore(w.statePath, d.absolutePaths), nil
	}
}

// ReadSavedViews reads the primary document's saved views from disk, because another process may have changed them.
func (w *Workspace) ReadSavedViews() ([]state.View, error) {
	store, err := w.getViewStore()
	if err != nil {
		return nil, err
	}
	views, err := store.Read()
	cache := savedViewNames{isLoaded: true}
	for _, view := range views {
		cache.names = append(cache.names, view.Name)
	}
	w.GetPrimary().savedViewNames = cache
	return views, err
}

// ListSavedViewNames returns the cached names of the primary document's saved views. It reads them from disk if the cache is
// not loaded.
func (w *Workspace) ListSavedViewNames() []string {
	d := w.GetPrimary()
	if d == nil || w.statePath == "" {
		return nil
	}
	if !d.savedViewNames.isLoaded {
		if _, err := w.ReadSavedViews(); err != nil {
			w.Messages.Log("warning: " + err.Error() + "; the saved views are not listed")
		}
	}
	return d.savedViewNames.names
}

func findView(views []state.View, name string) int {
	return slices.IndexFunc(views, func(view state.View) bool { return view.Name == name })
}

func (w *Workspace) updateSavedViews(edit func([]state.View) []state.View) error {
	store, err := w.getViewStore()
	if err != nil {
		return err
	}
	w.GetPrimary().savedViewNames.isLoaded = false
	return store.Update(edit)
}

// SaveView stores the current ViewState under the given name, and replaces any view with that name.
func (w *Workspace) SaveView(name string) error {
	if strings.TrimSpace(name) == "" {
		return config.NewUsageError("the name of a view must not be blank")
	}
	encoded, err := json.Marshal(w.CaptureViewState(), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return w.updateSavedViews(func(views []state.View) []state.View {
		if index := findView(views, name); index >= 0 {
			views[index].State = encoded
			return views
		}
		return append(views, state.View{Name: name, State: encoded})
	})
}

// DeleteView deletes the saved view with the given name.
func (w *Workspace) DeleteView(name string) error {
	if _, err := w.readSavedView(name); err != nil {
		return err
	}
	return w.updateSavedViews(func(views []state.View) []state.View {
		return slices.DeleteFunc(views, func(view state.View) bool { return view.Name == name })
	})
}

func (w *Workspace) readSavedView(name string) (jsontext.Value, error) {
	views, err := w.ReadSavedViews()
	switch index := findView(views, name); {
	case err != nil:
		return nil, err
	case index >= 0:
		return views[index].State, nil
	case len(views) == 0:
		return nil, fmt.Errorf("%s has no saved views", w.GetPrimary().Model.Path)
	}
	return nil, fmt.Errorf("%s has no saved view %q; its views are %q", w.GetPrimary().Model.Path, name, w.ListSavedViewNames())
}

// RestoreView applies a saved view.
func (w *Workspace) RestoreView(name string) error {
	encoded, err := w.readSavedView(name)
	if err != nil {
		return err
	}
	var viewState ViewState
	if err = json.Unmarshal(encoded, &viewState); err == nil {
		err = w.RestoreViewState(viewState)
	}
	if err != nil {
		// %v is used instead of %w so that the result does not wrap a usage error: an invalid stored value must produce exit
		// status 1, whereas a usage error produces 2.
		return fmt.Errorf("%s: saved view %q: %v", w.GetPrimary().Model.Path, name, err)
	}
	return nil
}

// applySavedViewOption restores the view that the saved-view option names, and makes its camera pose the one that ResetCamera
// restores.
func (w *Workspace) applySavedViewOption() error {
	if w.settings.SavedView == "" || w.GetPrimary() == nil {
		return nil
	}
	if err := w.RestoreView(w.settings.SavedView); err != nil {
		return err
	}
	w.controller.SaveHomeView()
	return nil
}
