package geom

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/stage"
	"orbitviewer/internal/scene"
)

// corner identifies a face vertex by the indices that uniform, vertex and face-varying primvars use, respectively.
type corner struct{ face, point, faceVertex int32 }

// elementCounts contains the minimum element count of a primvar, indexed by layer.Interpolation.
type elementCounts [layer.FaceVarying + 1]int

func newElementCounts(uniformCount, varyingCount, pointCount, faceVertexCount int) elementCounts {
	return elementCounts{1, 1, uniformCount, varyingCount, pointCount, faceVertexCount}
}

// primvarData is a decoded primvar whose length and indices are valid.
type primvarData struct {
	components    []float32
	indices       []int32 // nil if the primvar is not indexed
	width         int
	interpolation layer.Interpolation
}

// isPerCorner reports whether the faces that share a point may have different values at that point. It returns false if
// d is nil.
func (d *primvarData) isPerCorner() bool {
	return d != nil && (d.interpolation == layer.Uniform || d.interpolation == layer.FaceVarying)
}

// getOffset returns the index in d.components of the value at c.
func (d *primvarData) getOffset(c corner) int {
	var element int32
	switch d.interpolation {
	case layer.FaceVarying:
		element = c.faceVertex
	case layer.Vertex, layer.Varying:
		element = c.point
	case layer.Uniform:
		element = c.face
	}
	if d.indices != nil {
		element = d.indices[element]
	}
	return int(element) * d.width
}

func (d *primvarData) getVector(c corner) mgl32.Vec3 {
	return mgl32.Vec3(d.components[d.getOffset(c):])
}

// decodePrimvar returns the decoded primvar at time. It returns nil if the primvar has no value, and nil with a warning
// if the primvar is invalid or its elements have fewer than minWidth components.
func (p *Plan) decodePrimvar(primvar stage.Primvar, time float64, minWidth int, counts elementCounts) *primvarData {
	value := primvar.Values.GetHeldValue(time)
	if !value.IsPresent() {
		return nil
	}
	d := &primvarData{width: max(minWidth, int(value.Width)), interpolation: primvar.Values.Metadata.Interpolation}
	if d.components = stage.GetArray[float32](primvar.Values, time, d.width); len(d.components) == 0 {
		return nil
	}
	valueCount := len(d.components) / d.width
	elementCount := valueCount
	if indices := stage.GetArray[int32](primvar.Indices, time, 1); len(indices) > 0 {
		d.indices, elementCount = indices, len(indices)
	}
	err := checkIndices(d.indices, valueCount)
	if elementCount < counts[d.interpolation] {
		err = fmt.Errorf("its interpolation needs %d elements, and it has %d", counts[d.interpolation], elementCount)
	}
	if err != nil {
		p.addWarning(scene.Repair, "%.80s is ignored: %v", primvar.Values.GetName(), err)
		return nil
	}
	return d
}

func checkIndices(indices []int32, count int) error {
	for _, index := range indices {
		if uint(index) >= uint(count) {
			return fmt.Errorf("index %d is out of range (count %d)", index, count)
		}
	}
	return nil
}

// decodeVectors returns the elements of an array of 3D vectors.
func decodeVectors(attribute stage.Attribute, time float64) ([]mgl32.Vec3, error) {
	components, err := stage.DecodeArray[float32](attribute, time, 3)
	return unsafe.Slice((*mgl32.Vec3)(unsafe.Pointer(unsafe.SliceData(components))), len(components)/3), err
}

// colorData is the colour and the opacity of a part. Either may be nil.
type colorData struct{ color, opacity *primvarData }

func (p *Plan) decodeColors(part *Part, time float64, counts elementCounts) colorData {
	return colorData{p.decodePrimvar(part.Color, time, 3, counts), p.decodePrimvar(part.Opacity, time, 1, counts)}
}

func (d colorData) isPresent() bool { return d.color != nil || d.opacity != nil }

// getColor returns a linear colour, clamped to [0, 1].
func (d colorData) getColor(c corner) mgl32.Vec4 {
	color := mgl32.Vec4{1, 1, 1, 1}
	if d.color != nil {
		color = d.color.getVector(c).Vec4(1)
	}
	if d.opacity != nil {
		color[3] = d.opacity.components[d.opacity.getOffset(c)]
	}
	for i, channel := range color {
		color[i] = float32(builder.ClampUnit(float64(channel)))
	}
	return color
}
