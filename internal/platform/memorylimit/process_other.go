//go:build !linux

package memorylimit

func queryProcessLimitBytes() int64 { return unlimited }
