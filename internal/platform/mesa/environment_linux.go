package mesa

import (
	"os"

	"golang.org/x/sys/unix"

	"orbitviewer/internal/base/userdir"
)

// SuppressWarnings prevents two kinds of Mesa warning: failed device probes, and an unwritable shader cache directory.
// The directory is typically unwritable in a thumbnailer's sandbox.
func SuppressWarnings() {
	setEnvIfUnset("EGL_LOG_LEVEL", "fatal")
	if os.Getenv("MESA_SHADER_CACHE_DIR") != "" {
		return
	}
	cacheDirectory, err := userdir.GetCacheDirectory()
	if err == nil {
		_ = os.Mkdir(cacheDirectory, 0o700) // if Mkdir fails, unix.Access returns an error
		err = unix.Access(cacheDirectory, unix.W_OK)
	}
	if err != nil {
		setEnvIfUnset("MESA_SHADER_CACHE_DISABLE", "true")
		return
	}
	setEnvIfUnset("MESA_SHADER_CACHE_DIR", cacheDirectory) // By default, some Mesa versions read the home directory from the passwd entry instead of $HOME.
}

func setEnvIfUnset(name, value string) {
	if _, isSet := os.LookupEnv(name); !isSet {
		os.Setenv(name, value)
	}
}
