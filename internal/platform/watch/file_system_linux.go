package watch

import "golang.org/x/sys/unix"

// canWatchAncestors is true, because an inotify watch uses no file descriptor and blocks no file operation.
const canWatchAncestors = true

// File system types of statfs(2) that package unix does not define.
const (
	gfs2Magic       = 0x01161970
	gpfsMagic       = 0x47504653
	lustreMagic     = 0x0bd00bd0
	virtualBoxMagic = 0x786f4256
)

// isNotificationReliable reports whether inotify detects every change in directory. It is false for network and shared
// file systems; see inotify(7). FUSE includes sshfs and virtiofs, and 9P includes the Windows drives of WSL.
func isNotificationReliable(directory string) bool {
	var info unix.Statfs_t
	if unix.Statfs(directory, &info) != nil {
		return false
	}
	switch uint32(info.Type) {
	case unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.FUSE_SUPER_MAGIC, unix.V9FS_MAGIC,
		unix.CEPH_SUPER_MAGIC, unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC, unix.CODA_SUPER_MAGIC, unix.OCFS2_SUPER_MAGIC,
		gfs2Magic, gpfsMagic, lustreMagic, virtualBoxMagic:
		return false
	}
	return true
}

// refreshAttributeCache fetches the metadata of path from the file server. NFS otherwise caches it for up to a minute.
func refreshAttributeCache(path string) {
	_ = unix.Statx(unix.AT_FDCWD, path, unix.AT_STATX_FORCE_SYNC, unix.STATX_BASIC_STATS, new(unix.Statx_t)) // on an error, the caller's os.Stat also fails
}
