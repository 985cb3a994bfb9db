package memorylimit

import "testing"

func TestMaxModelBytesUsesSmallerMemoryLimit(t *testing.T) {
	const gibibyte = 1 << 30
	for _, testCase := range []struct {
		processLimitBytes, physicalMemoryBytes int64
		buildsLODs                             bool
		expected                               int64
	}{
		{unlimited, 6 * gibibyte, false, 2 * gibibyte},
		{unlimited, 6 * gibibyte, true, 2 * gibibyte},
		{15 * gibibyte, unlimited, false, 5 * gibibyte},
		{15 * gibibyte, unlimited, true, 3 * gibibyte},
		{-gibibyte, 6 * gibibyte, false, minModelBytes},
	} {
		if actual := computeMaxModelBytes(testCase.processLimitBytes, testCase.physicalMemoryBytes, testCase.buildsLODs); actual != testCase.expected {
			t.Errorf("%+v: model size limit is %d bytes, expected %d", testCase, actual, testCase.expected)
		}
	}
}
