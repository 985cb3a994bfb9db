// Package splat imports .splat files. Such a file has no header, and one 32-byte record per Gaussian splat. The records
// have no spherical harmonics above degree 0.
package splat

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

const (
	recordBytes      = 32
	chunkRecordCount = 16 << 10
	quaternionBias   = 128 // a component c is stored as 128c + 128
)

// HasPlausibleRecord reports whether head starts with a splat record. The record must contain a byte that is not ASCII
// text, and the length of its quaternion must be within 5% of 1.
func HasPlausibleRecord(head []byte) bool {
	if len(head) < recordBytes {
		return false
	}
	record := (*[recordBytes]byte)(head)
	isBinary := slices.ContainsFunc(record[:], func(b byte) bool { return b < '\t' || b > '~' })
	return isBinary && mgl32.Abs(decodeRecord(record).Rotation.Len()/quaternionBias-1) < 0.05
}

// Read imports the main file of src.
func Read(src *source.Source) (*scene.Model, error) {
	file := src.GetMainFile()
	count := int(file.Size() / recordBytes)
	if count == 0 {
		return nil, fmt.Errorf("file size %d is less than one %d-byte splat record", file.Size(), recordBytes)
	}
	if file.Size()%recordBytes != 0 {
		src.GetReport().Add(scene.InvalidData, "", fmt.Sprintf("file size %d is not a multiple of %d: the file may be truncated", file.Size(), recordBytes))
	}
	writer, err := builder.NewSplatWriter(src, count, 0)
	if err != nil {
		return nil, err
	}
	if err := parallel.TryEachWithScratch(src.GetContext(), (count+chunkRecordCount-1)/chunkRecordCount, func(chunkIndex int, buffer *[]byte) error {
		first := chunkIndex * chunkRecordCount
		recordCount := min(chunkRecordCount, count-first)
		*buffer = slices.Grow((*buffer)[:0], recordCount*recordBytes)[:recordCount*recordBytes]
		if _, err := file.ReadAt(*buffer, int64(first)*recordBytes); err != nil {
			return err
		}
		for i := range recordCount {
			splat := decodeRecord((*[recordBytes]byte)((*buffer)[i*recordBytes:]))
			writer.SetSplat(first+i, &splat)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	return builder.New(src, "SPLAT").FinishSplats(writer, mgl64.Vec3{})
}

// decodeRecord reads a float32 position and scale, an 8-bit RGBA colour, and an 8-bit quaternion (w, x, y, z).
func decodeRecord(record *[recordBytes]byte) (s builder.Splat) {
	for axis := range 3 {
		s.Position[axis] = math.Float32frombits(binary.LittleEndian.Uint32(record[4*axis:]))
		s.Scale[axis] = math.Float32frombits(binary.LittleEndian.Uint32(record[12+4*axis:]))
		s.Color[axis] = float32(record[24+axis]) / 255
	}
	s.Opacity = float32(record[27]) / 255
	s.Rotation = mgl32.Vec4{
		float32(record[29]) - quaternionBias, float32(record[30]) - quaternionBias,
		float32(record[31]) - quaternionBias, float32(record[28]) - quaternionBias,
	}
	return s
}
