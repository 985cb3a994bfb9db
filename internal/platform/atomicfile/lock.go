package atomicfile

import "os"

// Lock acquires an exclusive inter-process lock for path, blocking until it is available. The locked file is path +
// ".lock", because Write replaces the file at path. The lock file is never removed. On a file system without locks,
// Lock returns immediately.
func Lock(path string) (unlock func(), err error) {
	file, err := os.OpenFile(path+".lock", os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, wrapWriteError(path, err)
	}
	lockFile(file)
	return func() { file.Close() }, nil
}
