// Package userdir locates the user's base directories. Unlike package os, it ignores an XDG_* environment variable that
// contains a relative path, as the XDG Base Directory Specification requires.
package userdir

import (
	"os"
	"path/filepath"
	"runtime"
)

const usesXDG = runtime.GOOS != "darwin" && runtime.GOOS != "windows"

// GetConfigDirectory returns the base directory of configuration files.
func GetConfigDirectory() (string, error) {
	if !usesXDG {
		return os.UserConfigDir()
	}
	return resolveVariable("XDG_CONFIG_HOME", ".config")
}

// GetCacheDirectory returns the base directory of caches.
func GetCacheDirectory() (string, error) {
	if !usesXDG {
		return os.UserCacheDir()
	}
	return resolveVariable("XDG_CACHE_HOME", ".cache")
}

// GetStateDirectory returns the base directory of persisted state. On macOS and Windows it defaults to the configuration
// directory.
func GetStateDirectory() (string, error) {
	const variable = "XDG_STATE_HOME"
	if !usesXDG && !filepath.IsAbs(os.Getenv(variable)) {
		return os.UserConfigDir()
	}
	return resolveVariable(variable, ".local/state")
}

// resolveVariable returns the value of the environment variable name if it is an absolute path, and otherwise
// defaultHomeSubdirectory in the user's home directory.
func resolveVariable(name, defaultHomeSubdirectory string) (string, error) {
	if directory := os.Getenv(name); filepath.IsAbs(directory) {
		return directory, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(home, defaultHomeSubdirectory), nil
}
