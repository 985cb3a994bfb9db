package watch

import (
	"time"

	"github.com/fsnotify/fsnotify"
)

// debounceDelay is the time without events after which the watched files are assumed to be completely written. An
// exporter can write several files, with several writes to each.
const debounceDelay = 120 * time.Millisecond

// debounceEvents calls onChange when debounceDelay has elapsed since the last event on a watched path. An error counts
// as an event. It returns when events is closed.
func debounceEvents(events <-chan fsnotify.Event, errs <-chan error, isWatched func(path string) bool, onChange func()) {
	var timer <-chan time.Time
	for {
		select {
		case event, ok := <-events:
			if !ok {
				return
			}
			if isWatched(event.Name) {
				timer = time.After(debounceDelay)
			}
		case <-errs: // events may have been dropped
			timer = time.After(debounceDelay)
		case <-timer:
			onChange()
		}
	}
}
