//go:build !linux

package external

import "io"

// enlargePipe does nothing, because only Linux has F_SETPIPE_SZ.
func enlargePipe(io.Closer) {}
