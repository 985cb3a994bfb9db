package command

import (
	"encoding/json/v2"
	"io"

	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/config"
)

func listViewHandlers(w *workspace.Workspace, output io.Writer) []Handler {
	return []Handler{
		NewFallibleAction("print-view-state", func() error { return PrintJSON(output, w.CaptureViewState()) }),
		{"restore-view-state", "JSON", func(args Args) error {
			var state workspace.ViewState
			if err := json.Unmarshal([]byte(args[0]), &state); err != nil {
				return config.ToUsageError(err)
			}
			return w.RestoreViewState(state)
		}},
		{SaveView, "NAME", func(args Args) error {
			err := w.SaveView(args[0])
			if err == nil {
				w.Messages.ShowNotice("Saved the view “" + args[0] + "”")
			}
			return err
		}},
		{RestoreView, "NAME", func(args Args) error { return w.RestoreView(args[0]) }},
		{DeleteView, "NAME", func(args Args) error { return w.DeleteView(args[0]) }},
		NewFallibleAction("print-views", func() error {
			if _, err := w.ReadSavedViews(); err != nil {
				return err
			}
			return PrintJSON(output, w.ListSavedViewNames())
		}),
	}
}
