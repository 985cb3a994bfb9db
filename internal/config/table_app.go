package config

import (
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/units"
	"orbitviewer/internal/controls"
	"orbitviewer/internal/format/source"
)

func listOutputOptions() []Option {
	return []Option{
		newPathOption("output", "Write a .png, .jpg, .webp, .gif, .mp4 or .webm file and exit; - is standard output, and {model} stands for each file's name", File,
			func(c *Config) *string { return &c.OutputPath }).markCommon(),
		newResolutionOption("resolution", "Size of the image or window, in pixels").markCommon(),
		newBoolOption("no-background", "Leave the image's background transparent",
			func(c *Config) *bool { return &c.Render.Transparent }).markCommon(),
	}
}

func listRunOptions() []Option {
	return []Option{
		newBoolOption("info", "Describe each file and exit",
			func(c *Config) *bool { return &c.Info }).markCommon().withScope(ScopeStartup),
		newBoolOption("json", "Write the description as JSON",
			func(c *Config) *bool { return &c.JSON }).markCommon().withScope(ScopeStartup),
		newBoolOption("strict", "Exit with status 1 if a file has any warning, such as an exceeded budget",
			func(c *Config) *bool { return &c.Strict }).markCommon(),
		newIntegerOption("bench", "FRAMES", "Time this many frames of one turn, print the figures as JSON and exit", 0, 1_000_000,
			func(c *Config) *int { return &c.BenchFrameCount }).withScope(ScopeStartup),
		newBoolOption("bench-animation", "Advance the clip by 1/60 s in each frame of --bench",
			func(c *Config) *bool { return &c.BenchAnimation }).withScope(ScopeStartup),
		newChoiceOption("graphics-profile", "Render as for a GPU, for a GPU with only OpenGL 4.1, or for a software rasteriser", graphicsProfiles,
			func(c *Config) *GraphicsProfile { return &c.GraphicsProfile }).withScope(ScopeStartup),
		newPathOption("script", "Run the commands in this file; - is standard input", File,
			func(c *Config) *string { return &c.ScriptPath }).withAlias("command-script").markCommon().withScope(ScopeStartup),
		newBoolOption("headless", "Run the script without a window, on a virtual clock",
			func(c *Config) *bool { return &c.Headless }).withScope(ScopeStartup),
		newPathOption("config", "Read this config file instead of the usual one", File,
			func(c *Config) *string { return &c.ConfigPath }).withScope(ScopeStartup),
		newBoolOption("no-config", "Read no config file",
			func(c *Config) *bool { return &c.NoConfig }).markCommon().withScope(ScopeStartup),
		newBoolOption("help", "List the common options",
			func(c *Config) *bool { return &c.ShowHelp }).withShortName("h").markCommon().withScope(ScopeStartup),
		newBoolOption("help-all", "List every option and key",
			func(c *Config) *bool { return &c.ShowHelpAll }).markCommon().withScope(ScopeStartup),
		newBoolOption("version", "Print the version",
			func(c *Config) *bool { return &c.ShowVersion }).markCommon().withScope(ScopeStartup),
	}
}

func listFileOptions() []Option {
	return []Option{
		newChoiceOption("multi-file-mode", "Show several files one at a time, or in one scene", []MultiFileMode{MultiFileSingle, MultiFileAll},
			func(c *Config) *MultiFileMode { return &c.MultiFileMode }).markCommon(),
		newBoolOption("compare", "Show two files with one camera and one clock",
			func(c *Config) *bool { return &c.Compare }).markCommon(),
		newBoolOption("watch", "Reload the model when it or its textures are saved",
			func(c *Config) *bool { return &c.Watch }).withLabel("Reload when saved"),
		newBoolOption("keep-camera", "Keep the camera when stepping to another file",
			func(c *Config) *bool { return &c.KeepCamera }).withLabel("Keep the camera between files"),
		newBoolOption("preload", "Load the next file in the background, in a window",
			func(c *Config) *bool { return &c.Preload }),
		newBoolOption("thumbnails", "Show the thumbnail browser",
			func(c *Config) *bool { return &c.ThumbnailBrowser }),
		newSelectorOption("scene", "The scene to show, by name or number from 0",
			func(c *Config) *Selector { return &c.Scene }).withScope(ScopeFile),
		newSelectorOption("variant", "The material variant, by name or number from 0",
			func(c *Config) *Selector { return &c.Variant }).withScope(ScopeFile),
		bindOption(Option{Name: "saved-view", Help: "Start from a view that was saved for this model", Kind: Text, Placeholder: "NAME"},
			func(c *Config) *string { return &c.SavedView }, func(text string) (string, error) { return text, nil }, formatString).markCommon().withScope(ScopeFile),
		newChoiceOption("units", "The length of one unit of the model", units.List(),
			func(c *Config) *Unit { return &c.Units }).withLabel("Model unit"),
		newChoiceOption("display-units", "The unit that lengths are shown in; auto follows the model's unit and the magnitude", units.List(),
			func(c *Config) *Unit { return &c.DisplayUnits }).withScope(ScopePersistent).withLabel("Display unit"),
		newChoiceOption("cad-quality", "How finely STEP and IGES surfaces are tessellated; a change reloads the model", source.ListTessellationQualities(),
			func(c *Config) *source.TessellationQuality { return &c.CADQuality }).withLabel("CAD quality"),
		newIntegerOption("memory-limit", "MIB", "Reject a model whose decoded size is above this, in MiB; the default is lowered to fit the memory available", 1, 1<<24,
			func(c *Config) *int { return &c.MemoryLimitMiB }),
		newDirectoryListOption("allow-folder", "Let models read under this directory as well as their own",
			func(c *Config) *[]string { return &c.AllowedDirectories }),
	}
}

