package pass

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/srgb"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/render/view"
)

// cameraBlock and frameBlock are the uniform blocks of frame.glsl.
type cameraBlock struct {
	viewProjection            mgl32.Mat4
	eye, sectionPlane, anchor mgl32.Vec4
}

type frameBlock struct {
	clipToDirection, worldToLight                             mgl32.Mat4
	irradiance                                                [9]mgl32.Vec4
	backgroundRadiance                                        mgl32.Vec4
	exposure, lightIntensity, pixelRatio, transmissionLODBias float32
	sampleOffsets                                             [2]mgl32.Vec4
	lightGridBlock
	volumeBlock
	cacheBlock
}

// uniformBuffer is a uniform buffer that contains one Block. Each upload orphans the previous storage.
type uniformBuffer[Block any] struct {
	buffer gpu.Buffer
	data   []Block // length 1; a separate allocation, since cgo rejects memory that contains Go pointers
}

func (u *uniformBuffer[Block]) uploadBlock(device *gpu.Device, binding int, block Block) {
	u.data = append(u.data[:0], block)
	device.StreamBuffer(&u.buffer, memory.ToBytes(u.data))
	device.BindUniformBlock(binding, u.buffer, 0, len(memory.ToBytes(u.data)))
}

type uniformBuffers struct {
	camera uniformBuffer[cameraBlock]
	frame  uniformBuffer[frameBlock]
	splats uniformBuffer[splatBlock]
}

// bindCamera uploads and binds the camera uniform block for v. The block is in light space, which has its origin at the
// eye and the axes of the environment map.
func (f *Frame) bindCamera(v *view.View) {
	eye, plane := v.GetHomogeneousEye(), v.GetRelativeSectionPlane()
	block := cameraBlock{
		viewProjection: view.ToFloat32Mat4(v.ViewProjection.Mul4(v.WorldToLight.Transpose().Mat4())),
		eye:            v.ToLightDirection(eye.Vec3()).Vec4(float32(eye[3])),
		sectionPlane:   v.ToLightDirection(plane.Vec3()).Vec4(float32(plane[3])),
	}
	if f.Model != nil {
		block.anchor = v.ToLightPosition(f.Model.Anchor).Vec4(1)
	}
	f.uniforms.camera.uploadBlock(f.device, program.CameraBinding, block)
}

// bindFrameResources uploads a frameBlock, and binds it and the lighting textures. f.target must be the current render
// target.
func (f *Frame) bindFrameResources() {
	c, v, s := f.context, &f.View, &f.Settings
	tanHalfAngle := math.Tan(f.Camera.ViewAngle / 2)
	toDirection := mgl64.Mat4FromCols(v.Right.Mul(tanHalfAngle*f.Camera.GetAspectRatio()).Vec4(0), v.Up.Mul(tanHalfAngle).Vec4(0), mgl64.Vec4{}, v.Forward.Vec4(0))
	block := frameBlock{
		clipToDirection: view.ToFloat32Mat4(v.WorldToLight.Mat4().Mul4(toDirection).Mul4(view.ComputeTileMatrix(f.Size, f.getTile()).Inv())),
		worldToLight:    view.ToFloat32Mat4(v.WorldToLight.Mat4()),
		exposure:        float32(s.Exposure), lightIntensity: float32(s.LightIntensity), pixelRatio: float32(f.PixelRatio * f.ResolutionScale),
		transmissionLODBias: float32(math.Log2(float64(f.Size.Y) * min(f.ResolutionScale, 1) / 1024)),
	}
	for i, term := range c.Environment.Irradiance {
		block.irradiance[i] = term.Mul(block.lightIntensity).Vec4(0)
	}
	for channel := 0; channel < 3 && !s.Transparent; channel++ {
		block.backgroundRadiance[channel] = float32(srgb.Decode(s.Background[channel]) / max(s.Exposure, 1e-6))
	}
	for sample := 0; sample < f.SampleCount && f.IsStill; sample++ {
		x, y := f.device.GetSamplePosition(sample)
		block.sampleOffsets[0][sample], block.sampleOffsets[1][sample] = x-0.5, y-0.5
	}
	if f.style.HasLights {
		block.lightGridBlock = f.lights.bindTable(f)
	}
	if f.style.HasOcclusion {
		block.volumeBlock, block.cacheBlock = f.Model.ambientField.bindVolume(f), f.Model.occlusionCache.bindResult(f)
	}
	f.uniforms.frame.uploadBlock(f.device, program.FrameBinding, block)
	f.device.BindTexture(program.SpecularMapUnit, c.SpecularMap, c.BilinearSampler)
	f.device.BindTexture(program.BRDFLUTUnit, c.BRDFLUT, c.BilinearSampler)
}
