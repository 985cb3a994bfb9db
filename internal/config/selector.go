package config

import (
	"fmt"
	"slices"
	"strconv"
)

// Selector is the name or index of a scene, camera, clip or variant of a model. The empty string selects the file's
// default.
type Selector string

// AllClips is the value of the animation option that plays every clip, as in F3D.
const AllClips Selector = "-1"

// Find returns the index of s in names. If no name matches, it parses s as a zero-based index into names.
func (s Selector) Find(names []string) (int, error) {
	if index := slices.Index(names, string(s)); index >= 0 {
		return index, nil
	}
	if index, err := strconv.Atoi(string(s)); err == nil && index >= 0 && index < len(names) {
		return index, nil
	}
	if len(names) == 0 {
		return 0, fmt.Errorf("%q is not in the model, which has none", s)
	}
	const maxListedCount = 8
	return 0, fmt.Errorf("%q is not in the model: use a number from 0 to %d, or a name such as %q",
		s, len(names)-1, names[:min(maxListedCount, len(names))])
}
