package app

import (
	"cmp"
	"image"

	"orbitviewer/assets"
	"orbitviewer/internal/app/command"
	"orbitviewer/internal/config"
	"orbitviewer/internal/platform/window"
	"orbitviewer/internal/render/ibl"
	"orbitviewer/internal/render/settings"
)

const productName = "Orbit Viewer"

func runWindow(c *config.Config, streams Streams) error {
	persisted := loadPersistedState(c, streams)
	windowConfig := *c
	hasWindowSize := persisted.applyToSettings(&windowConfig.Settings)
	loop, err := openWindow(&windowConfig, streams, persisted.initial.Recent, !hasWindowSize)
	if err != nil {
		return err
	}
	defer loop.host.window.Close()
	initialSize := image.Pt(loop.host.window.GetSize())
	a, w := loop.app, loop.app.workspace
	// A termination signal closes the window. The critical section defers the process's exit until the state is saved.
	if err := a.signals.RunCriticalSection(func() error {
		loop.runFramesUntilClosed()
		if err := persisted.saveChanges(w, initialSize); err != nil {
			streams.logMessage("warning: " + err.Error() + "; this window's settings were not saved")
		}
		return loop.scriptError
	}); err != nil {
		return err
	}
	w.Messages.HasFailed = w.Messages.HasFailed || w.HasEmptySlot()
	return cmp.Or(a.writeFinalImage(), getRunError(&w.Messages))
}

// openWindow creates the window while the script, the model and the environment map load in the background.
func openWindow(c *config.Config, streams Streams, recentFiles []string, scaleToMonitor bool) (loop *frameLoop, err error) {
	host := &windowHost{taskResults: make(chan func(), 16)}
	loop = &frameLoop{host: host}
	if c.ScriptPath != "" {
		if loop.scriptLines, err = command.ReadScript(c.ScriptPath, streams.In, host.Wake); err != nil {
			return nil, err
		}
	}
	if loop.app, err = newApplication(c, streams, host, recentFiles); err != nil {
		return nil, err
	}
	host.window, err = window.Open(window.Config{Title: productName, Width: c.Width, Height: c.Height, ScaleToMonitor: scaleToMonitor, Icon: assets.DecodeIcon()})
	if err != nil {
		return nil, err
	}
	host.wakeTarget.Store(host.window)
	graphics := &loop.app.graphics
	if err := graphics.openDevice(host.window.GetProcAddress); err != nil {
		host.window.Close()
		return nil, err
	}
	graphics.renderer.SetEnvironment(ibl.NewFromPreset(settings.Studio))
	graphics.renderer.DeferUploads(host.Wake)
	host.viewport = graphics.renderer.NewViewport()
	host.window.SetFullScreen(c.FullScreen)
	loop.app.panels.createUIIfNeeded()
	return loop, nil
}
