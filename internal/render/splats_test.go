package render

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/testutil/gltftest"
)

func generateSplats(count, degree int, scale float32) []gltftest.Splat {
	random, splats := rand.New(rand.NewPCG(uint64(count), 1)), make([]gltftest.Splat, count)
	for i := range splats {
		s := &splats[i]
		position, _ := evaluateTorus(random.Float64(), random.Float64())
		s.Position, s.Opacity, s.Harmonics = [3]float32(position), 0.3+0.7*random.Float32(), make([][3]float32, scene.CountHarmonics(degree))
		for axis := range 3 {
			s.Scale[axis], s.Color[axis] = scale*(0.2+random.Float32()), 0.2+0.5*random.Float32()
			for j := range s.Harmonics {
				s.Harmonics[j][axis] = 0.3 * (random.Float32() - 0.5)
			}
		}
		for j := range s.Rotation {
			s.Rotation[j] = float32(random.NormFloat64())
		}
	}
	return splats
}

func buildSplatModel(splats ...gltftest.Splat) *gltftest.Builder {
	b := gltftest.New()
	b.AddMeshNode(b.NewSplats(splats...))
	return b
}

// evaluateHarmonic returns a real spherical harmonic with the Condon-Shortley phase, from the Legendre recurrence.
func evaluateHarmonic(degree, order int, direction mgl64.Vec3) float64 {
	m, z := max(order, -order), direction[2]
	previous, legendre := 0.0, 1.0
	for i := 1; i <= m; i++ {
		legendre *= -float64(2*i-1) * math.Sqrt(1-z*z)
	}
	for l := m + 1; l <= degree; l++ {
		previous, legendre = legendre, (float64(2*l-1)*z*legendre-float64(l+m-1)*previous)/float64(l-m)
	}
	value := legendre * math.Sqrt(float64(2*degree+1)/(4*math.Pi)*math.Gamma(float64(degree-m+1))/math.Gamma(float64(degree+m+1)))
	sine, cosine := math.Sincos(float64(m) * math.Atan2(direction[1], direction[0]))
	return value * map[int]float64{-1: math.Sqrt2 * sine, 0: 1, 1: math.Sqrt2 * cosine}[cmp.Compare(order, 0)]
}

// projectedSplat is a splat in pixel coordinates, with the origin at the top left.
type projectedSplat struct {
	center            mgl64.Vec2
	inverseCovariance mgl64.Mat2
	color             mgl64.Vec3
	opacity, sortKey  float64
}

// projectSplat returns the screen-space projection of s that KHR_gaussian_splatting specifies. It uses float64, and
// approximates the Jacobian by finite differences.
func projectSplat(params *FrameParams, world mgl64.Mat4, s *gltftest.Splat) projectedSplat {
	toPixel := func(local mgl64.Vec3) mgl64.Vec2 {
		x, y, _ := params.Camera.Project(scene.TransformPoint(&world, local))
		return mgl64.Vec2{x, y}
	}
	const step = 1e-5
	position, covariance := scene.ToFloat64(s.Position), mgl64.Ident2().Mul(0.3)
	rotation := mgl64.Quat{W: float64(s.Rotation[3]), V: scene.ToFloat64([3]float32(s.Rotation[:]))}.Normalize().Mat4()
	for axis, scale := range s.Scale {
		derivative := toPixel(position.Add(rotation.Col(axis).Vec3().Mul(step * float64(scale)))).Sub(toPixel(position)).Mul(1 / step)
		covariance = covariance.Add(derivative.OuterProd2(derivative))
	}
	direction := scene.TransformPoint(&world, position).Sub(params.Camera.Eye)
	projected := projectedSplat{toPixel(position), covariance.Inv(), scene.ToFloat64(s.Color), float64(s.Opacity), direction.Len()}
	if params.Camera.Orthographic {
		forward := params.Camera.Target.Sub(params.Camera.Eye)
		projected.sortKey, direction = direction.Dot(forward), forward
	}
	for i, coefficient := range s.Harmonics {
		degree := int(math.Sqrt(float64(i + 1)))
		basis := evaluateHarmonic(degree, i+1-degree*(degree+1), world.Mat3().Inv().Mul3x1(direction).Normalize())
		projected.color = projected.color.Add(scene.ToFloat64(coefficient).Mul(basis))
	}
	for channel, value := range projected.color {
		projected.color[channel] = max(value, 0) // matches the clamp that is applied when splats are trained
	}
	return projected
}

