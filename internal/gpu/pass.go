package gpu

import (
	"image"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"
)

// PassDesc describes a render pass. By default the pass covers the whole target and preserves its content.
type PassDesc struct {
	Target            RenderTarget
	Viewport, Scissor image.Rectangle

	ClearsColor bool // if Scissor is set, colour and depth are cleared only inside it
	ClearColors [2]mgl32.Vec4
	ClearsDepth bool // also clears the stencil to 0
	ClearDepth  float32
}

type passState struct {
	framebuffer       uint32
	viewport, scissor image.Rectangle
}

// BeginPass binds desc.Target for subsequent draws, and performs the requested clears.
func (d *Device) BeginPass(desc PassDesc) {
	if desc.Viewport.Empty() {
		desc.Viewport = desc.Target.Bounds()
	}
	d.ResumePass(SuspendedPass{passState{d.getFramebuffer(desc.Target), desc.Viewport, desc.Scissor}})
	if !desc.ClearsColor && !desc.ClearsDepth {
		return
	}
	d.SetPipeline(Pipeline{Program: d.pipeline.Program, DepthWrite: true}) // OpenGL clears depth only if depth writes are enabled
	for i, color := range desc.Target.Color {
		if desc.ClearsColor && (i == 0 || color.IsAllocated()) {
			d.floatValues = desc.ClearColors[i]
			gl.ClearBufferfv(gl.COLOR, int32(i), &d.floatValues[0])
		}
	}
	if desc.ClearsDepth {
		gl.ClearBufferfi(gl.DEPTH_STENCIL, 0, desc.ClearDepth, 0)
	}
}

// SuspendedPass is the target, viewport and scissor rectangle of a pass.
type SuspendedPass struct{ state passState }

// SuspendPass returns the state of the current pass, for a later ResumePass.
func (d *Device) SuspendPass() SuspendedPass { return SuspendedPass{d.pass} }

// ResumePass restores the state of pass. The attachments of its target must still exist.
func (d *Device) ResumePass(pass SuspendedPass) {
	d.pass = pass.state
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, d.pass.framebuffer)
	viewport := d.pass.viewport
	gl.Viewport(int32(viewport.Min.X), int32(viewport.Min.Y), int32(viewport.Dx()), int32(viewport.Dy()))
	if d.pass.scissor == (image.Rectangle{}) {
		gl.Disable(gl.SCISSOR_TEST)
	} else {
		d.SetScissor(d.pass.scissor)
	}
}

// SetScissor restricts the rest of the pass to rect.
func (d *Device) SetScissor(rect image.Rectangle) {
	d.pass.scissor = rect
	gl.Enable(gl.SCISSOR_TEST)
	gl.Scissor(int32(rect.Min.X), int32(rect.Min.Y), int32(rect.Dx()), int32(rect.Dy()))
}
