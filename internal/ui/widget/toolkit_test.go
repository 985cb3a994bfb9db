package widget

import "testing"

func TestToPixelsScalesBothSignsAndPreservesThinLines(t *testing.T) {
	for _, testCase := range []struct{ pixelsPerPoint, points, expected float32 }{{2, 3, 6}, {2, -1, -2}, {0.25, 1, 1}, {0.25, -1, -1}, {2, 0, 0}} {
		var toolkit Toolkit
		toolkit.PixelsPerPoint = testCase.pixelsPerPoint
		if actual := toolkit.ToPixels(testCase.points); actual != testCase.expected {
			t.Errorf("%+v: pixel count = %g", testCase, actual)
		}
	}
}
