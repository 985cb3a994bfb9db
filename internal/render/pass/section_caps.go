package pass

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/geometry/topology"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/drawlist"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/render/view"
	"orbitviewer/internal/scene"
)

// sectionCapPass completes the section caps. A cap is a back face that the section plane exposes, shaded as the cut
// surface. If the eye is on the clipped side of the plane, this pass writes the plane's depth at the caps, so that they
// occlude later draws inside the model. It also clears the stencil mask of the caps.
var sectionCapPass = Pass{
	Name: "section caps",
	IsEnabled: func(p *Params) bool {
		return p.Model != nil && p.Settings.Section && p.Settings.View != settings.Wireframe
	},
	Execute: func(f *Frame) error {
		plane := f.View.GetRelativeSectionPlane()
		pipeline := gpu.Pipeline{DepthTest: gpu.DepthAlways, DepthClamp: true, Blend: gpu.BlendOver, Stencil: gpu.StencilClearMarked}
		var depthPlane mgl32.Vec4
		if clip := f.View.ViewProjection.Inv().Transpose().Mul4x1(plane); f.isEyeOnClippedSide() {
			// The depth offset moves the cap behind lines that are coplanar with the section plane.
			const offset = 1e-4
			pipeline.DepthWrite, depthPlane = true, view.ToFloat32Vec4(mgl64.Vec4{clip[0], clip[1], clip[3] - offset*clip[2]}.Mul(-1/clip[2]))
		}
		f.drawFullscreen(program.PassKey{Vertex: "plane", Fragment: "transparent", WritesRadiance: f.style.WritesRadiance}, pipeline, depthPlane)
		return nil
	},
}

func (f *Frame) isEyeOnClippedSide() bool {
	return f.View.GetRelativeSectionPlane().Dot(f.View.GetHomogeneousEye()) < 0
}

// submitSectionedSurfaces draws the opaque fragments. It leaves the stencil mask set where a back face is visible; the surface
// shader draws such a face as a cap.
func (f *Frame) submitSectionedSurfaces(list *drawlist.List, s *drawlist.Submission) error {
	if f.isEyeOnClippedSide() {
		if err := f.drawBackFacesInsideSolids(list, *s); err != nil {
			return err
		}
	}
	s.Pipeline.Stencil = gpu.StencilClear
	if err := submitQueues(list, s, drawlist.BlendedQueue, drawlist.MaskedQueue); err != nil {
		return err
	}
	s.Pipeline.Stencil = gpu.StencilMarkBackFaces
	return submitQueues(list, s, drawlist.OpaqueQueue)
}

// drawBackFacesInsideSolids draws the back faces at the pixels where the section plane is inside a watertight mesh, and
// moves them towards the eye. Without that offset they would z-fight with the front faces of touching parts, such as a
// bolt in its hole. At other pixels the offset would move the far side of a thin wall in front of its near side.
func (f *Frame) drawBackFacesInsideSolids(list *drawlist.List, backFaces drawlist.Submission) error {
	// The offset is this fraction of a vertex's distance from the eye or, in an orthographic view, of the distance from
	// the eye to the camera target.
	const offsetFraction = 0.01
	windingSubmission := f.newSubmission(program.ModeFlat) // the default colour is transparent, so only the stencil buffer changes
	windingSubmission.Pipeline, windingSubmission.TrianglesOnly = gpu.Pipeline{Blend: gpu.BlendOver, Stencil: gpu.StencilCountWinding}, true
	desc := f.newListDesc(&f.View)
	desc.NodeFilter = f.filterClosedNodes(desc.NodeFilter)
	if !slices.Contains(desc.NodeFilter, true) {
		return nil
	}
	f.auxiliaryList.Build(desc)
	if err := submitQueues(&f.auxiliaryList, &windingSubmission, drawlist.OpaqueQueue); err != nil {
		return err
	}
	offset := offsetFraction * f.View.ViewProjection.Mul4x1(f.View.GetHomogeneousEye()).Z()
	if f.View.IsOrthographic {
		offset *= f.Camera.GetDistance()
	}
	backFaces.Pipeline.Stencil, backFaces.ClipZOffset = gpu.StencilMarkNonzero, float32(offset)
	backFaces.TrianglesOnly, backFaces.BackFacesOnly = true, true
	return submitQueues(list, &backFaces, drawlist.OpaqueQueue)
}

// filterClosedNodes returns, by node index, whether the node is drawn and the opaque primitives of its mesh form a
// watertight surface. nodeFilter flags the drawn nodes; nil selects all visible nodes.
func (f *Frame) filterClosedNodes(nodeFilter []bool) []bool {
	model, source := f.Model, f.Pose.Model
	if model.isMeshClosed == nil {
		model.isMeshClosed = make([]bool, len(source.Meshes))
		parallel.ForEach(len(source.Meshes), func(i int) {
			isTransparent := func(p *scene.Primitive) bool { return !source.Materials[p.Material].IsOpaque() }
			model.isMeshClosed[i] = topology.IsClosed(slices.DeleteFunc(slices.Clone(source.Meshes[i].Primitives), isTransparent))
		})
	}
	if nodeFilter == nil {
		nodeFilter = f.Pose.Visible
	}
	f.nodeFlags = f.nodeFlags[:0]
	for i := range source.Nodes {
		mesh := source.Nodes[i].Mesh
		f.nodeFlags = append(f.nodeFlags, mesh != scene.None && model.isMeshClosed[mesh] && nodeFilter[i])
	}
	return f.nodeFlags
}
