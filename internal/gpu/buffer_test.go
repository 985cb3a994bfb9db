package gpu

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
)

const colorBlock = "layout(std140) uniform Block { vec4 color; };"

func toBytes[T any](values ...T) []byte { return memory.ToBytes(values) }

func TestUniformBlockReadsTheBoundRange(t *testing.T) {
	f := newFixture(t, 1, 1)
	secondOffset := max(f.UniformBufferAlignment, 16)
	buffer := f.AllocateBuffer(secondOffset + 16)
	f.WriteBuffer(buffer, 0, toBytes(red))
	f.WriteBuffer(buffer, secondOffset, toBytes(green))
	for byteOffset, expected := range map[int]pixel{0: redPixel, secondOffset: greenPixel} {
		f.BindUniformBlock(1, buffer, byteOffset, 16)
		f.drawExpression(colorBlock, "color")
		f.assertPixels("uniform block", expected)
	}
}

func TestDeleteBufferInvalidatesCachedBindings(t *testing.T) {
	f := newFixture(t, 1, 1)
	for color, expected := range map[mgl32.Vec4]pixel{red: redPixel, green: greenPixel} {
		buffer := f.NewBuffer(toBytes(color))
		f.BindUniformBlock(1, buffer, 0, 16)
		f.drawExpression(colorBlock, "color")
		f.assertPixels("new buffer", expected)
		// A driver may reuse the OpenGL object name for the next buffer, so a stale cache entry would suppress its binding.
		if f.DeleteBuffer(&buffer); f.boundUniformRanges[1] != (bufferRange{}) {
			t.Errorf("cached binding = %v, expected zero", f.boundUniformRanges[1])
		}
	}
}

func TestBufferTextureReadsStreamedData(t *testing.T) {
	f := newFixture(t, 2, 1)
	var buffer Buffer
	f.StreamBuffer(&buffer, toBytes(green))
	f.BindTexture(1, f.NewBufferTexture(buffer), Sampler{})
	f.StreamBuffer(&buffer, toBytes(red, green))
	f.drawExpression("uniform samplerBuffer source;", "texelFetch(source, int(gl_FragCoord.x))")
	f.assertPixels("after the buffer grew", redPixel, greenPixel)
}
