package config

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"

	"orbitviewer/internal/base/userdir"
	"orbitviewer/internal/controls"
)

const maxConfigByteCount = mebibyte

// configFile is a parsed TOML file. The zero value represents an empty file.
type configFile struct {
	path     string
	values   map[string]toml.Primitive
	metadata toml.MetaData
}

// GetConfigPath returns the value of --config, or the default path if that flag is absent. The default path is "" if
// there is no home directory.
func (c *Config) GetConfigPath() string {
	if c.ConfigPath != "" {
		return c.ConfigPath
	}
	directory, err := userdir.GetConfigDirectory()
	if err != nil {
		return ""
	}
	return filepath.Join(directory, "orbitviewer", "config.toml")
}

// loadConfigFile reads the config file. It returns an empty configFile if c.NoConfig is true, or if there is no file at
// the default path. A missing --config file is an error.
func (c *Config) loadConfigFile() (*configFile, error) {
	if _, err := os.Stat(c.GetConfigPath()); c.NoConfig || c.ConfigPath == "" && err != nil {
		return new(configFile), nil
	}
	return readConfigFile(c.GetConfigPath())
}

func readConfigFile(path string) (*configFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("config: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxConfigByteCount+1))
	if err != nil {
		return nil, fmt.Errorf("config: %w", err)
	}
	if len(text) > maxConfigByteCount {
		return nil, fmt.Errorf("%s: a config file may not be larger than 1 MiB", path)
	}
	f := &configFile{path: path}
	f.metadata, err = toml.Decode(string(text), &f.values)
	return f, f.formatParseError(err)
}

// formatParseError prefixes an error of the TOML decoder with the path and line number.
func (f *configFile) formatParseError(err error) error {
	parseError, ok := errors.AsType[toml.ParseError](err)
	switch {
	case !ok:
		return err
	case parseError.Position.Line == 0: // a table that is defined implicitly by dotted keys has no line number
		return fmt.Errorf("%s: %s", f.path, parseError.Message)
	}
	return fmt.Errorf("%s: line %d: %s", f.path, parseError.Position.Line, parseError.Message)
}

// valueVisitor is called with a decoded TOML value. If it returns an error, the decoder adds the value's line number to
// that error.
type valueVisitor func(value any) error

func (v *valueVisitor) UnmarshalTOML(value any) error { return (*v)(value) }

func (f *configFile) visitValue(value toml.Primitive, visitor valueVisitor) error {
	return f.formatParseError(f.metadata.PrimitiveDecode(value, &visitor))
}

// applyKeys assigns the file's keys to c in file order, and returns the first error.
func (f *configFile) applyKeys(c *Config) error {
	var bindings map[string]toml.Primitive
	for _, key := range f.metadata.Keys() {
		var err error
		switch {
		case key[0] != "keys" || f.metadata.Type("keys") != "Hash" && len(key) == 1:
			err = f.visitValue(f.values[key[0]], func(value any) error { return c.applyKey(key[0], value) })
		case len(key) > 1:
			if bindings == nil {
				_ = f.metadata.PrimitiveDecode(f.values["keys"], &bindings) // cannot fail: "keys" has subkeys, so it is a table
			}
			err = f.visitValue(bindings[key[1]], func(value any) error {
				command, ok := value.(string)
				if !ok {
					return fmt.Errorf("keys: the command for %q is not a string", key[1])
				}
				return c.applyKey("keys", key[1]+"="+command)
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Config) applyKey(name string, value any) error {
	option, err := FindOption(name)
	if err != nil {
		return err
	}
	if option.Name == "config" || option.Name == "no-config" {
		return fmt.Errorf("%s: it can only be a flag, since it selects the config file", name)
	}
	items, isArray := value.([]any)
	if !isArray {
		items = []any{value}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		switch item.(type) {
		case string, bool, int64, float64:
			texts[i] = fmt.Sprint(item)
		default:
			return fmt.Errorf("%s: the value is not a string, number, boolean or array of those", name)
		}
	}
	if !option.IsRepeatable {
		texts = []string{strings.Join(texts, ",")}
	}
	for _, text := range texts {
		if err := c.assignOption(option, text); err != nil {
			return err
		}
	}
	return nil
}

// addErrorLocation prefixes a *controls.OptionError with the config file's path and a line number. The line is that of
// the first option in the error's Names that is set in the file and is not in flagNames. If there is no such option, or
// err has another type, it returns err unchanged.
func (f *configFile) addErrorLocation(err error, flagNames map[string]bool) error {
	if optionError, ok := errors.AsType[*controls.OptionError](err); ok {
		for _, name := range optionError.Names {
			if value, isInFile := f.values[name]; isInFile && !flagNames[name] {
				return f.visitValue(value, func(any) error { return err })
			}
		}
	}
	return err
}
