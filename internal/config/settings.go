package config

import (
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/budget"
	"orbitviewer/internal/base/units"
	"orbitviewer/internal/controls"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/render/settings"
)

const mebibyte = 1 << 20

// Settings contains the options that can change while the viewer runs. Its slices and maps are copy-on-write, so a copy is independent.
type Settings struct {
	Render   settings.Settings
	Controls controls.Options

	OutputPath          string // "-" is standard output
	Width, Height       int
	TurntableFrameCount int // if 0, the frame count is derived from Duration
	Motion              Motion
	Duration            Optional[float64] // in seconds
	FrameRate           float64
	Strict              bool

	CameraPosition, CameraFocalPoint, CameraViewUp Optional[mgl64.Vec3]

	Scene, Camera, Animation, Variant Selector
	AnimationTime                     Optional[float64]
	AnimationFrameRate                float64 // if 0, frame stepping uses the keyframe times
	AnimationSpeed                    float64
	AnimationLoop, AnimationAutoplay  bool

	Explode         float64
	SavedView       string
	MeasureMode     MeasureMode
	SectionPosition Optional[units.Length] // if set, overrides Render.SectionOffset
	SectionLegend   bool

	Analyze, Legend                           bool
	OverhangAngle                             float64 // degrees
	WeldTolerance, MaxThickness, MaxDeviation Optional[units.Length]

	Budget  budget.Amounts
	SortKey budget.SortKey

	Units, DisplayUnits Unit
	Compare             bool
	MultiFileMode       MultiFileMode
	Watch               bool
	KeepCamera          bool
	Preload             bool
	ThumbnailBrowser    bool
	MemoryLimitMiB      int
	AllowedDirectories  []string
	CADQuality          source.TessellationQuality

	Axes, Panels, KeyHelp, Measure, FullScreen bool
	InspectorPage                              InspectorPage
	InspectorWidth, TreeHeight                 float64
	InterfaceScale                             float64
	ScreenshotDirectory                        string
	KeyBindings                                map[input.Chord]string // the script command that each chord runs

	explicitNames    map[string]bool   // see IsExplicit
	persistedOptions map[string]string // see GetPersistedOptions
}

// NewDefaultSettings returns the defaults for a run without a window. ApplyWindowDefaults adds the defaults for a window.
func NewDefaultSettings() Settings {
	return Settings{
		Render: settings.NewDefault(), Controls: controls.NewDefaultOptions(),
		Legend: true, OverhangAngle: 45, SortKey: budget.ByTriangles,
		InspectorPage: ScenePage, InspectorWidth: 372, TreeHeight: 0.7,
		Width: 1280, Height: 720, Motion: MotionAuto, FrameRate: 30,
		AnimationSpeed: 1, AnimationLoop: true, AnimationAutoplay: true,
		Units: AutoUnit, DisplayUnits: AutoUnit, MultiFileMode: MultiFileSingle, Watch: true, Preload: true, MemoryLimitMiB: int(source.DefaultMemoryBytes / mebibyte),
		MeasureMode: MeasureDistance, CADQuality: source.NormalTessellation, InterfaceScale: 1, KeyBindings: newDefaultKeyBindings(),
	}
}

// GetLimits returns the memory limit, allowed directories and tessellation quality for loading a model.
func (s *Settings) GetLimits() source.Limits {
	return source.Limits{MemoryBytes: int64(s.MemoryLimitMiB) * mebibyte, AllowedDirectories: s.AllowedDirectories, TessellationQuality: s.CADQuality}
}

// Optional is an option value that may be unset. The text "auto" represents the unset state.
type Optional[T any] struct {
	Value T
	IsSet bool
}

// MultiFileMode selects how several files are shown.
type MultiFileMode string

// The values of the multi-file-mode option.
const (
	MultiFileSingle MultiFileMode = "single"
	MultiFileAll    MultiFileMode = "all"
)

// Unit is a unit of length.
type Unit = units.Unit

// AutoUnit selects the file's own unit.
const AutoUnit = units.Auto

// GetFormatter returns the formatter for the lengths of a file.
func (s *Settings) GetFormatter(fileMetresPerUnit float64) units.Formatter {
	return units.Formatter{MetresPerUnit: s.Units.ToMetres(fileMetresPerUnit), Display: s.DisplayUnits}
}
