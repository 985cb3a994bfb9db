package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
)

// filterFunc transforms whole elements in place.
type filterFunc func(elements []byte)

// findFilter returns the filter function for name and stride, or nil for NONE.
func findFilter(name string, stride int) (filterFunc, error) {
	var filter filterFunc
	switch name {
	case "", "NONE":
		return nil, nil
	case "EXPONENTIAL":
		return decodeExponential, nil
	case "OCTAHEDRAL":
		filter = selectByStride(stride, decodeOctahedral8, decodeOctahedral16)
	case "QUATERNION":
		filter = selectByStride(stride, nil, decodeQuaternions)
	case "COLOR":
		filter = selectByStride(stride, decodeColor8, decodeColor16)
	default:
		return nil, fmt.Errorf("unknown filter %.40q", name)
	}
	if filter == nil {
		return nil, fmt.Errorf("invalid byteStride %d for filter %s", stride, name)
	}
	return filter, nil
}

func selectByStride(stride int, stride4Filter, stride8Filter filterFunc) filterFunc {
	switch stride {
	case 4:
		return stride4Filter
	case 8:
		return stride8Filter
	}
	return nil
}

func readUint16(elements []byte, i int) uint16        { return binary.LittleEndian.Uint16(elements[2*i:]) }
func readInt16AsFloat(elements []byte, i int) float32 { return float32(int16(readUint16(elements, i))) }
func writeInt16(elements []byte, i int, v int32) {
	binary.LittleEndian.PutUint16(elements[2*i:], uint16(v))
}

const signBit = 1 << 31

func computeAbs(v float32) float32  { return math.Float32frombits(math.Float32bits(v) &^ signBit) }
func computeSqrt(v float32) float32 { return float32(math.Sqrt(float64(v))) }

// copySign returns magnitude, which must not be negative, with the sign of v.
func copySign(magnitude, v float32) float32 {
	return math.Float32frombits(math.Float32bits(magnitude) | math.Float32bits(v)&signBit)
}

func roundToInt32(v float32) int32 { return int32(v + copySign(0.5, v)) }

func decodeOctahedral8(elements []byte) {
	for ; len(elements) >= 4; elements = elements[4:] {
		x, y, z := decodeOctahedralVector(float32(int8(elements[0])), float32(int8(elements[1])), float32(int8(elements[2])), math.MaxInt8)
		elements[0], elements[1], elements[2] = byte(x), byte(y), byte(z)
	}
}

func decodeOctahedral16(elements []byte) {
	for ; len(elements) >= 8; elements = elements[8:] {
		x, y, z := decodeOctahedralVector(readInt16AsFloat(elements, 0), readInt16AsFloat(elements, 1), readInt16AsFloat(elements, 2), math.MaxInt16)
		writeInt16(elements, 0, x)
		writeInt16(elements, 1, y)
		writeInt16(elements, 2, z)
	}
}

// decodeOctahedralVector converts the octahedral coordinates x/unitValue and y/unitValue to a vector of the given
// length.
func decodeOctahedralVector(x, y, unitValue, length float32) (int32, int32, int32) {
	z := unitValue - computeAbs(x) - computeAbs(y)
	hemisphereOffset := (computeAbs(z) - z) / 2
	x -= copySign(hemisphereOffset, x)
	y -= copySign(hemisphereOffset, y)
	scale := length / computeSqrt(x*x+y*y+z*z)
	return roundToInt32(x * scale), roundToInt32(y * scale), roundToInt32(z * scale)
}

func decodeQuaternions(elements []byte) {
	for ; len(elements) >= 8; elements = elements[8:] {
		scaleAndIndex := int16(readUint16(elements, 3))
		scale := 1 / math.Sqrt2 / float32(scaleAndIndex|3)
		x, y, z := readInt16AsFloat(elements, 0)*scale, readInt16AsFloat(elements, 1)*scale, readInt16AsFloat(elements, 2)*scale
		for i, v := range [4]float32{computeSqrt(max(0, 1-x*x-y*y-z*z)), x, y, z} {
			writeInt16(elements, (int(scaleAndIndex)+i)&3, roundToInt32(v*math.MaxInt16))
		}
	}
}

func decodeExponential(elements []byte) {
	for ; len(elements) >= 4; elements = elements[4:] {
		v := int32(binary.LittleEndian.Uint32(elements))
		power := math.Float32frombits(uint32(v>>24+127) << 23)
		binary.LittleEndian.PutUint32(elements, math.Float32bits(power*float32(v<<8>>8)))
	}
}

func decodeColor8(elements []byte) {
	for ; len(elements) >= 4; elements = elements[4:] {
		r, g, b, a := convertYCoCgToRGBA(int32(elements[0]), int32(int8(elements[1])), int32(int8(elements[2])), int32(elements[3]), math.MaxUint8)
		elements[0], elements[1], elements[2], elements[3] = byte(r), byte(g), byte(b), byte(a)
	}
}

func decodeColor16(elements []byte) {
	for ; len(elements) >= 8; elements = elements[8:] {
		r, g, b, a := convertYCoCgToRGBA(int32(readUint16(elements, 0)), int32(int16(readUint16(elements, 1))), int32(int16(readUint16(elements, 2))), int32(readUint16(elements, 3)), math.MaxUint16)
		writeInt16(elements, 0, r)
		writeInt16(elements, 1, g)
		writeInt16(elements, 2, b)
		writeInt16(elements, 3, a)
	}
}

// convertYCoCgToRGBA returns channels from 0 to outputMax. The highest set bit of alpha encodes the bit depth of all
// four inputs.
func convertYCoCgToRGBA(y, co, cg, alpha int32, outputMax float32) (r, g, b, a int32) {
	inputMax := int32(1)<<bits.Len32(uint32(alpha)) - 1
	alpha &= inputMax >> 1
	scale := outputMax / float32(inputMax)
	rescale := func(v int32) int32 { return int32(float32(v)*scale + 0.5) }
	return rescale(y + co - cg), rescale(y + cg), rescale(y - co - cg), rescale(alpha<<1 | alpha&1)
}
