package gpu

import (
	"runtime"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/platform/headless"
)

type pixel = [4]byte

var (
	red   = mgl32.Vec4{1, 0, 0, 1}
	green = mgl32.Vec4{0, 1, 0, 1}

	redPixel   = pixel{255, 0, 0, 255}
	greenPixel = pixel{0, 255, 0, 255}
)

// fullscreenShader emits a counterclockwise triangle that covers the viewport, at clip-space depth arguments[1].z. With
// CLIP defined, the left half of the viewport is clipped. The write to gl_ClipDistance is conditional, because Mesa
// applies a written clip distance even if GL_CLIP_DISTANCE0 is disabled.
const fullscreenShader = `
uniform vec4 arguments[2];
void main() {
    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, arguments[1].z, 1.0);
#ifdef CLIP
    gl_ClipDistance[0] = gl_Position.x;
#endif
}`

// fixture is a device on a headless context, with a cleared render target bound.
type fixture struct {
	*Device
	t      *testing.T
	target RenderTarget
}

// openTestDevice returns a device on a headless context, and fails the test if an OpenGL error is pending at cleanup.
// The context is current only on the test's locked thread, so subtests cannot use the device.
func openTestDevice(t *testing.T) *Device { return openDeviceWithProfile(t, ProfileAuto) }

func openDeviceWithProfile(t *testing.T, profile Profile) *Device {
	runtime.LockOSThread()
	context, err := headless.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(context.Close)
	device, err := Open(context.GetProcAddress, profile)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := device.CheckError(); err != nil {
			t.Error(err)
		}
	})
	return device
}

func newFixture(t *testing.T, width, height int) *fixture {
	f := &fixture{Device: openTestDevice(t), t: t}
	f.target = f.newTarget(TextureDesc{Width: width, Height: height})
	return f
}

// newTarget returns a new render target whose colour attachment is described by desc, and begins a pass that clears it.
func (f *fixture) newTarget(desc TextureDesc) RenderTarget {
	depthDesc := desc
	depthDesc.Format = Depth24Stencil8
	target := NewRenderTarget(f.NewTexture(desc), f.NewTexture(depthDesc))
	f.BeginPass(PassDesc{Target: target, ClearsColor: true, ClearsDepth: true, ClearDepth: 1})
	return target
}

// clearTarget begins a pass that clears f.target to color and its depth to 1. The current program remains bound.
func (f *fixture) clearTarget(color mgl32.Vec4) {
	f.BeginPass(PassDesc{Target: f.target, ClearsColor: true, ClearColors: [2]mgl32.Vec4{color}, ClearsDepth: true, ClearDepth: 1})
}

// buildProgram builds a program whose fragment shader outputs the value of colorExpression, a GLSL expression.
// The sampler "source" is on unit 1, and the uniform block "Block" at binding 1.
func (f *fixture) buildProgram(vertexShader, declarations, colorExpression string) *Program {
	f.t.Helper()
	const version = "#version 410 core\n"
	program, err := f.NewProgram(ProgramDesc{
		Vertex:        version + vertexShader,
		Fragment:      version + declarations + "\nuniform vec4 arguments[2]; out vec4 fragColor; void main() { fragColor = " + colorExpression + "; }",
		UniformBlocks: []string{"Unused", "Block"}, Samplers: []string{"unused", "source"},
	})
	if err != nil {
		f.t.Fatal(err)
	}
	return program
}

// drawExpression fills the viewport with the value of colorExpression, a GLSL expression.
func (f *fixture) drawExpression(declarations, colorExpression string) {
	f.t.Helper()
	f.SetPipeline(Pipeline{Program: f.buildProgram(fullscreenShader, declarations, colorExpression)})
	f.DrawProcedural(3)
}

// drawColor fills the viewport with color at the given clip-space depth, using the fixed-function state of pipeline.
func (f *fixture) drawColor(pipeline Pipeline, color mgl32.Vec4, depth float32) {
	f.t.Helper()
	vertexShader := fullscreenShader
	if pipeline.ClipDistance {
		vertexShader = "#define CLIP" + vertexShader
	}
	pipeline.Program = f.buildProgram(vertexShader, "", "arguments[0]")
	f.SetPipeline(pipeline)
	f.SetDrawUniforms(color, mgl32.Vec4{2: depth})
	f.DrawProcedural(3)
}

// assertPixels compares the pixels of f.target, bottom row first, with expected. Each channel may differ by 1.
func (f *fixture) assertPixels(label string, expected ...pixel) {
	f.t.Helper()
	var actual []pixel
	for channels := range slices.Chunk(f.ReadPixels(f.target.Color[0]), 4) {
		actual = append(actual, pixel(channels))
	}
	isClose := func(a, b byte) bool { return max(a, b)-min(a, b) <= 1 }
	if !slices.EqualFunc(actual, expected, func(a, b pixel) bool { return slices.EqualFunc(a[:], b[:], isClose) }) {
		f.t.Errorf("%s: pixels = %v, expected %v", label, actual, expected)
	}
}

// assertCoverage compares the alpha of f.target, bottom row first, with expected: '#' for non-zero and '.' for zero.
func (f *fixture) assertCoverage(label, expected string) {
	f.t.Helper()
	var actual []byte
	for channels := range slices.Chunk(f.ReadPixels(f.target.Color[0]), 4) {
		actual = append(actual, ".#"[min(channels[3], 1)])
	}
	if string(actual) != expected {
		f.t.Errorf("%s: coverage = %s, expected %s", label, actual, expected)
	}
}
