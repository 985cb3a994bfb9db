package render

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/platform/headless"
	"orbitviewer/internal/render/ibl"
	"orbitviewer/internal/render/pass"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
	"orbitviewer/internal/testutil/gltftest"
)

var allProfiles = []gpu.Profile{gpu.ProfileSoftware, gpu.ProfileHardware, gpu.ProfileBaseline}

// newTestRenderer returns a Renderer on a new headless context, and locks the test's goroutine to its OS thread.
func newTestRenderer(t *testing.T) *Renderer { return newProfileRenderer(t, gpu.ProfileAuto) }

func newProfileRenderer(t *testing.T, profile gpu.Profile) *Renderer {
	runtime.LockOSThread()
	context, err := headless.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(context.Close)
	device, err := gpu.Open(context.GetProcAddress, profile)
	if err != nil {
		t.Fatal(err)
	}
	r := New(device)
	r.SetEnvironment(ibl.NewFromPreset(settings.Studio))
	return r
}

// loadTestFrame loads a model with its LODs, and returns frame parameters whose camera is above and in front of the
// model.
func loadTestFrame(t *testing.T, r *Renderer, b *gltftest.Builder) FrameParams {
	return loadTestFrameWithLevels(t, r, b, nil)
}

// loadTestFrameWithLevels is like loadTestFrame, but calls selectLevels, if non-nil, before it uploads each texture.
func loadTestFrameWithLevels(t *testing.T, r *Renderer, b *gltftest.Builder, selectLevels func(*FrameParams)) FrameParams {
	return loadTestFile(t, r, b.Write(t, "model.glb"), selectLevels)
}

func loadTestFile(t *testing.T, r *Renderer, path string, selectLevels func(*FrameParams)) FrameParams {
	params := FrameParams{Params: pass.Params{Settings: settings.NewDefault(), Up: mgl64.Vec3{0, 1, 0}, Size: image.Pt(320, 240), PixelRatio: 1}}
	job := loader.Start(loader.Request{Path: path, LODMode: loader.LODsAndProxies, GetBlockSupport: func() imagefile.BlockSupport {
		return imagefile.BlockSupport{S3TC: r.context.Device.HasS3TC, BPTC: r.context.Device.HasBPTC}
	}})
	t.Cleanup(job.Close)
	for e := range job.Events {
		switch {
		case e.Err != nil:
			t.Fatal(e.Err)
		case e.Phase == loader.Opened:
			params.ModelInstance = ModelInstance{Pose: animation.NewPose(e.Model), Variant: scene.None}
		case e.Plan != nil:
			params.Model = r.NewModel(params.Pose.Model, e.Plan)
		case e.Batch != nil:
			r.UploadBatch(params.Model, e.Batch)
		case e.Texture != nil:
			if selectLevels != nil {
				selectLevels(&params)
			}
			r.UploadTexture(params.Model, e.Texture.Index, e.Texture.Pixels, e.Texture.Release)
		case e.Phase == loader.LODsBuilt:
			params.Model.MarkLODsBuilt()
		}
		for r.ProcessUploads(time.Now().Add(time.Millisecond)) {
		}
	}
	params.Bounds, params.Camera = params.Pose.ComputeBounds(scene.None), camera.Camera{ViewAngle: 0.7, Width: 320, Height: 240}
	orbitCamera(&params, 0.3)
	return params
}

func orbitCamera(params *FrameParams, azimuth float64) {
	center, offset := params.Bounds.GetCenter(), mgl64.Vec3{math.Sin(azimuth), 0.5, math.Cos(azimuth)}
	params.Camera.LookAt(center.Add(offset.Mul(2.6*params.Bounds.GetRadius())), center, params.Up)
}

func evaluateTorus(u, v float64) (position, normal []float32) {
	sinU, cosU := math.Sincos(2 * math.Pi * u)
	sinV, cosV := math.Sincos(2 * math.Pi * v)
	return []float32{float32((1 + 0.4*cosV) * cosU), float32(0.4 * sinV), float32((1 + 0.4*cosV) * sinU)},
		[]float32{float32(cosV * cosU), float32(sinV), float32(cosV * sinU)}
}

// newTorusPrimitive returns a torus of 2n² triangles.
func newTorusPrimitive(b *gltftest.Builder, n int) gltftest.Object {
	var positions, normals []float32
	var indices []uint32
	for i := range n * n {
		position, normal := evaluateTorus(float64(i/n)/float64(n), float64(i%n)/float64(n))
		getIndex := func(du, dv int) uint32 { return uint32((i/n+du)%n*n + (i+dv)%n) }
		positions, normals = append(positions, position...), append(normals, normal...)
		indices = append(indices, getIndex(0, 0), getIndex(0, 1), getIndex(1, 0), getIndex(1, 0), getIndex(0, 1), getIndex(1, 1))
	}
	return b.NewPrimitive(positions...).WithAttribute("NORMAL", b.AddFloats("VEC3", normals...)).With("indices", b.AddIndices(indices...))
}

