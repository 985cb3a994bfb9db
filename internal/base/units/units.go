// Package units converts, formats and parses lengths, areas and volumes.
package units

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Unit is a unit of length, identified by its name in option values.
type Unit string

// Auto means that no unit is specified. The unit then comes from the model file, or from the magnitude of the displayed
// value.
const Auto Unit = "auto"

// List returns Auto and every unit.
func List() []Unit { return []Unit{Auto, "um", "mm", "cm", "m", "km", "in", "ft"} }

var metresByUnit = map[Unit]float64{"um": 1e-6, "mm": 1e-3, "cm": 1e-2, "m": 1, "km": 1e3, "in": 0.0254, "ft": 0.3048}

// ToMetres returns the length of the unit in metres, or autoMetres if u is Auto.
func (u Unit) ToMetres(autoMetres float64) float64 {
	if metres, found := metresByUnit[u]; found {
		return metres
	}
	return autoMetres
}

// GetSymbol returns the unit as it is displayed.
func (u Unit) GetSymbol() string { return strings.Replace(string(u), "um", "µm", 1) }

// Formatter formats quantities that are given in model units. Formatter values can be compared with ==.
type Formatter struct {
	MetresPerUnit float64
	Display       Unit
}

// findModelUnit returns the unit whose length is MetresPerUnit, or Auto if there is none. The comparison tolerates
// float32 rounding, since some files store the length with that precision.
func (f Formatter) findModelUnit() Unit {
	for unit, metres := range metresByUnit {
		if math.Abs(metres-f.MetresPerUnit) < 1e-6*metres {
			return unit
		}
	}
	return Auto
}

// ChooseUnit returns the display unit for length, and the factor that converts model units to that unit. The first rule
// that applies selects the unit:
//   - Display, if it is not Auto.
//   - The model unit, if it is inches or feet, or if length is 0.
//   - The model unit, if it is not metres and |length| is in [0.01, 10000).
//   - A metric unit that depends on the magnitude of length.
//
// A model unit applies only if MetresPerUnit is the length of a unit in List.
func (f Formatter) ChooseUnit(length float64) (unit Unit, factor float64) {
	length = math.Abs(length)
	switch modelUnit, metres := f.findModelUnit(), length*f.MetresPerUnit; {
	case f.Display.ToMetres(0) > 0:
		unit = f.Display
	case modelUnit == "in" || modelUnit == "ft" || modelUnit != Auto && (length == 0 || modelUnit != "m" && length >= 0.01 && length < 10_000):
		return modelUnit, 1
	case metres >= 10_000:
		unit = "km"
	case metres >= 1 || metres == 0:
		unit = "m"
	case metres >= 0.01:
		unit = "cm"
	case metres >= 1e-4:
		unit = "mm"
	default:
		unit = "um"
	}
	return unit, f.MetresPerUnit / unit.ToMetres(0)
}

// WithUnitFor returns a copy of f whose Display is the unit that ChooseUnit selects for length.
func (f Formatter) WithUnitFor(length float64) Formatter {
	f.Display, _ = f.ChooseUnit(length)
	return f
}

// formatNumber formats value with five significant digits, limited to three decimal places. The limit for inches is
// four decimal places, which represent multiples of 1/16 exactly. reference is the largest magnitude among the values
// that are displayed together. The limit is raised if reference would otherwise have fewer than three significant
// digits.
func (u Unit) formatNumber(value, reference float64) string {
	getExponent := func(x float64) int { return int(math.Floor(math.Log10(math.Abs(x)))) }
	switch {
	case value == 0:
		return "0"
	case !(reference >= 1e-6 && reference < 1e12):
		return strconv.FormatFloat(value, 'g', 3, 64)
	}
	maxDecimalCount := 3
	if u == "in" {
		maxDecimalCount = 4
	}
	decimalCount := max(min(4-getExponent(value), maxDecimalCount), 2-getExponent(reference), 0)
	// A tie such as 0.21875 must round away from zero even if float32 rounding has reduced its magnitude. A bias of
	// 0.02 units in the last decimal place compensates for that error.
	biasedValue := value + math.Copysign(0.02*math.Pow10(-decimalCount), value)
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(biasedValue, 'f', decimalCount, 64), 64)
	return strconv.FormatFloat(rounded+0, 'f', -1, 64) // adding 0 turns -0 into 0
}

