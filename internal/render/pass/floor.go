package pass

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/scene"
)

// floorPlane is the plane below a model on which the grid and the floor shadow are drawn.
type floorPlane struct {
	center mgl64.Vec3
	axes   [2]int  // indices of the two world axes in the plane
	radius float64 // half the diagonal of the bounds projected onto the plane; at least half the bounding radius
}

func newFloorPlane(bounds scene.Box, up mgl64.Vec3) floorPlane {
	floor, size := floorPlane{center: bounds.GetCenter()}, bounds.GetSize()
	for axis, component := range up {
		if math.Abs(component) > 0.5 {
			// The offset avoids z-fighting with a flat base.
			floor.center[axis] -= component * (size[axis]/2 + 1e-3*bounds.GetRadius())
			floor.axes = [2]int{(axis + 1) % 3, (axis + 2) % 3}
		}
	}
	floor.radius = max(math.Hypot(size[floor.axes[0]], size[floor.axes[1]])/2, bounds.GetRadius()/2)
	return floor
}

// getQuad returns a corner and two edges of the square that receives shadows. firstEdge × secondEdge is parallel to the
// up vector.
func (p *floorPlane) getQuad(up mgl64.Vec3) (corner, firstEdge, secondEdge mgl64.Vec3) {
	const sideInRadii = 4
	firstEdge[p.axes[0]] = sideInRadii * p.radius
	secondEdge = up.Cross(firstEdge)
	return p.center.Sub(firstEdge.Add(secondEdge).Mul(0.5)), firstEdge, secondEdge
}

// getFloorUniforms returns the floor's corner, two edges and normal in light space, which has its origin at the eye and
// the axes of the environment map.
func (f *Frame) getFloorUniforms(floor floorPlane) [4]mgl32.Vec4 {
	corner, firstEdge, secondEdge := floor.getQuad(f.Up)
	v := &f.View
	return [...]mgl32.Vec4{v.ToLightPosition(corner).Vec4(1), v.ToLightDirection(firstEdge).Vec4(0), v.ToLightDirection(secondEdge).Vec4(0), v.ToLightDirection(f.Up).Vec4(0)}
}

func hasFloorShadow(p *Params) bool { return p.Model != nil && p.Settings.FloorShadow && p.hasFloor() }

var floorShadowPass = Pass{
	Name: "floor shadow",
	// The cached shadow texture is updated only while canSampleEnvironment is true. Without that condition, this pass
	// would draw a stale shadow, for example when every node is hidden.
	IsEnabled:           func(p *Params) bool { return hasFloorShadow(p) && canSampleEnvironment(p) },
	DeclareRequirements: declareBackgroundCoverage,
	Execute: func(f *Frame) error {
		field := &f.Model.ambientField.current
		if !field.floor.IsAllocated() || field.key.up != f.Up {
			return nil
		}
		key := program.PassKey{Vertex: "floor", Fragment: "floor", WritesRadiance: f.style.WritesRadiance, HasShadows: f.style.HasShadows}
		pipeline := gpu.Pipeline{Cull: gpu.CullBack, DepthTest: gpu.DepthLessEqual, Blend: gpu.BlendOver, DepthClamp: true}
		f.device.BindTexture(0, field.floor, f.context.BilinearSampler)
		if uniforms := f.getFloorUniforms(field.key.floor); f.setPassProgram(key, pipeline, uniforms[:]...) {
			f.device.DrawProcedural(6)
		}
		return f.reportPixelWork(f.View.Size)
	},
}