func buildDenseModel() *gltftest.Builder {
	b := gltftest.New()
	b.AddMeshNode(newTorusPrimitive(b, 400))
	return b
}

func buildPointCloudModel() *gltftest.Builder {
	b, random := gltftest.New(), rand.New(rand.NewPCG(1, 2))
	var positions, colors []float32
	for range 400_000 {
		position, normal := evaluateTorus(random.Float64(), random.Float64())
		positions, colors = append(positions, position...), append(colors, normal[0]/2+0.5, normal[1]/2+0.5, random.Float32()/8)
	}
	b.AddMeshNode(b.NewPrimitive(positions...).WithAttribute("COLOR_0", b.AddFloats("VEC3", colors...)).With("mode", 0))
	return b
}

// buildScatteredModel returns a model with 400 small tori, half of them mirrored. If sharesMesh is set, they reference
// one mesh and are drawn with instancing. Otherwise each has its own mesh, and the loader merges the meshes into shared
// buffers.
func buildScatteredModel(sharesMesh bool) *gltftest.Builder {
	b, random := gltftest.New(), rand.New(rand.NewPCG(3, 4))
	primitive := newTorusPrimitive(b, 20)
	mesh := b.AddMesh(primitive)
	for i := range 400 {
		if !sharesMesh {
			mesh = b.AddMesh(primitive)
		}
		b.AddNode(`{"mesh":%d,"translation":[%g,%g,%g],"scale":[%d,1,1]}`, mesh, 30*random.Float64(), 20*random.Float64(), 30*random.Float64(), i%2*2-1)
	}
	return b
}

// buildTransparentModel returns a model with an opaque torus, a blended cube and a transmissive cube.
func buildTransparentModel() *gltftest.Builder {
	b := gltftest.New()
	b.AddMeshNode(newTorusPrimitive(b, 40))
	for i, material := range []string{
		`{"alphaMode":"BLEND","doubleSided":true,"pbrMetallicRoughness":{"baseColorFactor":[1,0,0,0.5]}}`,
		`{"pbrMetallicRoughness":{"metallicFactor":0,"roughnessFactor":0},"extensions":{"KHR_materials_transmission":{"transmissionFactor":1}}}`,
	} {
		b.AddNode(`{"mesh":%d,"translation":[0,%d,1]}`, b.AddMesh(b.NewCube().With("material", b.AddMaterial("%s", material))), i)
	}
	return b
}

var modelBuilders = map[string]func() *gltftest.Builder{
	"dense": buildDenseModel, "point cloud": buildPointCloudModel, "transparent": buildTransparentModel,
	"instanced": func() *gltftest.Builder { return buildScatteredModel(true) },
	"merged":    func() *gltftest.Builder { return buildScatteredModel(false) },
}

func renderTestImage(t *testing.T, offscreen *OffscreenRenderer, params FrameParams) *image.NRGBA {
	img, err := offscreen.RenderImage(params)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// renderAtQuality renders one complete frame at quality, without time slicing, and displays it in viewport.
func renderAtQuality(t *testing.T, viewport *Viewport, params *FrameParams, quality frameQuality) {
	image, _ := viewport.renderer.compositor.renderFrame(params, quality, nil)
	viewport.showImage(image)
	if err := viewport.renderer.TakeError(); err != nil {
		t.Fatal(err)
	}
}

// updateUntilComplete calls viewport.Update until no work is pending, and returns the displayed image.
func updateUntilComplete(t *testing.T, viewport *Viewport, params *FrameParams) *image.NRGBA {
	for isFirst := true; isFirst || !viewport.IsComplete(); isFirst = false {
		if _, err := viewport.Update(params, false); err != nil {
			t.Fatal(err)
		}
	}
	return viewport.ReadImage()
}

// getPixelAt returns the pixel that shows a world-space point.
func getPixelAt(img *image.NRGBA, params *FrameParams, point mgl64.Vec3) color.NRGBA {
	x, y, _ := params.Camera.Project(point)
	return img.NRGBAAt(int(x), int(y))
}

func assertColor(t *testing.T, label string, actual, expected color.NRGBA, tolerance int) {
	t.Helper()
	toImage := func(c color.NRGBA) *image.NRGBA { return &image.NRGBA{Pix: []byte{c.R, c.G, c.B, c.A}} }
	if computeMismatchRatio(toImage(actual), toImage(expected), tolerance) > 0 {
		t.Errorf("%s: colour = %v, expected %v within %d", label, actual, expected, tolerance)
	}
}

// computeMismatchRatio returns the fraction of pixels in which a channel of a and b differs by more than tolerance.
func computeMismatchRatio(a, b *image.NRGBA, tolerance int) float64 {
	mismatchCount := 0
	for i := 0; i < len(a.Pix); i += 4 {
		for channel := range 4 {
			if difference := int(a.Pix[i+channel]) - int(b.Pix[i+channel]); max(difference, -difference) > tolerance {
				mismatchCount++
				break
			}
		}
	}
	return float64(mismatchCount) / float64(len(a.Pix)/4)
}
