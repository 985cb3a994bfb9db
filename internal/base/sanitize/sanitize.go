// Package sanitize escapes untrusted text so that it cannot inject terminal control sequences or bidirectional
// overrides.
package sanitize

import (
	"strconv"
	"strings"
	"unicode"
)

// EscapeLine replaces control characters, line separators and bidirectional controls in text with Go escape sequences,
// and invalid UTF-8 with U+FFFD.
func EscapeLine(text string) string {
	var line strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			line.WriteRune(r)
		}
	}
	return line.String()
}
