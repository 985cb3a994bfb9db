package controls

import "fmt"

// OptionError reports an invalid option value, or a conflict between options.
type OptionError struct {
	Names   []string // the options involved; never empty, and Message describes Names[0]
	Message string
}

func (e *OptionError) Error() string { return e.Names[0] + ": " + e.Message }

// newValueError reports an invalid value of one option.
func newValueError(name, format string, args ...any) error {
	return &OptionError{Names: []string{name}, Message: fmt.Sprintf(format, args...)}
}

// newConflictError reports that the value of names[0] is incompatible with the values of the other options.
func newConflictError(names []string, format string, args ...any) error {
	return &OptionError{Names: names, Message: fmt.Sprintf(format, args...)}
}
