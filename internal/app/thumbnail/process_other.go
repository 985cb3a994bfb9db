//go:build !linux

package thumbnail

import "os/exec"

// runAtLowPriority runs command at normal priority. Only the Linux implementation lowers the priority.
func runAtLowPriority(command *exec.Cmd) error { return command.Run() }
