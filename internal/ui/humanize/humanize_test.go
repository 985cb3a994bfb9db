package humanize

import "testing"

func TestFormatCountsChangesAndLabels(t *testing.T) {
	for _, test := range []struct{ actual, expected string }{
		{FormatNounCount(1, "node"), "1 node"},
		{FormatNounCount(1234567, "node"), "1,234,567 nodes"},
		{FormatNumbers(", ", 1.267e-6, 41.42, 0.001), "0, 41.42, 0.001"},
		{FormatChange(200, 50), "-75%"},
		{FormatChange(0, 5), "new"},
		{FormatChange(3, 60), "×20"},
		{FormatLabel("uv-checker"), "UV checker"},
	} {
		if test.actual != test.expected {
			t.Errorf("text = %q, expected %q", test.actual, test.expected)
		}
	}
}
