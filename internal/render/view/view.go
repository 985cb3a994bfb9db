// Package view converts a camera to the matrices and planes that culling and shading use. The eye position is
// subtracted in float64, so the GPU receives only camera-relative coordinates. Light space has its origin at the eye
// and the axes of the environment map. The package does not depend on OpenGL.
package view

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/scene"
)

// View is the main camera view, or the view of a shadow map. It is comparable.
type View struct {
	Size            image.Point // render target size, in pixels
	Eye             mgl64.Vec3
	Right, Up       mgl64.Vec3
	Forward         mgl64.Vec3
	IsOrthographic  bool
	Near, Far       float64
	PixelSize       float64 // world size of an output pixel: at depth 1, or at any depth if orthographic
	ResolutionScale float64 // rendered pixels per output pixel

	WorldToLight   mgl64.Mat3    // rotation from world axes to the environment's axes
	ViewProjection mgl64.Mat4    // maps camera-relative world coordinates to clip space
	FrustumPlanes  [4]mgl64.Vec4 // normalised side planes in camera-relative coordinates, positive inside
	SectionPlane   mgl64.Vec4    // in world coordinates, positive on the retained side; zero if disabled
}

// Desc describes the view of the main camera.
type Desc struct {
	Camera          *camera.Camera
	Size            image.Point     // size of the whole image, in output pixels
	Tile            image.Rectangle // the region of the image that is rendered
	ResolutionScale float64
	Bounds          scene.Box // determines the near and far planes
	PointSize       float64   // in output pixels
	WorldToLight    mgl64.Mat3
	SectionPlane    mgl64.Vec4
}

// New returns the view that desc describes.
func New(desc Desc) View {
	cam, tile := desc.Camera, desc.Tile
	right, up, back := cam.GetBasis()
	v := View{
		Size: image.Pt(int(math.Ceil(float64(tile.Dx())*desc.ResolutionScale)), int(math.Ceil(float64(tile.Dy())*desc.ResolutionScale))),
		Eye:  cam.Eye, Right: right, Up: up, Forward: back.Mul(-1), IsOrthographic: cam.Orthographic,
		PixelSize: cam.GetPixelSize(1) * cam.Height / float64(desc.Size.Y), ResolutionScale: desc.ResolutionScale,
		WorldToLight: desc.WorldToLight, SectionPlane: desc.SectionPlane,
	}
	v.Near, v.Far = cam.ComputeClipRange(desc.Bounds.Min, desc.Bounds.Max)
	// The second argument widens the culling planes by desc.PointSize pixels, so that a large point is not culled when
	// its centre is just outside the frustum.
	v.setProjection(ComputeTileMatrix(desc.Size, tile).Mul4(cam.GetProjection(v.Near, v.Far)), 1+2*desc.PointSize/float64(min(tile.Dx(), tile.Dy())))
	return v
}

func (v *View) setProjection(projection mgl64.Mat4, frustumScale float64) {
	v.ViewProjection = projection.Mul4(mgl64.Mat3FromRows(v.Right, v.Up, v.Forward.Mul(-1)).Mat4())
	for i := range v.FrustumPlanes {
		plane := v.ViewProjection.Row(3).Mul(frustumScale).Add(v.ViewProjection.Row(i / 2).Mul(float64(i%2*2 - 1)))
		v.FrustumPlanes[i] = plane.Mul(1 / plane.Vec3().Len())
	}
}

// ComputeTileMatrix returns the matrix that maps tile, within an image of the given size, to the whole of clip space.
func ComputeTileMatrix(size image.Point, tile image.Rectangle) mgl64.Mat4 {
	width, height := float64(tile.Dx()), float64(tile.Dy())
	translation := mgl64.Translate3D(float64(size.X-tile.Min.X-tile.Max.X)/width, float64(size.Y-tile.Min.Y-tile.Max.Y)/height, 0)
	return translation.Mul4(mgl64.Scale3D(float64(size.X)/width, float64(size.Y)/height, 1))
}

// StoreMatrixRows sets rows to the first three rows of worldToLight × translate(−origin) × world.
func StoreMatrixRows(rows *[3]mgl32.Vec4, world *mgl64.Mat4, origin *mgl64.Vec3, worldToLight *mgl64.Mat3) {
	x, y, z := world[12]-origin[0], world[13]-origin[1], world[14]-origin[2]
	for i := range rows {
		a, b, c := worldToLight[i], worldToLight[3+i], worldToLight[6+i]
		rows[i][0], rows[i][1] = float32(a*world[0]+b*world[1]+c*world[2]), float32(a*world[4]+b*world[5]+c*world[6])
		rows[i][2], rows[i][3] = float32(a*world[8]+b*world[9]+c*world[10]), float32(a*x+b*y+c*z)
	}
}

