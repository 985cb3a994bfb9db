package ibl

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// octahedralMap maps the sphere to a square: +Y at the centre, -Y at the corners (Engelhardt and Dachsbacher, 2008).
type octahedralMap struct {
	size   int
	texels []mgl32.Vec3
}

func newOctahedralMap(size int) *octahedralMap {
	return &octahedralMap{size, make([]mgl32.Vec3, size*size)}
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func applySign(x, sign float32) float32 {
	return math.Float32frombits(math.Float32bits(x) | math.Float32bits(sign)&(1<<31))
}

// decodeOctahedral returns the point on the unit octahedron for (u, v) in [0, 1]².
func decodeOctahedral(u, v float32) mgl32.Vec3 {
	x, z := 2*u-1, 2*v-1
	y := 1 - abs(x) - abs(z)
	if y < 0 {
		x, z = applySign(1-abs(z), x), applySign(1-abs(x), z)
	}
	return mgl32.Vec3{x, y, z}
}

func encodeOctahedral(x, y, z float32) (u, v float32) {
	scale := 1 / (abs(x) + abs(y) + abs(z))
	x, z = x*scale, z*scale
	if y < 0 {
		x, z = applySign(abs(1-abs(z)), x), applySign(abs(1-abs(x)), z)
	}
	return x/2 + 0.5, z/2 + 0.5
}

// computeTexelDirection returns the unit direction and the solid angle of texel (x, y).
func (o *octahedralMap) computeTexelDirection(x, y int) (mgl32.Vec3, float32) {
	size := float32(o.size)
	point := decodeOctahedral((float32(x)+0.5)/size, (float32(y)+0.5)/size)
	length := point.Len()
	return point.Mul(1 / length), 4 / (size * size * length * length * length)
}

// sampleBilinear returns the colour at (u, v) in [0, 1]².
func (o *octahedralMap) sampleBilinear(u, v float32) (r, g, b float32) {
	x, fx := o.findTexelInterval(u)
	y, fy := o.findTexelInterval(v)
	top, bottom := o.texels[y*o.size+x:][:2], o.texels[(y+1)*o.size+x:][:2]
	w0, w1, w2, w3 := (1-fx)*(1-fy), fx*(1-fy), (1-fx)*fy, fx*fy
	return top[0][0]*w0 + top[1][0]*w1 + bottom[0][0]*w2 + bottom[1][0]*w3,
		top[0][1]*w0 + top[1][1]*w1 + bottom[0][1]*w2 + bottom[1][1]*w3,
		top[0][2]*w0 + top[1][2]*w1 + bottom[0][2]*w2 + bottom[1][2]*w3
}

// findTexelInterval returns the lower of the two texels around coordinate, and the weight of the upper texel.
func (o *octahedralMap) findTexelInterval(coordinate float32) (index int, weight float32) {
	position := coordinate*float32(o.size) - 0.5
	switch {
	case position <= 0:
		return 0, 0
	case position >= float32(o.size-1):
		return o.size - 2, 1
	}
	return int(position), position - float32(int(position))
}

func (o *octahedralMap) downsampleByTwo() *octahedralMap {
	half := newOctahedralMap(o.size / 2)
	for i := range half.texels {
		sourceIndex := i/half.size*2*o.size + i%half.size*2
		half.texels[i] = o.texels[sourceIndex].Add(o.texels[sourceIndex+1]).Add(o.texels[sourceIndex+o.size]).Add(o.texels[sourceIndex+o.size+1]).Mul(0.25)
	}
	return half
}

// computeEdgeAlignedDirection returns the unit direction of texel (x, y), for a layout in which the centres of the
// border texels lie on the edges of the map.
func (o *octahedralMap) computeEdgeAlignedDirection(x, y int) mgl32.Vec3 {
	return decodeOctahedral(float32(x)/float32(o.size-1), float32(y)/float32(o.size-1)).Normalize()
}
