package overlay

import "math"

// DifferenceScore accumulates statistics of the difference between two images. A pixel's difference is the maximum
// absolute difference over its channels. The zero value is empty.
type DifferenceScore struct {
	PixelCount, ChangedCount int
	squareSum                int64
	maxDifference            uint8
}

// AddPixel records one pixel's difference, from 0 to 255. A difference of 1 is treated as rounding error, not as a
// change.
func (s *DifferenceScore) AddPixel(difference uint8) {
	s.PixelCount, s.squareSum, s.maxDifference = s.PixelCount+1, s.squareSum+int64(difference)*int64(difference), max(s.maxDifference, difference)
	if difference > 1 {
		s.ChangedCount++
	}
}

// GetChangedFraction returns the fraction of the pixels whose difference exceeds 1.
func (s *DifferenceScore) GetChangedFraction() float64 {
	return float64(s.ChangedCount) / float64(max(s.PixelCount, 1))
}

// GetRootMeanSquare returns the root mean square of the pixel differences, from 0 to 1.
func (s *DifferenceScore) GetRootMeanSquare() float64 {
	return math.Sqrt(float64(s.squareSum)/float64(max(s.PixelCount, 1))) / 255
}

// GetMax returns the largest difference, from 0 to 1.
func (s *DifferenceScore) GetMax() float64 { return float64(s.maxDifference) / 255 }