// ToLightDirection rotates a world-space direction into light space.
func (v *View) ToLightDirection(direction mgl64.Vec3) mgl32.Vec3 {
	return scene.ToFloat32(v.WorldToLight.Mul3x1(direction))
}

// ToLightPosition converts a world-space position to light space.
func (v *View) ToLightPosition(position mgl64.Vec3) mgl32.Vec3 {
	return v.ToLightDirection(position.Sub(v.Eye))
}

// GetRelativeSectionPlane returns SectionPlane in camera-relative coordinates.
func (v *View) GetRelativeSectionPlane() mgl64.Vec4 {
	return v.SectionPlane.Vec3().Vec4(v.SectionPlane.Dot(v.Eye.Vec4(1)))
}

// GetHomogeneousEye returns the eye in homogeneous camera-relative coordinates: the origin (w = 1) for a perspective
// view, or the direction towards the viewer (w = 0) for an orthographic view.
func (v *View) GetHomogeneousEye() mgl64.Vec4 {
	if v.IsOrthographic {
		return v.Forward.Mul(-1).Vec4(0)
	}
	return mgl64.Vec4{0, 0, 0, 1}
}

// ComputeLightToRelative returns the matrix from v's light space to world coordinates relative to origin.
func (v *View) ComputeLightToRelative(origin mgl64.Vec3) mgl64.Mat4 {
	return mgl64.Translate3D(v.Eye.Sub(origin).Elem()).Mul4(v.WorldToLight.Transpose().Mat4())
}

// ComputeTextureMatrix returns the matrix from the light space of source to v's texture coordinates and depth, from 0 to 1.
func (v *View) ComputeTextureMatrix(source *View) mgl64.Mat4 {
	bias := mgl64.Scale3D(0.5, 0.5, 0.5).Mul4(mgl64.Translate3D(1, 1, 1))
	return bias.Mul4(v.ViewProjection).Mul4(source.ComputeLightToRelative(v.Eye))
}

// TestSphere returns the view depth of a world-space sphere's centre. isVisible is false if the sphere is entirely
// outside a side plane of the frustum.
func (v *View) TestSphere(center *mgl64.Vec3, radius float64) (depth float64, isVisible bool) {
	x, y, z := center[0]-v.Eye[0], center[1]-v.Eye[1], center[2]-v.Eye[2]
	depth = v.Forward[0]*x + v.Forward[1]*y + v.Forward[2]*z
	for i := range v.FrustumPlanes {
		if plane := &v.FrustumPlanes[i]; !(plane[0]*x+plane[1]*y+plane[2]*z+plane[3] >= -radius) {
			return depth, false
		}
	}
	return depth, true
}

// GetPixelSize returns the world size of an output pixel at the given view depth.
func (v *View) GetPixelSize(depth float64) float64 {
	if v.IsOrthographic {
		return v.PixelSize
	}
	return v.PixelSize * max(depth, v.Near)
}

// ComputeScreenBounds returns a rectangle of the render target that contains the world-space box.
func (v *View) ComputeScreenBounds(box scene.Box) (rect image.Rectangle) {
	fullRect := image.Rectangle{Max: v.Size}
	for corner := range 8 {
		clip := v.ViewProjection.Mul4x1(GetCorner(box, corner).Sub(v.Eye).Vec4(1))
		if !(clip[3] > 0) {
			return fullRect
		}
		toPixel := func(axis, size int) int { return int(mgl64.Clamp(clip[axis]/clip[3]+1, 0, 2) / 2 * float64(size)) }
		x, y := toPixel(0, v.Size.X), toPixel(1, v.Size.Y)
		rect = rect.Union(image.Rect(x-1, y-1, x+2, y+2))
	}
	return rect.Intersect(fullRect)
}

// GetCorner returns one of the eight corners of box. Bit i of index selects the maximum on axis i.
func GetCorner(box scene.Box, index int) mgl64.Vec3 {
	extremes := [2]mgl64.Vec3{box.Min, box.Max}
	return mgl64.Vec3{extremes[index&1][0], extremes[index>>1&1][1], extremes[index>>2][2]}
}

// ToFloat32Mat4 converts m to float32.
func ToFloat32Mat4(m mgl64.Mat4) (converted mgl32.Mat4) {
	for i, value := range m {
		converted[i] = float32(value)
	}
	return converted
}

// ToFloat32Vec4 converts v to float32.
func ToFloat32Vec4(v mgl64.Vec4) mgl32.Vec4 { return scene.ToFloat32(v.Vec3()).Vec4(float32(v[3])) }
