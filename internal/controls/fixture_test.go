package controls

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/controls/input"
)

const frameSeconds = 1.0 / 60

// sphere is the analytic model of these tests.
type sphere struct {
	center mgl64.Vec3
	radius float64
}

var (
	unitSphere = sphere{radius: 1}
	// A unit sphere, a 1 mm part, a 100 km terrain, and a 10 m building 6,000 km from the origin.
	testSpheres = []sphere{unitSphere, {radius: 0.0005}, {mgl64.Vec3{1e4, 0, 0}, 5e4}, {mgl64.Vec3{4e6, 2e6, -4e6}, 5}}
)

func (s sphere) getBounds() (boxMin, boxMax mgl64.Vec3) {
	halfSize := mgl64.Vec3{s.radius, s.radius, s.radius}
	return s.center.Sub(halfSize), s.center.Add(halfSize)
}

func (s sphere) intersectRay(ray camera.Ray) (mgl64.Vec3, bool) {
	toCenter := s.center.Sub(ray.Origin)
	projection := toCenter.Dot(ray.Direction)
	distance := projection - math.Sqrt(s.radius*s.radius-toCenter.Cross(ray.Direction).LenSqr())
	return ray.GetPoint(distance), distance > ray.Near
}

// fixture is a controller with a 1280×720 viewport that frames a sphere.
type fixture struct {
	*Controller
	t     *testing.T
	cam   *camera.Camera
	model sphere
}

func newFixture(t *testing.T, model sphere, configure func(*Options)) fixture {
	cam := &camera.Camera{Width: 1280, Height: 720}
	f := fixture{New(cam, model.intersectRay), t, cam, model}
	boxMin, boxMax := model.getBounds()
	f.SetModel(boxMin, boxMax, mgl64.Vec3{0, 1, 0})
	f.updateOptions(configure)
	f.FrameModel()
	return f
}

func useDefaults(*Options)      {}
func disableDamping(o *Options) { o.Damping = 0 }

func (f fixture) updateOptions(configure func(*Options)) {
	f.t.Helper()
	o := f.GetOptions()
	configure(&o)
	if err := f.SetOptions(o); err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) sendMove(x, y float64) { f.HandleEvent(input.Event{Kind: input.Move, X: x, Y: y}) }

func (f fixture) sendWheel(notches float64, modifiers input.Modifiers) {
	f.HandleEvent(input.Event{Kind: input.Wheel, Y: notches, Modifiers: modifiers})
}

func (f fixture) sendButton(kind input.Kind, name string) {
	chord, err := input.ParseButton(name)
	if err != nil {
		f.t.Fatal(err)
	}
	f.HandleEvent(input.Event{Kind: kind, Button: chord.Button, Modifiers: chord.Modifiers})
}

func (f fixture) sendKey(kind input.Kind, name string) bool {
	chord, err := input.ParseChord(name)
	if err != nil {
		f.t.Fatal(err)
	}
	return f.HandleEvent(input.Event{Kind: kind, Key: chord.Key, Modifiers: chord.Modifiers})
}

func (f fixture) sendTouch(kind input.Kind, id int, x, y float64) {
	f.HandleEvent(input.Event{Kind: kind, Finger: id, X: x, Y: y})
}

// simulateDrag drags by (dx, dy) pixels from the window centre.
func (f fixture) simulateDrag(button string, dx, dy float64) {
	f.sendMove(640, 360)
	f.sendButton(input.Press, button)
	f.sendMove(640+dx, 360+dy)
	f.sendButton(input.Release, button)
}

func (f fixture) updateUntilIdle() {
	f.t.Helper()
	for range 600 {
		if !f.Update(frameSeconds) {
			return
		}
	}
	f.t.Fatalf("still moving after 10 s: %+v", f.pending)
}

