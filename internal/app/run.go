// Package app connects the workspace to a renderer, panels and a host, and implements the run modes: the window,
// --output, --info, --bench and headless scripts.
package app

import (
	"errors"
	"fmt"
	"io"
	"os"

	"orbitviewer/internal/app/export"
	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/base/sanitize"
	"orbitviewer/internal/config"
	"orbitviewer/internal/format"
	"orbitviewer/internal/platform/memorylimit"
)

// Streams are the standard streams. Out receives results, and Err receives log messages.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

func (s Streams) logMessage(message string) {
	fmt.Fprintln(s.Err, "viewer:", sanitize.EscapeLine(message))
}

// errAlreadyLogged makes Run return status 1 without logging another message.
var errAlreadyLogged = errors.New("already logged")

func getRunError(messages *workspace.Messages) error {
	if messages.HasFailed {
		return errAlreadyLogged
	}
	return nil
}

// Run executes a command line and returns the exit status. The calling goroutine must be locked to the main thread.
func Run(arguments []string, version string, streams Streams) int {
	err := dispatchMode(arguments, version, streams)
	if err == nil {
		return 0
	}
	if err != errAlreadyLogged {
		streams.logMessage(err.Error())
	}
	if config.IsUsageError(err) {
		return 2
	}
	return 1
}

func dispatchMode(arguments []string, version string, streams Streams) error {
	c, err := config.Parse(arguments)
	switch {
	case err != nil:
		return config.ToUsageError(err)
	case c.ShowHelp || c.ShowHelpAll:
		_, err = io.WriteString(streams.Out, config.FormatHelp(c.ShowHelpAll, format.ListNames()))
		return err
	case c.ShowVersion:
		_, err = fmt.Fprintln(streams.Out, "viewer", version)
		return err
	}
	if err := export.CheckImagePath(c.OutputPath); err != nil {
		return fmt.Errorf("output: %w", err)
	}
	if !c.IsExplicit("memory-limit") {
		isWindow := !c.Info && !c.Headless && c.OutputPath == ""
		modelBytes := memorylimit.ConfigureProcess(isWindow || c.BenchFrameCount > 0)
		c.MemoryLimitMiB = int(min(int64(c.MemoryLimitMiB), modelBytes>>20))
	}
	if err := checkBooleanFlagValues(c.Files); err != nil {
		return err
	}
	c.Files, err = workspace.ListFiles(c.Files)
	switch {
	case err != nil:
		return err
	case c.Compare && len(c.Files) != 2:
		return config.NewUsageError("compare: it requires two files, not %d", len(c.Files))
	case c.Info:
		return runInfo(&c, streams)
	case c.BenchFrameCount > 0:
		return runBench(&c, streams)
	case c.ScriptPath != "" && (c.Headless || c.OutputPath != ""):
		return runHeadlessScript(&c, streams)
	case c.OutputPath != "":
		return runOutput(&c, streams)
	}
	return runWindow(&c, streams)
}

// checkBooleanFlagValues returns a usage error for a command line such as "--grid false", in which "false" was parsed as a file
// name.
func checkBooleanFlagValues(files []string) error {
	for _, path := range files {
		if path != "true" && path != "false" {
			continue
		}
		if _, err := os.Stat(path); err != nil {
			return config.NewUsageError("%[1]s: no such file; the value of a switch follows an equals sign, as in --grid=%[1]s", path)
		}
	}
	return nil
}

// listPrimaryFiles returns one input path for each image of a batch, in order. A comparison or a merged scene is one image, so
// only its first file is returned.
func listPrimaryFiles(c *config.Config) []string {
	if c.Compare || c.MultiFileMode == config.MultiFileAll {
		return c.Files[:1]
	}
	return c.Files
}
