package usd

import (
	"testing"

	ft "orbitviewer/internal/format/formattest"
	ct "orbitviewer/internal/format/usd/crate/cratetest"
)

func TestBinaryAttributeWithEmptyTimeSamplesHasItsFallbackValue(t *testing.T) {
	w := ct.NewWriter(8)
	cube := w.AddChild(w.Root, "A", false)
	w.AddSpec(cube, ct.PrimSpec, ct.Field{Name: "specifier", Rep: ct.NewRep(ct.Inlined, ct.TypeSpecifier, 0)},
		ct.Field{Name: "typeName", Rep: ct.NewRep(ct.Inlined, ct.TypeToken, uint64(w.AddToken("Cube")))})
	timeCodes := w.AddValue(0, ct.TypeDoubleVector, ct.PackCount(0))
	samples := w.AddValue(0, ct.TypeTimeSamples, ct.Pack[uint64](8, timeCodes, 8), ct.PackCount(0))
	w.AddSpec(w.AddChild(cube, "size", true), ct.AttributeSpec, ct.Field{Name: "timeSamples", Rep: samples})
	geometry, _ := ft.GetFirstPrimitive(reader.Open(t, string(w.Finish())))
	ft.AssertEqual(t, "half size", geometry.Bounds.Max[0], 1)
}
