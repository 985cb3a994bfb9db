//go:build linux && !wayland

package app

import (
	"io"
	"runtime"
	"testing"

	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/testutil/xserver"
)

func TestOrbitingFrameAllocatesNothing(t *testing.T) {
	xserver.Start(t)
	runtime.LockOSThread()
	c := newTestConfig()
	c.ApplyWindowDefaults(nil)
	// Adaptive quality would make the frames depend on the machine's speed.
	c.Width, c.Height, c.Render.Adaptive = 64, 48, false
	loop, err := openWindow(c, Streams{Err: io.Discard}, nil, false)
	if err != nil {
		t.Fatal(err)
	}
	host, w := loop.host, loop.app.workspace
	defer host.window.Close()
	loop.app.panels = panels{panelState: loop.app.panels.panelState} // removes the UI, because the ImGui bindings allocate
	for host.isWaitingForIdle = true; host.isWaitingForIdle; {
		loop.runFrame(loop.waitForEvents(true))
	}
	w.HandleEvent(input.Event{Kind: input.Press, Button: input.Right})
	drag, initialFrameCount := []input.Event{{Kind: input.Move}}, host.frameCount
	const frameCount = 30
	allocationCount := testing.AllocsPerRun(frameCount, func() {
		events := loop.waitForEvents(true)
		drag[0].X++
		events.Input = drag
		loop.runFrame(events)
	})
	if drawnCount := host.frameCount - initialFrameCount; allocationCount > 0 || drawnCount < frameCount || w.Messages.Err != nil {
		t.Errorf("%v allocations in each of %d frames (%v)", allocationCount, drawnCount, w.Messages.Err)
	}
}
