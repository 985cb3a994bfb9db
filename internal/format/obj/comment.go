package obj

import (
	"regexp"
	"slices"
	"strings"
)

// The specification lets "#" start a comment anywhere, but exporters also write it in names: "Material #25", "#ff0000".
var (
	// certainCommentPattern matches a "#" that is a separate token.
	certainCommentPattern = regexp.MustCompile(`\s#+(\s|$)|^#+\s`)
	// likelyCommentPattern also matches a "#" that starts or ends a word.
	likelyCommentPattern = regexp.MustCompile(`\s#\D|#(\s|$)`)
	// pathCommentPattern matches a file extension (capture group 1) and the start of a "#" comment after it.
	pathCommentPattern = regexp.MustCompile(`(\.[A-Za-z]\w{1,3}"?)(\s+#|#\s|#$)`)
)

func truncateAtPattern(argument string, pattern *regexp.Regexp) string {
	if !strings.Contains(argument, "#") {
		return argument
	}
	if match := pattern.FindStringIndex(argument); match != nil {
		return strings.TrimSpace(argument[:match[0]])
	}
	return argument
}

// trimNameComment returns the name in the argument of an o, g, usemtl or newmtl statement.
func trimNameComment(argument string) string {
	return truncateAtPattern(argument, certainCommentPattern)
}

// listNameCandidates returns the names that the argument of a usemtl or newmtl statement may denote, longest first.
func listNameCandidates(argument string) []string {
	return slices.Compact([]string{argument, trimNameComment(argument), truncateAtPattern(argument, likelyCommentPattern)})
}

// trimPathComment removes a comment from an argument that ends with a path.
func trimPathComment(argument string) string {
	if !strings.Contains(argument, "#") {
		return argument
	}
	if match := pathCommentPattern.FindStringSubmatchIndex(argument); match != nil {
		return argument[:match[3]]
	}
	return argument
}
