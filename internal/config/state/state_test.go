package state

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestUpdatesAccumulate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "state.json")
	for _, name := range []string{"grid", "axis"} {
		if err := Update(path, func(s *State) { s.Options[name], s.Recent = "false", AddRecent(s.Recent, name) }); err != nil {
			t.Fatal(err)
		}
	}
	if s, err := Read(path); err != nil || len(s.Options) != 2 || !slices.Equal(s.Recent, []string{"axis", "grid"}) {
		t.Errorf("state is %+v (error %v), expected both updates", s, err)
	}
}

func TestCorruptOrNewerFileIsPreserved(t *testing.T) {
	for text, backupSuffix := range map[string]string{
		`{"version": 1, "opt`:            ".damaged-001",
		`{"version": 1, "options": 3}`:   ".damaged-001",
		`{"recent_files": ["a"]}`:        ".damaged-001",
		`{"version": 2, "options": [1]}`: "",
	} {
		path := filepath.Join(t.TempDir(), "state.json")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if s, err := Read(path); err == nil || s.Recent != nil {
			t.Errorf("%s: read as %+v, %v", text, s, err)
		}
		err := Update(path, func(s *State) { s.Size = "1,2" })
		if s, _ := Read(path); (err == nil) != (backupSuffix != "") || (s.Size == "1,2") != (err == nil) {
			t.Errorf("%s: updated to %+v, %v", text, s, err)
		}
		if preserved, _ := os.ReadFile(path + backupSuffix); string(preserved) != text {
			t.Errorf("%s: preserved content is %q", text, preserved)
		}
	}
}

func TestRecentFilesAreBoundedAndUnique(t *testing.T) {
	var recent []string
	for i := range 30 {
		recent = AddRecent(AddRecent(recent, fmt.Sprint(i)), "often")
	}
	if len(recent) != maxRecentCount || !slices.Equal(recent[:3], []string{"often", "29", "28"}) {
		t.Errorf("recent files are %q, expected %d that start with often, 29, 28", recent, maxRecentCount)
	}
}

func TestConcurrentUpdatesAreAllApplied(t *testing.T) {
	const writerCount = 16
	path := filepath.Join(t.TempDir(), "new", "state.json")
	var writers sync.WaitGroup
	for i := range writerCount {
		writers.Go(func() {
			if err := Update(path, func(s *State) { runtime.Gosched(); s.Options[fmt.Sprint(i)] = "true" }); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if s, err := Read(path); len(s.Options) != writerCount {
		t.Errorf("options %v (error %v), expected %d entries", s.Options, err, writerCount)
	}
}

func TestMergeRecentPreservesPathsOfOtherProcess(t *testing.T) {
	initial := strings.Split("abcdefghijkl", "")
	saved := AddRecent(initial, "X")
	for opened, expected := range map[string]string{"": "Xabcdefghijk", "Y": "YXabcdefghij", "YcZ": "ZcYXabdefghi"} {
		current := initial
		for _, path := range opened {
			current = AddRecent(current, string(path))
		}
		if actual := strings.Join(MergeRecent(saved, initial, current), ""); actual != expected {
			t.Errorf("after opening %q: got %s, expected %s", opened, actual, expected)
		}
	}
}
