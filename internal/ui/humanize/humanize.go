// Package humanize formats numbers and names for display. It does not depend on ImGui.
package humanize

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// FormatCount formats a non-negative count with thousands separators.
func FormatCount(count int) string {
	text := strconv.Itoa(count)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// FormatNounCount returns, for example, "1 node" or "1,200 nodes".
func FormatNounCount(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return FormatCount(count) + " " + noun
}

// FormatNumber formats value with four significant digits. If the integer part has 5 to 12 digits, it formats value as
// an integer instead. It returns "0" if |value| < 1e-9.
func FormatNumber(value float64) string {
	switch magnitude := math.Abs(value); {
	case magnitude < 1e-9:
		return "0"
	case magnitude >= 9999.5 && magnitude < 1e12:
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 4, 64)
}

// FormatNumbers formats each value with FormatNumber, and joins the results with separator. If |value| < 1e-6 × the
// largest magnitude in values, it treats the value as float32 rounding error and formats it as 0.
func FormatNumbers[T float32 | float64](separator string, values ...T) string {
	texts, maxMagnitude := make([]string, len(values)), 0.0
	for _, value := range values {
		maxMagnitude = max(maxMagnitude, math.Abs(float64(value)))
	}
	for i, value := range values {
		if math.Abs(float64(value)) < 1e-6*maxMagnitude {
			value = 0
		}
		texts[i] = FormatNumber(float64(value))
	}
	return strings.Join(texts, separator)
}

// FormatChange formats the relative change from oldValue to newValue as a percentage. If newValue/oldValue ≥ 10, it
// formats that ratio instead. It returns "" if the values are equal, and "new" if only oldValue is 0.
func FormatChange(oldValue, newValue int64) string {
	switch ratio := float64(newValue) / float64(oldValue); {
	case oldValue == newValue:
		return ""
	case oldValue == 0:
		return "new"
	case ratio >= 10:
		return fmt.Sprintf("×%.0f", ratio)
	default:
		return fmt.Sprintf("%+.0f%%", 100*(ratio-1))
	}
}

// FormatLabel converts a kebab-case name to sentence case: "uv-checker" becomes "UV checker".
func FormatLabel(name string) string {
	if name == "" {
		return ""
	}
	label := strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], "-", " ")
	return strings.NewReplacer("Uv", "UV", "Aces", "ACES", " x", " X", " y", " Y").Replace(label)
}

// FormatItemName returns name. If name is empty, it returns kind followed by index, as in "Node 3".
func FormatItemName(name, kind string, index int) string {
	if name == "" {
		return fmt.Sprint(kind, " ", index)
	}
	return name
}
