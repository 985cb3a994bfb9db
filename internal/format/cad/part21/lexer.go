package part21

import "bytes"

// endOfText is the result of peekByte at the end of the text. A NUL in the text cannot be mistaken for it, because
// peekByte skips NUL as white space.
const endOfText = 0

type lexer struct {
	text   []byte
	offset int
}

func (l *lexer) getText(span Span) []byte { return l.text[span.Start:span.End] }

// peekByte skips white space and comments, and returns the next byte.
func (l *lexer) peekByte() byte {
	for l.offset < len(l.text) {
		switch character := l.text[l.offset]; {
		case character <= ' ':
			l.offset++
		case character == '/' && bytes.HasPrefix(l.text[l.offset:], []byte("/*")):
			_, rest, _ := bytes.Cut(l.text[l.offset+2:], []byte("*/"))
			l.offset = len(l.text) - len(rest)
		default:
			return character
		}
	}
	return endOfText
}

func (l *lexer) acceptByte(expected byte) bool {
	if l.peekByte() != expected {
		return false
	}
	l.offset++
	return true
}

// skipStatement advances past the next semicolon outside a string or comment.
func (l *lexer) skipStatement() {
	for character := l.peekByte(); character != endOfText; character = l.peekByte() {
		if character == '\'' {
			l.readString()
		} else if l.offset++; character == ';' {
			return
		}
	}
}

func isDigit(character byte) bool { return character-'0' <= 9 }

func isLetter(character byte) bool { return character|0x20-'a' <= 'z'-'a' }

func isWordByte(character byte) bool {
	return isLetter(character) || isDigit(character) || character == '_' || character == '-' || character == '!'
}

// readWhile advances past the bytes that satisfy isAccepted, and returns the span from start to the new offset.
func (l *lexer) readWhile(start int, isAccepted func(byte) bool) Span {
	for l.offset < len(l.text) && isAccepted(l.text[l.offset]) {
		l.offset++
	}
	return Span{uint32(start), uint32(l.offset)}
}

func (l *lexer) readWord() Span {
	l.peekByte()
	return l.readWhile(l.offset, isWordByte)
}

// readReference reads an entity reference such as #12, starting at the number sign. It rejects a number that is 0 or
// too large for Open CASCADE's int.
func (l *lexer) readReference() (span Span, isValid bool) {
	const maxID = 1<<31 - 1
	l.offset++
	span = l.readWhile(l.offset-1, isDigit)
	id := int64(0)
	for _, digit := range l.getText(span)[1:] {
		id = min(10*id+int64(digit-'0'), maxID+1)
	}
	return span, id > 0 && id <= maxID
}

// readString reads a string, starting at the opening apostrophe. An apostrophe inside a string must be doubled, but
// some exporters do not double it. An apostrophe therefore ends the string only before a comma, a closing parenthesis
// or a comment.
func (l *lexer) readString() (span Span, isValid bool) {
	start := l.offset
	for l.offset++; ; {
		_, rest, isFound := bytes.Cut(l.text[l.offset:], []byte("'"))
		l.offset = len(l.text) - len(rest)
		next := bytes.TrimLeft(rest, " \t\r\n")
		switch {
		case !isFound || len(next) == 0:
			return Span{}, false
		case rest[0] == '\'':
			l.offset++
		case next[0] == ',' || next[0] == ')' || bytes.HasPrefix(next, []byte("/*")):
			return Span{uint32(start), uint32(l.offset)}, true
		}
	}
}

// readValue reads one parameter. For a List, it stops before the opening parenthesis, and returns the keyword as the
// span.
func (l *lexer) readValue() (value Parameter, isValid bool) {
	character := l.peekByte()
	start := l.offset
	switch {
	case character == '#':
		span, isValid := l.readReference()
		return Parameter{span, Reference}, isValid
	case character == '\'':
		span, isValid := l.readString()
		return Parameter{span, String}, isValid
	case character == '$' || character == '*':
		if l.offset++; character == '*' {
			value.Kind = Derived
		}
		return Parameter{Span{uint32(start), uint32(l.offset)}, value.Kind}, true
	case character == '"' || character == '.' && start+1 < len(l.text) && !isDigit(l.text[start+1]):
		if value.Kind = Enumeration; character == '"' {
			value.Kind = Binary
		}
		l.offset++
		l.readWhile(start, isWordByte)
		if isValid = l.offset < len(l.text) && l.text[l.offset] == character; isValid {
			l.offset++
		}
		return Parameter{Span{uint32(start), uint32(l.offset)}, value.Kind}, isValid
	case isDigit(character) || character == '-' || character == '+' || character == '.':
		return l.readNumber(), true
	}
	return Parameter{l.readWord(), List}, true
}

func (l *lexer) readNumber() Parameter {
	start, kind := l.offset, Integer
	for ; l.offset < len(l.text); l.offset++ {
		if character := l.text[l.offset]; character == '.' || character|0x20 == 'e' {
			kind = Real
		} else if !isDigit(character) && character != '-' && character != '+' {
			break
		}
	}
	return Parameter{Span{uint32(start), uint32(l.offset)}, kind}
}
