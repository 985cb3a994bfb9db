package dirlist

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestReadFiltersAndSorts(t *testing.T) {
	directory := t.TempDir()
	err := os.CopyFS(directory, fstest.MapFS{
		"B.glb": {Data: []byte("12")}, "a.glb": {}, ".hidden.glb": {}, "notes.txt": {}, "c/d.glb": {},
		"link.glb": {Mode: os.ModeSymlink, Data: []byte("B.glb")}, "broken.glb": {Mode: os.ModeSymlink, Data: []byte("missing")},
	})
	if err != nil {
		t.Fatal(err)
	}
	actual, err := Read(directory, func(name string) bool { return strings.HasSuffix(name, ".glb") })
	if err != nil || len(actual) != 4 {
		t.Fatalf("got %v, %v", actual, err)
	}
	expected := []Entry{{"a.glb", false, false, 0}, {"B.glb", false, false, 2}, {"c", true, false, actual[2].ByteCount}, {"link.glb", false, true, 2}}
	if !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}
