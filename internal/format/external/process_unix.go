//go:build unix

package external

import (
	"os"
	"os/exec"
)

// inheritPipe makes the child process inherit pipe, and returns the pipe's file descriptor in the child.
func inheritPipe(command *exec.Cmd, pipe *os.File) (uintptr, error) {
	const firstExtraDescriptor = 3
	command.ExtraFiles = []*os.File{pipe}
	return firstExtraDescriptor, nil
}
