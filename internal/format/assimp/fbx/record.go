package fbx

import (
	"bytes"
	"encoding/binary"
	"iter"
)

const (
	binarySignature   = "Kaydara FBX Binary"
	binaryHeaderBytes = 27
	// first64BitVersion is the first version in which the fields of a binary record header have 64 bits.
	first64BitVersion = 7500
)

// file is the content of an FBX file. Its records are parsed on demand, so geometry records are skipped without being
// decoded.
type file struct {
	data       []byte
	fieldBytes int // the size of an integer field in a binary record header; 0 for a text file
}

func (f *file) isText() bool { return f.fieldBytes == 0 }

// record is a named list of values with nested records. Iteration stops without an error at malformed data, because
// Assimp reports the error.
type record struct {
	file                       *file
	name, values               []byte
	childrenStart, childrenEnd int
}

// openRoot returns a record whose children are the top-level records.
func openRoot(data []byte) record {
	root := record{file: &file{data: data}, childrenEnd: len(data)}
	if bytes.HasPrefix(data, []byte(binarySignature)) && len(data) >= binaryHeaderBytes {
		if root.childrenStart, root.file.fieldBytes = binaryHeaderBytes, 4; binary.LittleEndian.Uint32(data[binaryHeaderBytes-4:]) >= first64BitVersion {
			root.file.fieldBytes = 8
		}
	}
	return root
}

func (r record) iterateChildren() iter.Seq[record] {
	return func(yield func(record) bool) {
		for offset := r.childrenStart; offset < r.childrenEnd; {
			var child record
			if r.file.isText() {
				child, offset = r.file.parseTextRecord(offset, r.childrenEnd)
			} else {
				child, offset = r.file.parseBinaryRecord(offset, r.childrenEnd)
			}
			if len(child.name) > 0 && !yield(child) {
				return
			}
		}
	}
}

// findChild returns the first child called name or, if there is none, the zero record, which has no values or children.
func (r record) findChild(name string) record {
	for child := range r.iterateChildren() {
		if string(child.name) == name {
			return child
		}
	}
	return record{}
}

// parseBinaryRecord returns the record at offset and the offset of the next record. A record's header contains its end
// offset, the count and total size of its values, and the length of its name.
func (f *file) parseBinaryRecord(offset, limit int) (r record, next int) {
	nameStart := offset + 3*f.fieldBytes + 1
	if nameStart > limit {
		return record{}, limit
	}
	readField := func(index int) uint64 {
		var field [8]byte
		copy(field[:], f.data[offset+index*f.fieldBytes:][:f.fieldBytes])
		return binary.LittleEndian.Uint64(field[:])
	}
	end, valueBytes, valuesStart := readField(0), readField(2), nameStart+int(f.data[nameStart-1])
	// This condition is also true for the all-zero record that terminates a list.
	if end > uint64(limit) || end < uint64(valuesStart) || valueBytes > end-uint64(valuesStart) {
		return record{}, limit
	}
	valuesEnd := valuesStart + int(valueBytes)
	return record{f, f.data[nameStart:valuesStart], f.data[valuesStart:valuesEnd], valuesEnd, int(end)}, int(end)
}

// parseTextRecord parses a line of the form `Name: values`, and the { } block that starts on that line, if any. It
// returns the record and the offset of the next record. The record's name is empty if the line has no name.
func (f *file) parseTextRecord(offset, limit int) (r record, next int) {
	end := f.findDelimiter(offset, limit, "\n{;")
	name, values, hasName := bytes.Cut(f.data[offset:end], []byte(":"))
	if hasName {
		r = record{file: f, name: bytes.TrimSpace(name), values: bytes.TrimSpace(values)}
	}
	switch {
	case end == limit || f.data[end] == '\n':
	case f.data[end] == ';':
		end = f.skipPastByte(end, limit, '\n') - 1
	default:
		r.childrenStart, r.childrenEnd = end+1, f.findBlockEnd(end, limit)
		end = r.childrenEnd
	}
	return r, end + 1
}

// findDelimiter returns the offset of the first delimiter that is not inside a quoted string, or limit. delimiters must
// contain exactly three bytes.
func (f *file) findDelimiter(offset, limit int, delimiters string) int {
	for ; offset < limit; offset++ {
		switch c := f.data[offset]; {
		case c == '"':
			offset = f.skipPastByte(offset+1, limit, '"') - 1
		case c == delimiters[0] || c == delimiters[1] || c == delimiters[2]:
			return offset
		case c == '*': // "*N {" starts an array, which has no strings, comments or nested blocks to scan
			if delimiters[0] == '}' {
				offset = f.skipPastByte(offset, limit, '}') - 1
			}
		}
	}
	return limit
}

// skipPastByte returns the offset after the next occurrence of c, or limit.
func (f *file) skipPastByte(offset, limit int, c byte) int {
	if distance := bytes.IndexByte(f.data[offset:limit], c); distance >= 0 {
		return offset + distance + 1
	}
	return limit
}

// findBlockEnd returns the offset of the closing brace that matches the opening brace at offset, or limit.
func (f *file) findBlockEnd(offset, limit int) int {
	for depth := 1; ; {
		if offset = f.findDelimiter(offset+1, limit, "}{;"); offset == limit {
			return limit
		}
		switch f.data[offset] {
		case ';':
			offset = f.skipPastByte(offset, limit, '\n') - 1
		case '{':
			depth++
		default:
			if depth--; depth == 0 {
				return offset
			}
		}
	}
}
