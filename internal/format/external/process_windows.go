package external

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// inheritPipe makes the child process inherit pipe, and returns the pipe's handle in the child.
func inheritPipe(command *exec.Cmd, pipe *os.File) (uintptr, error) {
	handle := syscall.Handle(pipe.Fd())
	command.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: []syscall.Handle{handle}, CreationFlags: windows.CREATE_NO_WINDOW}
	return uintptr(handle), syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT)
}
