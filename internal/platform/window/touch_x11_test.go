//go:build linux && !wayland

package window

import (
	"encoding/binary"
	"fmt"
	"math"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/testutil/xserver"
)

const touchScreenConfig = `
Section "ServerFlags"
	Option "AutoAddDevices" "false"
	Option "AutoAddGPU" "false"
EndSection
Section "Device"
	Identifier "video"
	Driver "dummy"
	VideoRam 16384
EndSection
Section "Screen"
	Identifier "screen"
	Device "video"
	SubSection "Display"
		Modes "1024x768"
		Virtual 1024 768
	EndSubSection
EndSection
Section "InputDevice"
	Identifier "touch"
	Driver "inputtest"
	Option "SocketPath" %q
	Option "DeviceType" "Touch"
EndSection
Section "ServerLayout"
	Identifier "layout"
	Screen "screen"
	InputDevice "touch"
EndSection
`

// Message layouts from xf86-input-inputtest-protocol.h.
type (
	versionMessage struct {
		Length, Type uint32
		Major, Minor uint16
	}
	touchMessage struct {
		Length, Type, Finger, Phase uint32
		HasUnaccelerated            uint32
		Mask                        [12]byte // includes padding
		Axes, Unaccelerated         [64]float64
	}
)

// Xvfb has no touch device, so this test uses Xorg with the inputtest driver.
func TestTwoTouchPointsProduceTouchEvents(t *testing.T) {
	const xorgPath = "/usr/lib/xorg/Xorg"
	if _, err := os.Stat("/usr/lib/xorg/modules/drivers/dummy_drv.so"); err != nil {
		t.Skip("requires xserver-xorg-video-dummy")
	}
	directory := t.TempDir()
	socketPath, configPath := filepath.Join(directory, "touch"), filepath.Join(directory, "xorg.conf")
	if err := os.WriteFile(configPath, fmt.Appendf(nil, touchScreenConfig, socketPath), 0o600); err != nil {
		t.Fatal(err)
	}
	xserver.StartProgram(t, xorgPath, "-config", configPath, "-configdir", directory, "-logfile", filepath.Join(directory, "log"))
	device, err := net.Dial("unix", socketPath)
	if err != nil {
		t.Fatal(err)
	}
	defer device.Close()
	if err := binary.Write(device, binary.NativeEndian, versionMessage{Length: 12, Major: 1, Minor: 1}); err != nil {
		t.Fatal(err)
	}
	injectTouch := func(event input.Event) {
		const touchType, xiTouchBegin, axisRange = 6, 18, 1 << 16
		message := touchMessage{Type: touchType, Finger: uint32(event.Finger), Phase: xiTouchBegin + uint32(event.Kind-input.TouchStart)}
		message.Length, message.Mask[0], message.Axes[0], message.Axes[1] = uint32(binary.Size(message)), 0b11, event.X/1024*axisRange, event.Y/768*axisRange
		if err := binary.Write(device, binary.NativeEndian, message); err != nil {
			t.Fatal(err)
		}
	}

	window := openTestWindow(t)
	for attemptCount := 0; ; attemptCount++ { // The touch reader starts asynchronously; send probe touches until one arrives.
		injectTouch(input.Event{Kind: input.TouchStart, Finger: 9, X: 1, Y: 1})
		injectTouch(input.Event{Kind: input.TouchEnd, Finger: 9, X: 1, Y: 1})
		time.Sleep(50 * time.Millisecond)
		if slices.ContainsFunc(window.PollEvents().Input, func(event input.Event) bool { return event.Kind == input.TouchEnd }) {
			break
		} else if attemptCount > 200 {
			t.Fatal("timeout waiting for a probe touch event")
		}
	}

	touchIDs := map[int]int{} // maps the server's touch IDs to the injected IDs
	for _, expected := range []input.Event{
		{Kind: input.TouchStart, Finger: 1, X: 100, Y: 100}, {Kind: input.TouchStart, Finger: 2, X: 200, Y: 150},
		{Kind: input.TouchMove, Finger: 1, X: 80, Y: 90}, {Kind: input.TouchMove, Finger: 2, X: 700, Y: 500},
		{Kind: input.TouchEnd, Finger: 1, X: 80, Y: 90}, {Kind: input.TouchEnd, Finger: 2, X: 700, Y: 500},
	} {
		injectTouch(expected)
		var actual []input.Event
		for len(actual) == 0 {
			actual = slices.DeleteFunc(window.WaitEvents().Input, func(event input.Event) bool {
				// The first touch moves the cursor, so Move events are ignored. A Press event fails the test.
				isLateProbe := event.X > 0 && event.X < 2
				return event.Kind == input.Move || isLateProbe
			})
		}
		event := actual[0]
		if event.Kind == input.TouchStart {
			touchIDs[event.Finger] = expected.Finger
		}
		event.Finger, event.X, event.Y = touchIDs[event.Finger], math.Round(event.X), math.Round(event.Y)
		if len(actual) != 1 || event != expected {
			t.Errorf("actual events %v, expected only %v", actual, expected)
		}
	}
}