func rasterizeSplats(size image.Point, splats []projectedSplat) *image.NRGBA {
	slices.SortFunc(splats, func(a, b projectedSplat) int { return cmp.Compare(b.sortKey, a.sortKey) })
	img := image.NewNRGBA(image.Rectangle{Max: size})
	for pixel := range size.X * size.Y {
		var sum mgl64.Vec3
		for i := range splats {
			s := &splats[i]
			offset := mgl64.Vec2{float64(pixel%size.X) + 0.5, float64(pixel/size.X) + 0.5}.Sub(s.center)
			if squaredDistance := offset.Dot(s.inverseCovariance.Mul2x1(offset)); squaredDistance <= 9 {
				sum = sum.Add(s.color.Sub(sum).Mul(s.opacity * math.Exp(-squaredDistance/2)))
			}
		}
		for channel, value := range sum.Vec4(1) {
			img.Pix[4*pixel+channel] = uint8(255*mgl64.Clamp(value, 0, 1) + 0.5)
		}
	}
	return img
}

func TestSplatsMatchAReferenceRasterizer(t *testing.T) {
	// The three splat clouds overlap, so their splats are interleaved in depth order. The first cloud has two instances,
	// one of them mirrored.
	clouds, b := [][]gltftest.Splat{generateSplats(60, 3, 0.12), generateSplats(50, 1, 0.01), generateSplats(40, 0, 0.1)}, gltftest.New()
	for _, cloud := range clouds {
		b.AddMeshNode(b.NewSplats(cloud...))
	}
	b.AddNode(`{"mesh": 0, "rotation": [0.48, 0.6, 0, 0.64], "scale": [-0.7, 0.7, 0.7], "translation": [0.2, 0, 0]}`)
	for _, profile := range allProfiles {
		r := newProfileRenderer(t, profile)
		params, offscreen := loadTestFrame(t, r, b), r.NewOffscreenRenderer()
		params.Settings.Background, params.Settings.Exposure, params.Settings.FloorShadow = mgl64.Vec3{}, 3, true
		for _, params.Camera.Orthographic = range []bool{false, true} {
			var projected []projectedSplat
			for node, world := range params.Pose.WorldMatrices {
				for _, s := range clouds[params.Pose.Model.Nodes[node].Mesh] {
					projected = append(projected, projectSplat(&params, world, &s))
				}
			}
			expected := rasterizeSplats(params.Size, projected)
			for _, offscreen.tileSize = range []int{4096, 128} {
				if ratio := computeMismatchRatio(renderTestImage(t, offscreen, params), expected, 5); ratio > 1e-4 {
					t.Errorf("%s, orthographic %t, tile size %d: %.4f of the pixels differ", profile, params.Camera.Orthographic, offscreen.tileSize, ratio)
				}
			}
		}
	}
}

func TestGPUAndCPUSortProduceTheSameImage(t *testing.T) {
	// The total splat count exceeds gpu.SortSliceLength, the limit per draw call, so drawing takes several calls. The
	// count is also large enough that the sort's prefix sum takes several iterations.
	const instanceCount = 55
	b := buildSplatModel(generateSplats(10_000, 0, 0.003)...)
	for i := 1; i < instanceCount; i++ {
		b.AddNode(`{"mesh": 0, "translation": [%g, 0, 0]}`, 0.01*float64(i/2)) // pairs of instances have the same position, so their splats have equal sort keys
	}
	var images []*image.NRGBA
	for _, profile := range []gpu.Profile{gpu.ProfileHardware, gpu.ProfileBaseline} {
		r := newProfileRenderer(t, profile)
		params, device := loadTestFrame(t, r, b), r.context.Device
		params.Pose.SetHidden(3, true)
		images = append(images, renderTestImage(t, r.NewOffscreenRenderer(), params))
		// After a GPU sort, the triangle count is unknown to the CPU, so Stats.TriangleCount is 0.
		if sortsOnGPU := device.Stats.TriangleCount == 0; sortsOnGPU != device.CanSort(params.Model.Splats.SplatCount) {
			t.Errorf("%s: sorts on the GPU: %t", profile, sortsOnGPU)
		}
	}
	if ratio := computeMismatchRatio(images[0], images[1], 0); ratio > 0 {
		t.Errorf("%.5f of the pixels differ", ratio)
	}
}

