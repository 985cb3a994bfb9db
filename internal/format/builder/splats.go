package builder

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

const (
	// MaxSplatCount is the maximum number of splats in a file, including instances.
	MaxSplatCount = 1 << 26
	// SplatSortBytes is the renderer's memory use for depth sorting, per drawn splat.
	SplatSortBytes = 20

	// maxSplatMagnitude limits coordinates and scales, so that their squares are finite in float32.
	maxSplatMagnitude = 1e15
	// maxSplatSizeRatio is the maximum ratio of a splat's standard deviation to the diameter of the cloud. A larger
	// splat would occlude the whole cloud.
	maxSplatSizeRatio = 10
)

// Splat is a decoded Gaussian, without its harmonics above degree 0.
type Splat struct {
	Position mgl32.Vec3
	Scale    mgl32.Vec3 // standard deviations
	Rotation mgl32.Vec4 // a quaternion (x, y, z, w) of any length
	Color    mgl32.Vec3 // the mean over all directions
	Opacity  float32
}

// DecodeSplatColor converts a degree-0 spherical harmonic coefficient to a colour channel.
func DecodeSplatColor(coefficient float32) float32 { return 0.5 + 0.5/math.SqrtPi*coefficient }

// CompleteQuaternion decodes a unit quaternion that is stored as its three smallest components. It reconstructs the
// largest component, which is non-negative, and inserts it at largestIndex.
func CompleteQuaternion(smallest mgl32.Vec3, largestIndex uint32) (q mgl32.Vec4) {
	copy(q[:largestIndex], smallest[:])
	copy(q[largestIndex+1:], smallest[largestIndex:])
	q[largestIndex] = float32(math.Sqrt(float64(max(1-smallest.LenSqr(), 0))))
	return q
}

// SplatWriter packs splats into a cloud. Different indices may be set concurrently.
type SplatWriter struct {
	*scene.SplatCloud
	src       *source.Source
	positions []mgl32.Vec3
	shading   *scene.SplatShading
	isInvalid []bool
}

// NewSplatWriter allocates count splats within the memory limit of src. If degree exceeds scene.MaxSplatDegree, it
// clamps the degree and adds a diagnostic.
func NewSplatWriter(src *source.Source, count, degree int) (*SplatWriter, error) {
	if count > MaxSplatCount {
		return nil, fmt.Errorf("splat count %d exceeds the limit of %d", count, MaxSplatCount)
	}
	if degree > scene.MaxSplatDegree {
		src.GetReport().Add(scene.IgnoredExtension, "", fmt.Sprintf("spherical harmonics of degree %d are truncated to degree %d", degree, scene.MaxSplatDegree))
		degree = scene.MaxSplatDegree
	}
	const bytesWithoutHarmonics = 32
	stride := scene.GetHarmonicStride(degree)
	if err := src.Reserve(int64(count)*int64(bytesWithoutHarmonics+2*stride+SplatSortBytes), "splats"); err != nil {
		return nil, err
	}
	w := &SplatWriter{
		SplatCloud: &scene.SplatCloud{Shapes: memory.Allocate[scene.SplatShape](count), Opacities: make([]uint8, count), Degree: degree},
		src:        src, positions: memory.Allocate[mgl32.Vec3](count), isInvalid: make([]bool, count),
		shading: &scene.SplatShading{Colors: memory.Allocate[uint32](count), HarmonicStride: stride},
	}
	if degree > 0 {
		w.shading.HarmonicScales, w.shading.Harmonics = make([]uint8, count), memory.Allocate[uint16](count*stride)
	}
	return w, nil
}

// SetSplat stores s at index. It marks index for removal instead if a value is not finite, or if the length of the
// position or scale exceeds maxSplatMagnitude.
func (w *SplatWriter) SetSplat(index int, s *Splat) {
	if !(max(s.Position.LenSqr(), s.Scale.LenSqr()) <= maxSplatMagnitude*maxSplatMagnitude) ||
		isNonFinite(s.Rotation.Vec3()) || isNonFinite(s.Color) || isNonFinite(mgl32.Vec3{s.Rotation[3], s.Opacity}) {
		w.isInvalid[index] = true
		return
	}
	w.positions[index], w.Shapes[index], w.Opacities[index] = s.Position, scene.PackSplatShape(s.Scale, s.Rotation), QuantizeChannel(float64(s.Opacity))
	w.shading.SetColor(index, s.Color)
}

