package png

import "encoding/binary"

// palette maps a sample of up to 8 bits to a pixel.
type palette [256][4]byte

// makePalette builds the lookup table of an indexed or greyscale image. An index beyond the PLTE chunk maps to black.
func makePalette(h header, c chunkData) (p palette) {
	maxSample := 1<<min(h.bitDepth, 8) - 1
	for i := range maxSample + 1 {
		p[i][3] = 255
		if h.colorType != colorIndexed {
			level := byte(i * 255 / maxSample)
			p[i] = [4]byte{level, level, level, 255}
			continue
		}
		if 3*i+3 <= len(c.palette) {
			copy(p[i][:3], c.palette[3*i:])
		}
		if i < len(c.transparency) {
			p[i][3] = c.transparency[i]
		}
	}
	return p
}

// expandRow converts an unfiltered row to RGBA8. A 16-bit sample is truncated to its high byte.
func expandRow(out, row []byte, h header, p *palette) {
	pixelSize := h.getChannelCount() * h.bitDepth / 8
	switch {
	case h.bitDepth < 8:
		for x := range h.width {
			bit := x * h.bitDepth
			*(*[4]byte)(out[4*x:]) = p[row[bit/8]<<(bit%8)>>(8-h.bitDepth)]
		}
	case h.getChannelCount() == 1:
		for x := range h.width {
			*(*[4]byte)(out[4*x:]) = p[row[x*pixelSize]]
		}
	case h.colorType == colorGrayAlpha:
		for x := range h.width {
			binary.LittleEndian.PutUint32(out[4*x:], uint32(row[x*pixelSize])*0x010101|uint32(row[x*pixelSize+pixelSize/2])<<24)
		}
	case h.colorType == colorRGB:
		for x := range h.width {
			in := row[6*x:][:6]
			*(*[4]byte)(out[4*x:]) = [4]byte{in[0], in[2], in[4], 255}
		}
	default:
		for x := range h.width {
			in := row[8*x:][:8]
			*(*[4]byte)(out[4*x:]) = [4]byte{in[0], in[2], in[4], in[6]}
		}
	}
}
