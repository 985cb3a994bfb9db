// Package exrtest writes uncompressed scan line OpenEXR files for tests.
package exrtest

import (
	"cmp"
	"encoding/binary"
	"image"
	"maps"
	"math"
	"slices"
)

// Channel contains the samples of one channel in raster order. Values is repeated if it has too few elements.
type Channel struct {
	Values   []float32
	Sampling int // the distance between samples in pixels, on both axes; 0 means 1
}

// Attribute is an additional header attribute. Value is anything that encoding/binary can write.
type Attribute struct {
	Name, Type string
	Value      any
}

// File is the content of a file with 32-bit float channels.
type File struct {
	DataWindow    image.Rectangle
	DisplayWindow image.Rectangle // the zero value selects DataWindow
	Channels      map[string]Channel
	Attributes    []Attribute
}

func appendValue(data []byte, value any) []byte {
	data, err := binary.Append(data, binary.LittleEndian, value)
	if err != nil {
		panic(err)
	}
	return data
}

func (f File) encodeHeader(names []string) []byte {
	const floatType = 2
	var channels []byte
	for _, name := range names {
		sampling := int32(max(1, f.Channels[name].Sampling))
		channels = appendValue(append(channels, name+"\x00"...), []int32{floatType, 0, sampling, sampling})
	}
	toBox := func(r image.Rectangle) []int32 {
		return []int32{int32(r.Min.X), int32(r.Min.Y), int32(r.Max.X - 1), int32(r.Max.Y - 1)}
	}
	data := []byte("v/1\x01\x02\x00\x00\x00")
	for _, attribute := range append([]Attribute{
		{"channels", "chlist", append(channels, 0)}, {"compression", "compression", uint8(0)}, {"lineOrder", "lineOrder", uint8(0)},
		{"dataWindow", "box2i", toBox(f.DataWindow)}, {"displayWindow", "box2i", toBox(cmp.Or(f.DisplayWindow, f.DataWindow))},
	}, f.Attributes...) {
		data = append(data, attribute.Name+"\x00"+attribute.Type+"\x00"...)
		data = appendValue(appendValue(data, int32(binary.Size(attribute.Value))), attribute.Value)
	}
	return append(data, 0)
}

// Encode returns the file's bytes.
func (f File) Encode() []byte {
	names := slices.Sorted(maps.Keys(f.Channels))
	data := f.encodeHeader(names)
	firstRowOffset := len(data) + 8*f.DataWindow.Dy()
	var rows []byte
	for y := range f.DataWindow.Dy() {
		var samples []byte
		for _, name := range names {
			channel := f.Channels[name]
			sampling := max(1, channel.Sampling)
			for x, width := 0, f.DataWindow.Dx()/sampling; x < width && y%sampling == 0; x++ {
				samples = binary.LittleEndian.AppendUint32(samples, math.Float32bits(channel.Values[(y/sampling*width+x)%len(channel.Values)]))
			}
		}
		data = appendValue(data, uint64(firstRowOffset+len(rows)))
		rows = append(appendValue(rows, []int32{int32(f.DataWindow.Min.Y + y), int32(len(samples))}), samples...)
	}
	return append(data, rows...)
}

// NewUniformChannels returns R, G and B channels of one colour, with names that start with prefix.
func NewUniformChannels(prefix string, red, green, blue float32) map[string]Channel {
	return map[string]Channel{prefix + "R": {Values: []float32{red}}, prefix + "G": {Values: []float32{green}}, prefix + "B": {Values: []float32{blue}}}
}
