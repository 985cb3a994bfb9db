package app

import (
	"cmp"
	"fmt"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/app/export"
	"orbitviewer/internal/config"
	"orbitviewer/internal/loader"
)

// runHeadlessScript executes a script without a window, and then writes the output image if the output option is set. With
// several input files and {model} in the output path, it repeats both steps for each file in a new workspace.
func runHeadlessScript(c *config.Config, streams Streams) error {
	lines, err := command.ReadScript(c.ScriptPath, streams.In, headlessHost{}.Wake)
	if err != nil {
		return err
	}
	a, err := startHeadless(c, streams)
	if err != nil {
		return err
	}
	names := export.ListModelNames(listPrimaryFiles(c))
	script := &command.Script{Source: lines, IsReplayable: len(names) > 1}
	isBatch := func() bool { return len(names) > 1 && export.HasModelPlaceholder(a.workspace.GetSettings().OutputPath) }
	if isBatch() {
		a.exporter.ModelName = names[0]
	}
	err = a.executeScript(script)
	if a.exporter.ModelName != "" || isBatch() {
		return a.finishScriptBatch(c, script, names, err)
	}
	if err != nil {
		return err
	}
	if len(names) > 1 && a.workspace.GetSettings().OutputPath != "" {
		streams.logMessage(fmt.Sprintf("warning: output has no {model}, so one image is written for %d files", len(names)))
	}
	return cmp.Or(a.writeFinalImage(), getRunError(&a.workspace.Messages))
}

// finishScriptBatch continues a batch after the script has run for the first file; err is the result of that run. It writes the
// first file's output image, and then runs the script and writes the image for each remaining file.
func (a *application) finishScriptBatch(c *config.Config, script *command.Script, names []string, err error) error {
	for index, name := range names {
		if a.exporter.ModelName = name; index > 0 {
			if err := cmp.Or(a.openWorkspace(c, index, nil), a.graphics.waitForEnvironment()); err != nil {
				return err
			}
			err = a.executeScript(script)
		}
		if path := a.workspace.GetSettings().OutputPath; err == nil && path != "" {
			if err = export.CheckBatchPattern(path, len(names)); err == nil {
				err = a.writeFinalImage()
			}
		}
		if err := a.reportBatchResult(index, len(names), err); err != nil {
			return err
		}
	}
	return getRunError(&a.workspace.Messages)
}

// executeScript waits until the model and its textures are loaded, and then executes the script's lines. It stops at the first
// error or quit command.
func (a *application) executeScript(script *command.Script) error {
	if err := a.workspace.WaitForPhase(loader.TexturesLoaded); err != nil {
		return err
	}
	for line := range script.VisitLines {
		if err := a.executeScriptLine(line); err != nil || a.shouldQuit {
			return err
		}
	}
	return nil
}
