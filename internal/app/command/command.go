// Package command defines the commands that key bindings, UI panels and scripts share. Scripts and key bindings are parsed from
// text; UI panels construct Command values directly.
package command

import (
	"math"
	"strconv"
	"strings"

	"orbitviewer/internal/config"
)

// Name identifies a command. Its value is the command's name in scripts.
type Name string

// Command is a request to run a handler.
type Command struct {
	Name Name
	Args Args
}

// New returns a command. Optional arguments may be omitted.
func New(name Name, args ...string) Command { return Command{name, args} }

// String returns the command in the text syntax of key bindings.
func (c Command) String() string {
	return strings.TrimSpace(string(c.Name) + " " + strings.Join(c.Args, " "))
}

// Args is the argument list of a command. A handler receives one element per placeholder in Handler.Usage; the element for an
// omitted optional argument is "".
type Args []string

// ParseNumbers converts every argument to a finite number.
func (a Args) ParseNumbers() (numbers []float64, err error) {
	for _, text := range a {
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return nil, config.NewUsageError("%q is not a number", text)
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}

// Handler implements a command.
type Handler struct {
	Name Name
	// Usage has one placeholder per argument, with brackets around an optional one, as in "OPTION [VALUE]". When a command is
	// parsed from text, the last argument receives the rest of the line.
	Usage string
	Run   func(args Args) error
}

// NewAction returns a handler without arguments that cannot fail.
func NewAction(name Name, run func()) Handler {
	return NewFallibleAction(name, func() error { run(); return nil })
}

// NewFallibleAction returns a handler without arguments.
func NewFallibleAction(name Name, run func() error) Handler {
	return Handler{Name: name, Run: func(Args) error { return run() }}
}

// NewNumericHandler returns a handler whose arguments are all numbers.
func NewNumericHandler(name Name, usage string, run func(numbers []float64) error) Handler {
	return Handler{name, usage, func(args Args) error {
		numbers, err := args.ParseNumbers()
		if err != nil {
			return err
		}
		return run(numbers)
	}}
}
