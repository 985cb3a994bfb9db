// Package part21 parses ISO 10303-21, the clear-text encoding of STEP, independently of any schema. It replaces Open
// CASCADE's parser, which otherwise dominates the time to read a file. Open CASCADE builds its entities from the
// records that this package produces.
package part21

import (
	"bytes"
	"errors"
	"fmt"
	"math"
)

// maxListDepth limits the parser's recursion. Real files nest about 3 levels deep, in the control points of a B-spline
// surface.
const maxListDepth = 64

// Span is a range of the text.
type Span struct{ Start, End uint32 }

// ParameterKind is the lexical type of a Parameter.
type ParameterKind uint32

// The parameter kinds.
const (
	Unset   ParameterKind = iota // $
	Derived                      // *
	Integer
	Real
	String // the span includes the apostrophes
	Enumeration
	Binary
	Reference
	List // a list or a typed value; Span.Start is the ListNumber of an earlier Record, and Span.End is 0
)

// Parameter is a value. The byte that follows its span belongs to no other span.
type Parameter struct {
	Span
	Kind ParameterKind
}

// Record is a header entry, an entity, one type of a complex entity, or a list. A list precedes the record that
// contains it.
type Record struct {
	ID           Span   // such as "#12"; set only for a simple entity, and for the first type of a complex entity
	Keyword      Span   // empty for an untyped list
	ListNumber   uint32 // unique within the enclosing entity; 0 unless this is a list
	ParameterEnd uint32 // the exclusive end index in File.Parameters; the range starts at the previous record's ParameterEnd
}

// File is the content of a STEP file.
type File struct {
	Text              []byte
	Records           []Record
	Parameters        []Parameter
	HeaderRecordCount int

	SkippedCount int // the number of statements with a syntax error
	FirstError   error
}

type parser struct {
	File
	lexer
	pending   []Parameter // the parameters of the lists that are not yet closed
	listCount uint32
}

// EstimateBytes returns an upper bound of the memory that Parse allocates for text.
func EstimateBytes(text []byte) int64 {
	const parameterBytes, recordBytes = 12, 24
	recordCount, parameterCount := countTokens(text)
	return int64(recordCount)*recordBytes + int64(parameterCount)*parameterBytes
}

// countTokens returns upper bounds of the record and parameter counts: each record has an opening parenthesis, and each
// parameter follows a parenthesis or a comma.
func countTokens(text []byte) (recordCount, parameterCount int) {
	recordCount = bytes.Count(text, []byte("("))
	return recordCount, recordCount + bytes.Count(text, []byte(","))
}

// Parse returns the records of text. It skips each statement that has a syntax error, and each section other than
// HEADER and DATA. It fails if the text is truncated.
func Parse(text []byte) (*File, error) {
	if len(text) >= math.MaxUint32 {
		return nil, errors.New("the file size exceeds the limit of 4 GiB")
	}
	recordCount, parameterCount := countTokens(text)
	p := &parser{lexer: lexer{text: text}}
	p.File = File{Text: text, Records: make([]Record, 0, recordCount), Parameters: make([]Parameter, 0, parameterCount)}
	for section := ""; p.peekByte() != endOfText; {
		start, recordCount, parameterCount, isValid := p.offset, len(p.Records), len(p.Parameters), true
		if section == "DATA" && text[start] == '#' {
			isValid = p.parseEntity()
		} else {
			switch keyword := string(bytes.ToUpper(p.getText(p.readWord()))); {
			case keyword == "END-ISO-10303-21":
				return &p.File, nil
			case keyword == "DATA" || keyword == "ENDSEC" || keyword == "HEADER" && recordCount == 0:
				section = keyword
				p.skipStatement()
			case section == "HEADER":
				p.offset = start
				if isValid = p.parseRecord(Span{}) && p.acceptByte(';'); isValid {
					p.HeaderRecordCount = len(p.Records)
				}
			case section == "DATA":
				isValid = false
			default:
				p.skipStatement()
			}
		}
		if !isValid {
			p.recordSyntaxError()
			p.Records, p.Parameters, p.pending = p.Records[:recordCount], p.Parameters[:parameterCount], p.pending[:0]
			p.skipStatement()
		}
	}
	return nil, errors.New("the file is truncated: END-ISO-10303-21 is missing")
}

func (p *parser) recordSyntaxError() {
	if p.SkippedCount++; p.FirstError == nil {
		line := 1 + bytes.Count(p.text[:p.offset], []byte("\n"))
		p.FirstError = fmt.Errorf("line %d: syntax error at %.16q", line, p.text[p.offset:min(p.offset+64, len(p.text))])
	}
}

func (p *parser) parseEntity() bool {
	id, isValid := p.readReference()
	if !isValid || !p.acceptByte('=') {
		return false
	}
	if !p.acceptByte('(') {
		return p.parseRecord(id) && p.acceptByte(';')
	}
	for ; p.parseRecord(id); id = (Span{}) {
		if p.acceptByte(')') {
			return p.acceptByte(';')
		}
	}
	return false
}

func (p *parser) parseRecord(id Span) bool {
	p.listCount = 0
	keyword := p.readWord()
	return keyword.End > keyword.Start && p.parseList(Record{ID: id, Keyword: keyword}, 0)
}

// parseList parses a parenthesised list of parameters, and appends record.
func (p *parser) parseList(record Record, depth int) bool {
	if depth > maxListDepth || !p.acceptByte('(') {
		return false
	}
	firstPending := len(p.pending)
	for isClosed := p.acceptByte(')'); !isClosed; {
		if !p.parseParameter(depth) {
			return false
		}
		if isClosed = p.acceptByte(')'); !isClosed && !p.acceptByte(',') {
			return false
		}
	}
	p.Parameters, p.pending = append(p.Parameters, p.pending[firstPending:]...), p.pending[:firstPending]
	record.ParameterEnd = uint32(len(p.Parameters))
	p.Records = append(p.Records, record)
	return true
}

func (p *parser) parseParameter(depth int) bool {
	parameter, isValid := p.readValue()
	if parameter.Kind == List {
		p.listCount++
		list := Record{Keyword: parameter.Span, ListNumber: p.listCount}
		parameter.Span, isValid = Span{Start: list.ListNumber}, p.parseList(list, depth+1)
	}
	p.pending = append(p.pending, parameter)
	return isValid
}