func TestSplatViewportConvergesToTheExportedImage(t *testing.T) {
	b := buildSplatModel(generateSplats(20_000, 1, 0.02)...)
	for _, profile := range allProfiles {
		r := newProfileRenderer(t, profile)
		params, viewport := loadTestFrame(t, r, b), r.NewViewport()
		for step := range 4 {
			orbitCamera(&params, float64(step))
			renderAtQuality(t, viewport, &params, qualityLevels[len(qualityLevels)-1-step])
			viewport.state.params = params
			viewport.refineImage(0)
			viewport.refinement.cancelJob() // cancels during the depth sort or between time slices
		}
		orbitCamera(&params, 5)
		actual := updateUntilComplete(t, viewport, &params)
		params.ModelInstance = loadTestFrame(t, r, b).ModelInstance
		if ratio := computeMismatchRatio(actual, renderTestImage(t, r.NewOffscreenRenderer(), params), 0); ratio > 0 {
			t.Errorf("%s: %.4f of the pixels differ", profile, ratio)
		}
	}
}

func TestSplatLODsDrawFewerSplatsWithoutHoles(t *testing.T) {
	const count = 150_000
	b := buildSplatModel(generateSplats(count, 0, 0.008)...)
	var expected *image.NRGBA
	for _, profile := range []gpu.Profile{gpu.ProfileBaseline, gpu.ProfileHardware} {
		r := newProfileRenderer(t, profile)
		params, viewport, device := loadTestFrame(t, r, b), r.NewViewport(), r.context.Device
		if params.Settings.Transparent = true; expected == nil {
			expected = renderTestImage(t, r.NewOffscreenRenderer(), params)
		}
		for _, quality := range []frameQuality{newReducedQuality(1, 1), newReducedQuality(3, 1)} {
			device.Stats, quality.IsStill = gpu.DrawStats{}, true // a still frame waits for the depth sort to finish
			renderAtQuality(t, viewport, &params, quality)
			// device.Stats does not count the indirect draws that follow a GPU sort. The splat count is therefore
			// checked only with ProfileBaseline, which sorts on the CPU.
			maxCount := int(count / 1.2 / quality.MaxErrorPixels / quality.MaxErrorPixels)
			if profile == gpu.ProfileBaseline && (device.Stats.TriangleCount == 0 || device.Stats.TriangleCount > maxCount) {
				t.Errorf("%s, error %g: %d splats, expected 1 to %d", profile, quality.MaxErrorPixels, device.Stats.TriangleCount, maxCount)
			}
			actual, opaqueCount, holeCount, excessCount := viewport.ReadImage(), 0, 0, 0
			for i := 3; i < len(actual.Pix); i += 4 {
				if expected.Pix[i] > 250 {
					opaqueCount++
				}
				if expected.Pix[i] > 250 && actual.Pix[i] < 200 {
					holeCount++
				} else if expected.Pix[i] < 5 && actual.Pix[i] > 128 {
					excessCount++
				}
			}
			if holeCount > opaqueCount/100 || excessCount > opaqueCount/15 {
				t.Errorf("%s, error %g: of %d opaque pixels, %d are missing, and %d background pixels are covered", profile, quality.MaxErrorPixels, opaqueCount, holeCount, excessCount)
			}
		}
	}
}

