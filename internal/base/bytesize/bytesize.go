// Package bytesize formats byte counts with binary units.
package bytesize

import "fmt"

// Format returns byteCount as text, such as "1.5 MiB". The unit is the largest of B, KiB, MiB and GiB that gives a
// value of at least 1.
func Format[N int | int64 | uint64](byteCount N) string {
	switch size := float64(byteCount); {
	case size >= 1<<30:
		return fmt.Sprintf("%.2f GiB", size/(1<<30))
	case size >= 1<<20:
		return fmt.Sprintf("%.1f MiB", size/(1<<20))
	case size >= 1<<10:
		return fmt.Sprintf("%.1f KiB", size/(1<<10))
	}
	return fmt.Sprint(byteCount, " B")
}
