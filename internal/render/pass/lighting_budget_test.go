package pass

import (
	"math"
	"testing"
)

func TestSampleCountIsHalvedUntilItIsWithinTheBudget(t *testing.T) {
	for _, c := range []struct{ maxElementCount, elementCount, expected int }{
		{math.MaxInt, 5_000_000, 512}, {16 << 20, 30_000, 512}, {16 << 20, 100_000, 128}, {16 << 20, 5_000_000, 64},
	} {
		budget := LightingBudget{MaxOcclusionElementCount: c.maxElementCount}
		if actual := budget.limitSampleCount(MaxOcclusionSampleCount, c.elementCount); actual != c.expected {
			t.Errorf("%+v: sample count = %d", c, actual)
		}
	}
}
