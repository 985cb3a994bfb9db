package collada

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"html"
	"iter"
	"slices"
	"strconv"
	"strings"

	"orbitviewer/internal/format/text"
)

const whitespace = " \t\r\n"

// element is an XML element, stored as offsets into the document's text. encoding/xml is not used because it copies and
// validates the numeric arrays, which takes longer than Assimp's whole import.
type element struct {
	name                                 string
	start, contentStart, contentEnd, end int
	parent                               *element
	children                             []*element
	text                                 []byte // the text of the whole document
}

// tree indexes the elements of a document. It omits the <p> index lists outside <triangles> and <polylist>, because the
// other primitive types may have one <p> per polygon.
type tree struct {
	byName map[string][]*element // in document order
	byID   map[string]*element
}

// parseTree returns the element tree of data. It checks only that tags are balanced.
func parseTree(data []byte) (*tree, error) {
	t, document := &tree{map[string][]*element{}, map[string]*element{}}, &element{}
	current := document
	for position := 0; ; {
		distance := bytes.IndexByte(data[position:], '<')
		if distance < 0 {
			break
		}
		start := position + distance
		if position = findMarkupEnd(data, start); position < 0 {
			return nil, errors.New("XML is truncated")
		}
		switch tag := data[start+1 : position-1]; {
		case len(tag) == 0 || tag[0] == '!' || tag[0] == '?':
		case tag[0] == '/':
			if name := bytes.TrimRight(tag[1:], whitespace); current == document || string(name) != current.name {
				return nil, fmt.Errorf("line %d: malformed XML: end tag %.40q does not match the start tag %.40q", 1+bytes.Count(data[:start], []byte("\n")), name, current.name)
			}
			current.contentEnd, current.end, current = start, position, current.parent
		default:
			name, _, _ := splitAtSeparator(tag, whitespace+"/")
			e := &element{name: string(name), start: start, contentStart: position, contentEnd: position, end: position, parent: current, text: data}
			if t.addElement(e); tag[len(tag)-1] != '/' {
				current = e
			}
		}
	}
	if current != document {
		return nil, errors.New("XML is truncated")
	}
	return t, nil
}

func (t *tree) addElement(e *element) {
	if e.name == "p" && !hasSingleIndexList(e.parent) {
		return
	}
	e.parent.children, t.byName[e.name] = append(e.parent.children, e), append(t.byName[e.name], e)
	if id := e.getAttribute("id"); id != "" && t.byID[id] == nil {
		t.byID[id] = e
	}
}

func hasSingleIndexList(e *element) bool { return e.name == "triangles" || e.name == "polylist" }

// findMarkupEnd returns the offset after the tag, comment or CDATA section at start, or -1.
func findMarkupEnd(data []byte, start int) int {
	for _, delimiters := range [...][2]string{{"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", "?>"}} {
		if rest, found := bytes.CutPrefix(data[start:], []byte(delimiters[0])); found {
			if _, rest, found = bytes.Cut(rest, []byte(delimiters[1])); !found {
				return -1
			}
			return len(data) - len(rest)
		}
	}
	var quote byte
	for i := start; i < len(data); i++ {
		switch c := data[i]; {
		case quote == 0 && c == '>':
			return i + 1
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == c:
			quote = 0
		}
	}
	return -1
}

// splitAtSeparator splits data around the first byte that is in separators. separator is 0 if there is none.
func splitAtSeparator(data []byte, separators string) (before, after []byte, separator byte) {
	if i := bytes.IndexAny(data, separators); i >= 0 {
		return data[:i], data[i+1:], data[i]
	}
	return data, nil, 0
}

// findAttribute returns the offsets of an attribute's value in e.text, or 0 and 0 if the attribute is absent.
func (e *element) findAttribute(name string) (start, end int) {
	for rest := e.text[e.start+1+len(e.name) : e.contentStart]; ; {
		key, afterKey, quote := splitAtSeparator(rest, `"'`)
		value, afterValue, found := bytes.Cut(afterKey, []byte{quote})
		if !found {
			return 0, 0
		}
		if rest = afterValue; string(bytes.Trim(key, whitespace+"=")) == name {
			start = e.contentStart - len(afterKey)
			return start, start + len(value)
		}
	}
}

// getAttribute returns the unescaped value of an attribute. It returns "" if the attribute is absent or e is nil.
func (e *element) getAttribute(name string) string {
	if e == nil {
		return ""
	}
	start, end := e.findAttribute(name)
	return html.UnescapeString(string(e.text[start:end]))
}

// getInteger returns the value of an integer attribute, or 0 for an attribute that is absent or not an integer.
func (e *element) getInteger(name string) int {
	value, _ := strconv.Atoi(e.getAttribute(name))
	return value
}

// findContent returns the offsets of the text of a leaf element, without the surrounding whitespace and leading comments.
func (e *element) findContent() (start, end int) {
	content := bytes.TrimLeft(e.text[e.contentStart:e.contentEnd], whitespace)
	for bytes.HasPrefix(content, []byte("<!--")) {
		_, content, _ = bytes.Cut(content, []byte("-->"))
		content = bytes.TrimLeft(content, whitespace)
	}
	start = e.contentEnd - len(content)
	return start, start + len(bytes.TrimRight(content, whitespace))
}

// getContent returns the text of a leaf element, without surrounding whitespace and leading comments. e may be nil.
func (e *element) getContent() []byte {
	if e == nil {
		return nil
	}
	start, end := e.findContent()
	return e.text[start:end]
}

// parseNumbers returns the numbers in the content, up to the first token that is not a number.
func (e *element) parseNumbers() (numbers []float64) {
	for token := range bytes.FieldsSeq(e.getContent()) {
		number, err := text.ParseFloat(token)
		if err != nil {
			break
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// iterateChildren yields the children whose name is in names. e may be nil.
func (e *element) iterateChildren(names ...string) iter.Seq[*element] {
	return func(yield func(*element) bool) {
		for i := 0; e != nil && i < len(e.children); i++ {
			if slices.Contains(names, e.children[i].name) && !yield(e.children[i]) {
				return
			}
		}
	}
}

// findChild returns the first child whose name is in names, or nil. e may be nil.
func (e *element) findChild(names ...string) *element {
	for child := range e.iterateChildren(names...) {
		return child
	}
	return nil
}

// resolveURL returns the element that a fragment URL in an attribute of e refers to, or nil.
func (t *tree) resolveURL(e *element, attribute string) *element {
	return t.byID[strings.TrimPrefix(e.getAttribute(attribute), "#")]
}

// findSource returns the source element of the input of e that has semantic, or nil.
func (t *tree) findSource(e *element, semantic string) *element {
	for input := range e.iterateChildren("input") {
		if input.getAttribute("semantic") == semantic {
			return t.resolveURL(input, "source")
		}
	}
	return nil
}

// edit replaces the byte range [start, end) of the document's text.
type edit struct {
	start, end  int
	replacement string
}

// applyEdits returns data with the edits applied. It skips an edit that starts within the range of an earlier edit.
func applyEdits(data []byte, edits []edit) []byte {
	if edits == nil {
		return data
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var segments [][]byte
	position := 0
	for _, e := range edits {
		if e.start >= position {
			segments, position = append(segments, data[position:e.start], []byte(e.replacement)), e.end
		}
	}
	return bytes.Join(append(segments, data[position:]), nil)
}
