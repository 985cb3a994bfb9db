package cratetest

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/usda"
)

// NewBudget returns a budget that is limited to memoryLimitBytes. A value of 0 selects the default limit.
func NewBudget(t testing.TB, memoryLimitBytes int64) *layer.Budget {
	return layer.NewBudget(source.NewFromBytes(t.Context(), "layer", nil, source.Limits{MemoryBytes: memoryLimitBytes}))
}

// nextWordOffset is the relative offset that points to the data directly after the 64-bit offset field.
const nextWordOffset = 8

type converter struct {
	*Writer
	t testing.TB
}

// Convert converts a text layer to the binary format, and returns the result. An array of at least 16 integral scalars
// is stored as compressed integers. All other numeric attribute values are stored as doubles.
func Convert(t testing.TB, text string) string {
	t.Helper()
	l, err := usda.Parse([]byte(text), NewBudget(t, 0))
	if err != nil {
		t.Fatal(err)
	}
	const minorVersion = 8
	c := converter{NewWriter(minorVersion), t}
	var fields []Field
	var customEntries, sublayerPaths, sublayerOffsets [][]byte
	for _, key := range slices.Sorted(maps.Keys(l.Metadata)) {
		if name, isCustom := strings.CutPrefix(key, layer.CustomDataPrefix); isCustom {
			customEntries = append(customEntries, slices.Concat(c.packString(name), Pack(nextWordOffset, c.addValue(l.Metadata[key]))))
		} else {
			fields = append(fields, Field{key, c.addValue(l.Metadata[key])})
		}
	}
	for _, sublayer := range l.Sublayers {
		sublayerPaths, sublayerOffsets = append(sublayerPaths, c.packString(sublayer.AssetPath)), append(sublayerOffsets, Pack(sublayer.Offset))
	}
	fields = append(fields, c.addVector("customLayerData", TypeDictionary, customEntries), c.addVector("subLayers", TypeStringVector, sublayerPaths), c.addVector("subLayerOffsets", TypeLayerOffsetVector, sublayerOffsets))
	c.addContents(c.Root, PseudoRootSpec, &l.Root, fields)
	return string(c.Finish())
}

func (c converter) packString(s string) []byte { return Pack(c.AddToken(s)) }

func (c converter) addVector(name string, valueType byte, elements [][]byte) Field {
	return Field{name, c.AddValue(0, valueType, PackCount(len(elements)), slices.Concat(elements...))}
}

func (c converter) addTokenField(name, token string) Field {
	return Field{name, NewRep(Inlined, TypeToken, uint64(c.AddToken(token)))}
}

func (c converter) addContents(path *PathNode, specType int64, spec *layer.PrimSpec, fields []Field) {
	var childNames [][]byte
	for _, child := range spec.Children {
		childNames = append(childNames, c.packString(child.Name))
		c.addPrim(c.AddChild(path, child.Name, false), PrimSpec, child)
	}
	for _, property := range spec.Properties {
		c.AddSpec(c.AddChild(path, property.Name, true), AttributeSpec, c.listPropertyFields(property)...)
	}
	c.AddSpec(path, specType, append(fields, c.addVector("primChildren", TypeTokenVector, childNames))...)
}

func (c converter) addPrim(path *PathNode, specType int64, spec *layer.PrimSpec) {
	fields := []Field{{"specifier", NewRep(Inlined, TypeSpecifier, uint64(spec.Specifier))}, c.addTokenField("typeName", spec.TypeName)}
	for i, value := range [...]layer.OptionalBool{spec.Active, spec.Instanceable} {
		if value != layer.Unset {
			fields = append(fields, Field{[...]string{"active", "instanceable"}[i], NewRep(Inlined, TypeBool, uint64(value-layer.False))})
		}
	}
	if spec.HasValueClips {
		fields = append(fields, c.addVector("clips", TypeDictionary, nil))
	}
	if spec.InactiveIDs != nil {
		fields = append(fields, addListOp(c, "inactiveIds", TypeInt64ListOp, spec.InactiveIDs, func(id int64) []byte { return Pack(id) }))
	}
	if arcs := spec.Arcs; arcs != nil {
		packPayload := func(r layer.Reference) []byte {
			return slices.Concat(c.packString(r.AssetPath), c.packPath(r.PrimPath), Pack(r.Offset))
		}
		var selections [][]byte
		for _, setName := range slices.Sorted(maps.Keys(arcs.Selections)) {
			selections = append(selections, slices.Concat(c.packString(setName), c.packString(arcs.Selections[setName])))
		}
		fields = append(fields,
			addListOp(c, "references", TypeReferenceListOp, &arcs.References, func(r layer.Reference) []byte { return append(packPayload(r), PackCount(0)...) }),
			addListOp(c, "payload", TypePayloadListOp, &arcs.Payloads, packPayload), addListOp(c, "inheritPaths", TypePathListOp, &arcs.Inherits, c.packPath),
			addListOp(c, "specializes", TypePathListOp, &arcs.Specializes, c.packPath), addListOp(c, "variantSetNames", TypeStringListOp, &arcs.VariantSetNames, c.packString),
			c.addVector("variantSelection", TypeVariantSelectionMap, selections))
		for _, selection := range slices.SortedFunc(maps.Keys(arcs.Variants), func(a, b layer.Selection) int {
			return cmp.Or(cmp.Compare(a.SetName, b.SetName), cmp.Compare(a.VariantName, b.VariantName))
		}) {
			c.addPrim(c.AddChild(path, "{"+selection.SetName+"="+selection.VariantName+"}", false), VariantSpec, arcs.Variants[selection])
		}
	}
	c.addContents(path, specType, spec, fields)
}

