package analysis

import (
	"fmt"
	"slices"

	"orbitviewer/internal/base/budget"
	"orbitviewer/internal/scene"
)

// BudgetCheck compares a metric with its limit.
type BudgetCheck struct {
	Metric     budget.Metric `json:"-"`
	Name       string        `json:"name"`
	Amount     int64         `json:"amount"`
	Limit      int64         `json:"limit"`
	IsExceeded bool          `json:"exceeded"`
}

// MeasureBudget returns the amount of each metric.
func (s *Summary) MeasureBudget() budget.Amounts {
	amounts := budget.Amounts{
		budget.Triangles: int64(s.TriangleCount), budget.Vertices: int64(s.VertexCount), budget.DrawCalls: int64(s.DrawCallCount),
		budget.Materials: int64(s.MaterialCount), budget.StoredBytes: s.ByteCounts.Geometry + s.ByteCounts.Textures + s.ByteCounts.Animation,
	}
	for _, image := range s.Images {
		amounts[budget.TextureSize] = max(amounts[budget.TextureSize], int64(image.Width), int64(image.Height))
		amounts[budget.TextureMemory] += image.MemoryByteCount
	}
	return amounts
}

// WithBudget returns a copy of s with a BudgetCheck for each limit, and a diagnostic for each exceeded limit. s.Budget must
// be empty.
func (s *Summary) WithBudget(limits budget.Amounts) *Summary {
	result, amounts := *s, s.MeasureBudget()
	var diagnostics []scene.Diagnostic
	for metric := range budget.MetricCount {
		if limits[metric] == 0 {
			continue
		}
		check := BudgetCheck{metric, metric.GetName(), amounts[metric], limits[metric], amounts[metric] > limits[metric]}
		result.Budget = append(result.Budget, check)
		if metric == budget.TextureSize {
			diagnostics = s.appendTextureSizeDiagnostics(diagnostics, check.Limit)
		} else if check.IsExceeded {
			diagnostics = append(diagnostics, scene.Diagnostic{Kind: scene.OverBudget, Message: check.formatExcess()})
		}
	}
	result.setDiagnostics(slices.DeleteFunc(append(diagnostics, s.Diagnostics...), func(d scene.Diagnostic) bool {
		return limits[budget.TextureSize] != 0 && d.Kind == scene.OversizedTexture
	}))
	return &result
}

func (c *BudgetCheck) formatExcess() string {
	format := c.Metric.FormatAmount
	return fmt.Sprintf("%s: %s exceeds the budget of %s by %s", c.Name, format(c.Amount), format(c.Limit), format(c.Amount-c.Limit))
}

func (s *Summary) appendTextureSizeDiagnostics(diagnostics []scene.Diagnostic, maxSize int64) []scene.Diagnostic {
	for i, image := range s.Images {
		if int64(max(image.Width, image.Height)) > maxSize {
			message := fmt.Sprintf("%s: %d×%d pixels exceeds the budget of %d", budget.TextureSize.GetName(), image.Width, image.Height, maxSize)
			diagnostics = append(diagnostics, scene.Diagnostic{Kind: scene.OverBudget, Location: fmt.Sprint("/images/", i), Message: message})
		}
	}
	return diagnostics
}
