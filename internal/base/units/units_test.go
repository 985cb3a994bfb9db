package units

import (
	"math"
	"testing"
)

func TestFormatterWritesConventionalText(t *testing.T) {
	metres, millimetres, inches := Formatter{1, Auto}, Formatter{0.001, Auto}, Formatter{float64(float32(0.0254)), Auto}
	for _, pair := range [][2]string{
		{millimetres.FormatLength(25.400001), "25.4 mm"},
		{millimetres.FormatLength(1234.567), "1234.6 mm"},
		{millimetres.FormatLength(0.0008913), "0.891 µm"},
		{millimetres.FormatLength(25_000), "25 m"},
		{millimetres.FormatLength(0), "0 mm"},
		{millimetres.FormatComponent(-1e-7, 20), "0 mm"},
		{millimetres.FormatSize([3]float64{1000, 1e-5, 0.04}), "X 1000 × Y 0 × Z 0.04 mm"},
		{millimetres.FormatArea(math.Pi * 25), "78.54 mm²"},
		{metres.FormatLength(math.Sqrt(3)), "1.732 m"},
		{metres.FormatLength(0.005), "5 mm"},
		{metres.FormatLength(12_000), "12 km"},
		{metres.FormatLength(1e30), "1e+27 km"},
		{metres.FormatPoint([3]float64{-0.25, 0, 0.004}), "X -25, Y 0, Z 0.4 cm"},
		{metres.FormatVolume(0.001), "1000 cm³"},
		{inches.FormatLength(0.2187499), "0.2188 in"},
		{inches.FormatLength(1.4375001), "1.4375 in"},
		{Formatter{0.001, "in"}.FormatLength(50.8), "2 in"},
		{Formatter{0.001, "in"}.FormatArea(645.16), "1 in²"},
		{Formatter{0.5, Auto}.FormatLength(3), "1.5 m"},
	} {
		if pair[0] != pair[1] {
			t.Errorf("actual %q, expected %q", pair[0], pair[1])
		}
	}
}

func TestParseLength(t *testing.T) {
	for text, expected := range map[string]float64{"12.5": 12.5, " -2 CM ": -20, "1e-1m": 100, "0.5in": 12.7, "250 µm": 0.25} {
		length, err := ParseLength(text)
		if reparsed, _ := ParseLength(length.String()); err != nil || reparsed != length || math.Abs(length.ToModelUnits(0.001)-expected) > 1e-12 {
			t.Errorf("%q: actual %v, %v; expected %g mm", text, length, err, expected)
		}
	}
	for _, text := range []string{"", "mm", "1 yard", "1auto", "nan", "inf", "nan mm", "-inf in", "1e999", "1,5"} {
		if length, err := ParseLength(text); err == nil {
			t.Errorf("%q: actual %v, expected an error", text, length)
		}
	}
}

func TestEveryUnitHasALength(t *testing.T) {
	for _, u := range List() {
		if u.ToMetres(2) <= 0 {
			t.Errorf("unit %s has no positive length in metres", u)
		}
	}
}
