// Package budget defines the model metrics that the --budget-* options limit.
package budget

import (
	"fmt"

	"orbitviewer/internal/base/bytesize"
)

// Metric is a quantity that can have a limit.
type Metric uint8

// The metrics.
const (
	Triangles Metric = iota
	Vertices
	DrawCalls
	Materials
	TextureSize
	TextureMemory
	StoredBytes
	MetricCount
)

// Amounts stores one value per metric. In an Amounts that stores limits, 0 means unlimited.
type Amounts [MetricCount]int64

// GetName returns the name of the metric in reports.
func (m Metric) GetName() string {
	return [MetricCount]string{"triangles", "vertices", "draw-calls", "materials", "texture-size", "texture-memory", "stored-bytes"}[m]
}

// GetOptionName returns the name of the option that limits the metric.
func (m Metric) GetOptionName() string { return "budget-" + m.GetName() }

// IsByteCount reports whether the metric is in bytes.
func (m Metric) IsByteCount() bool { return m == TextureMemory || m == StoredBytes }

// FormatAmount returns amount with a binary unit if the metric is in bytes, and otherwise as a plain number.
func (m Metric) FormatAmount(amount int64) string {
	if m.IsByteCount() {
		return bytesize.Format(amount)
	}
	return fmt.Sprint(amount)
}

// SortKey is the column by which the usage tables are sorted.
type SortKey string

// The sort keys. ByName sorts in ascending order, and the other keys in descending order.
const (
	ByName      SortKey = "name"
	ByTriangles SortKey = "triangles"
	ByDrawCalls SortKey = "draw-calls"
	ByBytes     SortKey = "bytes"
)

// ListSortKeys returns the keys in column order.
func ListSortKeys() []SortKey { return []SortKey{ByName, ByTriangles, ByDrawCalls, ByBytes} }