func listCameraOptions() []Option {
	return []Option{
		bindOptional(newVectorOption("camera-position", "The eye, in the model's coordinates"),
			func(c *Config) *Optional[mgl64.Vec3] { return &c.CameraPosition }, parsePoint, FormatVector).markCommon().withScope(ScopeFile),
		bindOptional(newVectorOption("camera-focal-point", "The point that the camera looks at and turns about"),
			func(c *Config) *Optional[mgl64.Vec3] { return &c.CameraFocalPoint }, parsePoint, FormatVector).markCommon().withScope(ScopeFile),
		bindOptional(newVectorOption("camera-view-up", "The direction of the image's top, or an axis such as -Z"),
			func(c *Config) *Optional[mgl64.Vec3] { return &c.CameraViewUp }, parseDirection, FormatVector).withScope(ScopeFile),
		newOrbitOption("camera-view-angle", "Vertical field of view, in degrees", 1, 120,
			func(c *Config) *float64 { return &c.Controls.ViewAngle }).withLabel("Field of view"),
		newBoolOption("camera-orthographic", "Project without perspective",
			func(c *Config) *bool { return &c.Controls.Orthographic }).markCommon().withLabel("Orthographic"),
		newSelectorOption("camera", "Look through one of the file's cameras, by name or number from 0",
			func(c *Config) *Selector { return &c.Camera }).withAlias("camera-index").withScope(ScopeFile),
		newChoiceOption("up", "The axis to orbit about; auto follows the file's format", controls.Axes,
			func(c *Config) *controls.Axis { return &c.Controls.Up }).markCommon().withLabel("Up axis"),
	}
}

func listAnimationOptions() []Option {
	return []Option{
		newSelectorOption("animation", "The clip, by name or number from 0; -1 plays every clip",
			func(c *Config) *Selector { return &c.Animation }).withAlias("animation-index").markCommon().withScope(ScopeFile),
		newTimeOption("animation-time", "Pause the clip at this time; without it an image shows the rest pose",
			func(c *Config) *Optional[float64] { return &c.AnimationTime }).markCommon(),
		newNumberOption("animation-speed-factor", "Speed of play; below 0 it runs backwards", -100, 100,
			func(c *Config) *float64 { return &c.AnimationSpeed }),
		newNumberOption("animation-frame-rate", "Frames a second for stepping through a clip; 0 follows its keyframes", 0, 1000,
			func(c *Config) *float64 { return &c.AnimationFrameRate }),
		newBoolOption("animation-loop", "Start the clip again at its end",
			func(c *Config) *bool { return &c.AnimationLoop }),
		newBoolOption("animation-autoplay", "Play when a file opens in the window",
			func(c *Config) *bool { return &c.AnimationAutoplay }),
	}
}

func listWindowOptions() []Option {
	return []Option{
		newBoolOption("panels", "Open the inspector; false also hides the status bar",
			func(c *Config) *bool { return &c.Panels }).withScope(ScopePersistent),
		newChoiceOption("inspector-page", "The inspector's page", ListInspectorPages(),
			func(c *Config) *InspectorPage { return &c.InspectorPage }),
		newNumberOption("inspector-width", "Width of the inspector, in pixels at a scale of 1", MinInspectorWidth, MaxInspectorWidth,
			func(c *Config) *float64 { return &c.InspectorWidth }).withScope(ScopePersistent),
		newNumberOption("tree-height", "The tree's share of the height that it divides with the properties", MinTreeHeight, MaxTreeHeight,
			func(c *Config) *float64 { return &c.TreeHeight }).withScope(ScopePersistent),
		newBoolOption("axis", "Show the axis gizmo",
			func(c *Config) *bool { return &c.Axes }).withShortName("x").enableInWindow().withScope(ScopePersistent).withLabel("Axis gizmo"),
		newBoolOption("key-help", "Show the list of keys",
			func(c *Config) *bool { return &c.KeyHelp }),
		newBoolOption("fullscreen", "Fill the monitor",
			func(c *Config) *bool { return &c.FullScreen }),
		newNumberOption("interface-scale", "Size of the panels and their text, on top of the desktop's scale", 0.5, 4,
			func(c *Config) *float64 { return &c.InterfaceScale }).withAlias("font-scale").withScope(ScopePersistent),
		newPathOption("screenshot-folder", "Where F12 and the export panel save; without it, the working directory", Directory,
			func(c *Config) *string { return &c.ScreenshotDirectory }),
	}
}
