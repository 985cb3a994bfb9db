// Package config declares every option once, as a row of a table. Each row defines a command-line flag, a key of the
// config file and an option name for the set command.
package config

// Config is the result of Parse. It does not change after start-up.
type Config struct {
	Settings          // the settings at start-up
	Files    []string // the arguments that are not flags

	Info, JSON                         bool
	BenchFrameCount                    int // the number of frames for --bench; 0 disables the benchmark
	BenchAnimation                     bool
	GraphicsProfile                    GraphicsProfile
	ScriptPath                         string // "-" is standard input
	Headless                           bool
	ConfigPath                         string
	NoConfig                           bool
	ShowHelp, ShowHelpAll, ShowVersion bool
}

// GraphicsProfile is the name of a gpu.Profile.
type GraphicsProfile string

var graphicsProfiles = []GraphicsProfile{"auto", "hardware", "baseline", "software"}

func newDefaultConfig() Config {
	return Config{Settings: NewDefaultSettings(), GraphicsProfile: graphicsProfiles[0]}
}
