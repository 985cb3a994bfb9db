package main_test

import (
	"os"
	"strings"
	"testing"
)

const statePath = ".local/state/orbitviewer/state.json"

func TestOnlyWindowedModePersistsState(t *testing.T) {
	fixture := newSerialFixture(t)
	fixture.AddMeshNode(fixture.newUnlitQuad(green))
	window := fixture.OpenWindow("--exposure=3", fixture.writeModel(), fixture.WriteFile("sky.hdr", []byte(greenEnvironmentMap)))
	window.Execute("set background-color 0,0,1\nset resolution 200,120\nadvance 0.2")
	assertEqual(t, "exit code", window.Quit(), 0)
	savedState := string(fixture.ReadFile(statePath))
	assertContainsAll(t, savedState, `"version": 1`, `"200,120"`, fixture.writeModel())
	assertEqual(t, "state contains a command-line setting", strings.Contains(savedState, "exposure") || strings.Contains(savedState, "sky.hdr"), false)

	fixture.Env = append(fixture.Env, "DISPLAY="+os.Getenv("DISPLAY"))
	for flags, isRestored := range map[string]bool{"": true, "--no-config": false, "--headless": false, "--output=out.png": false} {
		assertEqual(t, "exit code", fixture.RunWithInput("screenshot restored.png\nquit",
			append(strings.Fields(flags), "--script=-", fixture.writeModel())...).ExitCode, 0)
		frame := fixture.LoadImage("restored.png")
		assertEqual(t, "size restored with "+flags, frame.Rect.Dx() == 200, isRestored)
		assertEqual(t, "background restored with "+flags, frame.NRGBAAt(0, 0) == blue, isRestored)
	}
	assertEqual(t, "state file after the later processes", string(fixture.ReadFile(statePath)), savedState)

	const newerState = `{"version": 2, "options": []}`
	fixture.WriteFile(statePath, []byte(newerState))
	result := fixture.RunWithInput("set grid false\nquit", "--script=-", "--resolution=64,64")
	assertEqual(t, "exit code with a newer state version", result.ExitCode, 0)
	assertContainsAll(t, result.Stderr, "state.json", "newer")
	assertEqual(t, "state file with a newer version", string(fixture.ReadFile(statePath)), newerState)
}
