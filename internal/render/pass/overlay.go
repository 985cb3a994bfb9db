package pass

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/view"
	"orbitviewer/internal/scene"
)

var (
	boneColor          = mgl32.Vec4{0.35, 0.85, 1, 1}
	overlayColor       = mgl32.Vec4{1, 0.82, 0.25, 1}
	auxiliaryLineColor = mgl32.Vec4{1, 0.93, 0.7, 1}
	haloColor          = mgl32.Vec4{0, 0, 0, 0.55} // a dark border that makes the overlay visible on a light surface
)

const markerSize = 5 // logical pixels

// getLineBatch returns the line batch, with its line width set to the given width in logical pixels.
func (f *Frame) getLineBatch(width float64) *lineBatch {
	f.lineBatch.view, f.lineBatch.width = &f.View, width*f.PixelRatio*f.ResolutionScale
	return &f.lineBatch
}

var overlayPass = Pass{
	Name: "overlay", DeclareRequirements: declareBackgroundCoverage,
	IsEnabled: func(p *Params) bool { return p.Settings.Bounds || p.Settings.Skeleton || !p.Overlay.IsEmpty() },
	Execute:   (*Frame).drawOverlays,
}

// drawOverlays draws the bounding box, the skeletons and the lines and points of f.Overlay.
func (f *Frame) drawOverlays() error {
	params := &f.Params
	if params.Settings.Bounds && !params.Bounds.IsEmpty() {
		f.addBoxLines(params.Bounds)
		f.flushLines(gpu.DepthLessEqual)
	}
	if params.Settings.Skeleton && params.Model != nil {
		f.addSkeletonLines()
	}
	if params.Overlay != nil {
		f.addOverlayGeometry(haloColor, haloColor, 2)
		f.addOverlayGeometry(overlayColor, auxiliaryLineColor, 0)
	}
	f.flushLines(gpu.DepthDisabled)
	return nil
}

// addOverlayGeometry adds the lines and points of f.Overlay, with their widths increased by extraWidth logical pixels.
func (f *Frame) addOverlayGeometry(color, auxiliaryColor mgl32.Vec4, extraWidth float64) {
	for _, line := range f.Overlay.Lines {
		if line.IsAuxiliary {
			f.getLineBatch(1+extraWidth).addLine(line.From, line.To, auxiliaryColor, auxiliaryColor)
		} else {
			f.getLineBatch(2+extraWidth).addLine(line.From, line.To, color, color)
		}
	}
	for _, point := range f.Overlay.Points {
		f.addPointMarker(point, markerSize+extraWidth, color)
	}
}

func (f *Frame) addBoxLines(box scene.Box) {
	color := f.getLineColor().Mul(0.7)
	for corner := range 8 {
		for axis := range 3 {
			if corner>>axis&1 == 0 {
				f.getLineBatch(1).addLine(view.GetCorner(box, corner), view.GetCorner(box, corner|1<<axis), color, color)
			}
		}
	}
}

func (f *Frame) addPointMarker(position mgl64.Vec3, size float64, color mgl32.Vec4) {
	right, _, _ := f.Camera.GetBasis()
	halfExtent := right.Mul(size / 2.0 * f.PixelRatio * f.View.GetPixelSize(f.Camera.GetDepth(position)))
	f.getLineBatch(size).addLine(position.Sub(halfExtent), position.Add(halfExtent), color, color)
}

func (f *Frame) addSkeletonLines() {
	pose := f.Pose
	f.nodeFlags = append(f.nodeFlags[:0], make([]bool, len(pose.WorldMatrices))...)
	for _, skin := range pose.Model.Skins {
		for _, joint := range skin.Joints {
			f.nodeFlags[joint] = pose.Visible[joint]
		}
	}
	for joint, isJoint := range f.nodeFlags {
		if !isJoint {
			continue
		}
		position := pose.WorldMatrices[joint].Col(3).Vec3()
		f.addPointMarker(position, markerSize, boneColor)
		if parent := pose.Model.Nodes[joint].Parent; parent != scene.None && f.nodeFlags[parent] {
			f.getLineBatch(2).addLine(pose.WorldMatrices[parent].Col(3).Vec3(), position, boneColor, boneColor.Mul(0.5))
		}
	}
}
