package document

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"strings"
)

// Properties is a flattened JSON object. Its keys are paths such as "normalTexture/scale", as in KHR_animation_pointer.
// The path of a nested object maps to nil. An "extras" object is stored as one unflattened value.
type Properties map[string]jsontext.Value

// maxPathBytes exceeds the length of every path in a supported extension. Longer paths are skipped, which bounds the
// cost of copying the prefix for each member.
const maxPathBytes = 160

// UnmarshalJSONFrom reads an object.
func (p *Properties) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	*p = Properties{}
	return p.flattenObject(decoder, "")
}

func (p Properties) flattenObject(decoder *jsontext.Decoder, prefix string) error {
	return forEachMember(decoder, func(name string) error {
		path, kind := prefix+name, decoder.PeekKind()
		if kind == 'n' || len(path) > maxPathBytes {
			return decoder.SkipValue()
		}
		if kind == '{' && name != "extras" {
			p[path] = nil
			return p.flattenObject(decoder, path+"/")
		}
		value, err := decoder.ReadValue()
		p[path] = value.Clone()
		return err
	})
}

// Has reports whether path is present.
func (p Properties) Has(path string) bool {
	_, found := p[path]
	return found
}

// ParseNumbers returns the number or array of numbers at path, or nil for any other value.
func (p Properties) ParseNumbers(path string) (numbers Numbers) {
	if len(p[path]) == 0 || numbers.UnmarshalJSON(p[path]) != nil {
		return nil
	}
	return numbers
}

// ParseIndex returns the index at path. A non-integer value yields -1, which is always out of range.
func (p Properties) ParseIndex(path string) (index Index) {
	if len(p[path]) > 0 && index.UnmarshalJSON(p[path]) != nil {
		return Index{-1, true}
	}
	return index
}

// ParseText returns the value at path as Text.
func (p Properties) ParseText(path string) (text Text) {
	if value := p[path]; len(value) == 0 || text.UnmarshalJSON(value) != nil {
		return Text{IsWrongType: p.Has(path)} // the path of a nested object is present, and maps to nil
	}
	return text
}

// ParseString returns the string at path, or "" for any other value.
func (p Properties) ParseString(path string) string {
	if text := p.ParseText(path); !text.IsWrongType {
		return text.Value
	}
	return ""
}

// MetadataEntry is a name and its value as text.
type MetadataEntry struct{ Name, Value string }

// Metadata lists the members of a free-form object, such as an XMP packet. The scalars within an array or nested object
// are joined with commas. Members whose name starts with "@" (JSON-LD keywords) are omitted.
type Metadata []MetadataEntry

// UnmarshalJSONFrom reads an object and skips any other value.
func (m *Metadata) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '{' {
		return decoder.SkipValue()
	}
	return forEachMember(decoder, func(name string) error {
		var scalars []string
		err := collectScalars(decoder, &scalars)
		if len(scalars) > 0 && !strings.HasPrefix(name, "@") {
			*m = append(*m, MetadataEntry{name, strings.Join(scalars, ", ")})
		}
		return err
	})
}

func collectScalars(decoder *jsontext.Decoder, scalars *[]string) error {
	if decoder.PeekKind() == '{' {
		return forEachMember(decoder, func(name string) error {
			if name == "@type" || name == "@language" {
				return decoder.SkipValue()
			}
			return collectScalars(decoder, scalars)
		})
	}
	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	if token.Kind() != '[' {
		*scalars = append(*scalars, token.String())
		return nil
	}
	for decoder.PeekKind() != ']' {
		if err := collectScalars(decoder, scalars); err != nil {
			return err
		}
	}
	_, err = decoder.ReadToken()
	return err
}

// ParseTargetNames returns extras.targetNames, the de facto standard property for morph target names.
func (m *Mesh) ParseTargetNames() []Text {
	var extras struct {
		TargetNames []Text `json:"targetNames"`
	}
	if unmarshalLenient(m.Extras, &extras) != nil {
		return nil // extras may be any JSON value
	}
	return extras.TargetNames
}

func unmarshalLenient[T any](text []byte, dst *T) error {
	return json.Unmarshal(text, dst, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}
