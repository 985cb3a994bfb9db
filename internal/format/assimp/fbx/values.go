package fbx

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zlib"

	"orbitviewer/internal/format/text"
)

// value is a scalar of a record.
type value struct {
	text    string
	integer int64 // the exact value of a 64-bit object ID, which a float64 would round
	number  float64
}

// maxValueCount is the maximum number of values that this package reads from a record. The longest such record is a
// property, which has four strings and three numbers.
const maxValueCount = 7

// parseValues returns the leading scalars of r. Missing values are zero.
func (r record) parseValues() (values [maxValueCount]value) {
	for i, rest := 0, r.values; i < len(values) && len(rest) > 0; i++ {
		if r.file.isText() {
			values[i], rest = parseTextValue(rest)
		} else {
			values[i], rest = parseBinaryValue(rest)
		}
	}
	return values
}

func parseTextValue(data []byte) (v value, rest []byte) {
	if quoted, isString := bytes.CutPrefix(bytes.TrimSpace(data), []byte(`"`)); isString {
		token, rest, _ := bytes.Cut(quoted, []byte(`"`))
		_, rest, _ = bytes.Cut(rest, []byte(","))
		return value{text: string(token)}, rest
	}
	token, rest, _ := bytes.Cut(data, []byte(","))
	token = bytes.TrimSpace(token)
	v.integer, _ = strconv.ParseInt(string(token), 10, 64) // integer is 0 if token is not an integer
	v.number, _ = text.ParseFloat(token)
	return v, rest
}

// getScalarBytes returns the size of the numeric type with the given binary type code, or 0 if code is not numeric.
func getScalarBytes(code byte) int {
	switch code {
	case 'C':
		return 1
	case 'Y':
		return 2
	case 'I', 'F':
		return 4
	case 'L', 'D':
		return 8
	}
	return 0
}

func decodeScalar(code byte, data []byte) (v value) {
	switch code {
	case 'F':
		return value{number: float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))}
	case 'D':
		return value{number: math.Float64frombits(binary.LittleEndian.Uint64(data))}
	case 'I':
		v.integer = int64(int32(binary.LittleEndian.Uint32(data)))
	case 'L':
		v.integer = int64(binary.LittleEndian.Uint64(data))
	}
	v.number = float64(v.integer)
	return v
}

func parseBinaryValue(data []byte) (v value, rest []byte) {
	code, data := data[0], data[1:]
	if size := getScalarBytes(code); size > 0 && size <= len(data) {
		return decodeScalar(code, data), data[size:]
	}
	if code != 'S' || len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return value{}, nil
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return value{text: string(data[4:end])}, data[end:]
}

// getObjectName returns the name in qualifiedName, which is `Class::name` in a text file and `name\x00\x01Class` in a
// binary file.
func getObjectName(qualifiedName string) string {
	name, _, isBinary := strings.Cut(qualifiedName, "\x00\x01")
	if _, suffix, hasClass := strings.Cut(name, "::"); hasClass && !isBinary {
		return suffix
	}
	return name
}

// arrayReader contains the decompressor and buffer that one worker reuses between arrays.
type arrayReader struct {
	decompressor io.ReadCloser
	buffer       bytes.Buffer
}

// readArray returns the numbers of an array record. It stops at the first malformed element.
func (a *arrayReader) readArray(r record) (numbers []float64) {
	if r.file == nil {
		return nil
	}
	if r.file.isText() {
		_, list, _ := bytes.Cut(r.file.data[r.childrenStart:r.childrenEnd], []byte(":"))
		for token := range bytes.SplitSeq(list, []byte(",")) {
			number, err := text.ParseFloat(bytes.TrimSpace(token))
			if err != nil {
				break
			}
			numbers = append(numbers, number)
		}
		return numbers
	}
	const headerBytes = 13 // the type code, the count, the encoding and the stored size
	if len(r.values) < headerBytes {
		return nil
	}
	// An array's type code is the lower-case form of its element's type code.
	code, count, data := r.values[0]-'a'+'A', int64(binary.LittleEndian.Uint32(r.values[1:])), r.values[headerBytes:]
	size := getScalarBytes(code)
	if size == 0 {
		return nil
	}
	if isCompressed := binary.LittleEndian.Uint32(r.values[5:]) != 0; isCompressed {
		data = a.decompressArray(data, count*int64(size))
	}
	numbers = make([]float64, min(count, int64(len(data)/size)))
	for i := range numbers {
		numbers[i] = decodeScalar(code, data[i*size:]).number
	}
	return numbers
}

func (a *arrayReader) decompressArray(data []byte, byteCount int64) []byte {
	var err error
	if a.decompressor == nil {
		a.decompressor, err = zlib.NewReader(bytes.NewReader(data))
	} else {
		err = a.decompressor.(zlib.Resetter).Reset(bytes.NewReader(data), nil)
	}
	if a.buffer.Reset(); err == nil {
		_, _ = io.CopyN(&a.buffer, a.decompressor, byteCount) // after an error, readArray uses the bytes that were decompressed
	}
	return a.buffer.Bytes()
}

// readProperties returns the first three numbers of each entry in the Properties70 of an object.
func (r record) readProperties() map[string][3]float64 {
	properties := map[string][3]float64{}
	for entry := range r.findChild("Properties70").iterateChildren() {
		values := entry.parseValues()
		properties[values[0].text] = [3]float64{values[4].number, values[5].number, values[6].number}
	}
	return properties
}
