package usda

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unsafe"

	"orbitviewer/internal/format/usd/layer"
)

// scanner reads tokens. The first error moves offset to the end of the input, which terminates every loop that tests
// hasNextItem.
type scanner struct {
	data   []byte
	offset int
	err    error
}

func newPositionError(data []byte, offset int, message string) error {
	return fmt.Errorf("line %d: %s", 1+bytes.Count(data[:offset], []byte("\n")), message)
}

func (s *scanner) recordError(err error) {
	if s.err == nil && err != nil {
		s.err = err
	}
	if s.err != nil {
		s.offset = len(s.data)
	}
}

func (s *scanner) reportSyntaxError(format string, arguments ...any) {
	if s.err == nil {
		s.recordError(newPositionError(s.data, s.offset, fmt.Sprintf(format, arguments...)))
	}
}

func (s *scanner) reportUnexpected(expected string) {
	if s.peekByte(); s.offset == len(s.data) {
		s.reportSyntaxError("expected %s, found the end of the file", expected)
		return
	}
	line, _, _ := bytes.Cut(s.data[s.offset:min(len(s.data), s.offset+20)], []byte("\n"))
	s.reportSyntaxError("expected %s, found %q", expected, line)
}

// getText returns a range of the input without copying it.
func (s *scanner) getText(start, end int) string {
	return unsafe.String(unsafe.SliceData(s.data[start:end]), end-start)
}

func (s *scanner) hasPrefix(prefix string) bool {
	return len(s.data)-s.offset >= len(prefix) && string(s.data[s.offset:s.offset+len(prefix)]) == prefix
}

// skipPast advances past the next occurrence of terminator, and reports whether it found one. Otherwise it advances to
// the end of the input.
func (s *scanner) skipPast(terminator string) bool {
	i := strings.Index(s.getText(s.offset, len(s.data)), terminator)
	if i < 0 {
		s.offset = len(s.data)
		return false
	}
	s.offset += i + len(terminator)
	return true
}

// peekByte skips whitespace, semicolons and comments, and returns the next byte, or 0 at the end of the input.
func (s *scanner) peekByte() byte {
	for s.offset < len(s.data) {
		switch b := s.data[s.offset]; {
		case b == ' ' || b == '\n' || b == '\t' || b == '\r' || b == ';':
			s.offset++
		case b == '#' || b == '/' && s.hasPrefix("//"):
			s.skipPast("\n")
		case b == '/' && s.hasPrefix("/*"):
			s.offset += 2
			s.skipPast("*/")
		default:
			return b
		}
	}
	return 0
}

func (s *scanner) consumeByte(b byte) bool {
	if s.peekByte() != b {
		return false
	}
	s.offset++
	return true
}

func (s *scanner) expectByte(b byte) {
	if !s.consumeByte(b) {
		s.reportUnexpected(strconv.Quote(string(b)))
	}
}

// hasNextItem reports whether a list that ends with closingDelimiter has another item. It consumes closingDelimiter if
// that is the next token.
func (s *scanner) hasNextItem(closingDelimiter byte) bool {
	if s.peekByte(); s.offset == len(s.data) {
		s.expectByte(closingDelimiter)
		return false
	}
	return !s.consumeByte(closingDelimiter)
}

func isWordByte(b byte) bool {
	return (b|0x20)-'a' < 26 || b-'0' < 10 || b == '_' || b == ':' || b >= 0x80
}

func isQuote(b byte) bool { return b == '"' || b == '\'' }

// readWord reads an identifier, which may have namespaces.
func (s *scanner) readWord() string {
	s.peekByte()
	start, end := s.offset, s.offset
	for end < len(s.data) && isWordByte(s.data[end]) {
		end++
	}
	if s.offset = end; start == end {
		s.reportUnexpected("a name")
	}
	return s.getText(start, end)
}

// consumeWord consumes word if it is the next token.
func (s *scanner) consumeWord(word string) bool {
	s.peekByte()
	end := s.offset + len(word)
	if !s.hasPrefix(word) || end < len(s.data) && isWordByte(s.data[end]) {
		return false
	}
	s.offset = end
	return true
}

// readLiteral reads a number or a keyword.
func (s *scanner) readLiteral() string {
	s.peekByte()
	start := s.offset
	for s.offset < len(s.data) {
		if b := s.data[s.offset]; b == ':' || !isWordByte(b) && b != '.' && b != '-' && b != '+' {
			break
		}
		s.offset++
	}
	if s.offset == start {
		s.reportUnexpected("a value")
		return ""
	}
	return s.getText(start, s.offset)
}

