package threemf

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/text"
)

// tag is an XML start tag, valid until the next tag is read. Attribute names omit the namespace prefix, except in an
// unsupported namespace. The parse methods set err if an attribute value is invalid.
type tag struct {
	name          string
	attributes    []attribute
	isUnsupported bool // the element is in an unsupported namespace, and the scanner has skipped its content
	err           error
}

type attribute struct{ name, value []byte }

func (t *tag) getBytes(name string) []byte {
	for _, a := range t.attributes {
		if string(a.name) == name {
			return bytes.TrimSpace(a.value)
		}
	}
	return nil
}

func (t *tag) getString(name string) string { return string(t.getBytes(name)) }

func (t *tag) setError(name, expected string) {
	if t.err == nil {
		t.err = fmt.Errorf("%s=%.80q is not %s", name, t.getBytes(name), expected)
	}
}

func (t *tag) parseFloat(name string) float64 {
	value, err := text.ParseFloat(t.getBytes(name))
	if err != nil {
		t.setError(name, "a number with a decimal point")
	}
	return value
}

// parseIndex parses a required ID or index attribute.
func (t *tag) parseIndex(name string) int { return t.parseIndexToken(name, t.getBytes(name)) }

// appendIndices parses the attribute name as a space-separated list of indices, and appends them to indices.
func (t *tag) appendIndices(indices []int, name string) []int {
	for token := range bytes.FieldsSeq(t.getBytes(name)) {
		indices = append(indices, t.parseIndexToken(name, token))
	}
	return indices
}

func (t *tag) parseIndexToken(name string, token []byte) int {
	value, err := text.ParseFloat(token)
	if err != nil || !(value >= 0 && value <= math.MaxInt32) || value != float64(int(value)) {
		t.setError(name, "an integer from 0 to 2147483647")
		return 0
	}
	return int(value)
}

func (t *tag) parseOptionalIndex(name string, defaultValue int) int {
	if len(t.getBytes(name)) == 0 {
		return defaultValue
	}
	return t.parseIndex(name)
}

func (t *tag) parseColor(name string) builder.Color {
	color, ok := parseHexColor(t.getString(name))
	if !ok {
		t.setError(name, "a colour of the form #RRGGBB or #RRGGBBAA")
	}
	return color
}

func parseHexColor(value string) (color builder.Color, ok bool) {
	digits := strings.TrimPrefix(value, "#")
	if len(digits) == 6 {
		digits += "ff"
	}
	rgba, err := strconv.ParseUint(digits, 16, 32)
	return builder.Color{uint8(rgba >> 24), uint8(rgba >> 16), uint8(rgba >> 8), uint8(rgba)}, err == nil && len(digits) == 8
}

// parseTransform parses the 12 numbers of an affine transform: three basis vectors, then the translation.
func (t *tag) parseTransform() mgl64.Mat4 {
	m, tokens := mgl64.Ident4(), bytes.Fields(t.getBytes("transform"))
	for i, token := range tokens {
		value, err := text.ParseFloat(token)
		if err != nil || len(tokens) != 12 || !(math.Abs(value) <= math.MaxFloat32) {
			t.setError("transform", "a list of 12 finite numbers")
			break
		}
		m[i/3*4+i%3] = value
	}
	return m
}
