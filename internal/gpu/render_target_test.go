package gpu

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestEnsureTextureReallocatesOnlyOnChange(t *testing.T) {
	f := newFixture(t, 1, 1)
	f.clearTarget(red)
	f.EnsureTexture(&f.target.Color[0], TextureDesc{Width: 1, Height: 1})
	f.assertPixels("same description", redPixel)

	initialCount := f.GetObjectCount() - 1 // excludes the colour-only framebuffer that ReadPixels created
	f.EnsureTexture(&f.target.Color[0], TextureDesc{Width: 2, Height: 1})
	f.target = NewRenderTarget(f.target.Color[0], Texture{})
	f.BeginPass(PassDesc{Target: f.target})
	if actual := f.GetObjectCount(); actual != initialCount {
		t.Errorf("object count = %d, expected %d", actual, initialCount)
	}
	f.drawColor(Pipeline{}, green, 0)
	f.assertPixels("resized", greenPixel, greenPixel)
}

func TestIncompleteFramebufferIsNotOutOfMemory(t *testing.T) {
	device := openTestDevice(t)
	color, depth := device.NewTexture(TextureDesc{Width: 2, Height: 3, SampleCount: 4}), device.NewTexture(TextureDesc{Format: Depth24, Width: 2, Height: 3})
	device.BeginPass(PassDesc{Target: NewRenderTarget(color, depth)})
	const expected = "framebuffer incomplete: status=0x8d56, size=2x3, samples=4"
	if err := device.CheckError(); err == nil || errors.Is(err, ErrOutOfMemory) || !strings.Contains(err.Error(), expected) {
		t.Errorf("error = %v, expected it to contain %q", err, expected)
	}
}

func TestViewportAndScissorHaveTheirOriginAtTheBottomLeft(t *testing.T) {
	f := newFixture(t, 3, 2)
	f.BeginPass(PassDesc{Target: f.target, Viewport: image.Rect(1, 0, 3, 1)})
	pass := f.SuspendPass()
	f.BeginPass(PassDesc{Target: f.target, Scissor: image.Rect(0, 1, 1, 2), ClearsColor: true, ClearColors: [2]mgl32.Vec4{red}})
	f.assertCoverage("scissored clear", "...#..")
	f.ResumePass(pass)
	f.drawColor(Pipeline{}, red, 0)
	f.assertCoverage("resumed viewport", ".###..")
	f.BeginPass(PassDesc{Target: f.target})
	f.drawColor(Pipeline{}, red, 0)
	f.assertCoverage("default pass", "######")
}

func TestSecondAttachmentStoresLinearValuesAboveOne(t *testing.T) {
	f := newFixture(t, 1, 1)
	source := f.newTarget(TextureDesc{Width: 1, Height: 1})
	source.Color[1] = f.NewTexture(TextureDesc{Format: RGBA16F, Width: 1, Height: 1})
	f.BeginPass(PassDesc{Target: source, ClearsColor: true, ClearColors: [2]mgl32.Vec4{red, {0, 100, 0, 100}}})
	f.BeginPass(PassDesc{Target: f.target})
	f.drawTexture(source.Color[1], SamplerDesc{}, fetchTexel+" / 200.0")
	f.assertPixels("100 / 200", pixel{0, 128, 0, 128})
}

func TestPoolReusesAndTrimsTextures(t *testing.T) {
	device := openTestDevice(t)
	pool, desc, initialCount := TexturePool{Device: device}, TextureDesc{Width: 2, Height: 2}, device.GetObjectCount()
	first, second := pool.Acquire(desc), pool.Acquire(desc)
	expected := first
	pool.Release(&first)
	if first = pool.Acquire(desc); first != expected || second == expected {
		t.Errorf("textures = %v and %v, expected only the first to be %v", first, second, expected)
	}
	pool.Release(&first)
	for _, expectedCount := range []int{2, 1} {
		if pool.Trim(1); device.GetObjectCount()-initialCount != expectedCount {
			t.Errorf("texture count = %d, expected %d", device.GetObjectCount()-initialCount, expectedCount)
		}
	}
}

