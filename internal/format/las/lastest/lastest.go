// Package lastest writes LAS files for tests.
package lastest

import (
	"cmp"
	"encoding/binary"
	"math"
)

// Point is a point record. The coordinates are in units of File.Scale.
type Point struct {
	X, Y, Z   int32
	Intensity uint16
	Class     uint8
	Color     [3]uint16
}

// File is the content of a LAS file.
type File struct {
	MinorVersion, PointFormat uint8
	ExtraByteCount            int         // number of filler bytes appended to each point record
	Scale, Offset             [3]float64  // a Scale component of 0 is written as 1
	GeoKeys                   [][2]uint16 // GeoTIFF key IDs and values
	WKT                       string      // well-known text; written to an extended variable length record if MinorVersion is 4
	Points                    []Point
}

// These are byte offsets of fields in the public header block (LAS 1.4, section 2.4).
const (
	majorVersionOffset        = 24
	minorVersionOffset        = 25
	softwareOffset            = 58
	headerSizeOffset          = 94
	pointDataOffset           = 96
	recordCountOffset         = 100
	pointFormatOffset         = 104
	pointLengthOffset         = 105
	legacyPointCountOffset    = 107
	scaleOffset               = 131
	translationOffset         = 155
	extendedRecordStartOffset = 235
	extendedRecordCountOffset = 243
	pointCountOffset          = 247
)

// These are the IDs of the variable length records that describe the coordinate system.
const geoKeyRecordID, wktRecordID = 34735, 2112

// Encode returns the file's bytes.
func (f File) Encode() string {
	order := binary.LittleEndian
	headerBytesByMinorVersion := [...]int{227, 227, 227, 235, 375}
	data := make([]byte, headerBytesByMinorVersion[f.MinorVersion])
	copy(data, "LASF")
	copy(data[softwareOffset:], "lastest")
	data[majorVersionOffset], data[minorVersionOffset], data[pointFormatOffset] = 1, f.MinorVersion, f.PointFormat
	order.PutUint16(data[headerSizeOffset:], uint16(len(data)))
	for axis := range 3 {
		order.PutUint64(data[scaleOffset+8*axis:], math.Float64bits(cmp.Or(f.Scale[axis], 1)))
		order.PutUint64(data[translationOffset+8*axis:], math.Float64bits(f.Offset[axis]))
	}
	appendRecord := func(id uint16, body []byte, countOffset, lengthBytes int) {
		const userOffset, idOffset, lengthOffset, descriptionBytes = 2, 18, 20, 32
		recordHeader := make([]byte, lengthOffset+lengthBytes+descriptionBytes)
		copy(recordHeader[userOffset:], "LASF_Projection")
		order.PutUint16(recordHeader[idOffset:], id)
		order.PutUint16(recordHeader[lengthOffset:], uint16(len(body)))
		data = append(append(data, recordHeader...), body...)
		data[countOffset]++
	}
	if f.GeoKeys != nil {
		words := []uint16{1, 1, 0, uint16(len(f.GeoKeys))} // directory version, key revision 1.0, key count
		for _, key := range f.GeoKeys {
			words = append(words, key[0], 0, 1, key[1]) // ID, location (0 is inline), value count, value
		}
		body, _ := binary.Append(nil, order, words)
		appendRecord(geoKeyRecordID, body, recordCountOffset, 2)
	}
	if f.WKT != "" && f.MinorVersion < 4 {
		appendRecord(wktRecordID, []byte(f.WKT), recordCountOffset, 2)
	}
	order.PutUint32(data[pointDataOffset:], uint32(len(data)))
	order.PutUint16(data[pointLengthOffset:], uint16(len(f.appendPoint(nil, Point{}))))
	for _, point := range f.Points {
		data = f.appendPoint(data, point)
	}
	if f.MinorVersion < 4 {
		order.PutUint32(data[legacyPointCountOffset:], uint32(len(f.Points)))
		return string(data)
	}
	if order.PutUint64(data[pointCountOffset:], uint64(len(f.Points))); f.WKT != "" {
		order.PutUint64(data[extendedRecordStartOffset:], uint64(len(data)))
		appendRecord(wktRecordID, []byte(f.WKT), extendedRecordCountOffset, 8)
	}
	return string(data)
}

// appendPoint appends the record of p to data. Record fields that are not in Point are filled with 0xff.
func (f File) appendPoint(data []byte, p Point) []byte {
	const hasTime, hasColor, hasInfrared, hasWaveform = 1, 2, 4, 8
	fields := [...]int{0, 1, 2, 3, 9, 11, 1, 3, 7, 9, 15}[f.PointFormat] // a bit set of the flags above
	appendFiller := func(isPresent bool, byteCount int) {
		for ; isPresent && byteCount > 0; byteCount-- {
			data = append(data, 0xff)
		}
	}
	order := binary.LittleEndian
	data = order.AppendUint32(order.AppendUint32(order.AppendUint32(data, uint32(p.X)), uint32(p.Y)), uint32(p.Z))
	if data = order.AppendUint16(data, p.Intensity); f.PointFormat < 6 {
		const keyPointFlag = 0x40
		data = append(data, 0xff, p.Class|keyPointFlag, 0xff, 0xff, 0xff, 0xff)
	} else {
		data = append(data, 0xff, 0xff, p.Class, 0xff, 0xff, 0xff, 0xff, 0xff)
	}
	appendFiller(fields&hasTime != 0, 8)
	if fields&hasColor != 0 {
		data = order.AppendUint16(order.AppendUint16(order.AppendUint16(data, p.Color[0]), p.Color[1]), p.Color[2])
	}
	appendFiller(fields&hasInfrared != 0, 2)
	appendFiller(fields&hasWaveform != 0, 29)
	appendFiller(true, f.ExtraByteCount)
	return data
}
