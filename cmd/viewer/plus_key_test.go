package main_test

import (
	"testing"

	"orbitviewer/internal/testutil/viewertest"
)

func TestPlusKeyDolliesUnlessRemapped(t *testing.T) {
	fixture := newParallelFixture(t)
	path := fixture.WriteFile("m.obj", []byte(triangleOBJ))
	getCameraAfter := func(key string, flags ...string) string {
		return fixture.RunScript("key "+key+"\nsettle\nprint-camera", append(flags, path)...)[0]
	}
	initial, closer := getCameraAfter("F2"), getCameraAfter("=") // F2 does not move the camera
	assertEqual(t, "= moves the camera", closer != initial, true)
	for _, key := range []string{"+", "Shift+="} {
		assertEqual(t, key, getCameraAfter(key), closer)
		assertEqual(t, key+" with dolly-keys=+,-", getCameraAfter(key, "--dolly-keys=+,-"), closer)
		assertEqual(t, key+" with dolly-keys=K,L", getCameraAfter(key, "--dolly-keys=K,L"), initial)
		assertEqual(t, key+" bound to a command", getCameraAfter(key, "--keys=+=print-selection"), "null")
	}
}

func TestPlusKeysDollyInWindow(t *testing.T) {
	_, window := openCubeWindow(t)
	for _, keysym := range []string{"plus", "KP_Add"} {
		height := viewertest.ParseJSON[viewertest.Camera](t, window.Query("settle\nprint-camera")).Height
		window.RunXdotool("key %s", keysym)
		window.WaitUntil(keysym+" has dollied in", func() bool { return window.GetCamera().Height < 0.9*height })
	}
}
