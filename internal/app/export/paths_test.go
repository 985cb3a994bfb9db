package export

import (
	"fmt"
	"slices"
	"testing"
)

func TestModelNamesAreDistinctIgnoringCase(t *testing.T) {
	actual := ListModelNames([]string{"a/chair.glb", "chair-2.stl", "b/Chair.obj", "c/chair.glb", ""})
	if expected := []string{"chair", "chair-2", "Chair-3", "chair-4", "sample"}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

// Each candidate name allocates, so the allocation count measures the number of candidates tried.
func TestModelNamesOfIdenticalBaseNamesTakeLinearTime(t *testing.T) {
	const fileCount = 10_000
	files := slices.Repeat([]string{"scene.gltf"}, fileCount)
	var names []string
	if allocationCount := testing.AllocsPerRun(1, func() { names = ListModelNames(files) }); allocationCount > 10*fileCount {
		t.Errorf("%v allocations for %d files", allocationCount, fileCount)
	}
	if expected := fmt.Sprint("scene-", fileCount); names[fileCount-1] != expected {
		t.Errorf("last name %s, expected %s", names[fileCount-1], expected)
	}
}
