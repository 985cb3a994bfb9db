package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"orbitviewer/internal/codec/imagefile"
)

type assignment struct {
	option *Option
	text   string
}

// Parse builds a Config from the config file and from arguments. arguments is the command line without the program
// name. Flags override the config file.
func Parse(arguments []string) (Config, error) {
	flags, files, err := splitFlags(arguments)
	if err != nil {
		return Config{}, err
	}
	files, panoramaPath := ExtractPanoramaPath(files)
	if option, err := FindOption("hdri-file"); err == nil && panoramaPath != "" {
		flags = append(flags, assignment{option, panoramaPath})
	}
	flagsOnly := newDefaultConfig()
	if err := flagsOnly.applyFlags(flags); err != nil {
		return Config{}, err
	}
	if flagsOnly.ShowHelp || flagsOnly.ShowHelpAll || flagsOnly.ShowVersion {
		return flagsOnly, nil
	}
	file, err := flagsOnly.loadConfigFile()
	if err != nil {
		return Config{}, err
	}
	c := newDefaultConfig()
	c.Files = files
	if err := errors.Join(file.applyKeys(&c), c.applyFlags(flags)); err != nil {
		return Config{}, err
	}
	return c, file.addErrorLocation(cmp.Or(c.Validate(), c.checkUsage()), flagsOnly.explicitNames)
}

// ExtractPanoramaPath separates the panorama images from paths. panoramaPath is the last panorama image, or "" if there
// is none. otherPaths contains the paths that are not panorama images.
func ExtractPanoramaPath(paths []string) (otherPaths []string, panoramaPath string) {
	for _, path := range paths {
		if imagefile.IsPanoramaPath(path) {
			panoramaPath = path
		} else {
			otherPaths = append(otherPaths, path)
		}
	}
	return otherPaths, panoramaPath
}

func (c *Config) applyFlags(flags []assignment) error {
	for _, flag := range flags {
		if err := c.assignOption(flag.option, flag.text); err != nil {
			return fmt.Errorf("--%w", err)
		}
	}
	return nil
}

func splitFlags(arguments []string) (flags []assignment, files []string, err error) {
	flagSet := pflag.NewFlagSet("", pflag.ContinueOnError)
	flagSet.SetOutput(io.Discard)
	options := ListOptions()
	for i := range options {
		option := &options[i]
		register := func(name, short string) {
			flagSet.FuncP(name, short, "", func(text string) error {
				flags = append(flags, assignment{option, text})
				return nil
			})
			if option.Kind == Bool {
				flagSet.Lookup(name).NoOptDefVal = "true"
			}
		}
		register(option.Name, option.ShortName)
		if option.Alias != "" {
			register(option.Alias, "")
		}
	}
	err = flagSet.Parse(arguments)
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		_, err = FindOption(unknown.GetSpecifiedName())
	}
	return flags, flagSet.Args(), err
}

// checkUsage returns an error if an option is set without another option that it requires, or if two options conflict.
func (c *Config) checkUsage() error {
	switch {
	case c.JSON && !c.Info && c.BenchFrameCount == 0:
		return newOptionError("it requires --info", "json")
	case c.BenchAnimation && c.BenchFrameCount == 0:
		return newOptionError("it requires --bench", "bench-animation")
	case c.TurntableFrameCount > 0 && (c.OutputPath == "" || c.OutputPath == "-"):
		return newOptionError("it requires a file name in --output", "turntable")
	case c.Headless && c.ScriptPath == "" && c.OutputPath == "" && c.BenchFrameCount == 0 && !c.Info:
		return newOptionError("it requires --script", "headless")
	case c.ConfigPath != "" && c.NoConfig:
		return newOptionError("it conflicts with --no-config", "config")
	}
	return nil
}