func TestSplatsAreDepthTestedAgainstMeshesAndClippedByTheSection(t *testing.T) {
	red, green := color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}
	for _, alphaMode := range []string{"OPAQUE", "BLEND"} {
		// A green quad at z = 0 has one red splat in front of it, and one behind.
		b := buildSplatModel(gltftest.NewIsotropicSplat([3]float32{-0.5, 0, 0.2}, 0.15, [3]float32{1}), gltftest.NewIsotropicSplat([3]float32{0.5, 0, -0.2}, 0.15, [3]float32{1}))
		b.AddMeshNode(b.NewQuad().With("material", b.AddMaterial(
			`{"alphaMode": %q, "pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 0.99]}, "extensions": {"KHR_materials_unlit": {}}}`, alphaMode)))
		r := newTestRenderer(t)
		params, offscreen := loadTestFrame(t, r, b), r.NewOffscreenRenderer()
		params.Settings.ToneMapping, params.Settings.Shadows, params.Settings.AmbientOcclusion = "none", true, true
		params.Camera.LookAt(mgl64.Vec3{0, 0, 4}, mgl64.Vec3{}, params.Up)
		img := renderTestImage(t, offscreen, params)
		assertColor(t, alphaMode+", in front", getPixelAt(img, &params, mgl64.Vec3{-0.5, 0, 0.2}), red, 3)
		assertColor(t, alphaMode+", behind", getPixelAt(img, &params, mgl64.Vec3{0.5, 0, -0.2}), green, 3)

		params.Settings.Section, params.Settings.Background, params.Bounds = true, mgl64.Vec3{}, scene.Box{Min: mgl64.Vec3{-1, -1, -1}, Max: mgl64.Vec3{-0.1, 1, 1}}
		params.Pose.SetHidden(1, true)
		img = renderTestImage(t, offscreen, params) // the section plane clips x > -0.55, which includes the front splat's centre at x = -0.5
		assertColor(t, "retained side", getPixelAt(img, &params, mgl64.Vec3{-0.65, 0, 0.2}), color.NRGBA{155, 0, 0, 255}, 12)
		assertColor(t, "removed side", getPixelAt(img, &params, mgl64.Vec3{-0.5, 0, 0.2}), color.NRGBA{A: 255}, 0)
	}
}

func TestLinearSplatColorsAreEncoded(t *testing.T) {
	b, r := gltftest.New(), newTestRenderer(t)
	b.AddMeshNode(b.NewSplats(gltftest.NewIsotropicSplat([3]float32{}, 1, [3]float32{0.2, 0, 1})).With("extensions", `{"KHR_gaussian_splatting": {"colorSpace": "lin_rec709_display"}}`))
	params := loadTestFrame(t, r, b)
	params.Camera.LookAt(mgl64.Vec3{0, 0, 4}, mgl64.Vec3{}, params.Up)
	assertColor(t, "centre", getPixelAt(renderTestImage(t, r.NewOffscreenRenderer(), params), &params, mgl64.Vec3{}), color.NRGBA{124, 0, 255, 255}, 1)
}

func TestSplatMemoryIsBoundedAndReleased(t *testing.T) {
	const count, recordBytes, maxOrderBytes, maxBVHBytes = 100_000, 64, 4, 6
	path := buildSplatModel(generateSplats(count, 3, 0.002)...).Write(t, "model.glb")
	measureHeap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second collection empties each sync.Pool
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	r := newProfileRenderer(t, gpu.ProfileBaseline) // this profile sorts on the CPU, so the heap includes the sort's 16 bytes per splat
	offscreen, device := r.NewOffscreenRenderer(), r.context.Device
	var objectCounts [2]int
	for i := range objectCounts {
		initialBytes, params := measureHeap(), loadTestFile(t, r, path, nil)
		renderTestImage(t, offscreen, params)
		if byteCount := (measureHeap()-initialBytes)/count + recordBytes + maxOrderBytes + maxBVHBytes; byteCount > 128 {
			t.Errorf("%d bytes per splat, expected at most 128", byteCount)
		}
		r.CloseModel(params.Model)
		objectCounts[i] = device.GetObjectCount()
	}
	if objectCounts[0] != objectCounts[1] {
		t.Errorf("OpenGL object counts after each model: %v", objectCounts)
	}
}

func TestSplatsBeyondTheDriverLimitAreOmittedWithADiagnostic(t *testing.T) {
	b, r := buildSplatModel(generateSplats(100, 3, 0.1)...), newTestRenderer(t)
	b.AddMeshNode(b.NewSplats(generateSplats(100, 0, 0.1)...))
	r.context.Device.MaxBufferTexelCount = 300
	params := loadTestFrame(t, r, b)
	if renderTestImage(t, r.NewOffscreenRenderer(), params); len(params.Model.Diagnostics) != 1 || params.Model.Splats.SplatCount != 100 {
		t.Errorf("%d splats with the diagnostics %v, expected 100 splats and 1 diagnostic", params.Model.Splats.SplatCount, params.Model.Diagnostics)
	}
}
