// Package external runs an importer in a child process. The importer's large C++ library therefore does not increase
// the viewer's start-up time, and a crash, hang or excessive memory use fails only one import. Package child implements
// the child process.
//
// The child opens no file itself: it reads through the viewer's source.Source. It returns a GLB file, which package
// gltf validates in the same way as a user's file.
package external

import (
	"fmt"
	"time"

	"orbitviewer/internal/base/libexec"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// Importer describes an importer executable.
type Importer struct {
	Executable string            // the file name, without ".exe"
	Library    string            // the name of the library that the executable links, for error messages
	Options    map[string]string // passed to the child as Request.Options

	// The child is killed if its progress does not increase for Timeout + TimeoutPerMiB × N, where N is the total size
	// in MiB of the files that it has opened. The time that the viewer spends reading those files is not counted.
	Timeout, TimeoutPerMiB time.Duration
}

// Read imports the model in src.
func (i Importer) Read(src *source.Source) (*scene.Model, error) {
	path, err := libexec.FindExecutable(i.Executable, i.Library)
	if err != nil {
		return nil, err
	}
	result, glb, err := i.runChild(path, src)
	if err != nil {
		return nil, err
	}
	defer src.Release(int64(len(glb)))
	model, err := decodeResult(src, result, glb)
	if err != nil {
		return nil, fmt.Errorf("the model converted by %s: %w", i.Library, err)
	}
	return model, nil
}
