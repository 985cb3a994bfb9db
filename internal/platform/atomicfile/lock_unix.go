//go:build unix

package atomicfile

import (
	"os"
	"syscall"
)

func lockFile(file *os.File) {
	for syscall.Flock(int(file.Fd()), syscall.LOCK_EX) == syscall.EINTR {
	}
}
