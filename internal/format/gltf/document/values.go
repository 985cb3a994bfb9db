package document

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"math"
	"strconv"
)

// valueError is a user-facing description of a JSON value that violates the schema.
type valueError string

func (e valueError) Error() string { return string(e) }

// Index refers to an element of an array. It may be out of range.
type Index struct {
	Value int32
	IsSet bool
}

// UnmarshalJSON reads an integer, including the notations 4.0 and 4e0.
func (i *Index) UnmarshalJSON(text []byte) error {
	if text[0] == 'n' {
		return nil
	}
	n, isInteger := parseInteger(text)
	if !isInteger {
		return valueError("value is not an integer")
	}
	*i = Index{int32(max(math.MinInt32, min(n, math.MaxInt32))), true}
	return nil
}

// IsInRange reports whether the index is set and in [0, count).
func (i Index) IsInRange(count int) bool { return i.IsSet && i.Value >= 0 && int(i.Value) < count }

// Size is a count, a length or an offset, from 0 to 2^53.
type Size int64

// UnmarshalJSON reads an integer, including the notations 4.0 and 4e0.
func (s *Size) UnmarshalJSON(text []byte) error {
	n, isInteger := parseInteger(text)
	if (!isInteger || n < 0) && text[0] != 'n' {
		return valueError("value is not an integer from 0 to 2^53")
	}
	*s = Size(n)
	return nil
}

func parseInteger(text []byte) (n int64, isInteger bool) {
	const maxFastDigitCount = 15 // every integer with at most this many digits is below 2^53
	for i, digit := range text {
		if digit -= '0'; digit > 9 || i >= maxFastDigitCount {
			number, err := strconv.ParseFloat(string(text), 64)
			if err != nil || number != math.Trunc(number) || math.Abs(number) > 1<<53 {
				return 0, false
			}
			return int64(number), true
		}
		n = 10*n + int64(digit)
	}
	return n, true
}

// Numbers is a JSON array of numbers. A null element is parsed as NaN, because JavaScript serialises NaN as null.
type Numbers []float64

// UnmarshalJSON reads an array, or a scalar as an array of length 1.
func (n *Numbers) UnmarshalJSON(text []byte) error {
	if text[0] == 'n' {
		return nil
	}
	if text[0] == '[' {
		text = bytes.TrimSpace(text[1 : len(text)-1])
	}
	*n = make(Numbers, 0, bytes.Count(text, []byte{','})+1)
	for len(text) > 0 {
		var item []byte
		item, text, _ = bytes.Cut(text, []byte{','})
		item = bytes.TrimSpace(item)
		number, err := strconv.ParseFloat(string(item), 64)
		if string(item) == "null" {
			number = math.NaN()
		} else if err != nil && !errors.Is(err, strconv.ErrRange) {
			return valueError("value is not an array of numbers")
		}
		*n = append(*n, number)
	}
	return nil
}

// IsFiniteVector reports whether n has count components, each finite as a float32.
func (n Numbers) IsFiniteVector(count int) bool {
	for _, number := range n {
		if !(math.Abs(number) <= math.MaxFloat32) {
			return false
		}
	}
	return len(n) == count
}

// Text is a descriptive string, such as a name. A JSON value other than a string or null sets IsWrongType instead of
// causing a parse error.
type Text struct {
	Value       string // the string, or the JSON text of a number or boolean; empty for an array or object
	IsWrongType bool
}

// UnmarshalJSON reads any value.
func (t *Text) UnmarshalJSON(text []byte) error {
	switch text[0] {
	case 'n':
	case '"':
		var buffer [64]byte
		unquoted, _ := jsontext.AppendUnquote(buffer[:0], text) // the only possible error is invalid UTF-8, which is replaced with U+FFFD
		*t = Text{Value: string(unquoted)}
	case '[', '{':
		*t = Text{IsWrongType: true}
	default:
		*t = Text{string(text), true}
	}
	return nil
}

// Version is a version number, written as a JSON string or number.
type Version string

// UnmarshalJSON stores text without its quotes.
func (v *Version) UnmarshalJSON(text []byte) error {
	*v = Version(bytes.Trim(text, `"`))
	return nil
}

// Attribute maps a semantic name to an accessor index.
type Attribute struct {
	Name  string
	Index Index
}

// Attributes is a JSON object of indices, in file order.
type Attributes []Attribute

// UnmarshalJSONFrom reads the object without allocating a map.
func (a *Attributes) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	*a = make(Attributes, 0, 3)
	return forEachMember(decoder, func(name string) error {
		value, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		*a = append(*a, Attribute{Name: name})
		return (*a)[len(*a)-1].Index.UnmarshalJSON(value)
	})
}

// Find returns the Index field of the attribute with the given name, or an unset Index if there is no such attribute.
func (a Attributes) Find(name string) Index {
	for _, attribute := range a {
		if attribute.Name == name {
			return attribute.Index
		}
	}
	return Index{}
}

// forEachMember calls visit for each member of an object. visit must consume the member's value.
func forEachMember(decoder *jsontext.Decoder, visit func(name string) error) error {
	token, err := decoder.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return err
	}
	if token.Kind() != '{' {
		return valueError("value is not an object")
	}
	for {
		if token, err = decoder.ReadToken(); err != nil || token.Kind() == '}' {
			return err
		}
		if err := visit(token.String()); err != nil {
			return err
		}
	}
}
