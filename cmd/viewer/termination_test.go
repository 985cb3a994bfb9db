//go:build linux

package main_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/fsnotify/fsnotify"
)

func TestTerminationSignalSavesState(t *testing.T) {
	for _, number := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT} {
		t.Run(number.String(), func(t *testing.T) {
			fixture := newSerialFixture(t)
			fixture.CommandPrefix = []string{"env", "--default-signal"} // restores the default signal dispositions, because a background job inherits SIGINT as ignored
			window := fixture.OpenWindow("--resolution=64,64", fixture.WriteFile("m.obj", []byte(triangleOBJ)))
			window.Execute("set exposure 2\nsettle")
			requireNoError(t, syscall.Kill(window.GetPID(), number))
			assertEqual(t, "exit code", window.WaitForExit(), -1)
			assertContainsAll(t, string(fixture.ReadFile(statePath)), `"exposure": "2"`, "m.obj")
			for directory := filepath.Dir(statePath); directory != "."; directory = filepath.Dir(directory) {
				info, err := os.Stat(fixture.GetPath(directory))
				requireNoError(t, err)
				assertEqual(t, "mode of "+directory, info.Mode(), fs.ModeDir|0o700)
			}
		})
	}
}

func TestSignalDuringWriteRemovesTemporaryFiles(t *testing.T) {
	fixture := newParallelFixture(t)
	notifier, err := fsnotify.NewWatcher()
	requireNoError(t, err)
	defer notifier.Close()
	requireNoError(t, os.Mkdir(fixture.GetPath("out"), 0o755))
	requireNoError(t, notifier.Add(fixture.GetPath("out")))
	command := fixture.NewCommand("--resolution=64,64", "--turntable=1000", "--output=out/frame.png", fixture.WriteFile("m.obj", []byte(triangleOBJ)))
	requireNoError(t, command.Start())
	go func() {
		<-notifier.Events // waits for the creation of the first temporary file
		_ = command.Process.Signal(syscall.SIGTERM)
	}()
	assertEqual(t, "result", fmt.Sprint(command.Wait()), "signal: terminated")
	entries, err := os.ReadDir(fixture.GetPath("out"))
	requireNoError(t, err)
	assertEqual(t, "width of the first frame", fixture.LoadImage("out/frame-000.png").Rect.Dx(), 64)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "frame-") {
			t.Errorf("unexpected file %s in the output directory", entry.Name())
		}
	}
}
