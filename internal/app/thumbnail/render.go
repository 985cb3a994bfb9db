package thumbnail

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"strings"

	"orbitviewer/internal/format/source"
)

// Render returns a new thumbnail of a model, and caches it. The viewer's executable renders it in a child process, so that
// neither a slow frame nor a crash affects the caller. Failures are not cached, because a retry may succeed with other resource
// limits or after an importer is installed.
func Render(ctx context.Context, modelPath string, limits source.Limits) (image.Image, error) {
	// The model's modification time and size are read first, so that a change during rendering invalidates the cached
	// thumbnail.
	entry, err := newCacheEntry(modelPath)
	if err != nil {
		return nil, err
	}
	executablePath, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, executablePath, listArguments(modelPath, limits)...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := runAtLowPriority(command); err != nil {
		lines := strings.Split(strings.TrimSpace(stderr.String()), "\n")
		if message, found := strings.CutPrefix(lines[len(lines)-1], "viewer: "); found && command.ProcessState.ExitCode() == 1 {
			return nil, errors.New(message)
		}
		return nil, fmt.Errorf("%s: rendering the thumbnail: %w", modelPath, err)
	}
	thumbnail, err := decodeThumbnail(stdout.Bytes())
	if err != nil {
		return nil, fmt.Errorf("%s: decoding the thumbnail: %w", modelPath, err)
	}
	_ = entry.writeFile(stdout.Bytes()) // the error is ignored, because caching is optional
	return thumbnail, nil
}

// listArguments returns the command-line arguments of the child process. It omits --ambient-occlusion, because that effect's
// many render passes would delay the remaining thumbnails.
func listArguments(modelPath string, limits source.Limits) []string {
	arguments := []string{
		"--no-config", "--no-background", fmt.Sprintf("--resolution=%d,%[1]d", Size), "--output=-",
		fmt.Sprint("--memory-limit=", limits.MemoryBytes>>20),
	}
	for _, directory := range limits.AllowedDirectories {
		arguments = append(arguments, "--allow-folder="+directory)
	}
	return append(arguments, "--", modelPath)
}
