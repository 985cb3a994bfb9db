package app

import (
	"path/filepath"
	"slices"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/format"
	"orbitviewer/internal/platform/dialog"
)

// fileChooser prompts for files with the desktop's file dialog or, if that is unavailable, with the built-in file browser.
type fileChooser struct {
	workspace *workspace.Workspace
	host      host

	isDialogOpen, isBrowserOpen bool
	isForComparison             bool
}

func listOpenableExtensions() []string {
	return slices.Concat(format.ListExtensions(), imagefile.ListPanoramaExtensions())
}

func (c *fileChooser) listHandlers() []command.Handler {
	newHandler := func(name command.Name, isForComparison bool) command.Handler {
		return command.Handler{Name: name, Usage: "[FILE]", Run: func(args command.Args) error {
			if args[0] != "" {
				return c.openPaths(args, isForComparison)
			}
			c.showDialog(isForComparison)
			return nil
		}}
	}
	return []command.Handler{
		newHandler(command.Open, false),
		newHandler(command.Compare, true),
		command.NewAction(command.CloseBrowser, func() { c.isBrowserOpen = false }),
	}
}

func (c *fileChooser) openPaths(paths []string, isForComparison bool) error {
	if c.isBrowserOpen = false; isForComparison {
		return c.workspace.CompareWith(paths[0])
	}
	return c.workspace.OpenFiles(paths)
}

func (c *fileChooser) showDialog(isForComparison bool) {
	if c.isForComparison = isForComparison; c.isDialogOpen {
		return
	}
	request := dialog.Request{Title: "Open a model", FilterName: "Models and panoramas", Extensions: listOpenableExtensions()}
	if recentFiles := c.workspace.ListRecentFiles(); len(recentFiles) > 0 {
		request.Directory = filepath.Dir(recentFiles[0])
	}
	c.isDialogOpen = true
	c.host.RunTask(func() func() {
		paths, err := c.host.openFileDialog(request)
		return func() {
			if c.isDialogOpen, c.isBrowserOpen = false, err != nil; len(paths) > 0 {
				c.workspace.Messages.ReportError(c.openPaths(paths, c.isForComparison))
			}
		}
	})
}
