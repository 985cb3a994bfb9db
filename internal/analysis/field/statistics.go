package field

import "math"

// Statistics describes the values of a field. Means are weighted by area.
type Statistics struct {
	Min  float64 `json:"min"`
	Max  float64 `json:"max"`
	Mean float64 `json:"mean"`

	// The mean and the standard deviation of the natural logarithm of the positive values.
	LogMean, LogDeviation float64 `json:"-"`
	HasUnmeasuredArea     bool    `json:"-"` // at least one non-degenerate triangle has no value
}

// accumulator contains the sums for Statistics. The zero value is empty.
type accumulator struct {
	min, max                      float32
	area, sum                     float64
	logArea, logSum, logSquareSum float64
	hasUnmeasuredArea             bool
}

// addTriangle accumulates a triangle with vertex values a, b and c. It skips a triangle with zero area or a missing value.
func (s *accumulator) addTriangle(area float64, a, b, c float32) {
	low, high, mean := min(a, b, c), max(a, b, c), (float64(a)+float64(b)+float64(c))/3
	if !(area > 0 && low >= 0) {
		s.hasUnmeasuredArea = s.hasUnmeasuredArea || area > 0
		return
	}
	triangle := accumulator{min: low, max: high, area: 1, sum: mean}
	if mean > 0 {
		logarithm := math.Log(mean)
		triangle.logArea, triangle.logSum, triangle.logSquareSum = 1, logarithm, logarithm*logarithm
	}
	s.mergeWeighted(&triangle, area)
}

func (s *accumulator) mergeWeighted(other *accumulator, weight float64) {
	if s.hasUnmeasuredArea = s.hasUnmeasuredArea || other.hasUnmeasuredArea; other.area == 0 {
		return
	} else if s.area == 0 {
		s.min = other.min
	}
	s.min, s.max, s.area, s.sum = min(s.min, other.min), max(s.max, other.max), s.area+weight*other.area, s.sum+weight*other.sum
	s.logArea, s.logSum, s.logSquareSum = s.logArea+weight*other.logArea, s.logSum+weight*other.logSum, s.logSquareSum+weight*other.logSquareSum
}

func (s *accumulator) getStatistics() Statistics {
	result := Statistics{Min: float64(s.min), Max: float64(s.max), Mean: s.sum / s.area, HasUnmeasuredArea: s.hasUnmeasuredArea}
	if s.logArea > 0 {
		result.LogMean = s.logSum / s.logArea
		result.LogDeviation = math.Sqrt(max(s.logSquareSum/s.logArea-result.LogMean*result.LogMean, 0))
	}
	return result
}
