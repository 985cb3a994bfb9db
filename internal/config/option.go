package config

import (
	"fmt"
	"slices"
	"sync"
)

// Kind is the type of an option's value. The inspector selects the option's widget by its Kind.
type Kind uint8

// The option kinds.
const (
	Bool Kind = iota
	Number
	Integer
	Choice
	Color
	Vector
	File
	Directory
	Text
)

// Group is the heading under which the manual and the inspector list an option.
type Group string

// The option groups, in the order of ListOptions.
const (
	OutputGroup    Group = "Images, reports and scripts"
	FilesGroup     Group = "Files"
	CameraGroup    Group = "Camera"
	AnimationGroup Group = "Animation"
	ViewGroup      Group = "View"
	LightGroup     Group = "Light"
	ToolsGroup     Group = "Tools"
	AnalysisGroup  Group = "Analysis"
	BudgetGroup    Group = "Budget"
	WindowGroup    Group = "Window"
	OrbitGroup     Group = "Orbit"
	LimitsGroup    Group = "Orbit limits"
	BindingsGroup  Group = "Bindings"
)

// Scope is the lifetime of an option's value.
type Scope uint8

// The option scopes.
const (
	ScopeSession    Scope = iota // the value is retained until the viewer exits
	ScopeStartup                 // read only at start-up; the set command rejects the option
	ScopeFile                    // reset when the user opens another file
	ScopePersistent              // saved in state.json and restored when a window next opens
)

// Option describes one option: its name, help text, value type and range.
type Option struct {
	Name, Help           string
	Label                string // the label in the inspector; if empty, the label is derived from Name
	Group                Group
	Kind                 Kind
	Scope                Scope
	Placeholder          string  // the metavariable for the value in the help text, such as FILE
	Min, Max             float64 // the accepted range of a Number or Integer, if IsBounded
	IsBounded            bool
	SliderMin, SliderMax float64
	Choices              []string

	ShortName         string // a one-letter flag
	Alias             string // a second accepted name, for compatibility with the F3D viewer
	IsCommon          bool   // listed by --help
	IsRepeatable      bool   // each assignment adds a value instead of replacing the previous values
	IsEnabledInWindow bool   // a Bool whose default is false until ApplyWindowDefaults sets it to true

	parseValue  func(*Config, string) error
	formatValue func(*Config) string
}

// IsPersistent reports whether the option is saved in state.json.
func (o *Option) IsPersistent() bool { return o.Scope == ScopePersistent }

func (o Option) withShortName(letter string) Option { o.ShortName = letter; return o }
func (o Option) withAlias(name string) Option       { o.Alias = name; return o }
func (o Option) withLabel(label string) Option      { o.Label = label; return o }
func (o Option) withScope(scope Scope) Option       { o.Scope = scope; return o }
func (o Option) markCommon() Option                 { o.IsCommon = true; return o }
func (o Option) enableInWindow() Option             { o.IsEnabledInWindow = true; return o }

func (o Option) withSliderRange(minValue, maxValue float64) Option {
	o.SliderMin, o.SliderMax = minValue, maxValue
	return o
}

// ListOptions returns every option, ordered by group. The caller must not modify the result.
func ListOptions() []Option { return getOptionTable() }

var getOptionTable = sync.OnceValue(func() []Option {
	return slices.Concat(
		assignGroup(OutputGroup, slices.Concat(listOutputOptions(), listMotionOptions(), listRunOptions())),
		assignGroup(FilesGroup, listFileOptions()), assignGroup(CameraGroup, listCameraOptions()),
		assignGroup(AnimationGroup, listAnimationOptions()), assignGroup(ViewGroup, listViewOptions()), assignGroup(LightGroup, listLightOptions()),
		assignGroup(ToolsGroup, listToolOptions()), assignGroup(AnalysisGroup, listAnalysisOptions()), assignGroup(BudgetGroup, listBudgetOptions()),
		assignGroup(WindowGroup, listWindowOptions()), assignGroup(OrbitGroup, listOrbitOptions()),
		assignGroup(LimitsGroup, listLimitOptions()), assignGroup(BindingsGroup, listBindingOptions()),
	)
})

func assignGroup(group Group, options []Option) []Option {
	for i := range options {
		options[i].Group = group
	}
	return options
}

// FindOption returns the option with the given name or alias. If there is none, the error suggests a similar name.
func FindOption(name string) (*Option, error) {
	options := ListOptions()
	for i := range options {
		if option := &options[i]; option.Name == name || (option.Alias == name && name != "") {
			return option, nil
		}
	}
	if suggestion := suggestOptionName(name); suggestion != "" {
		return nil, fmt.Errorf("unknown option %q: did you mean %q?", name, suggestion)
	}
	return nil, fmt.Errorf("unknown option %q: --help-all lists them", name)
}
