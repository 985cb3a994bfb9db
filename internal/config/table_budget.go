package config

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"orbitviewer/internal/base/budget"
)

func listBudgetOptions() []Option {
	return []Option{
		newBudgetOption(budget.Triangles, "Warn above this many triangles, instances included, such as 100k"),
		newBudgetOption(budget.Vertices, "Warn above this many vertices, instances included"),
		newBudgetOption(budget.DrawCalls, "Warn above this many draw calls, before batching"),
		newBudgetOption(budget.Materials, "Warn above this many materials"),
		newBudgetOption(budget.TextureSize, "Warn about each texture that is wider or higher than this many pixels; it replaces the warning above 4096"),
		newBudgetOption(budget.TextureMemory, "Warn if the textures need more memory as RGBA8 with mipmaps, such as 64MiB"),
		newBudgetOption(budget.StoredBytes, "Warn if geometry, textures and animation take more bytes in the files, such as 5MB"),
		newChoiceOption("sort-by", "The order of the tables of meshes, materials and textures", budget.ListSortKeys(),
			func(c *Config) *budget.SortKey { return &c.SortKey }),
	}
}

const noLimitKeyword = "none"

// unitSuffix is a unit symbol that may follow the number in a budget option, such as "MiB".
type unitSuffix struct {
	symbol string
	factor int64
}

// listUnitSuffixes returns the units of a metric in descending order of factor. The last element has an empty symbol.
func listUnitSuffixes(metric budget.Metric) []unitSuffix {
	switch {
	case metric.IsByteCount():
		return []unitSuffix{{"GiB", 1 << 30}, {"GB", 1e9}, {"MiB", 1 << 20}, {"MB", 1e6}, {"KiB", 1 << 10}, {"kB", 1e3}, {"B", 1}, {"", 1}}
	case metric == budget.TextureSize: // a "2K" texture is 2048 pixels wide
		return []unitSuffix{{"K", 1 << 10}, {"", 1}}
	}
	return []unitSuffix{{"M", 1e6}, {"k", 1e3}, {"", 1}}
}

func newBudgetOption(metric budget.Metric, help string) Option {
	option := Option{Name: metric.GetOptionName(), Help: help, Kind: Text, Placeholder: "N"}
	if metric.IsByteCount() {
		option.Placeholder = "BYTES"
	}
	suffixes := listUnitSuffixes(metric)
	return bindOption(option, func(c *Config) *int64 { return &c.Budget[metric] },
		func(text string) (int64, error) { return parseLimit(text, suffixes) },
		func(limit int64) string { return formatLimit(limit, suffixes) })
}

func parseLimit(text string, suffixes []unitSuffix) (int64, error) {
	const maxLimit = 1e15
	if text = strings.TrimSpace(text); text == noLimitKeyword {
		return 0, nil
	}
	digits := strings.TrimRightFunc(text, unicode.IsLetter)
	var symbols []string
	for _, suffix := range suffixes {
		symbols = append(symbols, suffix.symbol)
		if number, err := parseNumber(digits); err == nil && strings.EqualFold(text[len(digits):], suffix.symbol) {
			if limit := number * float64(suffix.factor); limit >= 1 && limit <= maxLimit {
				return int64(math.Round(limit)), nil
			}
			return 0, fmt.Errorf("%q is not between 1 and %g; %q removes the limit", text, maxLimit, noLimitKeyword)
		}
	}
	return 0, fmt.Errorf("%q is neither %q nor a number with an optional unit (%s)", text, noLimitKeyword, strings.Join(symbols[:len(symbols)-1], ", "))
}

// formatLimit formats limit with the largest suffix for which limit / factor is at least 1 and has at most one decimal
// place.
func formatLimit(limit int64, suffixes []unitSuffix) string {
	if limit == 0 {
		return noLimitKeyword
	}
	for _, suffix := range suffixes {
		if limit >= suffix.factor && 10*limit%suffix.factor == 0 {
			return FormatNumber(float64(limit)/float64(suffix.factor)) + suffix.symbol
		}
	}
	return strconv.FormatInt(limit, 10)
}
