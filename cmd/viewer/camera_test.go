package main_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/testutil/gltftest"
	"orbitviewer/internal/testutil/viewertest"
)

const orbitScript = "move 200 150\npress right\nmove 170 165\nrelease right\nadvance 5\n"

func parseCameras(t *testing.T, lines []string) (cameras []viewertest.Camera) {
	t.Helper()
	for _, line := range lines {
		cameras = append(cameras, viewertest.ParseJSON[viewertest.Camera](t, line))
	}
	return cameras
}

func TestCopyViewFlagsReproduceImage(t *testing.T) {
	t.Parallel()
	for name, commands := range map[string]string{
		"orbit, pan and dolly": orbitScript + "press middle\nmove 190 150\nrelease middle\nwheel 2",
		"orthographic":         orbitScript + "key 5\nwheel 3",
		"top":                  orbitScript + "key 7",
		"bottom, +Z up":        "set up +Z\nkey Ctrl+7",
		"wide angle":           "set camera-view-angle 75\n" + orbitScript,
		"trackball roll":       "set orbit-mode trackball\n" + orbitScript + "press right\nmove 170 280\nadvance 1\nmove 220 280\nrelease right",
	} {
		t.Run(name, func(t *testing.T) {
			fixture := newParallelFixture(t)
			fixture.AddNode(`{"mesh": %d, "scale": [1, 2, 3]}`, fixture.AddMesh(fixture.NewCube().With("material",
				fixture.AddMaterial(`{"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": {"index": %d}}}`, addQuadrantTexture(fixture)))))
			lines := fixture.RunScript("screenshot initial.png\n"+commands+"\nadvance 5\nscreenshot moved.png\ncopy-view", fixture.writeModel())
			movedFrame := fixture.LoadImage("moved.png")
			assertImagesMatch(t, "image rendered with the copy-view flags",
				fixture.RenderImage(append(strings.Fields(lines[0]), "model.glb")...), movedFrame, 4)
			if movedFrame.CountDifferences(fixture.LoadImage("initial.png"), 3) < 1000 {
				t.Error("the commands did not change the view")
			}
		})
	}
}

// The model is a cube with a decal. The decal is offset from one face by 0.001 × the cube's size. The last steps dolly
// in close to the surface.
func TestNavigationIsInvariantToScaleAndTranslation(t *testing.T) {
	fixture := newParallelFixture(t)
	moves := []string{"", orbitScript, "move 200 150\npress middle\nmove 230 140\nrelease middle", "wheel -15", "wheel 30", orbitScript}
	script := ""
	for i, move := range moves {
		script += fmt.Sprintf("%s\nadvance 5\nprint-camera\nscreenshot %d.png\n", move, i)
	}
	runScaled := func(size float64, offset vec3) (poses []viewertest.Camera, frames []renderedImage) {
		fixture.Builder = gltftest.New()
		decal := fixture.AddNode(`{"mesh": %d, "translation": [0, 0, 0.501], "scale": [0.7, 0.7, 0.7]}`, fixture.AddMesh(fixture.newUnlitQuad(green)))
		cube := fixture.AddMesh(fixture.NewCube().With("material",
			fixture.AddMaterial(`{"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": {"index": %d}}}`, addQuadrantTexture(fixture))))
		fixture.AddNode(`{"mesh": %d, "children": [%d], "scale": [%s], "translation": [%s]}`, cube, decal, formatVector(newUniformScale(size)), formatVector(offset))
		for i, pose := range parseCameras(t, fixture.RunScript(script, fixture.writeModel())) {
			poses = append(poses, viewertest.Camera{Eye: pose.Eye.Sub(offset).Mul(1 / size), Target: pose.Target.Sub(offset).Mul(1 / size)})
			frames = append(frames, fixture.LoadImage(fmt.Sprint(i, ".png")))
		}
		return poses, frames
	}
	expectedPoses, expectedFrames := runScaled(1, vec3{})
	for name, testCase := range map[string]struct {
		size   float64
		offset vec3
	}{"1 mm": {0.001, vec3{}}, "100 km": {1e5, vec3{}}, "6000 km from the origin": {1, vec3{4.1e6 + 0.1, 3.3e6 + 0.2, -2.9e6 + 0.3}}} {
		poses, frames := runScaled(testCase.size, testCase.offset)
		for i := range moves {
			description := fmt.Sprint(name, ", step ", i)
			assertVectorNear(t, description+": eye", poses[i].Eye, expectedPoses[i].Eye, 1e-4)
			assertVectorNear(t, description+": target", poses[i].Target, expectedPoses[i].Target, 1e-4)
			assertImagesMatch(t, description, frames[i], expectedFrames[i], 40)
		}
	}
}

