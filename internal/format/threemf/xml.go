package threemf

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"

	"orbitviewer/internal/format/source"
)

const (
	maxBufferBytes  = 64 << 10
	maxFastTagBytes = 512 // encoding/xml parses longer tags
)

// tagScanner reads XML start tags. <vertex> and <triangle> tags make up most of a file, so tryFastPath parses them
// directly from buffer; encoding/xml parses the rest. Both parsers can share buffer, because xml.Decoder adds no
// buffering to an io.ByteReader.
type tagScanner struct {
	buffer     *bufio.Reader
	decoder    *xml.Decoder
	depth      int
	tag        tag
	namespaces namespaceScopes
}

func newTagScanner(file source.File) *tagScanner {
	buffer := bufio.NewReaderSize(io.NewSectionReader(file, 0, file.Size()), int(min(maxBufferBytes, maxFastTagBytes+file.Size())))
	return &tagScanner{buffer: buffer, decoder: xml.NewDecoder(buffer)}
}

// readTag returns the next start tag, or io.EOF if no start tag remains.
func (s *tagScanner) readTag() (*tag, error) {
	for !s.tryFastPath() {
		token, err := s.readToken()
		if err != nil {
			return nil, err
		}
		if start, ok := token.(xml.StartElement); ok {
			if err := s.convertTag(start); err != nil {
				return nil, err
			}
			break
		}
	}
	return &s.tag, nil
}

// convertTag converts start to s.tag. It skips the content of an element in an unsupported namespace (3MF core
// specification, section 2.3.3.1).
func (s *tagScanner) convertTag(start xml.StartElement) error {
	s.namespaces.pushBindings(start, s.depth)
	s.tag = tag{name: start.Name.Local, attributes: s.tag.attributes[:0], isUnsupported: s.namespaces.isUnsupported[start.Name.Space]}
	for _, a := range start.Attr {
		name := a.Name.Local
		if prefix := a.Name.Space; prefix == "xmlns" || prefix != "" && s.namespaces.isUnsupported[prefix] {
			name = prefix + ":" + name
		}
		s.tag.attributes = append(s.tag.attributes, attribute{[]byte(name), []byte(a.Value)})
	}
	for depth := s.depth; s.tag.isUnsupported && s.depth >= depth; {
		if _, err := s.readToken(); err != nil {
			return err
		}
	}
	return nil
}

func (s *tagScanner) readToken() (xml.Token, error) {
	token, err := s.decoder.RawToken()
	switch token.(type) {
	case xml.StartElement:
		s.depth++
	case xml.EndElement:
		s.depth--
		s.namespaces.popBindings(s.depth)
	}
	if syntaxErr, ok := err.(*xml.SyntaxError); ok {
		return nil, fmt.Errorf("invalid XML: %.100s", syntaxErr.Msg) // syntaxErr.Line is omitted: it does not count fast-path tags
	} else if err == io.EOF && s.depth > 0 {
		return nil, fmt.Errorf("invalid XML: %v", io.ErrUnexpectedEOF)
	}
	return token, err
}

// readCharData returns the character data that follows a start tag.
func (s *tagScanner) readCharData() (string, error) {
	token, err := s.readToken()
	data, _ := token.(xml.CharData)
	return string(data), err
}

// tryFastPath reads the next tag into s.tag, and reports whether it succeeded. It accepts only a self-closing <vertex>
// or <triangle> whose attributes are double-quoted. It rejects entity references and default namespace declarations.
func (s *tagScanner) tryFastPath() bool {
	lookahead, _ := s.buffer.Peek(maxFastTagBytes) // the error is ignored, because s.decoder reports read errors
	rest := skipWhitespace(lookahead)
	switch {
	case s.namespaces.isDefaultUnsupported:
		return false
	case bytes.HasPrefix(rest, []byte("<vertex ")):
		s.tag.name = "vertex"
	case bytes.HasPrefix(rest, []byte("<triangle ")):
		s.tag.name = "triangle"
	default:
		return false
	}
	s.tag.attributes, s.tag.isUnsupported, s.tag.err = s.tag.attributes[:0], false, nil
	for rest = skipWhitespace(rest[1+len(s.tag.name):]); !bytes.HasPrefix(rest, []byte("/>")); {
		nameEnd := 0
		for nameEnd < len(rest) && rest[nameEnd] >= '0' && rest[nameEnd] != '=' && rest[nameEnd] != '>' {
			nameEnd++
		}
		if !bytes.HasPrefix(rest[nameEnd:], []byte(`="`)) || string(rest[:nameEnd]) == "xmlns" {
			return false
		}
		valueEnd := nameEnd + 2
		for ; valueEnd < len(rest) && rest[valueEnd] != '"' && rest[valueEnd] != '&'; valueEnd++ {
		}
		if valueEnd == len(rest) || rest[valueEnd] == '&' {
			return false
		}
		s.tag.attributes = append(s.tag.attributes, attribute{rest[:nameEnd], rest[nameEnd+2 : valueEnd]})
		rest = skipWhitespace(rest[valueEnd+1:])
	}
	_, err := s.buffer.Discard(len(lookahead) - len(rest) + len("/>"))
	return err == nil
}

func skipWhitespace(data []byte) []byte {
	for len(data) > 0 && data[0] <= ' ' {
		data = data[1:]
	}
	return data
}
