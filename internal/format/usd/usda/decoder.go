package usda

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/format/usd/layer"
)

// chunkBytes is the approximate size of the array text that one parallel task parses.
const chunkBytes = 256 << 10

// decoder implements layer.Decoder. A value's Location is its byte range, as encoded by packRange.
type decoder struct {
	data   []byte
	budget *layer.Budget
}

func packRange(start, end int) uint64 { return uint64(start)<<32 | uint64(end-start) }

// newScanner returns a scanner that is positioned at the start of v, and whose input ends at the end of v.
func (d *decoder) newScanner(v layer.Value) scanner {
	start := int(v.Location >> 32)
	return scanner{data: d.data[:start+int(uint32(v.Location))], offset: start}
}

func (d *decoder) wrapError(v layer.Value, err error) error {
	if err == nil || d.budget.GetError() != nil {
		return err
	}
	// Computing the line number scans the file up to the value. To bound the total scanning time for a file with many
	// invalid values, each scan is counted against the memory limit.
	const scannedBytesPerReservedByte = 16
	start := d.newScanner(v).offset
	if err := d.budget.Reserve(int64(start/scannedBytesPerReservedByte), "invalid values"); err != nil {
		return err
	}
	return newPositionError(d.data, start, err.Error())
}

func (d *decoder) DecodeString(v layer.Value) (string, error) {
	s := d.newScanner(v)
	s = scanner{data: s.data[s.offset:]}
	if element := readStringElement(&s); s.err == nil {
		return element, nil
	}
	return "", d.wrapError(v, errNotString)
}

var errNotString = errors.New("expected a string or an asset path")

func readStringElement(s *scanner) string {
	if s.peekByte() == '@' {
		return s.readAssetPath()
	}
	return s.readString()
}

func (d *decoder) DecodeStrings(v layer.Value) ([]string, error) {
	s := d.newScanner(v)
	s = scanner{data: s.data[s.offset:]}
	elements, err := layer.Allocate[string](d.budget, 1+bytes.Count(s.data, []byte(",")), "arrays")
	if err != nil {
		return nil, err
	}
	if elements = elements[:0]; !s.consumeByte('[') {
		elements = append(elements, readStringElement(&s))
	} else {
		for ; s.hasNextItem(']'); s.consumeByte(',') {
			elements = append(elements, readStringElement(&s))
		}
	}
	if s.err != nil {
		return nil, d.wrapError(v, errNotString)
	}
	return elements, nil
}

// getNumericText returns the text of v without comments.
func (d *decoder) getNumericText(v layer.Value) []byte {
	s := d.newScanner(v)
	if !hasComment(s.data[s.offset:]) {
		return s.data[s.offset:]
	}
	var stripped []byte
	for s.offset < len(s.data) {
		start := s.offset
		if b := s.peekByte(); s.offset > start {
			stripped = append(stripped, ' ')
		} else {
			stripped = append(stripped, b)
			s.offset++
		}
	}
	return stripped
}

func (d *decoder) DecodeTuple(v layer.Value) (tuple layer.Tuple, err error) {
	count, err := parseNumbers(d.getNumericText(v), tuple[:v.Width])
	if err == nil && count != int(v.Width) {
		err = fmt.Errorf("the value has %d components, expected %d", count, v.Width)
	}
	reorderQuaternions(v, tuple[:v.Width])
	return tuple, d.wrapError(v, err)
}

func (d *decoder) DecodeFloat32s(v layer.Value) ([]float32, error) { return decodeArray[float32](d, v) }
func (d *decoder) DecodeFloat64s(v layer.Value) ([]float64, error) { return decodeArray[float64](d, v) }
func (d *decoder) DecodeInt32s(v layer.Value) ([]int32, error)     { return decodeArray[int32](d, v) }

// decodeArray returns the components of v, parsed in parallel chunks. A comma follows every number except the last, so
// the comma counts determine each chunk's output range.
func decodeArray[T layer.Component](d *decoder, v layer.Value) ([]T, error) {
	type chunk struct {
		text              []byte
		firstIndex, count int
	}
	chunks, totalCount := make([]chunk, 0, 1), 0
	for rest := d.getNumericText(v); len(rest) > 0; {
		length := len(rest)
		if i := bytes.IndexByte(rest[min(chunkBytes, length):], ','); i >= 0 {
			length = chunkBytes + i + 1
		}
		c := chunk{rest[:length], totalCount, bytes.Count(rest[:length], []byte(","))}
		if rest = rest[length:]; len(rest) == 0 {
			c.count++
		}
		chunks, totalCount = append(chunks, c), totalCount+c.count
	}
	components, err := layer.Allocate[T](d.budget, totalCount, "arrays")
	if err != nil {
		return nil, err
	}
	parseChunk := func(i int) error {
		c := &chunks[i]
		count, err := parseNumbers(c.text, components[c.firstIndex:][:c.count])
		if i == len(chunks)-1 && count == c.count-1 { // the array is empty, or has a trailing comma
			totalCount--
		} else if err == nil && count != c.count {
			return errors.New("a comma is not preceded by a number")
		}
		return err
	}
	if len(chunks) == 1 {
		err = parseChunk(0)
	} else {
		err = parallel.TryEach(d.budget.GetContext(), len(chunks), parseChunk)
	}
	if err == nil && totalCount%int(v.Width) != 0 {
		err = fmt.Errorf("the array has %d components, which is not a multiple of %d", totalCount, v.Width)
	}
	if err != nil {
		return nil, d.wrapError(v, err)
	}
	reorderQuaternions(v, components[:totalCount])
	return components[:totalCount], nil
}

// reorderQuaternions moves the real part, which the text format stores first, to the end.
func reorderQuaternions[T layer.Component](v layer.Value, components []T) {
	if v.Kind == layer.Quaternion {
		for q := range slices.Chunk(components, 4) {
			q[0], q[1], q[2], q[3] = q[1], q[2], q[3], q[0]
		}
	}
}

var isSeparator = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, ',': true, '(': true, ')': true, '[': true, ']': true}

// parseNumbers converts the numbers in data to output, and returns their count.
func parseNumbers[T layer.Component](data []byte, output []T) (count int, err error) {
	for offset := 0; offset < len(data); {
		if isSeparator[data[offset]] {
			offset++
			continue
		}
		number, length := text.ParseFloatPrefix(data[offset:])
		end := offset + length
		if length == 0 || end < len(data) && !isSeparator[data[end]] {
			for end < len(data) && !isSeparator[data[end]] {
				end++
			}
			isValid := false
			if number, isValid = parseLiteral(string(data[offset:end])); !isValid {
				return count, fmt.Errorf("%.20q is not a number", data[offset:end])
			}
		}
		if count == len(output) {
			return count, fmt.Errorf("the value has more than the expected %d components", len(output))
		}
		output[count], offset = T(number), end
		count++
	}
	return count, nil
}

// parseLiteral converts a number, inf, nan or a boolean.
func parseLiteral(literal string) (number float64, isValid bool) {
	switch literal {
	case "true", "True":
		return 1, true
	case "false", "False":
		return 0, true
	}
	number, err := strconv.ParseFloat(literal, 64)
	return number, err == nil || errors.Is(err, strconv.ErrRange)
}
