package part21

import (
	"encoding/hex"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// directivePattern matches the control directives of ISO 10303-21, section 6.4.3.
var directivePattern = regexp.MustCompile(`\\\\|\\S\\[ -~]|\\X\\[[:xdigit:]]{2}|\\X[24]\\[[:xdigit:]]*\\X0\\`)

func decodeString(quoted []byte) string {
	// Remove line breaks, because exporters wrap long lines even inside a string.
	content := strings.TrimSpace(strings.NewReplacer("\r", "", "\n", "", "''", "'").Replace(string(quoted[1 : len(quoted)-1])))
	return directivePattern.ReplaceAllStringFunc(content, func(directive string) string {
		var codec encoding.Encoding
		switch fields := strings.Split(directive, `\`); fields[1] {
		case "":
			return `\`
		case "S":
			return string(rune(directive[3]) + 0x80)
		case "X":
			codec, directive = charmap.ISO8859_1, fields[2]
		case "X2":
			codec, directive = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), fields[2]
		default:
			codec, directive = utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), fields[2]
		}
		data, _ := hex.DecodeString(directive)       // an odd last digit is dropped
		decoded, _ := codec.NewDecoder().Bytes(data) // invalid code units become U+FFFD
		return string(decoded)
	})
}
