package config

import (
	"fmt"
	"maps"
	"slices"

	"orbitviewer/internal/controls"
)

// GetValue returns the option's value in s as text that Set accepts. A repeatable option has a line for each value.
func (o *Option) GetValue(s *Settings) string { return o.formatValue(&Config{Settings: *s}) }

// Set parses and assigns an option, and marks it as set by the user. After an error s is unchanged.
func (s *Settings) Set(name, text string) error {
	option, err := FindOption(name)
	if err != nil {
		return err
	}
	if option.Scope == ScopeStartup {
		return fmt.Errorf("%s: the option is read only at start-up; pass --%[1]s", name)
	}
	next := Config{Settings: *s}
	if err := next.assignOption(option, text); err != nil {
		return err
	}
	if err := next.Validate(); err != nil {
		return err
	}
	if option.IsPersistent() {
		next.persistedOptions = withEntry(next.persistedOptions, option.Name, option.formatValue(&next))
	}
	*s = next.Settings
	return nil
}

// Toggle inverts a Bool option, or sets a Choice option to its next value.
func (s *Settings) Toggle(name string) error {
	option, err := FindOption(name)
	if err != nil {
		return err
	}
	values := option.Choices
	if option.Kind == Bool {
		values = []string{"false", "true"}
	}
	if values == nil {
		return fmt.Errorf("%s: only a switch or a choice can be toggled", name)
	}
	return s.Set(name, values[(slices.Index(values, option.GetValue(s))+1)%len(values)])
}

// ToggleValue calls Set(name, text). If the option already has that value, it resets the option to its default instead.
func (s *Settings) ToggleValue(name, text string) error {
	option, err := FindOption(name)
	if err != nil {
		return err
	}
	previous := option.GetValue(s)
	if err := s.Set(name, text); err != nil || option.GetValue(s) != previous {
		return err
	}
	return s.Set(name, option.GetValue(new(NewDefaultSettings())))
}

// IsExplicit reports whether the option was assigned by a flag, the config file or Set.
func (s *Settings) IsExplicit(name string) bool { return s.explicitNames[name] }

// ResetFileScope restores the defaults of the options with ScopeFile.
func (s *Settings) ResetFileScope() {
	next, defaults := Config{Settings: *s}, newDefaultConfig()
	for _, option := range ListOptions() {
		if option.Scope == ScopeFile {
			_ = option.parseValue(&next, option.formatValue(&defaults)) // cannot fail: every default value parses
		}
	}
	*s = next.Settings
}

// Validate checks the constraints between options. The error is a *controls.OptionError.
func (s *Settings) Validate() error {
	if s.CameraPosition.IsSet && s.CameraFocalPoint.IsSet {
		pose := controls.Pose{Eye: s.CameraPosition.Value, Target: s.CameraFocalPoint.Value}
		if s.CameraViewUp.IsSet {
			pose.Up = s.CameraViewUp.Value
		}
		if err := pose.Validate(); err != nil {
			return err
		}
	}
	return s.Controls.Validate()
}

func newOptionError(message string, names ...string) error {
	return &controls.OptionError{Names: names, Message: message}
}

// assignOption sets one value without calling Validate. After an error the option's field is undefined.
func (c *Config) assignOption(option *Option, text string) error {
	if err := option.parseValue(c, text); err != nil {
		return fmt.Errorf("%s: %w", option.Name, err)
	}
	c.explicitNames = withEntry(c.explicitNames, option.Name, true)
	return nil
}

// withEntry returns a copy of original with key set to value. It must copy, because copies of Settings share their maps.
func withEntry[K comparable, V any](original map[K]V, key K, value V) map[K]V {
	modified := make(map[K]V, len(original)+1)
	maps.Copy(modified, original)
	modified[key] = value
	return modified
}
