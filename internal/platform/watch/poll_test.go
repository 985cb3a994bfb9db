package watch

import (
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestWatcherWithoutNotifierPolls(t *testing.T) {
	paths := []string{filepath.Join(t.TempDir(), "export", "maps", "file")}
	synctest.Test(t, func(t *testing.T) {
		var callCount atomic.Int64
		watcher := &Watcher{onChange: func() { callCount.Add(1) }}
		defer watcher.Close()
		assertCallsDuring := func(description string, duration time.Duration, expected int64) {
			time.Sleep(duration)
			synctest.Wait()
			if actual := callCount.Swap(0); actual != expected {
				t.Errorf("%s: %d calls of onChange, expected %d", description, actual, expected)
			}
		}
		watcher.SetPaths(paths)
		for _, operation := range listFileOperations() {
			if err := operation.apply(paths[0]); err != nil {
				t.Fatal(err)
			}
			assertCallsDuring(operation.name+", first poll", pollInterval, 0)
			assertCallsDuring(operation.name, pollInterval, 1)
			assertCallsDuring(operation.name+", while unchanged", 10*pollInterval, 0)
		}
		watcher.SetPaths(nil)
		if err := os.MkdirAll(paths[0], 0o755); err != nil {
			t.Fatal(err)
		}
		assertCallsDuring("without paths", 10*pollInterval, 0)
	})
}
