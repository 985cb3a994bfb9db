package parallel

import (
	"fmt"
	"runtime/debug"
)

// PanicError is a recovered panic.
type PanicError struct {
	Message string
	Stack   []byte // stack trace of the goroutine that panicked
}

func (e *PanicError) Error() string { return "internal error: " + e.Message }

// CatchPanic returns the error of call, or a *PanicError if it panics.
func CatchPanic(call func() error) (err error) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case *PanicError:
			err = value
		default:
			err = &PanicError{Message: fmt.Sprint(value), Stack: debug.Stack()}
		}
	}()
	return call()
}

func raisePanic(err error) {
	if err != nil {
		panic(err)
	}
}
