package ibl

import (
	_ "embed"
	"encoding/binary"
	"io"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
)

//go:embed baked.bin
var bakedBytes []byte

// bakedData is the layout of baked.bin, which contains the precomputed studio environment and BRDF lookup tables.
type bakedData struct {
	Irradiance  [9]mgl32.Vec3
	SpecularLUT [2 * LUTSize * LUTSize]uint16
	SheenLUT    [LUTSize * LUTSize]uint16
	SpecularMap [2 * MapSize * MapSize]uint32
}

// getBakedData casts the bytes of the embedded file to bakedData without copying, so that start-up decodes nothing.
func getBakedData() *bakedData {
	return (*bakedData)(unsafe.Pointer(&bakedBytes[:unsafe.Sizeof(bakedData{})][0]))
}

// BuildBRDFLUT returns the RGBA16 texels of the BRDF lookup table. The specular reflectance is F0 × red + green. The
// blue channel is the directional albedo of white sheen.
func BuildBRDFLUT() [][4]uint16 {
	baked, texels := getBakedData(), make([][4]uint16, LUTSize*LUTSize)
	for i := range texels {
		texels[i] = [4]uint16{baked.SpecularLUT[2*i], baked.SpecularLUT[2*i+1], baked.SheenLUT[i]}
	}
	return texels
}

func loadBakedStudio() *Environment {
	return &Environment{Irradiance: getBakedData().Irradiance, SpecularMap: getBakedData().SpecularMap[:]}
}

func computeBakedData() *bakedData {
	env := prefilterEnvironment(newStudioRadiance(), 1)
	b := &bakedData{Irradiance: env.Irradiance}
	copy(b.SpecularLUT[:], computeSpecularLUT())
	copy(b.SheenLUT[:], computeSheenLUT())
	copy(b.SpecularMap[:], env.SpecularMap)
	return b
}

// WriteBakedData computes the content of baked.bin and writes it to w.
func WriteBakedData(w io.Writer) error {
	return binary.Write(w, binary.LittleEndian, computeBakedData())
}
