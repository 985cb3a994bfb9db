package ply

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/source"
)

// recordRange is a sequence of complete records of one element, and its byte range in the file.
type recordRange struct {
	element                  *element
	firstRecord, recordCount int
	offset                   int64
	byteCount                int
}

type binaryBody struct {
	src         *source.Source
	file        source.File
	isBigEndian bool
	chunks      []recordRange
	buffer      []byte // scratch space for splitting the body into chunks
}

func (b *binaryBody) loadRange(chunk recordRange, buffer *[]byte) (*binaryRecordReader, error) {
	*buffer = slices.Grow((*buffer)[:0], chunk.byteCount)[:chunk.byteCount]
	_, err := b.file.ReadAt(*buffer, chunk.offset)
	return &binaryRecordReader{data: *buffer, element: chunk.element, isBigEndian: b.isBigEndian}, err
}

func (b *binaryBody) listChunks(e *element) (chunkIndices []int) {
	for chunkIndex, chunk := range b.chunks {
		if chunk.element == e {
			chunkIndices = append(chunkIndices, chunkIndex)
		}
	}
	return chunkIndices
}

func (b *binaryBody) readChunk(chunkIndex int, scratch *workerScratch, output *chunkOutput, visit rangeVisitor) error {
	chunk := b.chunks[chunkIndex]
	records, err := b.loadRange(chunk, &scratch.buffer)
	if err != nil {
		return err
	}
	return visit(chunk.element, chunk.firstRecord, chunk.recordCount, records, scratch, output)
}

func (b *binaryBody) scanChunks(visit rangeVisitor) ([]chunkOutput, error) {
	output := make([]chunkOutput, len(b.chunks))
	return output, parallel.TryEachWithScratch(b.src.GetContext(), len(b.chunks), func(chunkIndex int, scratch *workerScratch) error {
		return b.readChunk(chunkIndex, scratch, &output[chunkIndex], visit)
	})
}

// errEndOfChunk means that a record extends past the end of the buffer. measureRange uses it to find the end of each
// chunk. After measureRange, it can occur only if the file has changed, so the message states that cause.
var errEndOfChunk = errors.New("the file changed during reading")

type binaryRecordReader struct {
	data   []byte
	offset int
	*element
	isBigEndian bool
}

// readListLength reads the length of list property p at offset. It returns the offset of the first item, and the item
// count.
func (b *binaryRecordReader) readListLength(p property, offset int) (start, itemCount int, err error) {
	start = offset + scalarTypes[p.lengthType].byteCount
	if start > len(b.data) {
		return 0, 0, errEndOfChunk
	}
	if p.lengthType == typeUint8 {
		return start, int(b.data[offset]), nil
	}
	length := b.decodeScalar(p.lengthType, offset)
	return start, int(length), b.validateListLength(length)
}

func (b *binaryRecordReader) skipRecords(recordCount int) (err error) {
	if !b.hasList {
		b.offset += recordCount * b.minRecordBytes
		return nil
	}
	for i := 0; i < recordCount && err == nil; i++ {
		err = b.skipRecord()
	}
	return err
}

// skipByteLengthLists skips up to maxCount complete records, and returns their number. It is a fast path for the usual
// face record: a single list with a one-byte length. It returns 0 for any other layout.
func (b *binaryRecordReader) skipByteLengthLists(maxCount int) (recordCount int) {
	if len(b.properties) != 1 || b.properties[0].lengthType != typeUint8 {
		return 0
	}
	data, offset, itemBytes := b.data, b.offset, scalarTypes[b.properties[0].valueType].byteCount
	for ; recordCount < maxCount && offset < len(data); recordCount++ {
		end := offset + 1 + int(data[offset])*itemBytes
		if end > len(data) {
			break
		}
		offset = end
	}
	b.offset = offset
	return recordCount
}

func (b *binaryRecordReader) skipRecord() (err error) {
	offset := b.offset
	for _, p := range b.properties {
		itemCount := 1
		if p.lengthType != typeNone {
			if offset, itemCount, err = b.readListLength(p, offset); err != nil {
				return err
			}
		}
		offset += itemCount * scalarTypes[p.valueType].byteCount
	}
	if b.offset = offset; offset > len(b.data) {
		return errEndOfChunk
	}
	return nil
}

func (b *binaryRecordReader) readRecord(destination *record) (err error) {
	offset := b.offset
	for _, p := range b.properties {
		itemCount, scalarBytes := 1, scalarTypes[p.valueType].byteCount
		if p.lengthType != typeNone {
			if offset, itemCount, err = b.readListLength(p, offset); err != nil {
				return err
			}
		}
		end := offset + itemCount*scalarBytes
		switch {
		case end > len(b.data):
			return errEndOfChunk
		case p.semantic == semanticUnused:
		case p.lengthType != typeNone:
			b.decodeScalars(p.valueType, offset, destination.resizeList(p.semantic, itemCount))
		case p.valueType == typeFloat32 && !b.isBigEndian:
			destination.values[p.semantic] = float64(math.Float32frombits(binary.LittleEndian.Uint32(b.data[offset:end])))
		case p.valueType == typeUint8:
			destination.values[p.semantic] = float64(b.data[offset])
		default:
			destination.values[p.semantic] = b.decodeScalar(p.valueType, offset)
		}
		offset = end
	}
	b.offset = offset
	return nil
}

func (b *binaryRecordReader) readRow(row []float64) error {
	data := b.data[b.offset:]
	for i, p := range b.properties {
		if p.valueType == typeFloat32 && !b.isBigEndian {
			row[i], data = float64(math.Float32frombits(binary.LittleEndian.Uint32(data))), data[4:]
		} else {
			row[i], data = b.decodeScalar(p.valueType, len(b.data)-len(data)), data[scalarTypes[p.valueType].byteCount:]
		}
	}
	b.offset += b.minRecordBytes
	return nil
}

func (b *binaryRecordReader) decodeScalars(valueType scalarType, offset int, destination []float64) {
	if valueType == typeInt32 && !b.isBigEndian { // fast path for the most common index type
		for i := range destination {
			destination[i] = float64(int32(binary.LittleEndian.Uint32(b.data[offset+4*i:])))
		}
		return
	}
	for i := range destination {
		destination[i] = b.decodeScalar(valueType, offset+i*scalarTypes[valueType].byteCount)
	}
}

func (b *binaryRecordReader) decodeScalar(valueType scalarType, offset int) float64 {
	var raw uint64
	scalarBytes := scalarTypes[valueType].byteCount
	switch data := b.data[offset:]; scalarBytes {
	case 1:
		raw = uint64(data[0])
	case 2:
		raw = uint64(binary.LittleEndian.Uint16(data))
	case 4:
		raw = uint64(binary.LittleEndian.Uint32(data))
	default:
		raw = binary.LittleEndian.Uint64(data)
	}
	unusedBitCount := 64 - 8*scalarBytes
	if b.isBigEndian {
		raw = bits.ReverseBytes64(raw) >> unusedBitCount
	}
	switch valueType {
	case typeFloat32:
		return float64(math.Float32frombits(uint32(raw)))
	case typeFloat64:
		return math.Float64frombits(raw)
	case typeInt8, typeInt16, typeInt32, typeInt64:
		return float64(int64(raw) << unusedBitCount >> unusedBitCount)
	}
	return float64(raw)
}
