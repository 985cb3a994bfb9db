package derived

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"orbitviewer/internal/codec/pixels"
)

// Signature begins every encoded derived image.
const Signature = "\x89DERIVED"

const (
	// maxTiledSize is the maximum output width or height, in pixels, that results from repeating an input. A larger
	// input keeps its size.
	maxTiledSize = 4096
	// maxUVTransformValue limits scales and offsets, so that texel coordinates fit an int.
	maxUVTransformValue = 1 << 20
)

type header struct {
	Descriptor
	InputByteCounts [MaxInputCount]int64 // 0 for an unused input
}

// File is an encoded input image.
type File interface {
	io.ReaderAt
	Size() int64
}

// Encode returns the encoding of the image that descriptor computes from at most MaxInputCount files.
func Encode(descriptor *Descriptor, files ...File) ([]byte, error) {
	h, inputByteCount := header{Descriptor: *descriptor}, int64(0)
	for i, file := range files {
		h.InputByteCounts[i] = file.Size()
		inputByteCount += file.Size()
	}
	data := make([]byte, 0, int64(len(Signature)+binary.Size(&h))+inputByteCount)
	data, err := binary.Append(append(data, Signature...), binary.LittleEndian, &h)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		start := len(data)
		data = data[:start+int(file.Size())]
		if byteCount, err := file.ReadAt(data[start:], 0); byteCount < len(data)-start {
			return nil, err
		}
	}
	return data, nil
}

// Detect reports whether data starts with Signature.
func Detect(data []byte) bool { return bytes.HasPrefix(data, []byte(Signature)) }

// Decoder decodes derived images. Its fields are the functions that decode the input images.
type Decoder struct {
	ReadInputSize func(data []byte) (width, height int, err error)
	DecodeInput   func(data, rgba []byte) error
}

// input is an input image that at least one output channel uses.
type input struct {
	index         uint8
	data          []byte
	width, height int
	uvTransform   *UVTransform
}

func (in *input) wrapError(err error) error { return fmt.Errorf("input %d: %w", in.index+1, err) }

// container is an encoded derived image whose descriptor and input headers have been parsed.
type container struct {
	header
	width, height int
	inputs        []input // the inputs with a valid header; at least one
	inputErr      error   // the error for the first input with an invalid header, or nil
}

func (d Decoder) parseContainer(data []byte) (*container, error) {
	c := new(container)
	data = data[min(len(Signature), len(data)):]
	headerByteCount, err := binary.Decode(data, binary.LittleEndian, &c.header)
	if err != nil {
		return nil, pixels.ErrTruncated
	}
	if !c.isValid() {
		return nil, errors.New("a component, input index or UV transform is out of range")
	}
	data = data[headerByteCount:]
	for i, byteCount := range c.InputByteCounts {
		if uint64(byteCount) > uint64(len(data)) {
			return nil, pixels.ErrTruncated
		}
		in := input{index: uint8(i), data: data[:byteCount], uvTransform: &c.UVTransforms[i]}
		if data = data[byteCount:]; c.listChannels(in.index) == nil {
			continue
		}
		if Detect(in.data) {
			return nil, in.wrapError(errors.New("derived images cannot be nested"))
		}
		if in.width, in.height, err = d.ReadInputSize(in.data); err != nil {
			c.inputErr = cmp.Or(c.inputErr, in.wrapError(err))
			continue
		}
		c.inputs = append(c.inputs, in)
		c.width = max(c.width, computeTiledSize(in.width, in.uvTransform.Scale[0]))
		c.height = max(c.height, computeTiledSize(in.height, in.uvTransform.Scale[1]))
	}
	if c.inputs == nil {
		return nil, cmp.Or(c.inputErr, errors.New("no channel uses an input"))
	}
	return c, nil
}

func (r *Descriptor) isValid() bool {
	for i := range r.Channels {
		if r.Channels[i].Component >= componentCount || r.Channels[i].Input >= MaxInputCount {
			return false
		}
	}
	for _, p := range r.UVTransforms {
		for _, value := range [...]float32{p.Scale[0], p.Scale[1], p.Offset[0], p.Offset[1]} {
			if !(math.Abs(float64(value)) <= maxUVTransformValue) {
				return false
			}
		}
	}
	return true
}

// listChannels returns the indices of the channels that use an input.
func (r *Descriptor) listChannels(inputIndex uint8) (channelIndices []int) {
	for i := range r.Channels {
		if r.Channels[i].Component != NoComponent && r.Channels[i].Input == inputIndex {
			channelIndices = append(channelIndices, i)
		}
	}
	return channelIndices
}

// computeTiledSize returns size*|scale|, which preserves the resolution of an input that is repeated scale times. The
// result is limited to maxTiledSize, but is never less than size.
func computeTiledSize(size int, scale float32) int {
	return max(size, int(min(math.Ceil(float64(size)*math.Abs(float64(scale))), maxTiledSize)))
}

// ReadSize returns the output size: in each dimension, the maximum of computeTiledSize over the inputs.
func (d Decoder) ReadSize(data []byte) (width, height int, err error) {
	c, err := d.parseContainer(data)
	if err != nil {
		return 0, 0, err
	}
	return c.width, c.height, nil
}

// GetScratchByteCount returns the size of the temporary buffer that Decode allocates.
func (d Decoder) GetScratchByteCount(data []byte) int {
	c, err := d.parseContainer(data)
	if err != nil {
		return 0
	}
	return c.reorderInputs()
}
