package watch

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fsnotify/fsnotify"
)

func TestDebounceCallsOnChangeAfterLastEvent(t *testing.T) {
	const watchedPath, otherPath, overflow = "model.glb", "other.glb", ""
	const delay, interval = debounceDelay, debounceDelay - time.Nanosecond
	type notification struct {
		offset time.Duration // since the start of the test
		path   string        // if path == overflow, the test sends an error instead of an event
	}
	for name, testCase := range map[string]struct {
		notifications []notification
		closeOffset   time.Duration
		expected      []time.Duration // offsets of the onChange calls
	}{
		"single event":                     {[]notification{{0, watchedPath}}, time.Hour, []time.Duration{delay}},
		"each event restarts the timer":    {[]notification{{0, watchedPath}, {interval, watchedPath}, {2 * interval, watchedPath}}, time.Hour, []time.Duration{2*interval + delay}},
		"separate bursts":                  {[]notification{{0, watchedPath}, {2 * delay, watchedPath}}, time.Hour, []time.Duration{delay, 3 * delay}},
		"other path does not start timer":  {[]notification{{0, otherPath}}, time.Hour, nil},
		"other path does not extend timer": {[]notification{{0, watchedPath}, {interval, otherPath}}, time.Hour, []time.Duration{delay}},
		"error counts as an event":         {[]notification{{0, overflow}}, time.Hour, []time.Duration{delay}},
		"close cancels a pending call":     {[]notification{{0, watchedPath}}, interval, nil},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				events, errs, start := make(chan fsnotify.Event), make(chan error), time.Now()
				go func() {
					for _, notification := range testCase.notifications {
						time.Sleep(notification.offset - time.Since(start))
						if notification.path == overflow {
							errs <- fsnotify.ErrEventOverflow
						} else {
							events <- fsnotify.Event{Name: notification.path}
						}
					}
					time.Sleep(testCase.closeOffset - time.Since(start))
					close(events)
				}()
				var actual []time.Duration
				debounceEvents(events, errs, func(path string) bool { return path == watchedPath }, func() { actual = append(actual, time.Since(start)) })
				if !slices.Equal(actual, testCase.expected) {
					t.Errorf("onChange called at %v, expected %v", actual, testCase.expected)
				}
			})
		})
	}
}
