package external

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// enlargePipe raises the capacity of pipe from 64 KiB to 1 MiB, the default maximum on Linux. A larger pipe needs fewer
// context switches per transfer. Errors are ignored, because this is only an optimisation.
func enlargePipe(pipe io.Closer) {
	const capacityBytes = 1 << 20
	if file, isFile := pipe.(syscall.Conn); isFile {
		if connection, err := file.SyscallConn(); err == nil {
			_ = connection.Control(func(descriptor uintptr) { _, _ = unix.FcntlInt(descriptor, unix.F_SETPIPE_SZ, capacityBytes) })
		}
	}
}
