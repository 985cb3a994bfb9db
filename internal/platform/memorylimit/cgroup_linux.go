package memorylimit

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// readCgroupLimit returns the lowest memory limit of the process's control groups and their ancestors, in cgroup v1 or
// v2. In a container the group's directory may be missing; the limit file at the mount point then applies.
func readCgroupLimit(root fs.FS) int64 {
	limitBytes := unlimited
	memberships, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(memberships)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3) // hierarchy ID, controllers, path
		if len(fields) < 3 {
			continue
		}
		mountPoint, fileName := "sys/fs/cgroup", "memory.max"
		if slices.Contains(strings.Split(fields[1], ","), "memory") {
			mountPoint, fileName = "sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if fields[1] != "" {
			continue
		}
		for group := path.Clean("/" + fields[2]); ; group = path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join(mountPoint, group, fileName))
			if byteCount, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil { // fails for a missing file and for "max", which means unlimited
				limitBytes = min(limitBytes, byteCount)
			}
			if group == "/" {
				break
			}
		}
	}
	return limitBytes
}
