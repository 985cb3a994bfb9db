package gpu

import "github.com/go-gl/gl/v4.1-core/gl"

// CullMode selects the faces that a pipeline culls.
type CullMode uint8

// The culling modes.
const (
	CullNone CullMode = iota
	CullBack
	CullFront
)

// DepthTest is the comparison of a fragment's depth with the stored depth.
type DepthTest uint8

// The depth tests.
const (
	DepthDisabled DepthTest = iota // also disables depth writes
	DepthLessEqual
	DepthGreaterEqual
	DepthAlways
)

// BlendMode combines a fragment with the stored colour.
type BlendMode uint8

// The blend modes. Colours have premultiplied alpha.
const (
	BlendNone BlendMode = iota
	BlendOver
	BlendAdd
	BlendScreen
)

// StencilMode selects the stencil test and the stencil operation. The stencil value changes only where both the stencil
// test and the depth test pass.
type StencilMode uint8

// The stencil modes.
const (
	StencilDisabled      StencilMode = iota
	StencilMark                      // writes 1
	StencilMarkBackFaces             // a back face writes 1, and a front face writes 0
	StencilClear                     // writes 0
	StencilCountWinding              // adds 1 for each back face and subtracts 1 for each front face, modulo 256
	StencilMarkNonzero               // draws only where the stencil value is not 0, and writes 1
	StencilClearMarked               // draws only where the stencil value is 1, and writes 0
	StencilTestMarked                // draws only where the stencil value is 1
)

// Pipeline is the program and the fixed-function state of a draw. The zero value disables every feature.
type Pipeline struct {
	Program       *Program
	Cull          CullMode
	Clockwise     bool // front faces wind clockwise
	DepthTest     DepthTest
	DepthWrite    bool
	Blend         BlendMode
	Stencil       StencilMode
	Wireframe     bool // polygon mode GL_LINE
	PolygonOffset bool // increases the depth values of filled polygons, so that coplanar lines pass the depth test
	DepthClamp    bool // depth is clamped instead of clipped at the near and far planes
	ClipDistance  bool // enables clipping by gl_ClipDistance[0]
}

// SetPipeline applies the fields of pipeline that differ from the current state. FinishProgram must have succeeded for
// pipeline.Program.
func (d *Device) SetPipeline(pipeline Pipeline) {
	previous := d.pipeline
	if pipeline == previous {
		return
	}
	d.pipeline = pipeline
	if pipeline.Program != previous.Program && pipeline.Program != nil {
		gl.UseProgram(pipeline.Program.id)
	}
	if updateMode(gl.CULL_FACE, previous.Cull, pipeline.Cull) {
		gl.CullFace(selectEnum(pipeline.Cull == CullBack, gl.BACK, gl.FRONT))
	}
	if updateMode(gl.DEPTH_TEST, previous.DepthTest, pipeline.DepthTest) {
		gl.DepthFunc([...]uint32{DepthLessEqual: gl.LEQUAL, DepthGreaterEqual: gl.GEQUAL, DepthAlways: gl.ALWAYS}[pipeline.DepthTest])
	}
	if updateMode(gl.BLEND, previous.Blend, pipeline.Blend) {
		gl.BlendFunc(gl.ONE, [...]uint32{BlendOver: gl.ONE_MINUS_SRC_ALPHA, BlendAdd: gl.ONE, BlendScreen: gl.ONE_MINUS_SRC_COLOR}[pipeline.Blend])
	}
	if updateMode(gl.STENCIL_TEST, previous.Stencil, pipeline.Stencil) {
		applyStencilMode(pipeline.Stencil)
	}
	updateCapability(gl.POLYGON_OFFSET_FILL, previous.PolygonOffset, pipeline.PolygonOffset)
	updateCapability(gl.DEPTH_CLAMP, previous.DepthClamp, pipeline.DepthClamp)
	updateCapability(gl.CLIP_DISTANCE0, previous.ClipDistance, pipeline.ClipDistance)
	if pipeline.DepthWrite != previous.DepthWrite {
		gl.DepthMask(pipeline.DepthWrite)
	}
	if pipeline.Clockwise != previous.Clockwise {
		gl.FrontFace(selectEnum(pipeline.Clockwise, gl.CW, gl.CCW))
	}
	if pipeline.Wireframe != previous.Wireframe {
		gl.PolygonMode(gl.FRONT_AND_BACK, selectEnum(pipeline.Wireframe, gl.LINE, gl.FILL))
	}
}

func applyStencilMode(mode StencilMode) {
	comparison := selectEnum(mode >= StencilClearMarked, gl.EQUAL, gl.ALWAYS)
	gl.StencilFunc(selectEnum(mode == StencilMarkNonzero, gl.LEQUAL, comparison), 1, 0xff)
	gl.StencilOp(gl.KEEP, gl.KEEP, [...]uint32{
		StencilMark: gl.REPLACE, StencilMarkBackFaces: gl.REPLACE, StencilClearMarked: gl.ZERO, StencilTestMarked: gl.KEEP,
		StencilClear: gl.ZERO, StencilCountWinding: gl.INCR_WRAP, StencilMarkNonzero: gl.REPLACE,
	}[mode])
	if mode == StencilMarkBackFaces {
		gl.StencilOpSeparate(gl.FRONT, gl.KEEP, gl.KEEP, gl.ZERO)
	} else if mode == StencilCountWinding {
		gl.StencilOpSeparate(gl.FRONT, gl.KEEP, gl.KEEP, gl.DECR_WRAP)
	}
}

// updateMode enables capability if next is nonzero, and disables it otherwise. It returns true if next is nonzero and
// differs from previous.
func updateMode[Mode ~uint8](capability uint32, previous, next Mode) bool {
	updateCapability(capability, previous != 0, next != 0)
	return next != 0 && next != previous
}

func updateCapability(capability uint32, wasEnabled, isEnabled bool) {
	if isEnabled && !wasEnabled {
		gl.Enable(capability)
	} else if wasEnabled && !isEnabled {
		gl.Disable(capability)
	}
}
