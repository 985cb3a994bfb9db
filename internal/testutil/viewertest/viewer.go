package viewertest

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// DefaultTimeout is the timeout of every wait operation. Its only purpose is to detect hangs, so it is long enough for
// a heavily loaded machine.
const DefaultTimeout = 45 * time.Second

// Viewer starts viewer processes for one test, with a temporary home directory and no display.
type Viewer struct {
	// HomeDirectory is $HOME and the working directory. Config and state files use their default paths under it.
	HomeDirectory string
	// Env contains NAME=VALUE pairs. The last value of a duplicate name takes precedence.
	Env []string
	// CommandPrefix is a wrapper command, such as prlimit, prepended to the viewer's command line.
	CommandPrefix []string

	t          testing.TB
	binaryPath string
}

// New returns a Viewer for t. The first call builds the binary.
func New(t testing.TB) *Viewer {
	t.Helper()
	path, err := buildBinaryOnce()
	if err != nil {
		t.Fatal(err)
	}
	viewer := &Viewer{HomeDirectory: t.TempDir(), t: t, binaryPath: path}
	viewer.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return slices.ContainsFunc([]string{"DISPLAY=", "WAYLAND_DISPLAY=", "XDG_", "DBUS_"}, func(prefix string) bool { return strings.HasPrefix(pair, prefix) })
	})
	// The D-Bus socket does not exist, so no file dialog opens on the developer's desktop.
	viewer.Env = append(viewer.Env, "HOME="+viewer.HomeDirectory, "DBUS_SESSION_BUS_ADDRESS=unix:path="+viewer.GetPath("no-bus"))
	if _, isBenchmark := t.(*testing.B); !isBenchmark {
		viewer.Env = append(viewer.Env, "LIBGL_ALWAYS_SOFTWARE=1", "MESA_GL_VERSION_OVERRIDE=4.1", "MESA_GLSL_VERSION_OVERRIDE=410")
	}
	// Shader compilation dominates the run time of a short-lived viewer process, so all processes share one Mesa shader
	// cache.
	cacheDirectory, err := os.UserCacheDir()
	if err != nil {
		cacheDirectory = buildDirectory
	}
	cacheDirectory = filepath.Join(cacheDirectory, "orbitviewer-tests")
	if err := os.MkdirAll(cacheDirectory, 0o755); err != nil {
		cacheDirectory = buildDirectory
	}
	viewer.Env = append(viewer.Env, "MESA_SHADER_CACHE_DIR="+cacheDirectory)
	return viewer
}

// GetPath returns the absolute path of name, which is relative to HomeDirectory.
func (v *Viewer) GetPath(name string) string { return filepath.Join(v.HomeDirectory, name) }

// WriteFile writes data to name under HomeDirectory, creating parent directories, and returns the absolute path.
func (v *Viewer) WriteFile(name string, data []byte) string {
	v.t.Helper()
	path := v.GetPath(name)
	v.requireNoError(os.MkdirAll(filepath.Dir(path), 0o755))
	v.requireNoError(os.WriteFile(path, data, 0o644))
	return path
}

// ReadFile returns the contents of name under HomeDirectory.
func (v *Viewer) ReadFile(name string) []byte {
	v.t.Helper()
	data, err := os.ReadFile(v.GetPath(name))
	v.requireNoError(err)
	return data
}

// NewCommand returns an unstarted viewer command. The process is killed when the test ends or after 2×DefaultTimeout.
func (v *Viewer) NewCommand(arguments ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(v.t.Context(), 2*DefaultTimeout)
	v.t.Cleanup(cancel)
	commandLine := slices.Concat(v.CommandPrefix, []string{v.binaryPath}, arguments)
	command := exec.CommandContext(ctx, commandLine[0], commandLine[1:]...)
	command.Dir, command.Env = v.HomeDirectory, v.Env
	return command
}

// Result is the output and exit status of a process. ExitCode is -1 if a signal terminated it.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
}

// Run runs the viewer until it exits, and accepts any exit code.
func (v *Viewer) Run(arguments ...string) Result {
	v.t.Helper()
	return v.RunWithInput("", arguments...)
}

// RunWithInput is like Run, and writes input to the viewer's standard input.
func (v *Viewer) RunWithInput(input string, arguments ...string) Result {
	v.t.Helper()
	var stdout, stderr bytes.Buffer
	command := v.NewCommand(arguments...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		v.t.Fatal(err)
	}
	return Result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// ExpectSuccess runs the viewer, and aborts the test unless the exit code is 0.
func (v *Viewer) ExpectSuccess(arguments ...string) Result {
	v.t.Helper()
	return v.requireSuccess(v.Run(arguments...), arguments)
}

func (v *Viewer) requireSuccess(result Result, arguments []string) Result {
	v.t.Helper()
	if result.ExitCode != 0 {
		v.t.Fatalf("viewer %s: exit code %d, expected 0; stderr:\n%s", strings.Join(arguments, " "), result.ExitCode, result.Stderr)
	}
	return result
}

// ExpectFailure runs the viewer, and checks three results: the exit code is exitCode, stdout is empty, and stderr is
// one line that contains every element of substrings.
func (v *Viewer) ExpectFailure(exitCode int, substrings []string, arguments ...string) Result {
	v.t.Helper()
	result := v.Run(arguments...)
	isSubstringMissing := slices.ContainsFunc(substrings, func(substring string) bool { return !strings.Contains(result.Stderr, substring) })
	if result.ExitCode != exitCode || result.Stdout != "" || strings.Count(result.Stderr, "\n") != 1 || isSubstringMissing {
		v.t.Errorf("viewer %s: expected exit code %d and one stderr line containing %q; actual exit code %d, %d bytes on stdout, stderr:\n%.2000s",
			strings.Join(arguments, " "), exitCode, substrings, result.ExitCode, len(result.Stdout), result.Stderr)
	}
	return result
}

// RenderImage returns the image written by --output. The resolution is 64×64 unless arguments override it.
func (v *Viewer) RenderImage(arguments ...string) Image {
	v.t.Helper()
	return DecodePNG(v.t, []byte(v.ExpectSuccess(append([]string{"--resolution=64,64", "--output=-"}, arguments...)...).Stdout))
}

// LoadImage decodes the PNG file name under HomeDirectory.
func (v *Viewer) LoadImage(name string) Image {
	v.t.Helper()
	return DecodePNG(v.t, v.ReadFile(name))
}

// RunScript executes commands in a headless viewer and returns the stdout lines.
// The resolution is 400×300 unless arguments override it.
func (v *Viewer) RunScript(commands string, arguments ...string) []string {
	v.t.Helper()
	arguments = append([]string{"--headless", "--script=-", defaultResolutionFlag}, arguments...)
	return strings.FieldsFunc(v.requireSuccess(v.RunWithInput(commands+"\n", arguments...), arguments).Stdout, func(r rune) bool { return r == '\n' })
}

// ParseJSON unmarshals line into a T, and aborts the test on an error.
func ParseJSON[T any](t testing.TB, line string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(line), &value); err != nil {
		t.Fatalf("%v in %q", err, line)
	}
	return value
}

func (v *Viewer) requireNoError(err error) {
	v.t.Helper()
	if err != nil {
		v.t.Fatal(err)
	}
}
