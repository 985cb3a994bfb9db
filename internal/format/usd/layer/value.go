package layer

import "errors"

// Kind is the category of a value's components.
type Kind uint8

// These are the values of Kind.
const (
	Absent      Kind = iota // no value is authored
	Blocked                 // the value "None", which overrides the values of weaker specs
	Unsupported             // a type that the viewer never reads
	Number                  // boolean, integer or floating-point; a matrix is in row-major order
	Quaternion              // decoded as x, y, z, w
	Text                    // string or token
	Asset
)

// Type describes a value.
type Type struct {
	Kind    Kind
	Width   uint8 // components per element
	IsArray bool
}

// IsNumeric reports whether the components are numbers.
func (t Type) IsNumeric() bool { return t.Kind == Number || t.Kind == Quaternion }

// IsTextual reports whether the elements are strings.
func (t Type) IsTextual() bool { return t.Kind == Text || t.Kind == Asset }

// Value is an encoded value. Equal Values have equal content.
type Value struct {
	Decoder  Decoder
	Location uint64 // position of the encoded data, in a representation that Decoder defines
	Type
}

// Tuple contains the components of one element, followed by zeros.
type Tuple = [16]float64

// Decoder decodes the values of one layer. It is safe for concurrent use. Call it through the methods of Value, which
// check the type.
type Decoder interface {
	DecodeTuple(Value) (Tuple, error)
	DecodeString(Value) (string, error)

	// The following methods allocate the result within the layer's Budget, and treat a scalar as an array of one
	// element.
	DecodeFloat32s(Value) ([]float32, error)
	DecodeFloat64s(Value) ([]float64, error)
	DecodeInt32s(Value) ([]int32, error)
	DecodeStrings(Value) ([]string, error)
}

// Component is a type to which numeric arrays are decoded.
type Component interface{ float32 | float64 | int32 }

var (
	errNotNumeric = errors.New("the value is not numeric")
	errNotTextual = errors.New("the value is not a string, a token or an asset path")
)

// IsFinite reports whether number is neither infinite nor NaN. The difference number-number is 0 for a finite number,
// and NaN otherwise.
func IsFinite[T float32 | float64](number T) bool { return number-number == 0 }

// IsPresent reports whether v is neither absent nor blocked.
func (v Value) IsPresent() bool { return v.Kind > Blocked }

// DecodeTuple returns a numeric scalar, vector or matrix, or the first element of an array of them.
func (v Value) DecodeTuple() (tuple Tuple, err error) {
	if !v.IsNumeric() {
		return tuple, errNotNumeric
	}
	if !v.IsArray {
		return v.Decoder.DecodeTuple(v)
	}
	components, err := v.Decoder.DecodeFloat64s(v)
	if err == nil && len(components) == 0 {
		err = errors.New("the array is empty")
	}
	copy(tuple[:v.Width], components)
	return tuple, err
}

// DecodeString returns a string, a token or an asset path. The result may alias the file's content.
func (v Value) DecodeString() (string, error) {
	if !v.IsTextual() || v.IsArray {
		return "", errNotTextual
	}
	return v.Decoder.DecodeString(v)
}

// DecodeStrings returns the elements of an array of strings, tokens or asset paths. It returns nil if v is not present.
func (v Value) DecodeStrings() ([]string, error) {
	switch {
	case !v.IsPresent():
		return nil, nil
	case !v.IsTextual():
		return nil, errNotTextual
	}
	return v.Decoder.DecodeStrings(v)
}

// DecodeArray returns a new slice with the components of every element of v. It returns nil if v is not present.
func DecodeArray[T Component](v Value) (components []T, err error) {
	if !v.IsPresent() {
		return nil, nil
	} else if !v.IsNumeric() {
		return nil, errNotNumeric
	}
	switch result := any(&components).(type) {
	case *[]float32:
		*result, err = v.Decoder.DecodeFloat32s(v)
	case *[]float64:
		*result, err = v.Decoder.DecodeFloat64s(v)
	case *[]int32:
		*result, err = v.Decoder.DecodeInt32s(v)
	}
	return components, err
}
