package part21

import (
	"bytes"
	"iter"
	"strings"
)

// HasSignature reports whether text starts with ISO-10303-21, after any byte order mark and comments.
func HasSignature(text []byte) bool {
	l := lexer{text: bytes.TrimPrefix(text, []byte("\xef\xbb\xbf"))}
	return string(l.getText(l.readWord())) == "ISO-10303-21"
}

// FindRecords yields the decoded parameters of each record whose keyword ends with keyword, without parsing the rest of
// text. A list parameter yields its strings, joined with commas. A parameter that is neither a string nor a list yields
// "".
func FindRecords(text []byte, keyword string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for p := (&parser{lexer: lexer{text: text}}); ; {
			_, rest, isFound := bytes.Cut(text[p.offset:], []byte(keyword))
			p.offset, p.Records, p.Parameters, p.pending = len(text)-len(rest), p.Records[:0], p.Parameters[:0], p.pending[:0]
			if !isFound || p.parseList(Record{}, 0) && !yield(p.decodeLastRecord()) {
				return
			}
		}
	}
}

func (p *parser) decodeLastRecord() (values []string) {
	listTexts, firstParameter := map[uint32]string{}, uint32(0)
	for _, record := range p.Records {
		values = nil
		for _, parameter := range p.Parameters[firstParameter:record.ParameterEnd] {
			switch parameter.Kind {
			case String:
				values = append(values, decodeString(p.getText(parameter.Span)))
			case List:
				values = append(values, listTexts[parameter.Start])
			default:
				values = append(values, "")
			}
		}
		listTexts[record.ListNumber], firstParameter = strings.Trim(strings.Join(values, ", "), ", "), record.ParameterEnd
	}
	return values
}

// Header is the HEADER section of a STEP file.
type Header struct{ Schema, Timestamp, Author, Organization, Generator string }

// ParseHeader returns the HEADER section of text. Missing attributes are empty.
func ParseHeader(text []byte) (header Header) {
	text, _, _ = bytes.Cut(text, []byte("ENDSEC"))
	for parameters := range FindRecords(text, "FILE_NAME") {
		if len(parameters) >= 6 {
			header = Header{Timestamp: parameters[1], Author: parameters[2], Organization: parameters[3], Generator: parameters[5]}
		}
	}
	for parameters := range FindRecords(text, "FILE_SCHEMA") {
		header.Schema = strings.Join(parameters, "")
	}
	return header
}
