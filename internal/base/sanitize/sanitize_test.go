package sanitize

import "testing"

func TestEscapeLineEscapesControlCharacters(t *testing.T) {
	for text, expected := range map[string]string{
		"chair %s ## 椅子":   "chair %s ## 椅子",
		"\x1b[2Jtext\r\n":  `\x1b[2Jtext\r\n`,
		"\u009b1m":         `\u009b1m`,
		"a\u202egpj.exe":   `a\u202egpj.exe`,
		"one\u2028another": `one\u2028another`,
		"caf\xe9\x9b":      "caf\uFFFD\uFFFD",
	} {
		if actual := EscapeLine(text); actual != expected {
			t.Errorf("%q: actual %q, expected %q", text, actual, expected)
		}
	}
}
