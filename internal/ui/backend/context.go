// Package backend integrates Dear ImGui with the application. It builds ImGui frames on demand instead of
// continuously, loads fonts, forwards input events, and renders ImGui's draw data with OpenGL.
package backend

// cgo compiles shim_linux.c only in a package that imports C.

import "C"

import (
	"time"

	"github.com/AllenDang/cimgui-go/imgui"
)

// Host provides the window functions that the backend needs.
type Host interface {
	// Wake unblocks the window's event loop. Any goroutine may call it.
	Wake()
	GetClipboard() string
	SetClipboard(text string)
}

// Context owns the ImGui context. Only one may exist at a time, and only one thread may use it.
type Context struct {
	IO             *imgui.IO
	Host           Host // nil without a window
	Fonts          Fonts
	Painter        Painter
	FrameStartTime time.Time

	imguiContext            *imgui.Context
	router                  inputRouter
	pendingLayoutFrameCount int
	wakeTimer               *time.Timer
	wakeDelay               time.Duration // the shortest delay passed to ScheduleWake in this frame; 0 if there was no call
}

// layoutFrameCount is the number of frames that ImGui needs to measure, position and scroll a new window.
const layoutFrameCount = 3

// NewContext creates the ImGui context. host may be nil.
func NewContext(host Host) *Context {
	c := &Context{imguiContext: imgui.CreateContext(), IO: imgui.CurrentIO(), Host: host, FrameStartTime: time.Now()}
	c.IO.CData.IniFilename = nil
	c.IO.SetBackendFlags(imgui.BackendFlagsRendererHasTextures | imgui.BackendFlagsRendererHasVtxOffset)
	c.IO.SetConfigInputTextCursorBlink(false)
	c.IO.SetConfigErrorRecoveryEnableTooltip(false)
	c.imguiContext.SetConfigNavWindowingKeyNext(0)
	c.Fonts.loadEmbeddedFonts(c.IO.Fonts())
	if host != nil {
		imgui.CurrentPlatformIO().SetClipboardHandler(host)
		c.wakeTimer = time.AfterFunc(time.Hour, host.Wake)
	}
	c.RequestLayout()
	return c
}

// BuildFrame calls drawWindows within an ImGui frame of displaySize pixels. It reports whether another frame is needed
// to complete the layout or to process queued input.
func (c *Context) BuildFrame(displaySize imgui.Vec2, drawWindows func()) (needsRebuild bool) {
	c.pendingLayoutFrameCount, c.wakeDelay = max(c.pendingLayoutFrameCount-1, 0), 0
	now := time.Now()
	c.IO.SetDeltaTime(float32(max(now.Sub(c.FrameStartTime), time.Microsecond).Seconds()))
	c.FrameStartTime = now
	c.IO.SetDisplaySize(displaySize)

	c.router.beginFrame()
	imgui.NewFrame()
	drawWindows()
	c.router.endFrame()
	imgui.Render()

	if atlas := c.IO.Fonts(); c.Painter.trackAtlas(atlas.TexData()) || c.Fonts.addFallbackFont(atlas) {
		c.RequestLayout()
	}
	return c.pendingLayoutFrameCount > 0 || c.imguiContext.InputEventsQueue().Size > 0
}

// CommitFrame passes the draw data of the last BuildFrame call to Painter. It reports whether that data differs from
// the previously committed data. It also restarts the timer of ScheduleWake with the delay requested in that frame.
func (c *Context) CommitFrame() (hasChanged bool) {
	if c.wakeTimer != nil {
		if c.wakeTimer.Stop(); c.wakeDelay > 0 {
			c.wakeTimer.Reset(c.wakeDelay)
		}
	}
	return c.Painter.collectDrawData(imgui.CurrentDrawData())
}

// RequestLayout requests layoutFrameCount more frames, so that ImGui's layout converges after a change.
func (c *Context) RequestLayout() { c.pendingLayoutFrameCount = layoutFrameCount }

// ScheduleWake schedules a call of Host.Wake after delay. If it is called several times in a frame, the shortest delay applies.
func (c *Context) ScheduleWake(delay time.Duration) {
	if c.wakeDelay == 0 || delay < c.wakeDelay {
		c.wakeDelay = delay
	}
}

// Close destroys the ImGui context. It does not delete Painter's GPU objects; destroying the OpenGL context frees them.
func (c *Context) Close() {
	if c.wakeTimer != nil {
		c.wakeTimer.Stop()
	}
	imgui.DestroyContextV(c.imguiContext)
}
