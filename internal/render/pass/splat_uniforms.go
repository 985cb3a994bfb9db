package pass

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/render/splatsort"
	"orbitviewer/internal/render/view"
	"orbitviewer/internal/scene"
)

const (
	// splatFilterVariance is the variance, in squared pixels, of the low-pass filter that splats are trained with
	// (Kerbl et al., 2023).
	splatFilterVariance = 0.3
	// A splat is omitted if its projected LOD radius is below splatLODRadiusRatio × Quality.MaxErrorPixels pixels.
	splatLODRadiusRatio = 0.7
	// splatLODBlurRatio converts Quality.MaxErrorPixels to the standard deviation of the LOD blur. The blur enlarges
	// the remaining splats to cover the area of the omitted splats.
	splatLODBlurRatio = 0.5
)

// splatBlock is the uniform block of splat/records.glsl.
type splatBlock struct {
	viewToClip                            mgl32.Mat4
	frustum, sectionPlane, viewport       mgl32.Vec4
	lodEye                                mgl32.Vec3
	lodVariance                           float32
	lodThreshold                          mgl32.Vec2
	filterVariance, trainedFilterVariance float32
	nearDepth, perspective                float32
	instanceCount, splatCount             uint32
	firstInstance                         splatInstanceRecord
}

// splatInstanceRecord is an entry of the buffer texture splatInstances in splat/records.glsl.
type splatInstanceRecord struct {
	toView                        [3]mgl32.Vec4
	firstIndex, firstTexel, flags uint32
	scale                         float32
}

func (f *Frame) newSortRequest() sortRequest {
	const marginPixels = 12 // frustum margin, since the low-pass filter and the LOD blur enlarge the splats
	v := &f.View
	request := sortRequest{
		eye: v.Eye, worldToView: mgl64.Mat3FromRows(v.Right, v.Up, v.Forward), pose: f.Pose, poseVersion: f.Pose.Version, near: v.Near, sectionPlane: v.SectionPlane,
	}
	if f.Model.Splats.HasLODs {
		request.maxErrorPixels = f.MaxErrorPixels
	}
	halfSize := mgl32.Vec2{float32(f.Size.X)/2 + marginPixels, float32(f.Size.Y)/2 + marginPixels}.Mul(float32(v.PixelSize))
	lodRadius := float32(splatLODRadiusRatio * request.maxErrorPixels * v.PixelSize)
	if v.IsOrthographic {
		request.View = splatsort.View{FrustumOffset: halfSize, LODOffset: lodRadius * lodRadius}
	} else {
		request.View = splatsort.View{IsPerspective: true, FrustumSlope: halfSize, LODSlope: lodRadius * lodRadius}
	}
	return request
}

// updateSplatInstances computes each splat instance's flags and its transform to the view space of request. It uploads
// them only if there are several instances, since the uniform block contains the first instance.
func (f *Frame) updateSplatInstances(request *sortRequest) {
	state := &f.Model.splats
	state.instanceRecords, state.visibleInstances, state.hasSelection = state.instanceRecords[:0], state.visibleInstances[:0], false
	for i := range f.Model.Splats.Instances {
		inst := &f.Model.Splats.Instances[i]
		world, isVisible := inst.GetWorldTransform(f.Pose)
		cloud, isSelected := inst.Cloud.Splats, isVisible && f.Selection.ContainsSelfOrAncestor(int(inst.Node))
		record := splatInstanceRecord{
			firstIndex: uint32(inst.FirstIndex), firstTexel: uint32(inst.FirstTexel), flags: uint32(cloud.Degree), scale: float32(mgl64.ExtractMaxScale(world)),
		}
		for bit, isSet := range [...]bool{isVisible, isSelected, cloud.IsAntialiased, cloud.IsLinear, f.Settings.XRay && !isSelected} {
			if isSet {
				record.flags |= 4 << bit // the two lowest bits store the spherical harmonics degree
			}
		}
		view.StoreMatrixRows(&record.toView, &world, &request.eye, &request.worldToView)
		if state.instanceRecords, state.hasSelection = append(state.instanceRecords, record), state.hasSelection || isSelected; isVisible {
			state.visibleInstances = append(state.visibleInstances, splatsort.Instance{Cloud: inst.Cloud, ToView: record.toView, Scale: record.scale, FirstIndex: record.firstIndex})
		}
	}
	if len(state.instanceRecords) > 1 {
		state.instanceTable.streamData(f.device, memory.ToBytes(state.instanceRecords), 4)
	}
}

// bindSplatBlock uploads and binds the Splats uniform block. viewRequest describes the current view. orderRequest is
// the possibly older request that produced the current draw order, and supplies the LOD parameters.
func (f *Frame) bindSplatBlock(viewRequest, orderRequest *sortRequest) {
	v, scale := &f.View, f.ResolutionScale
	viewToClip, plane := v.ViewProjection.Mul4(viewRequest.worldToView.Transpose().Mat4()), v.GetRelativeSectionPlane()
	pixelSize, blur := mgl64.Vec2{2 / float64(v.Size.X), 2 / float64(v.Size.Y)}, splatLODBlurRatio*orderRequest.maxErrorPixels*scale
	block := splatBlock{
		viewToClip:   view.ToFloat32Mat4(viewToClip),
		frustum:      viewRequest.FrustumSlope.Vec4(viewRequest.FrustumOffset.Elem()),
		sectionPlane: view.ToFloat32Vec4(viewRequest.worldToView.Mul3x1(plane.Vec3()).Vec4(plane[3])),
		viewport:     view.ToFloat32Vec4(pixelSize.Vec4(viewToClip.At(0, 0)/pixelSize[0], viewToClip.At(1, 1)/pixelSize[1])),
		lodEye:       scene.ToFloat32(viewRequest.worldToView.Mul3x1(orderRequest.eye.Sub(viewRequest.eye))),
		lodVariance:  float32(blur * blur), lodThreshold: mgl32.Vec2{orderRequest.LODSlope, orderRequest.LODOffset},
		filterVariance: float32(splatFilterVariance * max(scale*scale, 1)), trainedFilterVariance: float32(splatFilterVariance * scale * scale),
		nearDepth:     float32(v.Near),
		instanceCount: uint32(len(f.Model.Splats.Instances)), splatCount: uint32(f.Model.Splats.SplatCount), firstInstance: f.Model.splats.instanceRecords[0],
	}
	if viewRequest.IsPerspective {
		block.perspective = 1
	}
	f.uniforms.splats.uploadBlock(f.device, program.SplatsBinding, block)
}
