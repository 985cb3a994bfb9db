package app

import (
	"cmp"
	"fmt"

	"orbitviewer/internal/app/export"
	"orbitviewer/internal/config"
	"orbitviewer/internal/loader"
)

// runOutput implements --output: it writes an image of each file, and continues after a file fails.
func runOutput(c *config.Config, streams Streams) error {
	names := export.ListModelNames(listPrimaryFiles(c))
	if err := export.CheckBatchPattern(c.OutputPath, len(names)); err != nil {
		return err
	}
	a, err := startHeadless(c, streams)
	if err != nil {
		return err
	}
	if workerCount, memoryLimitBytes := a.planSecondaryWorkers(c, len(names)); workerCount > 0 {
		return a.runParallelBatch(c, names, workerCount, memoryLimitBytes)
	}
	w := a.workspace
	for index, name := range names {
		err := a.waitForBatchFile(name)
		// The next file is decoded while this file is rendered. The steps do not overlap if the image includes the panels,
		// because the panels would show the next file's load progress.
		isOverlapped := !a.panels.isRequested()
		if err == nil && !isOverlapped {
			a.panels.updateLayoutUntilIdle() // the camera framing depends on the panel layout
			err = a.exporter.WriteOutput()
		}
		if index+1 < len(names) {
			w.StartLoad(index + 1)
		}
		if err == nil && isOverlapped {
			err = a.exporter.WriteOutput()
		}
		if err := a.reportBatchResult(index, len(names), err); err != nil {
			return err
		}
	}
	return getRunError(&w.Messages)
}

// waitForBatchFile waits until the file that is being loaded can be rendered, and compiles its shaders while its textures load.
// modelName replaces {model} in the output path.
func (a *application) waitForBatchFile(modelName string) error {
	a.exporter.ModelName = modelName
	if err := a.workspace.WaitForPhase(loader.GeometryLoaded); err != nil {
		return err
	}
	a.graphics.offscreen.PrecompileShaders(a.buildFrameParams())
	return a.workspace.WaitForPhase(loader.TexturesLoaded)
}

// reportBatchResult logs the progress or the error of the file at index. It returns err only if it is a usage error, which ends
// the batch.
func (a *application) reportBatchResult(index, fileCount int, err error) error {
	if config.IsUsageError(err) {
		return err
	}
	a.workspace.Messages.HasFailed = a.workspace.Messages.HasFailed || err != nil
	a.streams.logBatchResult(index, fileCount, a.exporter.ExpandPath(a.workspace.GetSettings().OutputPath), err)
	return nil
}

// logBatchResult logs err if it is non-nil. Otherwise, in a batch of several files, it logs a progress line with the output
// path.
func (s Streams) logBatchResult(index, fileCount int, path string, err error) {
	if err != nil {
		s.logMessage(err.Error())
	} else if fileCount > 1 && path != "" {
		s.logMessage(fmt.Sprintf("[%d/%d] %s", index+1, fileCount, path))
	}
}

// writeFinalImage writes the file that the output option names, if the option is set. It is called after the script ends or the
// window closes.
func (a *application) writeFinalImage() error {
	if a.workspace.GetSettings().OutputPath == "" {
		return nil
	}
	if err := cmp.Or(a.workspace.WaitForPhase(loader.TexturesLoaded), a.graphics.waitForEnvironment()); err != nil {
		return err
	}
	return a.exporter.WriteOutput()
}
