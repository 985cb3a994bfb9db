package pass

import (
	"image"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/render/overlay"
	"orbitviewer/internal/render/resource"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/render/view"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// Model is a model on the GPU, with its cached lighting and splat order.
type Model struct {
	*resource.Model
	ambientField   ambientField
	occlusionCache occlusionCache
	lightShadows   lightShadows
	splats         splatState
	isMeshClosed   []bool // by mesh index; nil until the first frame with section caps
}

// Close deletes the model's GPU resources.
func (m *Model) Close() {
	device := m.Context.Device
	m.ambientField.deleteResources(device)
	m.occlusionCache.deleteResources(device)
	device.DeleteTexture(&m.lightShadows.atlas)
	m.splats.deleteResources(device)
	m.Model.Close()
	*m = Model{Model: m.Model}
}

// ModelInstance is a model with its pose, material variant and selection.
type ModelInstance struct {
	Model     *Model // nil renders no model
	Pose      *animation.Pose
	Variant   int            // material variant index, or scene.None for the default materials
	Selection *scene.NodeSet // these nodes and their descendants are outlined
}

// Params contains all inputs of one model's image. It is comparable.
type Params struct {
	ModelInstance
	Camera   camera.Camera
	Settings settings.Settings
	Up       mgl64.Vec3
	Bounds   scene.Box // positions the floor and section planes

	ColorScale settings.ColorScale // the value range of the views that show a scalar through a colour map

	Overlay        *overlay.List // may be nil
	OverlayVersion uint64        // must change whenever the content of Overlay changes

	HidesOutline bool // disables the selection outline; Selection still applies to Settings.XRay

	Size       image.Point     // in pixels
	Tile       image.Rectangle // the region to render, with its origin at the bottom left; empty for the whole image
	PixelRatio float64         // pixels per logical pixel; scales line widths and point sizes
}

func (p *Params) hasFloor() bool { return !p.Bounds.IsEmpty() && p.Bounds.GetRadius() > 0 }

func (p *Params) getTile() image.Rectangle {
	if p.Tile.Empty() {
		return image.Rectangle{Max: p.Size}
	}
	return p.Tile
}

// UpdateView applies p.Pose to p.Model, and returns the camera's view of p.Tile, with resolutionScale rendered pixels
// per output pixel.
func (p *Params) UpdateView(resolutionScale float64) view.View {
	upRotation := mgl64.QuatBetweenVectors(p.Up, mgl64.Vec3{0, 1, 0}).Mat4().Mat3()
	normal, offset := p.Settings.GetSectionPlane(p.Bounds.Min, p.Bounds.Max)
	desc := view.Desc{
		Camera: &p.Camera, Size: p.Size, Tile: p.getTile(), ResolutionScale: resolutionScale, Bounds: p.Bounds, PointSize: p.Settings.PointSize * p.PixelRatio,
		WorldToLight: mgl64.Rotate3DY(-mgl64.DegToRad(p.Settings.LightRotation)).Mul3(upRotation), SectionPlane: normal.Mul(-1).Vec4(offset),
	}
	if p.Model != nil {
		p.Model.UpdatePose(p.Pose, &p.Camera, desc.WorldToLight)
		desc.Bounds = p.Model.WorldBounds.Union(p.Model.Splats.ComputeBounds(p.Pose))
	}
	return view.New(desc)
}

// Quality contains the parameters that trade image quality for frame time.
type Quality struct {
	SampleCount     int     // per pixel; 0 disables multisampling
	MaxErrorPixels  float64 // maximum screen-space error of a LOD level, in output pixels
	ResolutionScale float64 // rendered pixels per output pixel, on each axis

	// IsStill is set for a still frame, which is rendered while the camera is stationary; any other frame is an
	// interactive frame. A still frame may use depth peeling, and refits the shadow cascades to the view.
	IsStill bool
	// OcclusionSampleCount, from 0 to MaxOcclusionSampleCount, is the number of environment directions that a still
	// frame accumulates for ambient occlusion. At 0, occlusion is approximated as in an interactive frame.
	OcclusionSampleCount int
	// IsCompileOnly makes Frame.Prepare skip CPU culling and triangle sorting, which Frame.StartPrograms does not need.
	IsCompileOnly bool
}

// Requirements lists the resources and constraints that the enabled passes impose on the frame and its caller.
type Requirements struct {
	TileMargin       int  // the width in pixels of the border outside a tile that any pass reads
	CoversBackground bool // a pass draws outside the model's screen bounds
	NeedsRadiance    bool // a pass reads the linear radiance attachment
	HasThinLines     bool // a pass draws lines that are one rendered pixel wide at every resolution
	// IsApproximate is set if a pass may only approximate its result in an interactive frame. A still frame is then
	// required, even if the interactive frame had full resolution and full detail.
	IsApproximate bool
}
