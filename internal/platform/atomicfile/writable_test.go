package atomicfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCheckWritablePredictsWriteWithoutChanges(t *testing.T) {
	directory := t.TempDir()
	if err := os.WriteFile(filepath.Join(directory, "read-only"), nil, 0o444); err != nil {
		t.Fatal(err)
	}
	for name, isWritable := range map[string]bool{"new": true, "missing/directories/new": true, ".": false, "read-only": false, "read-only/new": false} {
		if err := CheckWritable(filepath.Join(directory, name)); (err == nil) != isWritable {
			t.Errorf("%s: error %v, expected isWritable=%t", name, err, isWritable)
		}
	}
	if entries, _ := os.ReadDir(directory); len(entries) != 1 {
		t.Errorf("the directory contains %v, expected only read-only", entries)
	}
}
