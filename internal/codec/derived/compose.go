package derived

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"orbitviewer/internal/codec/pixels"
)

// Decode computes the derived image that data encodes, and writes it to rgba. If only some inputs can be decoded, the
// error wraps pixels.ErrPartial.
func (d Decoder) Decode(data, rgba []byte) error {
	c, err := d.parseContainer(data)
	if err != nil {
		return err
	}
	if err := pixels.CheckBuffer(rgba, c.width, c.height); err != nil {
		return err
	}
	scratch, firstErr := make([]byte, c.reorderInputs()), c.inputErr
	var isWritten [len(c.Channels)]bool
	for i := range c.inputs {
		in, texels := &c.inputs[i], rgba
		isDecodedToOutput := i == 0 && c.isTexelAligned(in)
		if !isDecodedToOutput {
			texels = scratch[:4*in.width*in.height]
		}
		if err := d.DecodeInput(in.data, texels); err != nil {
			if firstErr = cmp.Or(firstErr, in.wrapError(err)); !errors.Is(err, pixels.ErrPartial) {
				continue
			}
		}
		channelIndices := c.listChannels(in.index)
		for _, channelIndex := range channelIndices {
			isWritten[channelIndex] = true
		}
		if isDecodedToOutput {
			channelIndices = slices.DeleteFunc(channelIndices, c.isPassThrough)
		}
		if c.isTexelAligned(in) {
			c.convertTexels(rgba, texels, channelIndices)
		} else {
			c.resampleInput(rgba, texels, in, channelIndices)
		}
	}
	if !slices.Contains(isWritten[:], true) {
		return firstErr
	}
	c.fillConstants(rgba, isWritten)
	if c.BumpStrength > 0 {
		c.convertBumpMap(rgba)
	}
	if firstErr != nil && !errors.Is(firstErr, pixels.ErrPartial) {
		return fmt.Errorf("%w: %w", pixels.ErrPartial, firstErr)
	}
	return firstErr
}

// isTexelAligned reports whether the input has the size of the output and an identity UV transform. Such an input needs no
// resampling.
func (c *container) isTexelAligned(in *input) bool {
	return in.width == c.width && in.height == c.height && in.uvTransform.isIdentity()
}

// isPassThrough reports whether the output channel is an unmodified copy of the same channel of its input.
func (r *Descriptor) isPassThrough(channelIndex int) bool {
	return r.Channels[channelIndex].Component == Red+Component(channelIndex) && r.Channels[channelIndex].Curve == Curve{}
}

// reorderInputs moves the first input that needs no resampling to index 0, if there is one. Decode writes that input
// directly into the output. It returns the size of the scratch buffer that the other inputs need.
func (c *container) reorderInputs() (scratchByteCount int) {
	bufferedInputs := c.inputs
	if i := slices.IndexFunc(c.inputs, func(in input) bool { return c.isTexelAligned(&in) }); i >= 0 {
		c.inputs[0], c.inputs[i] = c.inputs[i], c.inputs[0]
		bufferedInputs = c.inputs[1:]
	}
	for _, in := range bufferedInputs {
		scratchByteCount = max(scratchByteCount, 4*in.width*in.height)
	}
	return scratchByteCount
}

// convertTexels writes the listed channels of dst from the texels of src, which may alias dst.
func (r *Descriptor) convertTexels(dst, src []byte, channelIndices []int) {
	for ; len(channelIndices) > 0 && len(src) >= 4; dst, src = dst[4:], src[4:] {
		texel := [4]uint8(src)
		for _, i := range channelIndices {
			channel := &r.Channels[i]
			dst[i] = channel.Curve.Evaluate(channel.Component.GetValue(texel))
		}
	}
}

func (r *Descriptor) fillConstants(rgba []byte, isWritten [4]bool) {
	for channelIndex := range r.Channels {
		for i := channelIndex; !isWritten[channelIndex] && i < len(rgba); i += 4 {
			rgba[i] = r.Channels[channelIndex].Constant
		}
	}
}

// linearTap is two adjacent texel coordinates, and the weight of the second in units of 1/256.
type linearTap struct{ first, second, weight int }

func (p *UVTransform) wrapCoordinate(axis, coordinate, size int) int {
	if p.IsClamped[axis] {
		return min(max(coordinate, 0), size-1)
	}
	return (coordinate%size + size) % size
}

func (p *UVTransform) computeTaps(axis, dstSize, srcSize int) []linearTap {
	taps := make([]linearTap, dstSize)
	for i := range taps {
		uv := (float64(i)+0.5)/float64(dstSize)*float64(p.Scale[axis]) + float64(p.Offset[axis])
		position := int(math.Round(256 * (uv*float64(srcSize) - 0.5)))
		taps[i] = linearTap{p.wrapCoordinate(axis, position>>8, srcSize), p.wrapCoordinate(axis, position>>8+1, srcSize), position & 255}
	}
	return taps
}

// resampleInput scales texels to the output size with bilinear filtering and the input's UV transform, and writes the
// listed channels of rgba.
func (c *container) resampleInput(rgba, texels []byte, in *input, channelIndices []int) {
	columnTaps, row := in.uvTransform.computeTaps(0, c.width, in.width), make([]byte, 4*c.width)
	for y, rowTap := range in.uvTransform.computeTaps(1, c.height, in.height) {
		top, bottom := texels[4*in.width*rowTap.first:], texels[4*in.width*rowTap.second:]
		for x, tap := range columnTaps {
			for i := range 4 {
				left, right := 4*tap.first+i, 4*tap.second+i
				upper := int(top[left])*(256-tap.weight) + int(top[right])*tap.weight
				lower := int(bottom[left])*(256-tap.weight) + int(bottom[right])*tap.weight
				row[4*x+i] = uint8((upper*(256-rowTap.weight) + lower*rowTap.weight + 1<<15) >> 16)
			}
		}
		c.convertTexels(rgba[y*len(row):], row, channelIndices)
	}
}
