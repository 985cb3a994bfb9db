//go:build linux && amd64

package main_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// Positions in the export panel of a 1280×720 window.
var (
	exportGIFButton, exportWidthField           = image.Pt(675, 229), image.Pt(680, 316)
	exportTransparencySwitch, exportStartButton = image.Pt(832, 431), image.Pt(640, 520)
)

func TestF12CaptureMatchesWindow(t *testing.T) {
	fixture := newSerialFixture(t)
	fixture.AddMeshNode(fixture.NewCube())
	window := fixture.OpenWindow("--resolution=160,120", "--panels=false", "--axis=false", "--ambient-occlusion=false", fixture.writeModel())
	window.Execute("settle")
	expected := window.WaitUntilIdle()
	window.Execute("screenshot plain.png\nselect 0\nkey F12")
	if count := fixture.LoadImage("model-001.png").CountDifferences(expected, 2); count > 0 {
		t.Errorf("%d pixels differ from the window", count)
	}
	if fixture.LoadImage("plain.png").CountDifferences(expected, 2) == 0 {
		t.Error("the window shows neither a grid nor a shadow")
	}
}

// waitForTemporaryVideo blocks until ffmpeg has created its temporary output file in directory.
func waitForTemporaryVideo(driver panelDriver, directory string) {
	driver.WaitUntil("ffmpeg has started", func() bool {
		matches, _ := filepath.Glob(filepath.Join(directory, "*", "video"))
		return matches != nil
	})
}

func TestExportPanelWritesChosenFormatAndSize(t *testing.T) {
	fixture := newSerialFixture(t)
	addTranslatingQuad(fixture)
	driver := openPanelDriver(fixture, "--duration=1", "--frame-rate=2", "--animation-autoplay=false")
	driver.Execute("key Ctrl+E")
	for _, position := range []image.Point{exportGIFButton, exportTransparencySwitch, exportWidthField} {
		driver.WaitUntilIdle()
		driver.sendClicks(position)
	}
	driver.RunXdotool("type 90")
	driver.WaitUntilIdle()
	driver.sendClicks(exportStartButton)
	driver.WaitUntil("the file is saved", func() bool { return strings.Contains(driver.GetStderr(), "saved model-001.gif") })
	decoded := fixture.decodeExport("model-001.gif")
	assertTiming(t, decoded, 2, 1)
	assertEqual(t, "size", decoded.frames[0].Rect.Max, image.Pt(90, 720))
	assertColor(t, "model", decoded.frames[0].GetCenterPixel(), green, 0)
	assertEqual(t, "background alpha", decoded.frames[0].NRGBAAt(0, 0).A, 0)
}

func TestCancelledExportWritesNoFile(t *testing.T) {
	for method, cancelExport := range map[string]func(panelDriver){
		"Escape": func(d panelDriver) { d.RunXdotool("key Escape"); d.Execute("settle") },
		"signal": func(d panelDriver) { requireNoError(d.t, syscall.Kill(d.GetPID(), syscall.SIGTERM)); d.WaitForExit() },
	} {
		t.Run(method, func(t *testing.T) {
			fixture := newSerialFixture(t)
			fixture.AddMeshNode(fixture.NewCube())
			fixture.WriteFile("out/x.mp4", nil)
			requireNoError(t, os.Mkdir(fixture.GetPath("tmp"), 0o755))
			fixture.Env = append(fixture.Env, "TMPDIR="+fixture.GetPath("tmp"))
			driver := openPanelDriver(fixture)
			driver.Send("export out/x.mp4 turntable=100000 resolution=64,64 ambient-occlusion=false")
			waitForTemporaryVideo(driver, fixture.GetPath("tmp"))
			cancelExport(driver)
			assertDirectoryEntries(fixture, "tmp")
			assertDirectoryEntries(fixture, "out", "x.mp4")
			assertEqual(t, "content", fmt.Sprint(fixture.ReadFile("out/x.mp4")), "[]")
		})
	}
}