// SetHarmonics stores the first scene.CountHarmonics(w.Degree) RGB coefficients, or marks index for removal if a
// coefficient is not finite.
func (w *SplatWriter) SetHarmonics(index int, coefficients []mgl32.Vec3) {
	if w.Degree > 0 && !w.shading.SetHarmonics(index, coefficients[:scene.CountHarmonics(w.Degree)]) {
		w.isInvalid[index] = true
	}
}

// FinishGeometry removes the invalid and oversized splats, and returns the geometry of the remaining splats. location
// is the location of any diagnostic about removed splats.
func (w *SplatWriter) FinishGeometry(location string) (*scene.Geometry, error) {
	if droppedCount := w.dropInvalidSplats(); len(w.positions) == 0 {
		return nil, errors.New("every splat has a non-finite or out-of-range value")
	} else if droppedCount > 0 {
		w.src.GetReport().Add(scene.InvalidData, location, fmt.Sprintf("dropped %d splats with a non-finite value, or a position or scale above %g", droppedCount, maxSplatMagnitude))
	}
	bounds := scene.ComputeBounds(w.positions)
	if w.markOversizedSplats(bounds) {
		w.src.GetReport().Add(scene.InvalidData, location, fmt.Sprintf("dropped %d splats that are more than %d times as large as the cloud", w.dropInvalidSplats(), maxSplatSizeRatio))
		bounds = scene.ComputeBounds(w.positions)
	}
	w.InlierBounds = w.computeInlierBounds(bounds)
	w.SetShading(w.shading)
	return &scene.Geometry{Positions: w.positions, Bounds: bounds, Splats: w.SplatCloud}, nil
}

// markOversizedSplats marks the splats that exceed maxSplatSizeRatio for removal, and reports whether there were any.
// The median scale is added to the cloud's diameter, so that the limit is not 0 if all splats coincide.
func (w *SplatWriter) markOversizedSplats(bounds scene.Box) (hasMarked bool) {
	var scales []float32
	for index := range IterateSampleIndices(len(w.Shapes), OriginSampleCount) {
		scales = append(scales, w.Shapes[index].GetMaxScale())
	}
	slices.Sort(scales)
	maxScale := maxSplatSizeRatio * (float32(2*bounds.GetRadius()) + scales[len(scales)/2])
	for i := range w.Shapes {
		if w.Shapes[i].GetMaxScale() > maxScale {
			w.isInvalid[i], hasMarked = true, true
		}
	}
	return hasMarked
}

func (w *SplatWriter) dropInvalidSplats() (droppedCount int) {
	if !slices.Contains(w.isInvalid, true) {
		return 0
	}
	s := w.shading
	w.positions, w.Shapes, w.Opacities = dropMarked(w.positions, w.isInvalid), dropMarked(w.Shapes, w.isInvalid), dropMarked(w.Opacities, w.isInvalid)
	s.Colors, s.HarmonicScales, s.Harmonics = dropMarked(s.Colors, w.isInvalid), dropMarked(s.HarmonicScales, w.isInvalid), dropMarked(s.Harmonics, w.isInvalid)
	droppedCount, w.isInvalid = len(w.isInvalid)-len(w.positions), w.isInvalid[:len(w.positions)]
	clear(w.isInvalid)
	return droppedCount
}

// dropMarked removes the marked values in place. Each element of isMarked applies to len(values)/len(isMarked)
// consecutive values.
func dropMarked[T any](values []T, isMarked []bool) []T {
	retained, stride := values[:0], len(values)/len(isMarked)
	for i, isDropped := range isMarked {
		if !isDropped {
			retained = append(retained, values[i*stride:(i+1)*stride]...)
		}
	}
	return retained
}

// FinishSplats adds the cloud of w as the only object, translated to origin, and returns the model. The up axis is -Y,
// because splats are usually trained in the camera coordinates of the photogrammetry tool COLMAP.
func (b *Builder) FinishSplats(w *SplatWriter, origin mgl64.Vec3) (*scene.Model, error) {
	geometry, err := w.FinishGeometry("")
	if err != nil {
		return nil, err
	}
	b.Up = mgl64.Vec3{0, -1, 0}
	b.AddObject(b.GetFileStem(), scene.None, origin, Primitive{geometry, scene.Points, b.AddMaterial(NewMatteMaterial("default", GetWhite()))})
	return b.Finish()
}