func TestReadbackAndQueryReturnTheStateAtTheirStart(t *testing.T) {
	f := newFixture(t, 1, 1)
	var readback Readback
	var query Query
	for depth, expected := range map[float32]pixel{0: redPixel, 2: {}} {
		f.clearTarget(mgl32.Vec4{})
		f.BeginQuery(&query, AnySamplesPassed)
		f.drawColor(Pipeline{}, red, depth)
		f.EndQuery(AnySamplesPassed)
		f.StartReadback(&readback, f.target.Color[0])
		f.drawColor(Pipeline{}, green, 0)
		if actual := pixel(f.FinishReadback(&readback, nil)); actual != expected || readback.IsPending() || (query.GetResult() != 0) != (depth == 0) {
			t.Errorf("depth %v: pixel = %v, query = %d, expected %v", depth, actual, query.GetResult(), expected)
		}
	}
}

func TestBlitCopiesARectangleAndBindsTheDestination(t *testing.T) {
	f := newFixture(t, 3, 1)
	source := f.newTarget(TextureDesc{Width: 2, Height: 1})
	f.drawExpression("", "gl_FragCoord.x < 1.0 ? vec4(1, 0, 0, 1) : vec4(0, 1, 0, 1)")
	f.Blit(f.target, image.Rect(2, 0, 3, 1), source, image.Rect(1, 0, 2, 1))
	f.assertPixels("unscaled", pixel{}, pixel{}, greenPixel)
	f.Blit(f.target, image.Rect(0, 0, 1, 1), source, source.Bounds())
	f.assertPixels("downscaled", pixel{128, 128, 0, 255}, pixel{}, greenPixel)
	f.drawColor(Pipeline{}, red, 0)
	f.assertCoverage("draw after the blit", "###")
}

func TestBlitResolvesSamples(t *testing.T) {
	f := newFixture(t, 1, 1)
	source := f.newTarget(TextureDesc{Width: 1, Height: 1, SampleCount: 4})
	f.drawColor(Pipeline{ClipDistance: true}, red, 0) // covers the right half of the pixel
	f.Blit(f.target, f.target.Bounds(), source, source.Bounds())
	f.assertPixels("2 of 4 samples", pixel{128, 0, 0, 128})
}

func TestBlitCopiesDepthOnlyIfTheSourceHasIt(t *testing.T) {
	f := newFixture(t, 1, 1)
	source := f.newTarget(TextureDesc{Width: 1, Height: 1})
	f.drawColor(Pipeline{DepthTest: DepthLessEqual, DepthWrite: true}, red, 0)
	for includeDepth, expected := range map[bool]pixel{false: greenPixel, true: redPixel} {
		f.clearTarget(mgl32.Vec4{})
		f.drawColor(Pipeline{}, green, 0) // disables DepthWrite; Blit must still copy depth
		blitSource := source
		if !includeDepth {
			blitSource.Depth = Texture{}
		}
		f.Blit(f.target, f.target.Bounds(), blitSource, source.Bounds())
		f.drawColor(Pipeline{DepthTest: DepthLessEqual}, green, 0.5)
		f.assertPixels(fmt.Sprint("includeDepth ", includeDepth), expected)
	}
}

func TestAttachmentsCanBeSampled(t *testing.T) {
	f := newFixture(t, 1, 1)
	source := f.newTarget(TextureDesc{Width: 1, Height: 1})
	f.drawColor(Pipeline{DepthTest: DepthLessEqual, DepthWrite: true}, green, -0.6)
	f.BeginPass(PassDesc{Target: f.target})
	f.drawTexture(source.Color[0], SamplerDesc{}, "texture(source, vec2(0.5))")
	f.assertPixels("colour", greenPixel)
	f.drawTexture(source.Depth, SamplerDesc{}, "texture(source, vec2(0.5)).rrrr")
	f.assertPixels("depth 0.2", pixel{51, 51, 51, 51})
	f.BindTexture(1, source.Depth, f.GetSampler(SamplerDesc{ComparesDepth: true}))
	f.drawExpression("uniform sampler2DShadow source;", "vec4(texture(source, vec3(0.5, 0.5, 0.3)), texture(source, vec3(0.5, 0.5, 0.1)), 0, 1)")
	f.assertPixels("depth comparison", greenPixel)
}
