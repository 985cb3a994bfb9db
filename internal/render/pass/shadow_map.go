package pass

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/drawlist"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/render/settings"
)

// casterKey identifies the geometry that casts shadows.
type casterKey struct {
	geometryVersion, poseVersion uint64
	hasAllLODs                   bool // Model.HasAllLODs; also implies that the textures for alpha testing are loaded
	variant                      int
	view                         settings.View
	sectionPlane                 mgl64.Vec4
	xRayFilter                   xRayFilterKey
}

func (f *Frame) getCasterKey() casterKey {
	return casterKey{f.Model.GeometryVersion, f.Pose.Version, f.Model.HasAllLODs, f.Variant, f.Settings.View, f.View.SectionPlane, f.getXRayFilterKey()}
}

// shadowMapDesc describes the atlas region and the render options of one shadow map.
type shadowMapDesc struct {
	atlas              gpu.Texture
	rect               image.Rectangle
	maxErrorTexels     float64
	maxEnclosureRadius float64 // an object that surrounds the light casts no shadow if its radius is below this value
	ditherOffset       float32 // 0 to 1; shifts the dither thresholds of translucent casters
	clampsDepth        bool    // casters in front of the near plane are depth-clamped instead of clipped
}

// renderShadowMap renders the model's depth from f.auxiliaryView, and returns the number of indices drawn.
func (f *Frame) renderShadowMap(desc shadowMapDesc) (indexCount int, err error) {
	listDesc := f.newListDesc(&f.auxiliaryView)
	listDesc.PointSize, listDesc.MaxErrorPixels, listDesc.MaxEnclosureRadius = 1, desc.maxErrorTexels, desc.maxEnclosureRadius
	listDesc.IsTwoSided, listDesc.UsesSoftCull = true, f.device.IsSoftware
	f.auxiliaryList.Build(listDesc)
	f.device.BeginPass(gpu.PassDesc{
		Target: gpu.NewRenderTarget(gpu.Texture{}, desc.atlas), Viewport: desc.rect, Scissor: desc.rect, ClearsDepth: true, ClearDepth: 1,
	})
	f.bindCamera(&f.auxiliaryView)
	s := f.newSubmission(program.ModeShadow)
	s.Parameter, s.Pipeline.DepthClamp = mgl32.Vec4{desc.ditherOffset}, desc.clampsDepth
	if err = f.auxiliaryList.Submit(f.auxiliaryList.Draws, &s); err == nil {
		err = f.reportPixelWork(desc.rect.Size().Div(2))
	}
	return drawlist.CountIndices(f.auxiliaryList.Draws), err
}

// getAtlasTile returns the rectangle of the tile at index, in a row-major atlas with columnCount columns.
func getAtlasTile(index, columnCount, tileSize int) image.Rectangle {
	origin := image.Pt(index%columnCount, index/columnCount).Mul(tileSize)
	return image.Rectangle{Min: origin, Max: origin.Add(image.Pt(tileSize, tileSize))}
}
