package ply

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/scene"
)

// splatsPerGroup is the number of consecutive splats that share a record of the element "chunk".
const splatsPerGroup = 256

// valueRange is the interval that a quantised vector spans.
type valueRange struct{ min, max mgl64.Vec3 }

func (v *valueRange) interpolateAxis(axis int, code, maxCode uint32) float64 {
	return v.min[axis] + (v.max[axis]-v.min[axis])*float64(code&maxCode)/float64(maxCode)
}

// decodeVector unpacks X, Y and Z from 11, 10 and 11 bits, most significant first, and maps them to the range.
func (v *valueRange) decodeVector(packed uint32) mgl64.Vec3 {
	return mgl64.Vec3{v.interpolateAxis(0, packed>>21, 2047), v.interpolateAxis(1, packed>>11, 1023), v.interpolateAxis(2, packed, 2047)}
}

// splatGroup is a record of the element "chunk", which contains the quantisation ranges of splatsPerGroup splats.
type splatGroup struct{ position, logScale, color valueRange }

// decodeSplat decodes a splat from packed_position, packed_scale, packed_color and packed_rotation. packed_color is
// RGBA8. packed_rotation stores the index of the largest quaternion component in 2 bits, and each other component in 10
// bits.
func (g *splatGroup) decodeSplat(packed *[4]uint32, origin mgl64.Vec3) (s builder.Splat) {
	packedPosition, packedScale, packedColor, packedRotation := packed[0], packed[1], packed[2], packed[3]
	s.Position, s.Opacity = scene.ToFloat32(g.position.decodeVector(packedPosition).Sub(origin)), float32(packedColor&255)/255
	var smallest mgl32.Vec3
	for axis, logScale := range g.logScale.decodeVector(packedScale) {
		s.Scale[axis], s.Color[axis] = float32(math.Exp(logScale)), float32(g.color.interpolateAxis(axis, packedColor>>(24-8*axis), 255))
		smallest[axis] = (float32(packedRotation>>(20-10*axis)&1023)/1023 - 0.5) * math.Sqrt2
	}
	wxyz := builder.CompleteQuaternion(smallest, packedRotation>>30)
	s.Rotation = mgl32.Vec4{wxyz[1], wxyz[2], wxyz[3], wxyz[0]}
	return s
}

// findPackedColumns returns the indices of the packed_* properties of PlayCanvas's compressed PLY format. It returns
// nil if vertex lacks one of them or has a list property.
func findPackedColumns(vertex *element) []int {
	return vertex.findColumns("packed_position", "packed_scale", "packed_color", "packed_rotation")
}

func (r *reader) readSplatGroups(body body) ([]splatGroup, error) {
	e := r.findElement("chunk")
	if expectedCount := (r.vertex.recordCount + splatsPerGroup - 1) / splatsPerGroup; e.recordCount < expectedCount {
		return nil, fmt.Errorf(`element "chunk" has %d records, expected %d for %d compressed splats`, e.recordCount, expectedCount, r.vertex.recordCount)
	}
	findRangeColumns := func(x, y, z string) []int {
		return e.findColumns("min_"+x, "min_"+y, "min_"+z, "max_"+x, "max_"+y, "max_"+z)
	}
	position, logScale, color := findRangeColumns("x", "y", "z"), findRangeColumns("scale_x", "scale_y", "scale_z"), findRangeColumns("r", "g", "b")
	if position == nil || logScale == nil {
		return nil, errors.New(`element "chunk" is missing one of the properties min_x to max_z, or min_scale_x to max_scale_z`)
	}
	groups, err := builder.AllocateSlice[splatGroup](r.src, e.recordCount, "chunks")
	if err != nil {
		return nil, err
	}
	gatherRange := func(row []float64, c []int) valueRange {
		if c == nil { // the first version of the format has no colour range
			return valueRange{max: mgl64.Vec3{1, 1, 1}}
		}
		return valueRange{mgl64.Vec3{row[c[0]], row[c[1]], row[c[2]]}, mgl64.Vec3{row[c[3]], row[c[4]], row[c[5]]}}
	}
	return groups, scanRows(body, e, func() rowVisitor {
		return func(index int, row []float64) {
			groups[index] = splatGroup{gatherRange(row, position), gatherRange(row, logScale), gatherRange(row, color)}
		}
	})
}

func (r *reader) readCompressedSplats(body body, columns []int) (*scene.Model, error) {
	groups, err := r.readSplatGroups(body)
	if err != nil {
		return nil, err
	}
	harmonicElement := r.findElement("sh")
	harmonics := r.findHarmonics(harmonicElement)
	writer, err := builder.NewSplatWriter(r.src, r.vertex.recordCount, harmonics.degree)
	if err != nil {
		return nil, err
	}
	var groupMinima []mgl64.Vec3
	for index := range builder.IterateSampleIndices(len(groups), builder.OriginSampleCount) {
		groupMinima = append(groupMinima, groups[index].position.min)
	}
	origin := builder.ChooseOrigin(groupMinima)
	if err := scanRows(body, r.vertex, func() rowVisitor {
		return func(index int, row []float64) {
			var packed [4]uint32
			for i, column := range columns {
				packed[i] = uint32(int64(row[column]))
			}
			splat := groups[index/splatsPerGroup].decodeSplat(&packed, origin)
			writer.SetSplat(index, &splat)
		}
	}); err != nil {
		return nil, err
	}
	if harmonics.degree > 0 {
		if err := r.readCompressedHarmonics(body, harmonicElement, harmonics, writer); err != nil {
			return nil, err
		}
	}
	r.Format = "compressed PLY"
	return r.FinishSplats(writer, origin)
}

// readCompressedHarmonics decodes the records of e, the element "sh", into writer.
func (r *reader) readCompressedHarmonics(body body, e *element, harmonics harmonicLayout, writer *builder.SplatWriter) error {
	return scanRows(body, e, func() rowVisitor {
		buffer := make([]mgl32.Vec3, len(harmonics.columns))
		return func(index int, row []float64) {
			for i, code := range row {
				row[i] = (code+0.5)/32 - 4 // each 8-bit code is the centre of one of 256 equal intervals of [-4, 4]
			}
			if index < r.vertex.recordCount {
				writer.SetHarmonics(index, harmonics.gatherCoefficients(buffer, row))
			}
		}
	})
}
