package main_test

import (
	"fmt"
	"slices"
	"testing"
)

func TestAnimationIndexMinusOnePlaysEveryClip(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.newUnlitQuad(green))
	assertSquareAt(t, fixture.renderFrontView("--animation=-1"), 0)
	fixture.AddMeshNode(fixture.newUnlitQuad(red))
	// Clips 0 and 2 both animate node 0. With --animation=-1 all clips play, and the later clip takes precedence.
	for clip, x := range []float32{9, 0.5, -0.5} {
		fixture.AddAnimation(fmt.Sprintf("/nodes/%d/translation", clip%2), "LINEAR", []float32{0, 1}, fixture.AddFloats("VEC3", 0, 0, 0, x, 0, 0))
	}
	frame := fixture.renderFrontView("--animation=-1", "--animation-time=1")
	assertSquareAt(t, frame, -0.5)
	assertColorRect(t, frame, red, 0, -0.5, 1, 0.5)
	fixture.RunScript("set animation -1\nset animation-loop false\nkey Space\nadvance 5\nscreenshot played.png", buildFrontViewArguments("model.glb")...)
	assertImagesMatch(t, "frame after playback", fixture.LoadImage("played.png"), frame, 0)
}

func TestEmptySceneIsReportedOnlyWhenActive(t *testing.T) {
	fixture := newParallelFixture(t)
	mesh := fixture.AddMesh(fixture.NewTriangle())
	fixture.Add("scenes", `{"nodes": [%d]}`, fixture.AddNode(`{"name": "armature"}`))
	fixture.Add("scenes", `{"nodes": [%d]}`, fixture.AddNode(`{"children": [%d]}`, fixture.AddNode(`{"mesh": %d}`, mesh)))
	fixture.Add("scenes", `{"nodes": [%d]}`, fixture.AddNode(`{"mesh": %d, "extensions": {"KHR_node_visibility": {"visible": false}}}`, mesh))
	fixture.writeModel()
	renderFlags := []string{"--output=out.png", "--resolution=16,16", "model.glb"}
	for flag, pointer := range map[string]string{"--no-config": "/scenes/0", "--scene=2": "/scenes/2"} {
		expected := pointer + ": the scene has no visible geometry; --scene=1"
		assertContainsAll(t, fixture.ExpectSuccess(slices.Concat(renderFlags, []string{flag})...).Stderr, "model.glb: warning: "+expected)
		assertContainsAll(t, fixture.ExpectSuccess("--info", flag, "model.glb").Stdout, expected)
	}
	assertEqual(t, "standard error of scene 1", fixture.ExpectSuccess(slices.Concat(renderFlags, []string{"--scene=1", "--strict"})...).Stderr, "")
}
