package config

import (
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/units"
	"orbitviewer/internal/render/settings"
)

func listViewOptions() []Option {
	return []Option{
		newChoiceOption("view", "What the surfaces show", settings.Views,
			func(c *Config) *settings.View { return &c.Render.View }).markCommon(),
		newColorOption("background-color", "In sRGB from 0 to 1, or as #rrggbb",
			func(c *Config) *mgl64.Vec3 { return &c.Render.Background }).markCommon().withScope(ScopePersistent).withLabel("Background"),
		newBoolOption("grid", "Draw a grid on the ground",
			func(c *Config) *bool { return &c.Render.Grid }).withShortName("g").markCommon().enableInWindow().withScope(ScopePersistent),
		newBoolOption("floor-shadow", "Draw a soft shadow on the ground",
			func(c *Config) *bool { return &c.Render.FloorShadow }).enableInWindow().withScope(ScopePersistent),
		newBoolOption("edges", "Draw the triangles' edges over the shading",
			func(c *Config) *bool { return &c.Render.Edges }).withShortName("e").markCommon(),
		newBoolOption("feature-edges", "Draw creases and open edges",
			func(c *Config) *bool { return &c.Render.FeatureEdges }).withLabel("Creases and open edges"),
		newBoolOption("cad-edges", "Draw the edges of the faces of a STEP or IGES model",
			func(c *Config) *bool { return &c.Render.CADEdges }).enableInWindow().withScope(ScopePersistent).withLabel("CAD edges"),
		newNumberOption("crease-angle", "The minimum angle between faces that makes a crease, in degrees", 0, 180,
			func(c *Config) *float64 { return &c.Render.CreaseAngle }),
		newBoolOption("normal-lines", "Draw the vertex normals as lines, or the face normals of a mesh without any",
			func(c *Config) *bool { return &c.Render.NormalLines }).withLabel("Normals as lines"),
		newBoolOption("bounds", "Draw the bounding box",
			func(c *Config) *bool { return &c.Render.Bounds }),
		newBoolOption("skeleton", "Draw the joints of skins",
			func(c *Config) *bool { return &c.Render.Skeleton }).withAlias("armature"),
		newChoiceOption("culling", "When to cull back faces", settings.Cullings,
			func(c *Config) *settings.Culling { return &c.Render.Culling }).withLabel("Cull back faces"),
		newNumberOption("point-size", "Size of points, in pixels; unless it is set, a sparse cloud gets 3, except in glTF", 1, 64,
			func(c *Config) *float64 { return &c.Render.PointSize }).withSliderRange(1, 16),
		newBoolOption("eye-dome", "Shade by depth, which gives point clouds relief; unless it is set, on for LAS files",
			func(c *Config) *bool { return &c.Render.EyeDome }).withLabel("Eye-dome lighting"),
		newBoolOption("anti-aliasing", "Smooth the edges",
			func(c *Config) *bool { return &c.Render.AntiAliasing }).withShortName("a").withLabel("Anti-aliasing"),
		newBoolOption("adaptive", "Reduce detail while the camera moves, if frames would be slow",
			func(c *Config) *bool { return &c.Render.Adaptive }).withLabel("Less detail while moving"),
	}
}

