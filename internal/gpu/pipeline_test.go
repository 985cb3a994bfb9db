package gpu

import (
	"fmt"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"
)

func TestOpenDisablesDepthWriteLikeTheZeroPipeline(t *testing.T) {
	openTestDevice(t)
	if actual := getInteger(gl.DEPTH_WRITEMASK); actual != gl.FALSE {
		t.Errorf("GL_DEPTH_WRITEMASK = %d, expected GL_FALSE", actual)
	}
}

func TestDepthTestAndDepthWrite(t *testing.T) {
	f := newFixture(t, 1, 1)
	readWrite, readOnly := Pipeline{DepthTest: DepthLessEqual, DepthWrite: true}, Pipeline{DepthTest: DepthLessEqual}
	for _, testCase := range []struct {
		label         string
		first, second Pipeline
		secondDepth   float32
		expected      pixel
	}{
		{"farther fragment", readWrite, readOnly, 0.5, redPixel},
		{"equal depth", readWrite, readOnly, 0, greenPixel},
		{"nearer fragment", readWrite, readOnly, -0.5, greenPixel},
		{"farther fragment with DepthGreaterEqual", readWrite, Pipeline{DepthTest: DepthGreaterEqual}, 0.5, greenPixel},
		{"nearer fragment with DepthGreaterEqual", readWrite, Pipeline{DepthTest: DepthGreaterEqual}, -0.5, redPixel},
		{"no depth write", readOnly, readOnly, 0.5, greenPixel},
		{"no depth test", readWrite, Pipeline{}, 0.5, greenPixel},
		{"depth write without a depth test", Pipeline{DepthWrite: true}, readOnly, 0.5, greenPixel},
		{"polygon offset", readWrite, Pipeline{DepthTest: DepthLessEqual, PolygonOffset: true}, 0, redPixel},
	} {
		f.clearTarget(mgl32.Vec4{}) // must clear depth even though the previous pipeline has DepthWrite disabled
		f.drawColor(testCase.first, red, 0)
		f.drawColor(testCase.second, green, testCase.secondDepth)
		f.assertPixels(testCase.label, testCase.expected)
	}
}

func TestRasterizerStateIsAppliedAndReverted(t *testing.T) {
	f := newFixture(t, 4, 1)
	for _, testCase := range []struct {
		label    string
		pipeline Pipeline
		depth    float32
		expected string
	}{
		{"front face", Pipeline{Cull: CullBack}, 0, "####"},
		{"back face", Pipeline{Cull: CullBack, Clockwise: true}, 0, "...."},
		{"back face without culling", Pipeline{Clockwise: true}, 0, "####"},
		{"front face again", Pipeline{Cull: CullBack}, 0, "####"},
		{"clip distance", Pipeline{ClipDistance: true}, 0, "..##"},
		{"beyond the far plane with depth clamp", Pipeline{DepthClamp: true}, 2, "####"},
		{"beyond the far plane", Pipeline{}, 2, "...."},
	} {
		f.clearTarget(mgl32.Vec4{})
		f.drawColor(testCase.pipeline, red, testCase.depth)
		f.assertCoverage(testCase.label, testCase.expected)
		if actual := gl.IsEnabled(gl.CLIP_DISTANCE0); actual != testCase.pipeline.ClipDistance {
			t.Errorf("%s: GL_CLIP_DISTANCE0 = %t", testCase.label, actual)
		}
	}
}

func TestWireframeDoesNotFillTheInterior(t *testing.T) {
	f := newFixture(t, 1, 1)
	// The only pixel is inside the triangle, 3 pixels from the nearest edge.
	f.BeginPass(PassDesc{Target: f.target, Viewport: f.target.Bounds().Inset(-3)})
	f.drawColor(Pipeline{Wireframe: true}, red, 0)
	f.assertCoverage("wireframe", ".")
	f.drawColor(Pipeline{}, red, 0)
	f.assertCoverage("filled", "#")
}

func TestBlendModesArePremultiplied(t *testing.T) {
	f := newFixture(t, 1, 1)
	for mode, expected := range map[BlendMode]pixel{
		BlendNone: {51, 51, 0, 102}, BlendOver: {112, 51, 0, 255}, BlendAdd: {153, 51, 0, 255}, BlendScreen: {133, 51, 0, 255},
	} {
		f.clearTarget(mgl32.Vec4{0.4, 0, 0, 1})
		f.drawColor(Pipeline{Blend: mode}, mgl32.Vec4{0.2, 0.2, 0, 0.4}, 0)
		f.assertPixels(fmt.Sprint("mode ", mode), expected)
	}
}

func TestStencilMasksDraws(t *testing.T) {
	f := newFixture(t, 2, 1)
	for _, testCase := range []struct {
		label        string
		markPipeline Pipeline
		expected     string
	}{
		{"any face", Pipeline{Stencil: StencilMark}, ".#"},
		{"front face", Pipeline{Stencil: StencilMarkBackFaces}, ".."},
		{"back face", Pipeline{Stencil: StencilMarkBackFaces, Clockwise: true}, ".#"},
	} {
		f.clearTarget(mgl32.Vec4{})
		testCase.markPipeline.ClipDistance = true
		f.drawColor(testCase.markPipeline, mgl32.Vec4{}, 0)
		f.drawColor(Pipeline{Stencil: StencilTestMarked}, red, 0)
		f.assertCoverage(testCase.label, testCase.expected)
		f.drawColor(Pipeline{Stencil: StencilClearMarked}, mgl32.Vec4{}, 0)
		f.drawColor(Pipeline{Stencil: StencilTestMarked}, red, 0)
		f.assertCoverage(testCase.label+", cleared", "..")
	}
}
