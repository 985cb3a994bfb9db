// Package las imports ASPRS LAS point clouds, of versions 1.0 to 1.4 and point formats 0 to 10.
package las

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

type reader struct {
	*builder.Builder
	*header
	pointLayout
	src *source.Source

	origin    mgl64.Vec3
	positions []mgl32.Vec3
	colors    []builder.Color
}

// Read imports the main file of src.
func Read(src *source.Source) (*scene.Model, error) {
	file := src.GetMainFile()
	h, err := readHeader(file)
	if err != nil {
		return nil, err
	}
	r := &reader{Builder: builder.New(src, fmt.Sprintf("LAS %d.%d", h.MajorVersion, h.MinorVersion)), header: h, pointLayout: pointLayouts[h.PointFormat], src: src}
	r.Up, r.PrefersEyeDome = mgl64.Vec3{0, 0, 1}, true
	pointCount := h.countPoints(file.Size(), r.Report)
	if pointCount == 0 {
		return r.Finish()
	}
	if r.positions, err = builder.AllocateSlice[mgl32.Vec3](src, pointCount, "points"); err != nil {
		return nil, err
	}
	if r.colors, err = builder.AllocateSlice[builder.Color](src, pointCount, "point colours"); err != nil {
		return nil, err
	}
	samples, encoding, err := r.samplePoints()
	if err != nil {
		return nil, err
	}
	r.addHeaderMetadata()
	r.applyCoordinateSystem(readCoordinateSystem(file, h), samples)
	r.origin = builder.ChooseOrigin(samples)
	bounds, colorBits, err := r.readPoints(encoding)
	if actualEncoding := colorBits.selectEncoding(); err == nil && actualEncoding != encoding { // the sampled colours were not representative
		encoding = actualEncoding
		_, _, err = r.readPoints(encoding)
	}
	if err != nil {
		return nil, err
	}
	colorSource := "RGB"
	if encoding == noColor {
		colorSource = r.assignColors()
	}
	r.AddMetadata("coloured by", colorSource)

	// Primitive.Sanitize is unnecessary: the limits in validateFields guarantee finite positions.
	primitive := builder.Primitive{Topology: scene.Points, Geometry: &scene.Geometry{Positions: r.positions, ByteColors: r.colors, SRGBColors: true, Bounds: bounds}}
	primitive.Material = r.AddMaterial(builder.NewDefaultMaterial(primitive))
	r.AddObject(r.GetFileStem(), scene.None, r.origin, primitive)
	return r.Finish()
}

func (r *reader) addHeaderMetadata() {
	r.AddMetadata("generator", decodeString(r.Software[:]))
	r.AddMetadata("system", decodeString(r.System[:]))
	if r.Year > 0 && r.DayOfYear > 0 && r.DayOfYear <= 366 {
		r.AddMetadata("created", time.Date(int(r.Year), time.January, int(r.DayOfYear), 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
	}
	r.AddMetadata("point format", fmt.Sprint(r.PointFormat))
}

// applyCoordinateSystem sets r.MetresPerUnit, and converts all three axes of r.Scale, r.Offset and samples to that
// unit. It converts longitude and latitude to metres with an equirectangular projection.
func (r *reader) applyCoordinateSystem(crs coordinateSystem, samples []mgl64.Vec3) {
	const (
		metresPerDegree = 6_371_000 * math.Pi / 180 // arc length on a sphere with the mean radius of the Earth
		maxDegreeScale  = 1e-5                      // 1e-5 degrees is about 1 m, whereas 1e-5 m is an implausible resolution
	)
	r.AddMetadata("coordinate system", crs.name)
	// A file without a CRS is assumed to be in degrees if its X scale is very small, both absolutely and relative to
	// its Z scale.
	hasDegreeScale := crs == coordinateSystem{} && math.Abs(r.Scale[0]) <= min(maxDegreeScale, math.Abs(r.Scale[2])/1000)
	hasDegreeRange := !slices.ContainsFunc(samples, func(sample mgl64.Vec3) bool { return math.Abs(sample[0]) > 360 || math.Abs(sample[1]) > 90 })
	r.MetresPerUnit = cmp.Or(crs.horizontalUnit, crs.verticalUnit, 1)
	factors := mgl64.Vec3{1, 1, cmp.Or(crs.verticalUnit, r.MetresPerUnit) / r.MetresPerUnit}
	if (crs.isGeographic || hasDegreeScale) && hasDegreeRange {
		latitude := samples[len(samples)/2][1]
		r.MetresPerUnit = 1
		factors = mgl64.Vec3{metresPerDegree * math.Cos(mgl64.DegToRad(latitude)), metresPerDegree, cmp.Or(crs.verticalUnit, 1)}
		r.AddMetadata("projection", fmt.Sprintf("degrees converted to metres, equirectangular at latitude %.4f", latitude))
	}
	for axis, factor := range factors {
		r.Scale[axis], r.Offset[axis] = r.Scale[axis]*factor, r.Offset[axis]*factor
		for i := range samples {
			samples[i][axis] *= factor
		}
	}
}
