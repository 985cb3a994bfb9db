package controls

import (
	"fmt"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/controls/input"
)

// Mode selects how a rotation gesture moves the camera.
type Mode string

// The rotation modes.
const (
	Turntable Mode = "turntable" // orbit the target, with zero roll
	Trackball Mode = "trackball" // orbit the target about the camera's own axes, without angle limits
	Fly       Mode = "fly"       // rotate about the eye, and translate with FlyKeys
)

// Modes lists every Mode, in menu order.
var Modes = []Mode{Turntable, Trackball, Fly}

// Axis is a signed world axis, such as "+Y", as a flag value.
type Axis string

// AutoAxis selects the up axis of the model's file format.
const AutoAxis Axis = "auto"

// Axes lists every value of an Axis.
var Axes = []Axis{AutoAxis, "+X", "-X", "+Y", "-Y", "+Z", "-Z"}

func (a Axis) String() string { return string(a) }

// Set parses an axis, ignoring case. The plus sign is optional.
func (a *Axis) Set(text string) error {
	for _, axis := range Axes {
		if strings.EqualFold(text, string(axis)) || strings.EqualFold("+"+text, string(axis)) {
			*a = axis
			return nil
		}
	}
	return fmt.Errorf("%q is not an axis: expected one of %v", text, Axes)
}

// ToVector returns the unit vector along the axis. For AutoAxis it returns autoVector.
func (a Axis) ToVector(autoVector mgl64.Vec3) mgl64.Vec3 {
	if a == AutoAxis {
		return autoVector
	}
	var v mgl64.Vec3
	v[a[1]-'X'] = 1
	if a[0] == '-' {
		v[a[1]-'X'] = -1
	}
	return v
}

// Options are the controller's settings. Each field comment begins with the option name. Angles are in degrees.
type Options struct {
	Mode         Mode    // orbit-mode
	Up           Axis    // up: the orbit axis
	ViewAngle    float64 // camera-view-angle: vertical field of view
	Orthographic bool    // camera-orthographic

	RotateSpeed    float64 // rotate-speed: revolutions per drag of one window height
	PanSpeed       float64 // pan-speed: at 1, the dragged surface point follows the cursor
	ZoomSpeed      float64 // zoom-speed: each wheel notch multiplies the distance by 0.95^ZoomSpeed
	KeyPanSpeed    float64 // key-pan-speed: pixels per key press
	KeyRotateSpeed float64 // key-rotate-speed: equivalent drag in pixels per key press
	FlySpeed       float64 // fly-speed: multiplier of the velocity in Fly mode

	Damping float64 // damping: fraction of the pending motion applied per 1/60 s; 0 disables damping
	DampPan bool    // damp-pan: false damps only rotation and dolly

	EnableRotate       bool // enable-rotate
	EnablePan          bool // enable-pan
	EnableZoom         bool // enable-zoom
	ScreenSpacePanning bool // screen-space-panning: false pans in the plane perpendicular to Up
	ZoomToCursor       bool // zoom-to-cursor: dolly towards the cursor instead of the window centre
	SurfaceAware       bool // surface-aware: pan and dolly use the depth of the surface under the cursor

	AutoRotate      bool    // auto-rotate
	AutoRotateSpeed float64 // auto-rotate-speed: revolutions per minute

	MinDistance     float64 // min-distance: 0 derives the limit from the model radius
	MaxDistance     float64 // max-distance: 0 derives the limit from the model radius
	MinPolarAngle   float64 // min-polar-angle: from the up axis
	MaxPolarAngle   float64 // max-polar-angle
	MinAzimuthAngle float64 // min-azimuth-angle: -Inf is unlimited; if above the maximum, the range wraps through 180
	MaxAzimuthAngle float64 // max-azimuth-angle: +Inf is unlimited
	MinTargetRadius float64 // min-target-radius: distance from the model centre to the target
	MaxTargetRadius float64 // max-target-radius: +Inf is unlimited

	InvertRotateX bool // invert-rotate-x
	InvertRotateY bool // invert-rotate-y
	InvertPanX    bool // invert-pan-x
	InvertPanY    bool // invert-pan-y
	InvertZoom    bool // invert-zoom

	RotateButtons input.Buttons // rotate-buttons
	PanButtons    input.Buttons // pan-buttons
	DollyButtons  input.Buttons // dolly-buttons
	SelectButtons input.Buttons // select-buttons: a click selects, a double click sets the pivot

	PanKeys   input.Chords // pan-keys: left, right, up, down
	DollyKeys input.Chords // dolly-keys: closer, farther
	FlyKeys   input.Chords // fly-keys: left, right, up, down, forward, back

	KeyRotateModifiers   input.Modifiers // key-rotate-modifiers: with any of these, the pan keys rotate
	WheelPanModifiers    input.Modifiers // wheel-pan-modifiers: with any of these, scrolling pans
	PushThroughModifiers input.Modifiers // push-through-modifiers: with any of these, the wheel moves the eye through surfaces
	FlyFastModifiers     input.Modifiers // fly-fast-modifiers: with any of these, the fly speed is multiplied by 4
}

// NewDefaultOptions returns the default settings.
func NewDefaultOptions() Options {
	return Options{
		Mode: Turntable, Up: AutoAxis, ViewAngle: 30,
		RotateSpeed: 1, PanSpeed: 1, ZoomSpeed: 3, KeyPanSpeed: 7, KeyRotateSpeed: 10, FlySpeed: 1,
		Damping: 0.167, DampPan: true,
		EnableRotate: true, EnablePan: true, EnableZoom: true,
		ScreenSpacePanning: true, ZoomToCursor: true, SurfaceAware: true,
		AutoRotateSpeed: 2,
		MaxPolarAngle:   180, MinAzimuthAngle: math.Inf(-1), MaxAzimuthAngle: math.Inf(1), MaxTargetRadius: math.Inf(1),

		RotateButtons: input.Buttons{{Button: input.Right}, {Button: input.Left}, {Modifiers: input.Shift, Button: input.Middle}},
		PanButtons:    input.Buttons{{Button: input.Middle}, {Modifiers: input.Shift, Button: input.Left}, {Modifiers: input.Shift, Button: input.Right}},
		DollyButtons:  input.Buttons{{Modifiers: input.Ctrl, Button: input.Left}},
		SelectButtons: input.Buttons{{Button: input.Left}},
		PanKeys:       input.Chords{{Key: "Left"}, {Key: "Right"}, {Key: "Up"}, {Key: "Down"}},
		DollyKeys:     input.Chords{{Key: "="}, {Key: "-"}},
		FlyKeys:       input.Chords{{Key: "A"}, {Key: "D"}, {Key: "E"}, {Key: "Q"}, {Key: "W"}, {Key: "S"}},

		KeyRotateModifiers: input.Shift | input.Ctrl | input.Super, WheelPanModifiers: input.Shift,
		PushThroughModifiers: input.Alt, FlyFastModifiers: input.Shift,
	}
}
