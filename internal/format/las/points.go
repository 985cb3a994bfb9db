package las

import (
	"encoding/binary"
	"math"
	"slices"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/scene"
)

const (
	chunkBytes      = 256 << 10 // total size of the records that one task decodes; fits in a core's L2 cache
	intensityOffset = 12
)

// colorEncoding describes how a file uses its 16-bit colour fields: not at all, for 8-bit values, or for 16-bit values.
type colorEncoding uint8

const (
	noColor colorEncoding = iota
	color8
	color16
)

// colorBits accumulates a set of colours, each packed as three 16-bit channels. ones is the bitwise OR of the colours,
// and zeros is the bitwise OR of their complements.
type colorBits struct{ ones, zeros uint64 }

func (b colorBits) addColor(color uint64) colorBits {
	return colorBits{b.ones | color, b.zeros | ^color}
}

// selectEncoding returns the encoding of the accumulated colours. It returns noColor if all points have the same grey
// value, because exporters write a constant grey when they have no colour data.
func (b colorBits) selectEncoding() colorEncoding {
	const highBytes, unitGrey = 0xff00_ff00_ff00, 0x0001_0001_0001
	isUniform, isGrey := b.ones&b.zeros == 0, b.ones == b.ones&math.MaxUint16*unitGrey
	switch {
	case isUniform && isGrey:
		return noColor
	case b.ones&highBytes == 0:
		return color8
	}
	return color16
}

func decodeColor(field []byte) uint64 {
	return uint64(binary.LittleEndian.Uint32(field)) | uint64(binary.LittleEndian.Uint16(field[4:]))<<32
}

func decodeCoordinate(field []byte) float64 { return float64(int32(binary.LittleEndian.Uint32(field))) }

// readRecords resizes *buffer, and reads the point records with indices in [start, end) into it.
func (r *reader) readRecords(buffer *[]byte, start, end int) error {
	byteCount := (end - start) * int(r.RecordBytes)
	*buffer = slices.Grow((*buffer)[:0], byteCount)[:byteCount]
	_, err := r.src.GetMainFile().ReadAt(*buffer, int64(r.PointOffset)+int64(start)*int64(r.RecordBytes))
	return err
}

// samplePoints reads up to maxRunCount evenly spaced runs of points, and returns their positions and colour encoding.
func (r *reader) samplePoints() (positions []mgl64.Vec3, encoding colorEncoding, err error) {
	const maxRunCount, runLength = 16, 16
	var bits colorBits
	var records []byte
	runCount := min(maxRunCount, (len(r.positions)+runLength-1)/runLength)
	for run := range runCount {
		start := run * len(r.positions) / runCount
		if err := r.readRecords(&records, start, min(start+runLength, len(r.positions))); err != nil {
			return nil, noColor, err
		}
		for record := range slices.Chunk(records, int(r.RecordBytes)) {
			var position mgl64.Vec3
			for axis := range position {
				position[axis] = decodeCoordinate(record[4*axis:])*r.Scale[axis] + r.Offset[axis]
			}
			if positions = append(positions, position); r.colorOffset > 0 {
				bits = bits.addColor(decodeColor(record[r.colorOffset:]))
			}
		}
	}
	return positions, bits.selectEncoding(), nil
}

// readPoints fills r.positions and r.colors in parallel, and returns the bounds and the colorBits of all points. If
// encoding is noColor, it stores pointAttributes in r.colors.
func (r *reader) readPoints(encoding colorEncoding) (bounds scene.Box, bits colorBits, err error) {
	chunkLength := chunkBytes / int(r.RecordBytes)
	chunkCount := (len(r.positions) + chunkLength - 1) / chunkLength
	chunkBounds, chunkBits := make([]scene.Box, chunkCount), make([]colorBits, chunkCount)
	var finishedCount atomic.Int64
	err = parallel.TryEachWithScratch(r.src.GetContext(), chunkCount, func(i int, records *[]byte) error {
		start, end := i*chunkLength, min((i+1)*chunkLength, len(r.positions))
		if err := r.readRecords(records, start, end); err != nil {
			return err
		}
		r.decodePositions(r.positions[start:end], *records)
		chunkBounds[i], chunkBits[i] = scene.ComputeBounds(r.positions[start:end]), r.decodeColors(r.colors[start:end], *records, encoding)
		r.src.SetProgress(float64(finishedCount.Add(1)) / float64(chunkCount))
		return nil
	})
	bounds = scene.NewEmptyBox()
	for i, other := range chunkBits {
		bounds, bits = bounds.Union(chunkBounds[i]), colorBits{bits.ones | other.ones, bits.zeros | other.zeros}
	}
	return bounds, bits, err
}

func (r *reader) decodePositions(positions []mgl32.Vec3, records []byte) {
	recordBytes, scaleX, scaleY, scaleZ := int(r.RecordBytes), r.Scale[0], r.Scale[1], r.Scale[2]
	offsetX, offsetY, offsetZ := mgl64.Vec3(r.Offset).Sub(r.origin).Elem()
	for i := range positions {
		record, position := (*[intensityOffset]byte)(records[i*recordBytes:]), &positions[i]
		position[0] = float32(decodeCoordinate(record[0:])*scaleX + offsetX)
		position[1] = float32(decodeCoordinate(record[4:])*scaleY + offsetY)
		position[2] = float32(decodeCoordinate(record[8:])*scaleZ + offsetZ)
	}
}

func (r *reader) decodeColors(colors []builder.Color, records []byte, encoding colorEncoding) (bits colorBits) {
	recordBytes, layout, shift := int(r.RecordBytes), r.pointLayout, 0
	if encoding == color16 {
		shift = 8
	}
	for i := range colors {
		record, destination := records[i*recordBytes:], &colors[i]
		var color uint64
		if layout.colorOffset > 0 {
			color = decodeColor(record[layout.colorOffset:])
			bits = bits.addColor(color)
		}
		if encoding == noColor {
			destination[0], destination[1], destination[2] = record[intensityOffset], record[intensityOffset+1], record[layout.classOffset]&layout.classMask
		} else {
			color >>= shift
			destination[0], destination[1], destination[2], destination[3] = uint8(color), uint8(color>>16), uint8(color>>32), 255
		}
	}
	return bits
}
