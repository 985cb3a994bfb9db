//go:build !linux

package watch

// canWatchAncestors is false, because kqueue opens every file in a watched directory, and on Windows a watch prevents
// renaming the ancestors of the watched directory.
const canWatchAncestors = false

// isNotificationReliable returns false: ancestors are not watched, so only polling detects a renamed ancestor.
func isNotificationReliable(string) bool { return false }

func refreshAttributeCache(string) {}
