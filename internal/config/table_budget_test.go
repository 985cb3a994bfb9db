package config

import (
	"testing"

	"orbitviewer/internal/base/budget"
)

func TestBudgetLimitsParseUnitsAndRoundTrip(t *testing.T) {
	for _, test := range []struct {
		metric          budget.Metric
		text, formatted string
		expected        int64
	}{
		{budget.Triangles, "100K", "100k", 100_000},
		{budget.Triangles, "1.5e6", "1.5M", 1_500_000},
		{budget.Triangles, "12345", "12345", 12_345},
		{budget.DrawCalls, "none", "none", 0},
		{budget.TextureSize, "2k", "2K", 2048},
		{budget.TextureMemory, "64 mib", "64MiB", 64 << 20},
		{budget.StoredBytes, "2.5MB", "2.5MB", 2_500_000},
		{budget.StoredBytes, "999", "999B", 999},
	} {
		settings, name := NewDefaultSettings(), test.metric.GetOptionName()
		option, _ := FindOption(name)
		for _, text := range []string{test.text, test.formatted} {
			if err := settings.Set(name, text); err != nil || settings.Budget[test.metric] != test.expected || option.GetValue(&settings) != test.formatted {
				t.Errorf("%s=%s: limit is %d (%q, error %v), expected %d (%q)", name, text, settings.Budget[test.metric], option.GetValue(&settings), err, test.expected, test.formatted)
			}
		}
	}
}

func TestBudgetLimitsRejectInvalidText(t *testing.T) {
	for _, text := range []string{"", "0", "-1", "0.4", "1e30", "NaN", "5MB", "k", "1,000"} {
		if settings := NewDefaultSettings(); settings.Set("budget-triangles", text) == nil {
			t.Errorf("%q is accepted as %d", text, settings.Budget[budget.Triangles])
		}
	}
}