// addListOp stores op as a header byte followed by its non-empty lists. Bit 0 of the header marks an explicit
// operation, and bits 1 to 6 mark the lists that are present.
func addListOp[T comparable](c converter, name string, valueType byte, op *layer.ListOp[T], packItem func(T) []byte) Field {
	data := []byte{0}
	if op.IsExplicit {
		data[0] = 1
	}
	for edit, bit := range [...]int{layer.Explicit: 1, layer.Add: 2, layer.Prepend: 5, layer.Append: 6, layer.Delete: 3} {
		var items [][]byte
		for _, item := range op.Items {
			if item.Edit == layer.ListEdit(edit) {
				items = append(items, packItem(item.Value))
			}
		}
		if items != nil {
			data = slices.Concat(data, PackCount(len(items)), slices.Concat(items...))
			data[0] |= 1 << bit
		}
	}
	return Field{name, c.AddValue(0, valueType, data)}
}

func (c converter) listPropertyFields(property layer.Property) (fields []Field) {
	if property.Default.Kind != layer.Absent {
		fields = append(fields, Field{"default", c.addValue(property.Default)})
	}
	if property.Samples != nil {
		times, reps := PackCount(len(property.Samples)), PackCount(len(property.Samples))
		for _, sample := range property.Samples {
			times, reps = append(times, Pack(sample.Time)...), append(reps, Pack(c.addValue(sample.Value))...)
		}
		fields = append(fields, Field{"timeSamples", c.AddValue(0, TypeTimeSamples, Pack(nextWordOffset, c.AddValue(0, TypeDoubleVector, times), nextWordOffset), reps)})
	}
	if property.Targets != nil {
		fields = append(fields, addListOp(c, "connectionPaths", TypePathListOp, property.Targets, c.packPath))
	}
	m := property.Metadata
	for _, f := range [...]struct{ name, token string }{
		{"interpolation", [...]string{"", "constant", "uniform", "varying", "vertex", "faceVarying"}[m.Interpolation]},
		{"bindMaterialAs", [...]string{"", "weakerThanDescendants", "strongerThanDescendants"}[m.IsStrongerThanDescendants]},
		{"colorSpace", [...]string{"", "raw", "sRGB"}[m.IsSRGB]},
	} {
		if f.token != "" {
			fields = append(fields, c.addTokenField(f.name, f.token))
		}
	}
	if m.HasSpline {
		fields = append(fields, Field{"spline", c.AddValue(0, TypeSpline)})
	}
	return append(fields, Field{"elementSize", NewRep(Inlined, TypeInt, uint64(m.ElementSize))}, Field{"weight", NewRep(Inlined, TypeFloat, uint64(math.Float32bits(m.Weight)))})
}

func (c converter) addValue(v layer.Value) uint64 {
	if !v.IsPresent() {
		return NewRep(Inlined, TypeValueBlock, 0)
	} else if v.IsTextual() {
		return c.addText(v)
	}
	components, err := layer.DecodeArray[float64](v)
	if err != nil {
		c.t.Fatal(err)
	}
	valueType := map[uint8]byte{1: TypeDouble, 2: TypeVec2d, 3: TypeVec3d, 4: TypeVec4d, 9: TypeMatrix3d, 16: TypeMatrix4d}[v.Width]
	if v.Kind == layer.Quaternion {
		valueType = TypeQuatd
	}
	if !v.IsArray {
		return c.AddValue(0, valueType, Pack(components...))
	}
	var integers []int64
	for _, component := range components {
		if float64(int32(component)) == component {
			integers = append(integers, int64(component))
		}
	}
	const minCompressedCount = 16 // the format stores shorter arrays uncompressed
	if v.Width == 1 && len(integers) == len(components) && len(integers) >= minCompressedCount {
		return c.AddValue(Array|Compressed, TypeInt, PackCount(len(integers)), CompressIntegers(integers, 4))
	}
	return c.AddValue(Array, valueType, PackCount(len(components)/int(v.Width)), Pack(components...))
}

func (c converter) addText(v layer.Value) uint64 {
	elements, err := v.DecodeStrings()
	if err != nil {
		c.t.Fatal(err)
	}
	valueType := map[layer.Kind]byte{layer.Text: TypeToken, layer.Asset: TypeAssetPath}[v.Kind]
	if !v.IsArray {
		return NewRep(Inlined, valueType, uint64(c.AddToken(elements[0])))
	}
	data := PackCount(len(elements))
	for _, element := range elements {
		data = append(data, c.packString(element)...)
	}
	return c.AddValue(Array, valueType, data)
}
