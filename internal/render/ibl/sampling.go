package ibl

import (
	"math"
	"math/bits"
	"sort"

	"github.com/go-gl/mathgl/mgl32"
)

// Sample is one direction for the Monte Carlo integration of an environment's radiance.
type Sample struct {
	Direction mgl32.Vec3
	Weight    mgl32.Vec3 // radiance divided by probability density, scaled to a mean luminance of 1
}

// The sampling distribution is constant on each cell of an equal-area cylindrical grid.
const gridColumnCount, gridRowCount = 128, 64

// GenerateSamples returns sampleCount directions. Their density is an equal mixture of the luminance distribution and the
// uniform distribution. The uniform component provides samples for surfaces that face away from the brightest light. Every
// prefix whose length is a power of two is stratified.
func (e *Environment) GenerateSamples(sampleCount int) []Sample {
	radiances := e.averageGridCells()
	var meanLuminance float64
	for _, radiance := range radiances {
		meanLuminance += computeLuminance(radiance) / float64(len(radiances))
	}
	meanLuminance = max(meanLuminance, math.SmallestNonzeroFloat32)
	getDensity := func(cell int) float64 { return 0.5 + 0.5*computeLuminance(radiances[cell])/meanLuminance }
	rowCDF, columnCDFs := make([]float64, gridRowCount+1), make([][gridColumnCount + 1]float64, gridRowCount)
	for row := range columnCDFs {
		for column := range gridColumnCount {
			columnCDFs[row][column+1] = columnCDFs[row][column] + getDensity(row*gridColumnCount+column)
		}
		rowCDF[row+1] = rowCDF[row] + columnCDFs[row][gridColumnCount]
	}
	samples := make([]Sample, sampleCount)
	for i := range samples {
		u, v := computeSobolPoint(uint32(i))
		row := invertCDF(rowCDF, u)
		column := invertCDF(columnCDFs[int(row)][:], v)
		cell := int(row)*gridColumnCount + int(column)
		samples[i] = Sample{getGridDirection(column, row), radiances[cell].Mul(float32(1 / (meanLuminance * getDensity(cell))))}
	}
	return samples
}

func computeLuminance(color mgl32.Vec3) float64 {
	return float64(color.Dot(mgl32.Vec3{0.2126, 0.7152, 0.0722}))
}

func getGridDirection(column, row float64) mgl32.Vec3 {
	y := 1 - 2*row/gridRowCount
	sin, cos := math.Sincos(2 * math.Pi * column / gridColumnCount)
	radius := math.Sqrt(max(1-y*y, 0))
	return mgl32.Vec3{float32(radius * cos), float32(y), float32(radius * sin)}
}

// averageGridCells returns the mean radiance of each grid cell. It reads every texel of the unfiltered level 0 of
// e.SpecularMap, so that a small light source is not missed.
func (e *Environment) averageGridCells() []mgl32.Vec3 {
	sums, texelCounts := make([]mgl32.Vec3, gridColumnCount*gridRowCount), make([]float32, gridColumnCount*gridRowCount)
	for y := range MapSize {
		for x := range MapSize {
			direction := decodeOctahedral(float32(x)/(MapSize-1), float32(y)/(MapSize-1)).Normalize()
			azimuthTurns := math.Atan2(float64(direction[2]), float64(direction[0]))/(2*math.Pi) + 1
			cell := min(int((1-direction[1])/2*gridRowCount), gridRowCount-1)*gridColumnCount + int(azimuthTurns*gridColumnCount)%gridColumnCount
			sums[cell], texelCounts[cell] = sums[cell].Add(unpackRGB9E5(e.SpecularMap[y*2*MapSize+x])), texelCounts[cell]+1
		}
	}
	for cell, texelCount := range texelCounts {
		sums[cell] = sums[cell].Mul(1 / max(texelCount, 1))
	}
	return sums
}

func unpackRGB9E5(packed uint32) mgl32.Vec3 {
	scale := math.Float32frombits((packed>>27 + 127 - 24) << 23)
	return mgl32.Vec3{float32(packed & 511), float32(packed >> 9 & 511), float32(packed >> 18 & 511)}.Mul(scale)
}

// computeSobolPoint returns the point at index in the two-dimensional Sobol sequence. XOR scrambling moves the first
// point off the origin.
func computeSobolPoint(index uint32) (u, v float64) {
	first, second := bits.Reverse32(index), uint32(0)
	for direction := uint32(1 << 31); index != 0; index, direction = index>>1, direction^direction>>1 {
		second ^= direction * (index & 1)
	}
	return float64(first^0x3c6ef372) / (1 << 32), float64(second^0x9e3779b9) / (1 << 32)
}

// invertCDF returns the fractional index x at which the linearly interpolated cdf equals fraction × cdf[len(cdf)-1].
// cdf[0] must be 0.
func invertCDF(cdf []float64, fraction float64) float64 {
	value := fraction * cdf[len(cdf)-1]
	index := sort.Search(len(cdf)-2, func(i int) bool { return cdf[i+1] > value })
	return float64(index) + (value-cdf[index])/(cdf[index+1]-cdf[index])
}
