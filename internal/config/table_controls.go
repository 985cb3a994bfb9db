package config

import (
	"flag"
	"math"

	"orbitviewer/internal/controls"
)

func listOrbitOptions() []Option {
	return []Option{
		newChoiceOption("orbit-mode", "Keep the horizon level, roll freely over the poles, or fly", controls.Modes,
			func(c *Config) *controls.Mode { return &c.Controls.Mode }),
		newOrbitOption("rotate-speed", "Turns for a drag of the window's height", 0, 4,
			func(c *Config) *float64 { return &c.Controls.RotateSpeed }),
		newOrbitOption("pan-speed", "At 1 the model follows the cursor", 0, 4,
			func(c *Config) *float64 { return &c.Controls.PanSpeed }),
		newOrbitOption("zoom-speed", "A notch multiplies the distance by 0.95 to this power", 0, 10,
			func(c *Config) *float64 { return &c.Controls.ZoomSpeed }),
		newOrbitOption("key-pan-speed", "Pixels for each press of a pan key", 0, 50,
			func(c *Config) *float64 { return &c.Controls.KeyPanSpeed }),
		newOrbitOption("key-rotate-speed", "Pixels of drag for each press of a key that rotates", 0, 50,
			func(c *Config) *float64 { return &c.Controls.KeyRotateSpeed }),
		newOrbitOption("fly-speed", "A factor on the speed of flight", 0, 10,
			func(c *Config) *float64 { return &c.Controls.FlySpeed }),
		newOrbitOption("damping", "The fraction of the remaining motion applied in 1/60 s; 0 is off, 0.05 gives long inertia", 0, 1,
			func(c *Config) *float64 { return &c.Controls.Damping }),
		newBoolOption("damp-pan", "Damp panning too, not only rotation and dolly",
			func(c *Config) *bool { return &c.Controls.DampPan }),
		newBoolOption("zoom-to-cursor", "Dolly towards the point under the cursor",
			func(c *Config) *bool { return &c.Controls.ZoomToCursor }),
		newBoolOption("surface-aware", "Measure pan and dolly from the surface under the cursor",
			func(c *Config) *bool { return &c.Controls.SurfaceAware }),
		newBoolOption("screen-space-panning", "Pan in the image's plane; false pans over the ground",
			func(c *Config) *bool { return &c.Controls.ScreenSpacePanning }),
		newBoolOption("auto-rotate", "Rotate about the model continuously",
			func(c *Config) *bool { return &c.Controls.AutoRotate }),
		newOrbitOption("auto-rotate-speed", "Turns a minute", -20, 20,
			func(c *Config) *float64 { return &c.Controls.AutoRotateSpeed }),
		newBoolOption("invert-rotate-x", "Reverse sideways rotation",
			func(c *Config) *bool { return &c.Controls.InvertRotateX }),
		newBoolOption("invert-rotate-y", "Reverse vertical rotation",
			func(c *Config) *bool { return &c.Controls.InvertRotateY }),
		newBoolOption("invert-pan-x", "Reverse sideways pans",
			func(c *Config) *bool { return &c.Controls.InvertPanX }),
		newBoolOption("invert-pan-y", "Reverse vertical pans",
			func(c *Config) *bool { return &c.Controls.InvertPanY }),
		newBoolOption("invert-zoom", "Reverse the dolly",
			func(c *Config) *bool { return &c.Controls.InvertZoom }),
	}
}

func listLimitOptions() []Option {
	return []Option{
		newBoolOption("enable-rotate", "Allow rotation",
			func(c *Config) *bool { return &c.Controls.EnableRotate }),
		newBoolOption("enable-pan", "Allow panning",
			func(c *Config) *bool { return &c.Controls.EnablePan }),
		newBoolOption("enable-zoom", "Allow the dolly",
			func(c *Config) *bool { return &c.Controls.EnableZoom }),
		newOrbitLimitOption("min-distance", "Minimum distance to the target; auto follows the model's size", 0, 1000, autoKeyword, 0,
			func(c *Config) *float64 { return &c.Controls.MinDistance }),
		newOrbitLimitOption("max-distance", "Maximum distance to the target; auto follows the model's size", 0, 1000, autoKeyword, 0,
			func(c *Config) *float64 { return &c.Controls.MaxDistance }),
		newOrbitOption("min-polar-angle", "Minimum angle from the up axis, in degrees", 0, 180,
			func(c *Config) *float64 { return &c.Controls.MinPolarAngle }),
		newOrbitOption("max-polar-angle", "Maximum angle from the up axis, in degrees", 0, 180,
			func(c *Config) *float64 { return &c.Controls.MaxPolarAngle }),
		newOrbitLimitOption("min-azimuth-angle", "Minimum azimuth in degrees; above the maximum, the arc runs through 180", -180, 180, "none", math.Inf(-1),
			func(c *Config) *float64 { return &c.Controls.MinAzimuthAngle }),
		newOrbitLimitOption("max-azimuth-angle", "Maximum azimuth in degrees", -180, 180, "none", math.Inf(1),
			func(c *Config) *float64 { return &c.Controls.MaxAzimuthAngle }),
		newOrbitOption("min-target-radius", "Minimum distance of the target from the model's centre", 0, 1000,
			func(c *Config) *float64 { return &c.Controls.MinTargetRadius }),
		newOrbitLimitOption("max-target-radius", "Maximum distance of the target from the model's centre", 0, 1000, "none", math.Inf(1),
			func(c *Config) *float64 { return &c.Controls.MaxTargetRadius }),
	}
}

func listBindingOptions() []Option {
	return []Option{
		newKeyBindingOption("keys", "Bind a key to a command, as in 'Ctrl+G=toggle grid'; an empty command unbinds it"),
		newBindingOption("rotate-buttons", "BUTTONS", "The drags that rotate",
			func(c *Config) flag.Value { return &c.Controls.RotateButtons }),
		newBindingOption("pan-buttons", "BUTTONS", "The drags that pan",
			func(c *Config) flag.Value { return &c.Controls.PanButtons }),
		newBindingOption("dolly-buttons", "BUTTONS", "The drags that dolly",
			func(c *Config) flag.Value { return &c.Controls.DollyButtons }),
		newBindingOption("select-buttons", "BUTTONS", "A click of these selects, and a double click sets the pivot",
			func(c *Config) flag.Value { return &c.Controls.SelectButtons }),
		newBindingOption("pan-keys", "KEYS", "Pan left, right, up, down",
			func(c *Config) flag.Value { return &c.Controls.PanKeys }),
		newBindingOption("dolly-keys", "KEYS", "Move closer, farther; + acts as = unless it has its own binding",
			func(c *Config) flag.Value { return &c.Controls.DollyKeys }),
		newBindingOption("fly-keys", "KEYS", "Fly left, right, up, down, forward, back",
			func(c *Config) flag.Value { return &c.Controls.FlyKeys }),
		newBindingOption("key-rotate-modifiers", "MODIFIERS", "With any of these, the pan keys rotate",
			func(c *Config) flag.Value { return &c.Controls.KeyRotateModifiers }),
		newBindingOption("wheel-pan-modifiers", "MODIFIERS", "With any of these, scrolling pans",
			func(c *Config) flag.Value { return &c.Controls.WheelPanModifiers }),
		newBindingOption("push-through-modifiers", "MODIFIERS", "With any of these, the wheel passes through surfaces",
			func(c *Config) flag.Value { return &c.Controls.PushThroughModifiers }),
		newBindingOption("fly-fast-modifiers", "MODIFIERS", "With any of these, flight is faster",
			func(c *Config) flag.Value { return &c.Controls.FlyFastModifiers }),
	}
}