func (s *scanner) readNumber() float64 {
	literal := s.readLiteral()
	number, isValid := parseLiteral(literal)
	if !isValid {
		s.reportSyntaxError("%.20q is not a number", literal)
	}
	return number
}

// readRawString reads a quoted string, and returns its content without decoding escape sequences.
func (s *scanner) readRawString() string {
	if !isQuote(s.peekByte()) {
		s.reportUnexpected("a string")
		return ""
	}
	startOffset, quote := s.offset, s.getText(s.offset, s.offset+1)
	if s.hasPrefix(`"""`) || s.hasPrefix(`'''`) {
		quote = s.getText(s.offset, s.offset+3)
	}
	start := s.offset + len(quote)
	for s.offset = start; s.offset < len(s.data); s.offset++ {
		if b := s.data[s.offset]; b == '\\' {
			s.offset++
		} else if b == quote[0] && s.hasPrefix(quote) {
			s.offset += len(quote)
			return s.getText(start, s.offset-len(quote))
		}
	}
	s.offset = startOffset
	s.reportSyntaxError("the string is not terminated")
	return ""
}

func (s *scanner) readString() string {
	raw := s.readRawString()
	if !strings.Contains(raw, `\`) {
		return raw
	}
	var unescaped []byte
	for raw != "" {
		if raw[0] != '\\' {
			unescaped, raw = append(unescaped, raw[0]), raw[1:]
		} else if value, _, tail, err := strconv.UnquoteChar(raw, '"'); err == nil && value <= 0xff {
			unescaped, raw = append(unescaped, byte(value)), tail
		} else {
			raw = raw[1:] // an unknown escape sequence yields the character after the backslash
		}
	}
	return string(unescaped)
}

// readDelimited returns the text between openingDelimiter, which must be at s.offset, and closingDelimiter. description
// names the token in the error message.
func (s *scanner) readDelimited(openingDelimiter, closingDelimiter, description string) string {
	startOffset := s.offset
	if s.offset += len(openingDelimiter); !s.skipPast(closingDelimiter) {
		s.offset = startOffset
		s.reportSyntaxError("the %s is not terminated", description)
		return ""
	}
	return s.getText(startOffset+len(openingDelimiter), s.offset-len(closingDelimiter))
}

func (s *scanner) readAssetPath() string {
	if s.peekByte() != '@' {
		s.reportUnexpected("an asset path")
		return ""
	} else if s.hasPrefix("@@@") {
		return s.readDelimited("@@@", "@@@", "asset path")
	}
	return s.readDelimited("@", "@", "asset path")
}

func (s *scanner) readPath() string {
	if s.peekByte() != '<' {
		s.reportUnexpected("a path")
		return ""
	}
	return s.readDelimited("<", ">", "path")
}

// skipValue skips a value of any type. It checks only that the brackets are balanced.
func (s *scanner) skipValue() {
	for depth := 0; s.err == nil; {
		switch b := s.peekByte(); {
		case b == '(' || b == '[' || b == '{':
			if depth++; depth > layer.MaxDepth {
				s.reportSyntaxError("nesting depth exceeds the limit of %d", layer.MaxDepth)
				return
			}
			s.offset++
		case depth > 0 && (b == ')' || b == ']' || b == '}'):
			depth--
			s.offset++
		case depth > 0 && (b == ',' || b == '=' || b == ':' || b == '&'):
			s.offset++
		case isQuote(b):
			s.readRawString()
		case b == '@':
			s.readAssetPath()
		case b == '<':
			s.readPath()
		default:
			s.readLiteral()
		}
		if depth == 0 {
			return
		}
	}
}

// skipNumbers skips the numeric array or vector at s.offset, which ends with closingDelimiter. It searches for
// closingDelimiter directly, and falls back to the slower skipValue if the value contains a comment.
func (s *scanner) skipNumbers(closingDelimiter byte) {
	rest := s.data[s.offset:]
	if end := bytes.IndexByte(rest, closingDelimiter); end >= 0 && !hasComment(rest[:end]) {
		s.offset += end + 1
	} else {
		s.skipValue()
	}
}

// hasComment reports whether text contains a comment. text must be numeric, without strings or paths.
func hasComment(text []byte) bool {
	return bytes.IndexByte(text, '#') >= 0 || bytes.IndexByte(text, '/') >= 0
}
