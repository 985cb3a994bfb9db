package watch

import (
	"context"
	"time"
)

const (
	pollInterval = time.Second
	// minPollIdleRatio is the minimum ratio of idle time to poll duration. It limits the load on a slow file server.
	minPollIdleRatio = 10
)

// pollFiles calls onChange after the files in snapshot have changed and then remained unchanged between two consecutive
// polls. It returns when ctx is cancelled.
func pollFiles(ctx context.Context, snapshot Snapshot, onChange func()) {
	isChanging := false
	for delay := pollInterval; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
		start, next := time.Now(), make(Snapshot, len(snapshot))
		hasChanged := false
		for path, recorded := range snapshot {
			refreshAttributeCache(path)
			next[path] = lookupFileInfo(path)
			hasChanged = hasChanged || !isSameVersion(next[path], recorded)
		}
		delay = max(pollInterval, minPollIdleRatio*time.Since(start))
		if isChanging && !hasChanged {
			onChange()
		}
		snapshot, isChanging = next, hasChanged
	}
}