func (f fixture) getSurfacePoint(x, y float64) mgl64.Vec3 {
	f.t.Helper()
	point, found := f.model.intersectRay(f.cam.GetRay(x, y))
	if !found {
		f.t.Fatalf("no surface at %v, %v", x, y)
	}
	return point
}

func (f fixture) assertProjection(point mgl64.Vec3, x, y float64) {
	f.t.Helper()
	if actualX, actualY, isInFront := f.cam.Project(point); !isInFront || !(math.Hypot(actualX-x, actualY-y) <= 0.5) {
		f.t.Fatalf("%+v: the point projects to %v, %v, expected %v, %v", f.model, actualX, actualY, x, y)
	}
}

func assertNear(t *testing.T, label string, actual, expected, tolerance float64) {
	t.Helper()
	if !(math.Abs(actual-expected) <= tolerance) {
		t.Fatalf("%s is %v, expected %v", label, actual, expected)
	}
}

// computeCameraDifference returns the largest of |a.Eye - b.Eye| / d, |a.Target - b.Target| / d and |a.Up - b.Up|,
// where d is a.GetDistance().
func computeCameraDifference(a, b *camera.Camera) float64 {
	return max(max(a.Eye.Sub(b.Eye).Len(), a.Target.Sub(b.Target).Len())/a.GetDistance(), a.Up.Sub(b.Up).Len())
}

func chooseRandom[T any](random *rand.Rand, choices ...T) T {
	return choices[random.IntN(len(choices))]
}

func sampleUniform(random *rand.Rand, low, high float64) float64 {
	return low + random.Float64()*(high-low)
}

func newOptionRandomizer(random *rand.Rand) func(*Options) {
	return func(o *Options) {
		o.Mode, o.Up = chooseRandom(random, Modes...), chooseRandom(random, Axes...)
		o.Damping = chooseRandom(random, 0, 0.05, 0.167, 0.5)
		for _, flag := range []*bool{&o.Orthographic, &o.DampPan, &o.ScreenSpacePanning, &o.ZoomToCursor, &o.SurfaceAware, &o.InvertZoom} {
			*flag = random.IntN(2) == 0
		}
	}
}

// sendRandomInput sends one random input event or view command.
func (f fixture) sendRandomInput(random *rand.Rand) {
	x, y := sampleUniform(random, 400, 880), sampleUniform(random, 200, 520)
	switch random.IntN(16) {
	case 0, 1:
		f.sendButton(input.Press, chooseRandom(random, "left", "middle", "right", "Shift+left", "Ctrl+left"))
	case 2:
		f.sendButton(input.Release, chooseRandom(random, "left", "middle", "right"))
	case 3, 4:
		f.HandleEvent(input.Event{
			Kind: input.Wheel, X: sampleUniform(random, -1, 1), Y: sampleUniform(random, -3, 3),
			Modifiers: chooseRandom(random, 0, 0, input.Shift, input.Alt),
		})
	case 5, 6:
		f.sendKey(chooseRandom(random, input.KeyDown, input.KeyUp), chooseRandom(random, "Left", "Up", "Shift+Down", "=", "W", "A", "E"))
	case 7, 8:
		f.sendTouch(chooseRandom(random, input.TouchStart, input.TouchMove, input.TouchEnd), random.IntN(3), x, y)
	case 9:
		chooseRandom(random, f.Reset, func() { f.LookFromSide(Side(random.IntN(6))) }, func() { f.FrameBounds(f.model.getBounds()) })()
	case 10:
		f.HandleEvent(input.Event{Kind: input.FocusLost})
	default:
		f.sendMove(x, y)
	}
}

// runWithSeeds runs property as a subtest for each seed, and stops at the first failure.
func runWithSeeds(t *testing.T, seedCount uint64, property func(t *testing.T, random *rand.Rand)) {
	for seed := range seedCount {
		if !t.Run("", func(t *testing.T) { property(t, rand.New(rand.NewPCG(seed, 1))) }) {
			return
		}
	}
}