func TestDecalHasNoZFightingOrClipping(t *testing.T) {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewCube().With("material", fixture.addUnlitMaterial(red)))
	fixture.AddNode(`{"mesh": %d, "translation": [0, 0, 0.5001]}`, fixture.AddMesh(fixture.newUnlitQuad(green)))
	for _, distance := range []float64{0.0005, 1, 1000} {
		frame := fixture.RenderImage(append(baseFlags, "--camera-focal-point=0,0,0.5",
			"--camera-position="+formatVector(vec3{0.3, 0.2, 1}.Mul(distance).Add(vec3{0, 0, 0.5})),
			fmt.Sprint("--camera-view-angle=", min(30, 20/distance)), fixture.writeModel())...)
		assertColorRect(t, frame, green, -1, -1, 1, 1)
	}
}

// recordCameraSteps runs each element of steps as script commands, and returns the converged camera after each. The
// initial camera is a perspective view of a cube from +Z.
func recordCameraSteps(t *testing.T, steps []string, flags ...string) []viewertest.Camera {
	fixture := newParallelFixture(t)
	fixture.AddMeshNode(fixture.NewCube())
	script := strings.ReplaceAll(strings.Join(append(steps, ""), "; advance 5; print-camera; "), "; ", "\n")
	return parseCameras(t, fixture.RunScript(script, slices.Concat(frontViewFlags[1:], flags, []string{fixture.writeModel()})...))
}

func TestAxisViewsAreExact(t *testing.T) {
	cameras := recordCameraSteps(t, []string{"key 3", "key Ctrl+3", "key 7", "key Ctrl+7", "key Ctrl+1", "key 1"})
	for i, expected := range []vec3{{10, 0, 0}, {-10, 0, 0}, {0, 10, 0}, {0, -10, 0}, {0, 0, -10}, {0, 0, 10}} {
		assertVectorNear(t, fmt.Sprint("view ", i), cameras[i].Eye, expected, 1e-12)
	}
}

func TestTouchRotatesPansAndPinches(t *testing.T) {
	cameras := recordCameraSteps(t, []string{
		"touch 0 200 150; touch-move 0 125 150; touch-end 0",
		"key Enter; advance 5; touch 0 200 100; touch 1 200 200; touch-move 0 200 130; touch-move 1 200 230; touch-end 0; touch-end 1",
		"key Enter; advance 5; touch 0 150 150; touch 1 250 150; touch-move 0 100 150; touch-move 1 300 150; touch-end 0; touch-end 1",
	}, "--surface-aware=false", "--zoom-to-cursor=false")
	assertVectorNear(t, "eye after a drag of 1/4 of the height (90° orbit)", cameras[0].Eye, vec3{10, 0, 0}, 1e-6)
	assertVectorNear(t, "target after a two-finger pan", cameras[1].Target, vec3{0, 2 * 30.0 / 300, 0}, 0.05)
	assertVectorNear(t, "eye offset after a 2× pinch (half the distance)", cameras[2].Eye.Sub(cameras[2].Target), vec3{0, 0, 5}, 1e-6)
}

func TestFlyModeRotatesAboutEye(t *testing.T) {
	cameras := recordCameraSteps(t, []string{
		"keydown W; advance 4; keyup W",
		"move 200 150; press right; move 275 150; release right",
		"keydown E; advance 4; keyup E",
	}, "--orbit-mode=fly", "--damping=0")
	assertVectorNear(t, "eye after 4 s at half the bounding radius per second", cameras[0].Eye, vec3{0, 0, 10 - math.Sqrt(3)}, 0.02)
	assertVectorNear(t, "eye after the rotation", cameras[1].Eye, cameras[0].Eye, 1e-6)
	assertVectorNear(t, "view direction after the rotation", cameras[1].Target.Sub(cameras[1].Eye).Normalize(), vec3{1, 0, 0}, 1e-6)
	assertVectorNear(t, "displacement after moving up", cameras[2].Eye.Sub(cameras[1].Eye), vec3{0, math.Sqrt(3), 0}, 0.02)
}

func TestWheelDolliesExponentiallyAndDoubleClickSetsPivot(t *testing.T) {
	cameras := recordCameraSteps(t, []string{"move 200 150; wheel 10", "wheel 30",
		"key Enter; advance 5; move 230 120; press left; release left; press left; release left"})
	assertVectorNear(t, "eye after 10 wheel steps", cameras[0].Eye, vec3{0, 0, 0.5 + 9.5*math.Pow(0.95, 30)}, 1e-6)
	assertVectorNear(t, "eye after 40 wheel steps", cameras[1].Eye, vec3{0, 0, 0.5 + 9.5*math.Pow(0.95, 120)}, 1e-6)
	assertVectorNear(t, "pivot", cameras[2].Target, vec3{0.19, 0.19, 0.5}, 1e-6)
}
