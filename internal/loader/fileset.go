package loader

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"orbitviewer/assets"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/merge"
)

// Input specifies the files to load.
type Input struct {
	Path           string        // empty for the built-in sample model
	MergedPaths    []string      // additional files to merge into the same scene
	MergesArchives bool          // load every model in a zip, instead of only one model
	MergeOptions   merge.Options // applies if there is more than one model
	Limits         source.Limits // applies to each file separately
}

// modelReader is format.Read, or a substitute in tests.
type modelReader func(*source.Source) (*scene.Model, error)

// fileSet contains the open sources of a model. A source.Source provides access to one input file and the files that it
// references, and enforces their memory limit.
type fileSet struct {
	mutex       sync.Mutex
	fileSources []*source.Source // one per input file; nil if opening failed
	sources     []*source.Source // one per imported model; a zip can contain several
	merged      *merge.Result    // nil for a single model

	reservedByteCount int64 // reserved in each source's memory limit for other loaded models
}

// importedModel is a model with the source that it was read from.
type importedModel struct {
	model *scene.Model
	src   *source.Source
}

// openModel imports the input files in parallel and merges them. It retains the sources after a failure, so that live
// reload can watch their paths.
func (f *fileSet) openModel(ctx context.Context, input Input, readModel modelReader) (*scene.Model, error) {
	paths := append([]string{input.Path}, input.MergedPaths...)
	imports, errs := make([][]importedModel, len(paths)), make([]error, len(paths))
	f.mutex.Lock()
	f.fileSources = make([]*source.Source, len(paths))
	f.mutex.Unlock()
	parallel.ForEach(len(paths), func(i int) {
		name := cmp.Or(paths[i], assets.SampleName)
		errs[i] = runFileTask(name, func() error {
			src, err := openSource(ctx, paths[i], input.Limits)
			if err != nil {
				return err
			}
			f.mutex.Lock()
			f.fileSources[i] = src
			f.mutex.Unlock()
			if err := src.Reserve(f.reservedByteCount, "other models"); err != nil {
				return err
			}
			imports[i], err = importModels(src, name, input.MergesArchives, readModel)
			return err
		})
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	var models []*scene.Model
	for _, imported := range slices.Concat(imports...) {
		models, f.sources = append(models, imported.model), append(f.sources, imported.src)
	}
	if len(models) == 1 {
		return models[0], nil
	}
	if err := runFileTask(models[0].Path, func() error {
		f.merged = merge.MergeModels(models, input.MergeOptions)
		return nil
	}); err != nil {
		return nil, err
	}
	if len(paths) == 1 {
		f.merged.Path = input.Path
	}
	return f.merged.Model, nil
}

// importModels reads the model in src or, if src is a zip and mergesArchives is set, all its models.
func importModels(src *source.Source, name string, mergesArchives bool, readModel modelReader) (imports []importedModel, err error) {
	entries := []format.Entry{{Source: src}}
	if mergesArchives {
		if entries, err = format.ExpandArchive(src); err != nil {
			return nil, err
		}
	}
	imports = make([]importedModel, len(entries))
	return imports, parallel.TryEach(src.GetContext(), len(entries), func(i int) error {
		model, err := readModel(entries[i].Source)
		if err != nil {
			return entries[i].WrapError(err)
		}
		if model.Path = name; len(entries) > 1 {
			model.Path += "/" + entries[i].Name
		}
		imports[i] = importedModel{model, entries[i].Source}
		return nil
	})
}

// runFileTask calls the task function, converts a panic to an error, and prefixes any error with path.
func runFileTask(path string, task func() error) error {
	if err := parallel.CatchPanic(task); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func openSource(ctx context.Context, path string, limits source.Limits) (*source.Source, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if path == "" {
		return source.NewFromBytes(ctx, assets.SampleName, assets.Sample, limits), nil
	}
	return source.Open(ctx, path, limits)
}

// getImageSource returns the source whose memory limit applies to the image.
func (f *fileSet) getImageSource(imageIndex int) *source.Source {
	if f.merged == nil {
		return f.sources[0]
	}
	return f.sources[f.merged.FindModelOfImage(imageIndex)]
}

// collectDiagnostics copies the diagnostics of each merged file to the merged model's report.
func (f *fileSet) collectDiagnostics() {
	if f.merged != nil {
		f.merged.CollectDiagnostics()
	}
}

func (f *fileSet) visitSources(visit func(*source.Source)) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, src := range f.fileSources {
		if src != nil {
			visit(src)
		}
	}
}

// getImportProgress returns the mean of the progress that the files' importers report.
func (f *fileSet) getImportProgress() (progress float64) {
	f.visitSources(func(src *source.Source) { progress += src.GetProgress() / float64(len(f.fileSources)) })
	return progress
}

func (f *fileSet) listPaths() (paths []string) {
	f.visitSources(func(src *source.Source) { paths = append(paths, src.ListPaths()...) })
	return paths
}

func (f *fileSet) closeSources() { f.visitSources(func(src *source.Source) { src.Close() }) }