func listLightOptions() []Option {
	return []Option{
		newChoiceOption("light-preset", "The built-in light", settings.Presets,
			func(c *Config) *settings.Preset { return &c.Render.Preset }).withScope(ScopePersistent).withLabel("Preset"),
		newPathOption("hdri-file", "Light with this panorama instead: a Radiance .hdr or OpenEXR .exr file", File,
			func(c *Config) *string { return &c.Render.Panorama }).markCommon().withScope(ScopePersistent).withLabel("Panorama"),
		newNumberOption("light-intensity", "Strength of the preset or panorama", 0, 100,
			func(c *Config) *float64 { return &c.Render.LightIntensity }).withScope(ScopePersistent).withLabel("Intensity").withSliderRange(0, 4),
		newNumberOption("light-rotation", "Turn the preset or panorama about the up axis, in degrees", -360, 360,
			func(c *Config) *float64 { return &c.Render.LightRotation }).withScope(ScopePersistent).withLabel("Rotation").withSliderRange(-180, 180),
		newBoolOption("hdri-skybox", "Show the light as the background",
			func(c *Config) *bool { return &c.Render.Skybox }).withShortName("j").withScope(ScopePersistent).withLabel("Skybox"),
		newNumberOption("skybox-blur", "Blur of that background", 0, 1,
			func(c *Config) *float64 { return &c.Render.SkyboxBlur }).withScope(ScopePersistent),
		newBoolOption("ambient-occlusion", "The model occludes the light of the preset or panorama",
			func(c *Config) *bool { return &c.Render.AmbientOcclusion }).withShortName("q").markCommon().enableInWindow().withScope(ScopePersistent),
		newBoolOption("shadows", "The sun and the file's own lights cast shadows",
			func(c *Config) *bool { return &c.Render.Shadows }).markCommon().enableInWindow().withScope(ScopePersistent),
		newBoolOption("file-lights", "Use the file's own lights too",
			func(c *Config) *bool { return &c.Render.FileLights }).withLabel("The file's own lights"),
		newNumberOption("sun-intensity", "Strength of a movable directional light; 0 is off", 0, 100,
			func(c *Config) *float64 { return &c.Render.SunIntensity }).withScope(ScopePersistent).withSliderRange(0, 10),
		newNumberOption("sun-azimuth", "The sun's bearing about the up axis, in degrees", -360, 360,
			func(c *Config) *float64 { return &c.Render.SunAzimuth }).withScope(ScopePersistent).withSliderRange(-180, 180),
		newNumberOption("sun-elevation", "The sun's angle above the ground, in degrees", -90, 90,
			func(c *Config) *float64 { return &c.Render.SunElevation }).withScope(ScopePersistent),
		newNumberOption("exposure", "A factor on all light, before tone mapping", 0, 1000,
			func(c *Config) *float64 { return &c.Render.Exposure }).withScope(ScopePersistent).withSliderRange(0, 4),
		newBoolOption("bloom", "Emissive surfaces and highlights glow",
			func(c *Config) *bool { return &c.Render.Bloom }).withScope(ScopePersistent),
		newChoiceOption("tone-mapping", "How light is fitted to the display", settings.ToneMappings,
			func(c *Config) *settings.ToneMapping { return &c.Render.ToneMapping }).withScope(ScopePersistent),
	}
}

func listToolOptions() []Option {
	return []Option{
		newBoolOption("measure", "Clicks measure instead of selecting",
			func(c *Config) *bool { return &c.Measure }).withLabel("Measure with clicks"),
		newChoiceOption("measure-mode", "What a click measures; with --script, the default is angle", ListMeasureModes(),
			func(c *Config) *MeasureMode { return &c.MeasureMode }),
		newBoolOption("section", "Cut the model with a plane",
			func(c *Config) *bool { return &c.Render.Section }).withLabel("Cut with a plane"),
		bindOption(newVectorOption("section-normal", "Points to the side that is cut away; also an axis such as -Z"),
			func(c *Config) *mgl64.Vec3 { return &c.Render.SectionNormal }, parseDirection, FormatVector).withLabel("Normal"),
		newSectionOffsetOption(),
		bindOptional(Option{Name: "section-position", Help: "The plane's coordinate, in model units or as in 12.5mm; it replaces section-offset", Kind: Text, Placeholder: "LENGTH"},
			func(c *Config) *Optional[units.Length] { return &c.SectionPosition }, units.ParseLength, units.Length.String).withScope(ScopeFile),
		newBoolOption("section-legend", "Show the plane's position and the area of the cut in the view",
			func(c *Config) *bool { return &c.SectionLegend }).enableInWindow().withLabel("Show the values in the view"),
		newNumberOption("explode", "Move the parts apart, subassemblies first; 0 is assembled", 0, 10,
			func(c *Config) *float64 { return &c.Explode }).withScope(ScopeFile).withSliderRange(0, 1),
		newBoolOption("x-ray", "Draw everything that is not selected as a translucent shell",
			func(c *Config) *bool { return &c.Render.XRay }).withLabel("X-ray what is not selected"),
		newChoiceOption("compare-mode", "How two compared files share the image", settings.Comparisons,
			func(c *Config) *settings.Comparison { return &c.Render.Comparison }),
		newNumberOption("wipe-position", "Where the wipe divides the image, from the left", 0, 1,
			func(c *Config) *float64 { return &c.Render.WipePosition }),
	}
}

// newSectionOffsetOption declares section-offset. Setting that option clears section-position, because section-position
// takes precedence over section-offset.
func newSectionOffsetOption() Option {
	option := newNumberOption("section-offset", "The plane's position across the model's bounds", -1, 1,
		func(c *Config) *float64 { return &c.Render.SectionOffset }).withLabel("Offset")
	parseOffset := option.parseValue
	option.parseValue = func(c *Config, text string) error {
		c.SectionPosition = Optional[units.Length]{}
		return parseOffset(c, text)
	}
	return option
}
