package config

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
)

const autoKeyword = "auto"

// fieldAccessor returns the address of an option's field.
type fieldAccessor[T any] func(*Config) *T

func bindOption[T any](option Option, getField fieldAccessor[T], parse func(string) (T, error), format func(T) string) Option {
	option.formatValue = func(c *Config) string { return format(*getField(c)) }
	option.parseValue = func(c *Config, text string) (err error) {
		*getField(c), err = parse(text)
		return err
	}
	return option
}

func bindOptional[T any](option Option, getField fieldAccessor[Optional[T]], parse func(string) (T, error), format func(T) string) Option {
	return bindOption(option, getField, func(text string) (Optional[T], error) {
		if text == autoKeyword {
			return Optional[T]{}, nil
		}
		value, err := parse(text)
		return Optional[T]{value, true}, err
	}, func(v Optional[T]) string {
		if !v.IsSet {
			return autoKeyword
		}
		return format(v.Value)
	})
}

func newBoolOption(name, help string, getField fieldAccessor[bool]) Option {
	return bindOption(Option{Name: name, Help: help, Kind: Bool}, getField, parseBool, strconv.FormatBool)
}

func newNumberOption(name, help string, minValue, maxValue float64, getField fieldAccessor[float64]) Option {
	option := Option{Name: name, Help: help, Kind: Number, Placeholder: "N", Min: minValue, Max: maxValue, IsBounded: true}.withSliderRange(minValue, maxValue)
	return bindOption(option, getField, func(text string) (float64, error) { return parseNumberInRange(text, minValue, maxValue) }, FormatNumber)
}

// newOrbitOption declares a numeric field of controls.Options. minValue and maxValue set only the slider range, because
// controls.Options.Validate checks the value.
func newOrbitOption(name, help string, minValue, maxValue float64, getField fieldAccessor[float64]) Option {
	return bindOption(Option{Name: name, Help: help, Kind: Number, Placeholder: "N"}.withSliderRange(minValue, maxValue), getField, parseNumber, FormatNumber)
}

// newOrbitLimitOption is like newOrbitOption, but it also parses and formats unlimitedValue as keyword, such as "none".
func newOrbitLimitOption(name, help string, minValue, maxValue float64, keyword string, unlimitedValue float64, getField fieldAccessor[float64]) Option {
	return bindOption(newOrbitOption(name, help, minValue, maxValue, getField), getField, func(text string) (float64, error) {
		if text == keyword {
			return unlimitedValue, nil
		}
		return parseNumber(text)
	}, func(value float64) string {
		if value == unlimitedValue {
			return keyword
		}
		return FormatNumber(value)
	})
}

func newIntegerOption(name, placeholder, help string, minValue, maxValue int, getField fieldAccessor[int]) Option {
	option := Option{Name: name, Help: help, Kind: Integer, Placeholder: placeholder, Min: float64(minValue), Max: float64(maxValue), IsBounded: true}
	return bindOption(option, getField, func(text string) (int, error) { return parseInteger(text, minValue, maxValue) }, strconv.Itoa)
}

func newChoiceOption[T ~string](name, help string, choices []T, getField fieldAccessor[T]) Option {
	option := Option{Name: name, Help: help, Kind: Choice, Placeholder: "NAME"}
	for _, choice := range choices {
		option.Choices = append(option.Choices, string(choice))
	}
	return bindOption(option, getField, func(text string) (T, error) {
		for _, choice := range choices {
			if strings.EqualFold(text, string(choice)) || strings.EqualFold("+"+text, string(choice)) { // the sign of a positive axis is optional: "Y" matches "+Y"
				return choice, nil
			}
		}
		return "", fmt.Errorf("%q is not one of %s", text, strings.Join(option.Choices, ", "))
	}, formatString)
}

func formatString[T ~string](value T) string { return string(value) }

func newPathOption(name, help string, kind Kind, getField fieldAccessor[string]) Option {
	option := Option{Name: name, Help: help, Kind: kind, Placeholder: "FILE"}
	if kind == Directory {
		option.Placeholder = "DIR"
	}
	return bindOption(option, getField, ExpandHome, formatString)
}

func newDirectoryListOption(name, help string, getField fieldAccessor[[]string]) Option {
	return Option{
		Name: name, Help: help, Kind: Directory, Placeholder: "DIR", IsRepeatable: true,
		formatValue: func(c *Config) string { return strings.Join(*getField(c), "\n") },
		parseValue: func(c *Config, text string) error {
			directory, err := ExpandHome(text)
			if directory == "" {
				*getField(c) = nil
			} else {
				*getField(c) = append(slices.Clip(*getField(c)), directory)
			}
			return err
		},
	}
}

func newSelectorOption(name, help string, getField fieldAccessor[Selector]) Option {
	option := Option{Name: name, Help: help, Kind: Text, Placeholder: "NAME|N"}
	return bindOption(option, getField, func(text string) (Selector, error) { return Selector(text), nil }, formatString)
}

func newColorOption(name, help string, getField fieldAccessor[mgl64.Vec3]) Option {
	return bindOption(Option{Name: name, Help: help, Kind: Color, Placeholder: "R,G,B"}, getField, parseColor, FormatVector)
}

func newVectorOption(name, help string) Option {
	return Option{Name: name, Help: help, Kind: Vector, Placeholder: "X,Y,Z"}
}

func newTimeOption(name, help string, getField fieldAccessor[Optional[float64]]) Option {
	option := Option{Name: name, Help: help, Kind: Text, Placeholder: "SECONDS"}
	return bindOptional(option, getField, func(text string) (float64, error) { return parseNumberInRange(text, 0, math.MaxInt32) }, FormatNumber)
}

// newBindingOption declares a list of keys, buttons or modifiers. The field's flag.Value methods parse and format it.
func newBindingOption(name, placeholder, help string, getField func(*Config) flag.Value) Option {
	return Option{
		Name: name, Help: help, Kind: Text, Placeholder: placeholder,
		formatValue: func(c *Config) string { return getField(c).String() },
		parseValue:  func(c *Config, text string) error { return getField(c).Set(text) },
	}
}

func newResolutionOption(name, help string) Option {
	return Option{
		Name: name, Help: help, Kind: Text, Placeholder: "W,H",
		formatValue: func(c *Config) string { return fmt.Sprintf("%d,%d", c.Width, c.Height) },
		parseValue: func(c *Config, text string) (err error) {
			c.Width, c.Height, err = parseSize(text)
			return err
		},
	}
}
