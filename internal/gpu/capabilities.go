package gpu

import (
	"slices"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// The limits that every OpenGL 4.1 driver supports. They are constants instead of queries, so that the code behaves the
// same on every driver.
const (
	MaxStageSamplerCount = 16       // per shader stage
	MaxUniformBlockSize  = 16 << 10 // in bytes
	MaxAttributeCount    = 16
)

// Profile overrides the detection of capabilities. Its values are those of the --graphics-profile flag.
type Profile string

// The profiles.
const (
	ProfileAuto     Profile = "auto"     // ProfileSoftware on a software rasteriser, and otherwise ProfileHardware
	ProfileHardware Profile = "hardware" // the hardware code path, with the driver's extensions
	ProfileBaseline Profile = "baseline" // the hardware code path, without extensions
	ProfileSoftware Profile = "software" // the code path that is optimised for software rasterisers
)

// Capabilities describes the limits and optional features of the OpenGL driver.
type Capabilities struct {
	Name       string // GL_RENDERER
	IsSoftware bool   // selects the software-rasteriser code path

	MaxTextureSize         int
	MaxRenderTargetSize    int
	MaxSampleCount         int
	MaxBufferTexelCount    int
	UniformBufferAlignment int

	// Features beyond OpenGL 4.1 core. The OpenGL functions of these features are called only in the ext_*.go files.
	HasBaseInstance      bool
	HasDebugOutput       bool
	HasParallelCompile   bool
	HasS3TC, HasBPTC     bool
	MaxAnisotropy        int // 0 if anisotropic filtering is unsupported or disabled
	VideoMemoryByteCount int // 0 if unknown
	MaxStorageByteCount  int // the maximum size of a shader storage buffer; 0 if compute shaders are unsupported or disabled

	rasterizesOnCPU bool // the driver is a software rasteriser; unlike IsSoftware, this does not depend on the Profile
}

func detectCapabilities(profile Profile) Capabilities {
	c := Capabilities{
		Name:                   gl.GoStr(gl.GetString(gl.RENDERER)),
		MaxTextureSize:         getInteger(gl.MAX_TEXTURE_SIZE),
		MaxRenderTargetSize:    min(getInteger(gl.MAX_TEXTURE_SIZE), getInteger(gl.MAX_RENDERBUFFER_SIZE)),
		MaxSampleCount:         min(getInteger(gl.MAX_COLOR_TEXTURE_SAMPLES), getInteger(gl.MAX_DEPTH_TEXTURE_SAMPLES)),
		MaxBufferTexelCount:    getInteger(gl.MAX_TEXTURE_BUFFER_SIZE),
		UniformBufferAlignment: getInteger(gl.UNIFORM_BUFFER_OFFSET_ALIGNMENT),
	}
	c.rasterizesOnCPU = isSoftwareRenderer(c.Name)
	c.IsSoftware = profile == ProfileSoftware || profile == ProfileAuto && c.rasterizesOnCPU
	if profile != ProfileBaseline {
		c.detectExtensions()
	}
	return c
}

func isSoftwareRenderer(name string) bool {
	return slices.ContainsFunc([]string{"llvmpipe", "softpipe", "SwiftShader", "Software"}, func(marker string) bool { return strings.Contains(name, marker) })
}

func getInteger(parameter uint32) int {
	var values [4]int32 // GL_TEXTURE_FREE_MEMORY_ATI returns four values
	gl.GetIntegerv(parameter, &values[0])
	return int(values[0])
}
