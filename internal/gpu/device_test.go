package gpu

import (
	"errors"
	"strings"
	"testing"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

func TestOpenReportsTheNameOfAMissingFunction(t *testing.T) {
	_, err := Open(func(string) unsafe.Pointer { return nil }, ProfileAuto)
	if err == nil || !strings.Contains(err.Error(), "OpenGL 4.1") || !strings.Contains(err.Error(), "missing function gl") {
		t.Errorf("error = %v, expected the version and a function name", err)
	}
}

func TestLimitsMeetTheOpenGL41Minimums(t *testing.T) {
	f := newFixture(t, 1, 1)
	if f.Name == "" || f.MaxTextureSize < 1024 || f.MaxRenderTargetSize < 1024 || f.MaxSampleCount < 4 ||
		f.MaxBufferTexelCount < 65536 || f.UniformBufferAlignment < 1 {
		t.Errorf("device = %+v", *f.Device)
	}
}

func TestSoftwareRendererDetection(t *testing.T) {
	for name, expected := range map[string]bool{
		"llvmpipe (LLVM 19.1.7, 256 bits)": true, "Apple Software Renderer": true, "Apple M2": false, "NVIDIA GeForce RTX 3060/PCIe/SSE2": false,
	} {
		if actual := isSoftwareRenderer(name); actual != expected {
			t.Errorf("isSoftwareRenderer(%q) = %t, expected %t", name, actual, expected)
		}
	}
}

func TestCheckErrorReturnsAnErrorOnce(t *testing.T) {
	f := newFixture(t, 1, 1)
	f.WriteBuffer(f.AllocateBuffer(4), 4, make([]byte, 4))
	const invalidValue = "0x0501"
	if err := f.CheckError(); err == nil || !strings.Contains(err.Error(), invalidValue) {
		t.Errorf("write past the end: error = %v, expected %s", err, invalidValue)
	}
	if err := f.CheckError(); err != nil {
		t.Errorf("second call: error = %v, expected nil", err)
	}
}

func TestObjectCountTracksCreationAndDeletion(t *testing.T) {
	f := newFixture(t, 1, 1)
	initialCount := f.GetObjectCount()
	assertAddedCount := func(label string, expected int) {
		t.Helper()
		if actual := f.GetObjectCount() - initialCount; actual != expected {
			t.Errorf("%s: added object count = %d, expected %d", label, actual, expected)
		}
	}
	var buffer Buffer
	f.StreamBuffer(&buffer, make([]byte, 16))
	f.StreamBuffer(&buffer, make([]byte, 32))
	assertAddedCount("streamed buffer", 1)
	texture, vertexArray, program := f.NewBufferTexture(buffer), f.NewVertexArray(), f.buildProgram(fullscreenShader, "", "vec4(1)")
	assertAddedCount("texture, vertex array and program", 4)
	target := f.newTarget(TextureDesc{Width: 1, Height: 1})
	assertAddedCount("framebuffer with two textures", 7)
	multisampled := f.newTarget(TextureDesc{Width: 1, Height: 1, SampleCount: 4})
	assertAddedCount("framebuffer with two multisampled textures", 10)

	f.DeleteProgram(program)
	for _, label := range []string{"deletion", "deletion of zero handles"} {
		f.DeleteTexture(&texture)
		f.DeleteBuffer(&buffer)
		f.DeleteVertexArray(vertexArray)
		for _, attachment := range []*Texture{&target.Color[0], &target.Depth, &multisampled.Color[0], &multisampled.Depth} {
			f.DeleteTexture(attachment)
		}
		assertAddedCount(label, 0)
	}
	if f.GetSampler(SamplerDesc{}) == f.GetSampler(SamplerDesc{WrapS: Repeat}) {
		t.Error("different descriptions share a sampler")
	}
	f.GetSampler(SamplerDesc{})
	assertAddedCount("two distinct samplers", 2)
}

func TestProfileSelectsCodePathAndExtensions(t *testing.T) {
	hardware := openDeviceWithProfile(t, ProfileHardware).Capabilities
	if hardware.IsSoftware || !openDeviceWithProfile(t, ProfileSoftware).IsSoftware {
		t.Error("expected IsSoftware to be false with ProfileHardware and true with ProfileSoftware")
	}
	actual := openDeviceWithProfile(t, ProfileBaseline).Capabilities
	if actual.IsSoftware || actual.HasBaseInstance || actual.HasDebugOutput || actual.HasParallelCompile || actual.HasS3TC || actual.HasBPTC || actual.MaxAnisotropy != 0 {
		t.Errorf("baseline capabilities = %+v, expected no extension", actual)
	}
}

func TestCheckErrorDrainsEveryError(t *testing.T) {
	for _, profile := range []Profile{ProfileHardware, ProfileBaseline} {
		device := openDeviceWithProfile(t, profile)
		device.WriteBuffer(device.AllocateBuffer(4), 4, make([]byte, 4))
		gl.Enable(gl.TRIANGLES)
		if err := device.CheckError(); err == nil || errors.Is(err, ErrOutOfMemory) || strings.Contains(err.Error(), "glBufferSubData") != device.HasDebugOutput {
			t.Errorf("%s: error = %v, expected the glBufferSubData error, with the function name only if HasDebugOutput", profile, err)
		}
		if err := device.CheckError(); err != nil {
			t.Errorf("%s: second call: error = %v, expected nil", profile, err)
		}
	}
}
