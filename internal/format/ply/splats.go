package ply

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/scene"
)

// findColumns returns the property index for each of names. It returns nil if a name is missing or e has a list.
func (e *element) findColumns(names ...string) (columns []int) {
	for _, name := range names {
		column := slices.Index(e.propertyNames, name)
		if column < 0 || e.hasList {
			return nil
		}
		columns = append(columns, column)
	}
	return columns
}

// harmonicLayout contains the indices of the spherical harmonic properties f_rest_N. In order of N, these properties
// store all red coefficients, then all green, then all blue.
type harmonicLayout struct {
	degree  int
	columns [][3]int // per basis function: the property indices of the red, green and blue coefficients
}

func (r *reader) findHarmonics(e *element) (layout harmonicLayout) {
	const maxDegree = 8 // limits the number of f_rest names that are searched
	var columns []int
	// One further name is searched, so that a higher degree fails the count check below.
	for len(columns) <= 3*scene.CountHarmonics(maxDegree) {
		column := e.findColumns(fmt.Sprint("f_rest_", len(columns)))
		if column == nil {
			break
		}
		columns = append(columns, column...)
	}
	for 3*scene.CountHarmonics(layout.degree) < len(columns) {
		layout.degree++
	}
	count := scene.CountHarmonics(layout.degree)
	if 3*count != len(columns) {
		r.Report.Add(scene.Violation, "", fmt.Sprintf("%d f_rest properties do not match a spherical harmonic degree (expected 9, 24 or 45), and are ignored", len(columns)))
		return harmonicLayout{}
	}
	for i := range min(count, scene.CountHarmonics(scene.MaxSplatDegree)) {
		layout.columns = append(layout.columns, [3]int{columns[i], columns[count+i], columns[2*count+i]})
	}
	return layout
}

// gatherCoefficients copies the coefficients of row to buffer, and returns them.
func (l *harmonicLayout) gatherCoefficients(buffer []mgl32.Vec3, row []float64) []mgl32.Vec3 {
	buffer = buffer[:len(l.columns)]
	for i := range buffer {
		columns := &l.columns[i]
		buffer[i][0], buffer[i][1], buffer[i][2] = float32(row[columns[0]]), float32(row[columns[1]]), float32(row[columns[2]])
	}
	return buffer
}

// rowVisitor receives the values of all properties of a record.
type rowVisitor func(index int, row []float64)

// scanRows visits the records of target in parallel ranges. For each range, it calls newVisitor once, and passes every
// record to the returned rowVisitor. target must have no list property.
func scanRows(body body, target *element, newVisitor func() rowVisitor) error {
	_, err := body.scanChunks(func(e *element, firstRecord, recordCount int, records recordReader, _ *workerScratch, _ *chunkOutput) error {
		if e != target {
			return records.skipRecords(recordCount)
		}
		row, visit := make([]float64, len(e.properties)), newVisitor()
		for i := range recordCount {
			if err := records.readRow(row); err != nil {
				return err
			}
			visit(firstRecord+i, row)
		}
		return nil
	})
	return err
}

// splatLayout contains the property indices of an uncompressed splat, as written by the reference implementation of
// Gaussian splatting.
type splatLayout struct{ position, color, opacity, scale, rotation []int }

// findSplatLayout returns the property indices of the splat attributes in vertex. scale_2 is optional, because 2D
// Gaussian splatting writes only two scales.
func findSplatLayout(vertex *element) (layout splatLayout, found bool) {
	layout = splatLayout{
		position: vertex.findColumns("x", "y", "z"), color: vertex.findColumns("f_dc_0", "f_dc_1", "f_dc_2"), opacity: vertex.findColumns("opacity"),
		scale: vertex.findColumns("scale_0", "scale_1"), rotation: vertex.findColumns("rot_1", "rot_2", "rot_3", "rot_0"),
	}
	found = layout.position != nil && layout.color != nil && layout.opacity != nil && layout.scale != nil && layout.rotation != nil
	layout.scale = append(layout.scale, vertex.findColumns("scale_2")...)
	return layout, found
}

// decodeSplat decodes a row in which the opacity is a logit and the scales are logarithms.
func (l *splatLayout) decodeSplat(row []float64, origin *mgl64.Vec3) (s builder.Splat) {
	for axis := range 3 {
		s.Position[axis], s.Color[axis] = float32(row[l.position[axis]]-origin[axis]), builder.DecodeSplatColor(float32(row[l.color[axis]]))
	}
	for axis, column := range l.scale {
		s.Scale[axis] = float32(math.Exp(row[column]))
	}
	for i, column := range l.rotation {
		s.Rotation[i] = float32(row[column])
	}
	s.Opacity = float32(1 / (1 + math.Exp(-row[l.opacity[0]])))
	return s
}

func (r *reader) readSplats(body body, layout splatLayout) (*scene.Model, error) {
	harmonics := r.findHarmonics(r.vertex)
	writer, err := builder.NewSplatWriter(r.src, r.vertex.recordCount, harmonics.degree)
	if err != nil {
		return nil, err
	}
	r.sampleBody(body)
	if err := scanRows(body, r.vertex, func() rowVisitor {
		buffer := make([]mgl32.Vec3, len(harmonics.columns))
		return func(index int, row []float64) {
			splat := layout.decodeSplat(row, &r.origin)
			writer.SetSplat(index, &splat)
			writer.SetHarmonics(index, harmonics.gatherCoefficients(buffer, row))
		}
	}); err != nil {
		return nil, err
	}
	return r.FinishSplats(writer, r.origin)
}