// FormatLength returns, for example, "25.4 mm".
func (f Formatter) FormatLength(length float64) string { return f.FormatComponent(length, length) }

// FormatComponent formats length with the unit and precision that FormatLength uses for reference. |reference| must be
// at least |length|.
func (f Formatter) FormatComponent(length, reference float64) string {
	unit, factor := f.ChooseUnit(reference)
	return unit.formatNumber(length*factor, math.Abs(reference)*factor) + " " + unit.GetSymbol()
}

// FormatSize returns, for example, "X 25 × Y 0.4 × Z 10 cm".
func (f Formatter) FormatSize(size [3]float64) string { return f.formatAxes(size, " × ") }

// FormatPoint returns, for example, "X -25, Y 0, Z 10 cm".
func (f Formatter) FormatPoint(point [3]float64) string { return f.formatAxes(point, ", ") }

func (f Formatter) formatAxes(values [3]float64, separator string) string {
	reference := max(math.Abs(values[0]), math.Abs(values[1]), math.Abs(values[2]))
	unit, factor := f.ChooseUnit(reference)
	var texts [3]string
	for axis, value := range values {
		texts[axis] = "XYZ"[axis:axis+1] + " " + unit.formatNumber(value*factor, reference*factor)
	}
	return strings.Join(texts[:], separator) + " " + unit.GetSymbol()
}

// FormatArea returns, for example, "645.16 mm²".
func (f Formatter) FormatArea(area float64) string { return f.formatPower(area, 2, "²") }

// FormatVolume returns, for example, "16387 mm³".
func (f Formatter) FormatVolume(volume float64) string { return f.formatPower(volume, 3, "³") }

func (f Formatter) formatPower(value, exponent float64, suffix string) string {
	unit, factor := f.ChooseUnit(math.Pow(math.Abs(value), 1/exponent))
	value *= math.Pow(factor, exponent)
	return unit.formatNumber(value, math.Abs(value)) + " " + unit.GetSymbol() + suffix
}

// Length is a number with a unit. If Unit is Auto, Value is in model units.
type Length struct {
	Value float64
	Unit  Unit
}

// ParseLength parses a finite number and an optional unit, such as "12.5", "12.5mm" or "0.5 in".
func ParseLength(text string) (Length, error) {
	normalized := strings.NewReplacer("µ", "u", "μ", "u").Replace(strings.ToLower(strings.TrimSpace(text)))
	number := strings.TrimRight(normalized, "abcdefghijklmnopqrstuvwxyz")
	length := Length{Unit: Unit(normalized[len(number):])}
	if length.Unit == "" {
		length.Unit = Auto
	} else if metresByUnit[length.Unit] == 0 {
		number = ""
	}
	var err error
	if length.Value, err = strconv.ParseFloat(strings.TrimSpace(number), 64); err != nil || math.IsNaN(length.Value) || math.IsInf(length.Value, 0) {
		return Length{}, fmt.Errorf("%q is not a length such as 12.5, 12.5mm or 0.5in", text)
	}
	return length, nil
}

// String returns text that ParseLength accepts.
func (l Length) String() string {
	return strconv.FormatFloat(l.Value, 'g', -1, 64) + strings.TrimPrefix(string(l.Unit), string(Auto))
}

// ToModelUnits returns l in model units. A length with the unit Auto is already in model units.
func (l Length) ToModelUnits(metresPerUnit float64) float64 {
	return l.Value * (l.Unit.ToMetres(metresPerUnit) / metresPerUnit)
}
