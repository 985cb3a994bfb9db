package spz

import (
	"encoding/binary"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/float16"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/scene"
)

// colorScale is the factor by which the encoder multiplies a degree-0 spherical harmonic coefficient before quantisation.
const colorScale = 0.15

func (f *decompressedFile) decodeSplats() (*builder.SplatWriter, error) {
	writer, err := builder.NewSplatWriter(f.src, int(f.SplatCount), int(f.Degree))
	if err != nil {
		return nil, err
	}
	writer.IsAntialiased = f.Flags&antialiasedFlag != 0
	var scales [256]float32 // indexed by the 8-bit code 16 × (ln(scale) + 10)
	for code := range scales {
		scales[code] = float32(math.Exp(float64(code)/16 - 10))
	}
	harmonicCount := scene.CountHarmonics(int(f.Degree))
	const splatsPerTask = 16 << 10
	return writer, parallel.TryEachRange(int(f.SplatCount), splatsPerTask, func(start, end int) error {
		harmonics := make([]mgl32.Vec3, harmonicCount)
		for i := start; i < end; i++ {
			splat := builder.Splat{Rotation: f.decodeRotation(i), Opacity: float32(f.streams[opacityStream][i]) / 255}
			for axis := range 3 {
				splat.Position[axis], splat.Scale[axis] = f.decodeCoordinate(3*i+axis), scales[f.streams[scaleStream][3*i+axis]]
				splat.Color[axis] = builder.DecodeSplatColor((float32(f.streams[colorStream][3*i+axis])/255 - 0.5) / colorScale)
			}
			for j := range harmonics {
				codes := f.streams[harmonicStream][3*(i*harmonicCount+j):][:3]
				harmonics[j] = mgl32.Vec3{float32(codes[0])/128 - 1, float32(codes[1])/128 - 1, float32(codes[2])/128 - 1}
			}
			writer.SetSplat(i, &splat)
			writer.SetHarmonics(i, harmonics)
		}
		return f.src.GetContext().Err()
	})
}

// decodeCoordinate reads a float16 in version 1, and otherwise a signed 24-bit fixed-point number.
func (f *decompressedFile) decodeCoordinate(index int) float32 {
	if f.Version == 1 {
		return float16.Decode(binary.LittleEndian.Uint16(f.streams[positionStream][2*index:]))
	}
	data := f.streams[positionStream][3*index:][:3]
	return float32(int32(int8(data[2]))<<16|int32(data[1])<<8|int32(data[0])) / float32(int32(1)<<f.FractionalBits)
}

// decodeRotation returns the quaternion of the splat at index. Versions 1 and 2 store x, y and z in 8 bits each. Later
// versions store the index of the largest component in 2 bits, and a sign bit and a 9-bit magnitude for each other
// component.
func (f *decompressedFile) decodeRotation(index int) mgl32.Vec4 {
	var components mgl32.Vec3
	if f.Version < 3 {
		for i, code := range f.streams[rotationStream][3*index:][:3] {
			components[i] = float32(code)/127.5 - 1
		}
		return builder.CompleteQuaternion(components, 3)
	}
	packed := binary.LittleEndian.Uint32(f.streams[rotationStream][4*index:])
	for i := range components {
		field := packed >> (20 - 10*i)
		components[i] = float32(field&511) * (1 - float32(field>>8&2)) / (511 * math.Sqrt2)
	}
	return builder.CompleteQuaternion(components, packed>>30)
}
