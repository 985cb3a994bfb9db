package las

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

const (
	signature = "LASF"
	// pointFormatOffset is the byte offset of the point format. In a compressed (LAZ) file, that byte has one of
	// compressionBits set.
	pointFormatOffset = 104
	compressionBits   = 0xc0

	legacyHeaderBytes, version13HeaderBytes, version14HeaderBytes = 227, 235, 375
)

// header is the start of the public header block (LAS 1.4, section 2.4). The fields are exported for encoding/binary.
type header struct {
	Signature                  [4]byte
	_                          [20]byte
	MajorVersion, MinorVersion uint8
	System, Software           [32]byte
	DayOfYear, Year            uint16
	HeaderBytes                uint16
	PointOffset, VLRCount      uint32
	PointFormat                uint8
	RecordBytes                uint16
	LegacyPointCount           uint32
	_                          [20]byte
	Scale, Offset              [3]float64
	_                          [6]float64 // the declared bounds are ignored, because they are often wrong

	WaveformOffset uint64 // since LAS 1.3
	EVLROffset     uint64 // offset of the extended variable length records; since LAS 1.4, like the fields below
	EVLRCount      uint32
	PointCount     uint64
}

// pointLayout describes the point records of one point format. Its offsets are in bytes. Every point format starts with
// X, Y, Z and the intensity.
type pointLayout struct {
	minRecordBytes int
	colorOffset    int // 0 if the format has no colour
	classOffset    int
	classMask      uint8
}

// pointLayouts is indexed by point format.
var pointLayouts = [...]pointLayout{
	{20, 0, 15, 0x1f}, {28, 0, 15, 0x1f}, {26, 20, 15, 0x1f}, {34, 28, 15, 0x1f}, {57, 0, 15, 0x1f}, {63, 28, 15, 0x1f},
	{30, 0, 16, 0xff}, {36, 30, 16, 0xff}, {38, 30, 16, 0xff}, {59, 0, 16, 0xff}, {67, 30, 16, 0xff},
}

// Detect reports whether head is the start of an uncompressed LAS file. It rejects LAZ.
func Detect(head []byte) bool {
	return bytes.HasPrefix(head, []byte(signature)) && (len(head) <= pointFormatOffset || head[pointFormatOffset]&compressionBits == 0)
}

func readHeader(file source.File) (*header, error) {
	data, err := source.ReadHeader(file, version14HeaderBytes)
	switch {
	case err != nil:
		return nil, err
	case !bytes.HasPrefix(data, []byte(signature)):
		return nil, fmt.Errorf("the file does not start with %q, so it is not a LAS point cloud", signature)
	case len(data) < legacyHeaderBytes:
		return nil, fmt.Errorf("the header is truncated: %d of %d bytes", len(data), legacyHeaderBytes)
	}
	h := new(header)
	if _, err := binary.Decode(append(data, make([]byte, version14HeaderBytes-len(data))...), binary.LittleEndian, h); err != nil {
		return nil, err
	}
	if h.MinorVersion < 4 || h.HeaderBytes < version14HeaderBytes {
		h.EVLROffset, h.EVLRCount, h.PointCount = 0, 0, 0
	}
	if h.MinorVersion < 3 || h.HeaderBytes < version13HeaderBytes {
		h.WaveformOffset = 0
	}
	return h, h.validateFields(file.Size())
}

func (h *header) validateFields(fileSize int64) error {
	switch {
	case h.MajorVersion != 1:
		return fmt.Errorf("LAS version %d.%d is not supported, only 1.0 to 1.4", h.MajorVersion, h.MinorVersion)
	case int(h.PointFormat) >= len(pointLayouts):
		return fmt.Errorf("point format %d is not supported, only 0 to %d", h.PointFormat, len(pointLayouts)-1)
	case int(h.RecordBytes) < pointLayouts[h.PointFormat].minRecordBytes:
		return fmt.Errorf("point record length %d is less than the %d bytes of point format %d", h.RecordBytes, pointLayouts[h.PointFormat].minRecordBytes, h.PointFormat)
	case h.PointOffset < legacyHeaderBytes || int64(h.PointOffset) > fileSize:
		return fmt.Errorf("point data offset %d is not from %d to the file size, %d", h.PointOffset, legacyHeaderBytes, fileSize)
	}
	// With this limit, every coordinate is finite as a float32, in any unit.
	const maxMagnitude = 1e15
	for axis, scale := range h.Scale {
		if scale == 0 || !(math.Abs(scale) <= maxMagnitude && math.Abs(h.Offset[axis]) <= maxMagnitude) {
			return fmt.Errorf("%c scale %g and offset %g: the scale must not be 0, and neither may exceed %g", 'X'+axis, scale, h.Offset[axis], maxMagnitude)
		}
	}
	return nil
}

// countPoints returns the number of points to read. It adds a diagnostic to report in two cases: the declared count
// exceeds the record count, or the declared count is 0 and the file contains records.
func (h *header) countPoints(fileSize int64, report *scene.Report) int {
	endOffset := uint64(fileSize)
	for _, offset := range []uint64{h.WaveformOffset, h.EVLROffset} {
		if offset > uint64(h.PointOffset) {
			endOffset = min(endOffset, offset)
		}
	}
	declaredCount, actualCount := cmp.Or(h.PointCount, uint64(h.LegacyPointCount)), (endOffset-uint64(h.PointOffset))/uint64(h.RecordBytes)
	message := fmt.Sprintf("%d points are declared, but the file contains %d", declaredCount, actualCount)
	switch {
	case declaredCount > actualCount:
		report.Add(scene.InvalidData, "", message+": it may be truncated")
	case declaredCount > 0 || h.EVLROffset == uint64(h.PointOffset):
		return int(declaredCount)
	case actualCount > 0: // the writer was interrupted before it updated the header
		report.Add(scene.Repair, "", message+"; all were read")
	}
	return int(actualCount)
}

// decodeString returns the text of a field that is padded with NUL bytes.
func decodeString(field []byte) string {
	text, _, _ := bytes.Cut(field, []byte{0})
	return string(text)
}
