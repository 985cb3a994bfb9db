package command

import (
	"slices"
	"strings"
	"unicode"

	"orbitviewer/internal/config"
)

// Registry maps command names to handlers.
type Registry map[Name]Handler

// NewRegistry returns a registry of all the handlers in groups.
func NewRegistry(groups ...[]Handler) Registry {
	registry := Registry{}
	for _, handler := range slices.Concat(groups...) {
		registry[handler.Name] = handler
	}
	return registry
}

// Execute runs the handler of c. It returns a usage error for an unknown name or a wrong argument count. It expands a leading ~
// in the argument for the [FILE] placeholder.
func (r Registry) Execute(c Command) error {
	handler, err := r.findHandler(c.Name)
	if err != nil {
		return err
	}
	placeholders := strings.Fields(handler.Usage)
	args := make(Args, len(placeholders))
	if copiedCount := copy(args, c.Args); copiedCount < len(c.Args) || copiedCount < len(args) && !isOptional(placeholders[copiedCount]) {
		return handler.newUsageError()
	}
	if index := slices.Index(placeholders, "[FILE]"); index >= 0 {
		if args[index], err = config.ExpandHome(args[index]); err != nil {
			return err
		}
	}
	return handler.Run(args)
}

// ExecuteLine parses and runs one command line. A blank line, or one that starts with #, does nothing.
func (r Registry) ExecuteLine(line string) error {
	if name, _ := splitFirstToken(line); name == "" || name[0] == '#' {
		return nil
	}
	c, err := r.ParseLine(line)
	if err != nil {
		return err
	}
	return r.Execute(c)
}

// ParseLine parses a command line: the first token is the command name, and the rest is split according to the handler's Usage.
func (r Registry) ParseLine(line string) (Command, error) {
	name, text := splitFirstToken(line)
	handler, err := r.findHandler(Name(name))
	if err != nil {
		return Command{}, err
	}
	args, ok := splitArguments(text, handler.Usage)
	if !ok {
		return Command{}, handler.newUsageError()
	}
	return Command{handler.Name, args}, nil
}

func (r Registry) findHandler(name Name) (Handler, error) {
	handler, found := r[name]
	if !found {
		return Handler{}, config.NewUsageError("unknown command %q", name)
	}
	return handler, nil
}

func (h Handler) newUsageError() error {
	return config.NewUsageError("expected %q", New(h.Name, h.Usage))
}

func isOptional(placeholder string) bool { return placeholder[0] == '[' }

func splitFirstToken(text string) (token, remainder string) {
	text = strings.TrimSpace(text)
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

// splitArguments returns one argument per placeholder in usage. It splits text at spaces outside double quotes and removes the
// quotes; the last argument is the rest of text. ok is false if an argument is missing or unexpected.
func splitArguments(text, usage string) (args Args, ok bool) {
	placeholders := strings.Fields(usage)
	for i, placeholder := range placeholders {
		token, remainder := splitFirstToken(text)
		if i == len(placeholders)-1 {
			token, remainder = text, ""
		} else if end := strings.Index(text+" ", `" `); end > 0 && text[0] == '"' {
			token, remainder = text[:end+1], strings.TrimSpace(text[end+1:])
		}
		if token == "" && !isOptional(placeholder) {
			return nil, false
		}
		if len(token) >= 2 && token[0] == '"' && token[len(token)-1] == '"' {
			token = token[1 : len(token)-1]
		}
		args, text = append(args, token), remainder
	}
	return args, text == ""
}
