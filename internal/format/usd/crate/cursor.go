package crate

import (
	"encoding/binary"
	"fmt"
)

// cursor reads little-endian data. After the first error every read returns zero.
type cursor struct {
	*file
	offset uint64
	err    error
}

func (f *file) newCursor(offset uint64) cursor { return cursor{file: f, offset: offset} }

func (c *cursor) recordError(err error) {
	if c.err == nil {
		c.err = err
	}
}

// readBytes returns the next count*elementBytes bytes without copying them, or nil after an error.
func (c *cursor) readBytes(count, elementBytes uint64) []byte {
	size := uint64(len(c.data))
	if c.err == nil && (c.offset > size || count > (size-c.offset)/elementBytes) {
		c.err = fmt.Errorf("%d elements of %d bytes at offset %d exceed the file size %d", count, elementBytes, c.offset, size)
	}
	if c.err != nil {
		return nil
	}
	start := c.offset
	c.offset += count * elementBytes
	return c.data[start:c.offset]
}

func (c *cursor) readUnsigned(byteCount uint64) uint64 {
	var buffer [8]byte
	copy(buffer[:], c.readBytes(1, byteCount))
	return binary.LittleEndian.Uint64(buffer[:])
}

func (c *cursor) readUint32() uint32 { return uint32(c.readUnsigned(4)) }
func (c *cursor) readUint64() uint64 { return c.readUnsigned(8) }

// readCount reads the 64-bit element count of a vector. It checks that count*minElementBytes bytes remain in the file,
// and reserves count*decodedBytes bytes in the budget. It returns 0 after an error.
func (c *cursor) readCount(minElementBytes uint64, decodedBytes int64) int {
	count := c.readUint64()
	lookahead := *c
	lookahead.readBytes(count, minElementBytes)
	if c.recordError(lookahead.err); c.err == nil {
		c.recordError(c.budget.Reserve(int64(count)*decodedBytes, layerPurpose))
	}
	if c.err != nil {
		return 0
	}
	return int(count)
}

// seekRelative reads a 64-bit offset, and seeks to the position of the offset field plus its value.
func (c *cursor) seekRelative() {
	start := c.offset
	c.offset = start + c.readUint64()
}

// lookUpEntry returns table[index], or records an error that names the table.
func lookUpEntry[T any](c *cursor, table []T, index uint64, tableName string) (entry T) {
	if index < uint64(len(table)) {
		return table[index]
	}
	c.recordError(fmt.Errorf("%s index %d is out of range (count %d)", tableName, index, len(table)))
	return entry
}

func (c *cursor) getToken(index uint32) string {
	return lookUpEntry(c, c.tokens, uint64(index), "token")
}

func (c *cursor) getString(index uint32) string {
	return c.getToken(lookUpEntry(c, c.stringTokens, uint64(index), "string"))
}

func (c *cursor) readToken() string  { return c.getToken(c.readUint32()) }
func (c *cursor) readString() string { return c.getString(c.readUint32()) }
