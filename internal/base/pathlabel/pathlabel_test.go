package pathlabel

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestLabelsAreTheShortestUniqueSuffixes(t *testing.T) {
	for paths, expected := range map[string]string{
		"m/a.glb m/b.glb":                           "a.glb b.glb",
		"m/x/a.glb m/y/a.glb m/y/b.glb":             "x/a.glb y/a.glb b.glb",
		"m/x/glTF/a.glb m/y/glTF/a.glb m/y/z/a.glb": "x/glTF/a.glb y/glTF/a.glb z/a.glb",
		"a.glb x/a.glb /x/a.glb":                    "a.glb x/a.glb /x/a.glb",
		"x/a.glb ./x/a.glb":                         "a.glb a.glb",
	} {
		if actual := filepath.ToSlash(strings.Join(ListLabels(strings.Fields(paths)), " ")); actual != expected {
			t.Errorf("labels of %q: %q, expected %q", paths, actual, expected)
		}
	}
}
