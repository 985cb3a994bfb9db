package config

import (
	"errors"
	"fmt"
)

// usageError is an error in a flag, the config file or a command. An error in a model file is not a usage error.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// NewUsageError formats a usage error as fmt.Errorf does. The viewer exits with status 2 on a usage error.
func NewUsageError(format string, arguments ...any) error {
	return usageError{fmt.Errorf(format, arguments...)}
}

// ToUsageError marks err as a usage error. It returns nil for nil.
func ToUsageError(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// IsUsageError reports whether err wraps a usage error.
func IsUsageError(err error) bool {
	_, ok := errors.AsType[usageError](err)
	return ok
}
