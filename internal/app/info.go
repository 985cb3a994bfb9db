package app

import (
	"context"
	"fmt"
	"io"
	"slices"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/analysis/field"
	"orbitviewer/internal/app/command"
	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/config"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/render/limits"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/scene"
)

// runInfo implements --info: it prints a summary of each file, and continues after a file fails. It creates no OpenGL context.
func runInfo(c *config.Config, streams Streams) error {
	messages := workspace.Messages{Log: streams.logMessage}
	reportError := func(err error) {
		messages.Log(err.Error())
		messages.HasFailed = true
	}
	groupSize := 1
	if c.Compare {
		groupSize = 2
	}
	for inputs := range slices.Chunk(workspace.ListInputs(c.Files, &c.Settings), groupSize) {
		var files []summarizedFile
		for _, input := range inputs {
			if file, err := summarizeFile(&c.Settings, input); err != nil {
				reportError(err)
			} else {
				files = append(files, file)
			}
		}
		if len(files) == 2 {
			for i := range files {
				if err := files[i].measureDeviation(&c.Settings, files[1-i].Source); err != nil {
					reportError(err)
				}
			}
		}
		if err := printSummaries(c, streams.Out, files); err != nil {
			return err
		}
		if c.Strict {
			for _, file := range files {
				messages.CheckStrict(file.summary)
			}
		}
	}
	return getRunError(&messages)
}

type summarizedFile struct {
	field.Source
	summary *analysis.Summary
}

func (f *summarizedFile) measureDeviation(s *config.Settings, reference field.Source) error {
	request := field.Request{Source: f.Source, View: settings.Deviation, Reference: reference, MemoryBytes: s.GetLimits().MemoryBytes}
	result, err := field.Compute(parallel.NewTask(context.Background(), false), request)
	if err != nil {
		return fmt.Errorf("%s: deviation: %w", f.Model.Path, err)
	}
	if result.Model != nil {
		f.summary.Deviation = &analysis.Deviation{Max: result.Max, Mean: result.Mean}
	}
	return nil
}

// printSummaries prints the summary of each file. For the two files of a comparison, the text format adds a table of
// differences.
func printSummaries(c *config.Config, output io.Writer, files []summarizedFile) (err error) {
	for i := 0; i < len(files) && err == nil; i++ {
		if c.JSON {
			err = command.PrintJSON(output, files[i].summary)
		} else {
			_, err = io.WriteString(output, files[i].summary.FormatText(c.DisplayUnits))
		}
	}
	if err == nil && len(files) == 2 && !c.JSON {
		_, err = io.WriteString(output, analysis.FormatComparison(files[0].summary, files[1].summary))
	}
	return err
}

func summarizeFile(settings *config.Settings, input loader.Input) (file summarizedFile, err error) {
	input.Limits = settings.GetLimits()
	loadModel := loader.LoadGeometry
	if settings.Strict {
		loadModel = loadWithTextures
	}
	model, closeFiles, err := loadModel(context.Background(), input)
	if err != nil {
		return file, err
	}
	defer closeFiles()
	addDiagnostics(model, limits.ListDiagnostics(model))
	sceneIndex := model.DefaultScene
	if settings.Scene != "" {
		if sceneIndex, err = settings.Scene.Find(analysis.ListItemNames(model).Scenes); err != nil {
			return file, fmt.Errorf("%s: scene: %w", model.Path, err)
		}
	}
	var clips []int
	if settings.AnimationTime.IsSet {
		if clips, err = workspace.SelectClips(model, settings); err != nil {
			return file, err
		}
	}
	file.Source = field.Source{Model: model, SceneIndex: sceneIndex}
	file.summary = workspace.BuildSummary(context.Background(), model, sceneIndex, clips, workspace.ToClipTime(model, clips, settings.AnimationTime.Value), settings.Units)
	file.summary = file.summary.WithBudget(settings.Budget)
	file.summary.Usage = file.summary.Usage.SortBy(settings.SortKey)
	if settings.Analyze {
		result, err := analysis.NewAnalyzer(model, workspace.NewAnalysisOptions(settings, model, sceneIndex)).AnalyzeMeshes(parallel.NewTask(context.Background(), false))
		if err != nil {
			return file, fmt.Errorf("%s: analysis: %w", model.Path, err)
		}
		file.summary = file.summary.WithAnalysis(result)
	}
	return file, nil
}

// loadWithTextures loads a model's geometry and also decodes its images, so that --strict reports the same diagnostics with
// --info as it does when rendering.
func loadWithTextures(_ context.Context, input loader.Input) (model *scene.Model, closeFiles func(), err error) {
	job := loader.Start(loader.Request{Input: input})
	for event := range job.Events {
		switch {
		case event.Err != nil:
			job.Close()
			return nil, nil, event.Err
		case event.Texture != nil:
			event.Texture.Release()
		case event.Phase == loader.Opened:
			model = event.Model
		}
	}
	return model, job.Close, nil
}
