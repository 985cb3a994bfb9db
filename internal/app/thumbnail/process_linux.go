package thumbnail

import (
	"os/exec"
	"runtime"
	"syscall"
)

// runAtLowPriority runs the child process at low CPU priority, and kills it if the viewer exits first.
func runAtLowPriority(command *exec.Cmd) error {
	const niceValue = 10
	// Pdeathsig is sent when the thread that started the child exits, so this goroutine locks its thread until the child has
	// exited.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if err := command.Start(); err != nil {
		return err
	}
	// PRIO_PGRP changes all of the child's threads, whereas PRIO_PROCESS would change only its main thread. The error is
	// ignored: it occurs if the child's nice value is already higher.
	_ = syscall.Setpriority(syscall.PRIO_PGRP, command.Process.Pid, niceValue)
	return command.Wait()
}
