package usda_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unsafe"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/usd/crate/cratetest"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/format/usd/usda"
)

func parseLayer(t *testing.T, body string) *layer.Layer {
	t.Helper()
	l, err := usda.Parse([]byte("#usda 1.0\n"+body), cratetest.NewBudget(t, 0))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func parseValue(t *testing.T, typeName, value string) layer.Value {
	t.Helper()
	return parseLayer(t, fmt.Sprintf("def \"A\" {\n%s a = %s\n}", typeName, value)).Root.Children[0].Properties[0].Default
}

func TestUnusedSyntaxIsSkipped(t *testing.T) {
	l := parseLayer(t, `( "comment" doc = '''a ) "b"
		c''' ; customLayerData = { string "a b" = "}" dictionary d = { int[] e = [1, 2] } } subLayers = [@a@ (offset = -2; scale = 0.5), @@@b@c@@@,] )
		reorder rootPrims = ["A"]
		/* def "Comment" { */ // def "Comment" {
		def Some.Type "A" ( permission = private; prefixSubstitutions = { "$a": "b" } relocates = { </A/B>: </A/C> }
			delete apiSchemas = ["X"] references = @r@</R> ( customData = { double a = -1e+3 } ) symmetryFunction = )
		{
			reorder nameChildren = ["B"]
			custom uniform opaque o; varying rel r
			double s.spline = { bezier, pre: held, 1: 5 & 6; post curve (1, 0.5), }
			int[] e = edit [write 1 to [0]]
			class "B" {}
		}`)
	a := l.Root.Children[0]
	ft.AssertEqual(t, "prims", fmt.Sprint(len(l.Root.Children), a.TypeName, a.Children[0].Specifier), "1Some.Type2")
	ft.AssertEqual(t, "sublayers", fmt.Sprint(l.Sublayers), "[{a <> {-2 0.5}} {b@c <> {0 1}}]")
	ft.AssertEqual(t, "asset paths", fmt.Sprint(l.AssetPaths), "[a b@c r]")
	ft.AssertEqual(t, "relocates", l.HasRelocates, true)
	ft.AssertEqual(t, "spline", a.FindProperty("s").Metadata.HasSpline, true)
	ft.AssertEqual(t, "array edit", a.FindProperty("e").Default.Kind, layer.Unsupported)
	ft.AssertEqual(t, "custom data", l.Metadata[layer.CustomDataPrefix+"a b"].Kind, layer.Text)
}

func TestDeclarationsOfOnePropertyAreMerged(t *testing.T) {
	properties := parseLayer(t, `def "A" { def "B" {
		float a.timeSamples = { 2: None, -1.5: 7, }
		float z
		prepend float a.connect = <../C.out>
		float a = 3 ( interpolation = "vertex" elementSize = 4 )
		delete float a.connect = [</D.out>]
	} }`).Root.Children[0].Children[0].Properties
	a := properties[0]
	ft.AssertEqual(t, "property count", len(properties), 2)
	ft.AssertEqual(t, "samples", fmt.Sprint(a.Samples[0].Time, a.Samples[1].Time, a.Samples[1].Value.Kind == layer.Blocked), "-1.5 2 true")
	ft.AssertEqual(t, "metadata", a.Metadata, layer.PropertyMetadata{Interpolation: layer.Vertex, ElementSize: 4})
	ft.AssertEqual(t, "connections", fmt.Sprint(a.Targets.Apply([]layer.Path{"/D.out", "/E"})), "[</A/C.out> </E>]")
	ft.AssertEqual(t, "default", a.Default.IsPresent(), true)
}

func TestNumbers(t *testing.T) {
	for _, c := range []struct {
		typeName, value string
		expected        []float64
	}{
		{"bool", "true", []float64{1}},
		{"double", "-.5e-1", []float64{-0.05}},
		{"float[]", "[inf, -inf, 1e300, 0.10000000000000000555111512312578]", []float64{math.Inf(1), math.Inf(-1), 1e300, 0.1}},
		{"int[]", "[ ]", nil},
		{"int[]", "[\r\n1,\t2,\n]", []float64{1, 2}},
		{"texCoord2h[]", "[(1, 2), # ], 'x\n (3, /* , */ 4)]", []float64{1, 2, 3, 4}},
		{"quatf", "(1, 2, 3, 4)", []float64{2, 3, 4, 1}},
		{"quath[]", "[(1, 2, 3, 4), (5, 6, 7, 8)]", []float64{2, 3, 4, 1, 6, 7, 8, 5}},
		{"matrix2d", "( (1, 2), (3, 4) )", []float64{1, 2, 3, 4}},
	} {
		value := parseValue(t, c.typeName, c.value)
		if actual, err := layer.DecodeArray[float64](value); err != nil || !slices.Equal(actual, c.expected) {
			t.Errorf("%s %s: %v and error %v, expected %v", c.typeName, c.value, actual, err, c.expected)
		}
		if tuple, err := value.DecodeTuple(); c.expected != nil && (err != nil || !slices.Equal(tuple[:value.Width], c.expected[:value.Width])) {
			t.Errorf("%s %s: tuple %v and error %v", c.typeName, c.value, tuple, err)
		}
	}
}

func TestLargeArrayIsDecodedInChunks(t *testing.T) {
	const elementCount = 60_000
	var text strings.Builder
	for i := range elementCount {
		fmt.Fprintf(&text, "(%d, %d, %d), ", 3*i, 3*i+1, 3*i+2)
	}
	components, err := layer.DecodeArray[int32](parseValue(t, "int3[]", "["+text.String()+"]"))
	ft.AssertEqual(t, "error", err, nil)
	ft.AssertEqual(t, "count", len(components), 3*elementCount)
	for i, component := range components {
		if int(component) != i {
			t.Fatalf("component %d is %d", i, component)
		}
	}
}

func TestParseDoesNotCopyUTF8Input(t *testing.T) {
	data := []byte("#usda 1.0\ndef \"A\" {}")
	l, err := usda.Parse(data, cratetest.NewBudget(t, 0))
	if err != nil {
		t.Fatal(err)
	}
	ft.AssertEqual(t, "address of the prim name", unsafe.StringData(l.Root.Children[0].Name), &data[bytes.IndexByte(data, 'A')])
}

func TestParseAcceptsByteOrderMark(t *testing.T) {
	l, err := usda.Parse([]byte("\ufeff#usda 1.0\ndef \"A\" {}"), cratetest.NewBudget(t, 0))
	if err != nil {
		t.Fatal(err)
	}
	ft.AssertEqual(t, "prim name", l.Root.Children[0].Name, "A")
}

func TestStrings(t *testing.T) {
	elements, err := parseValue(t, "string[]", `["a, \"b\"\n", 'é\x41\101\q', """c "d" ]""", "",]`).DecodeStrings()
	if expected := []string{"a, \"b\"\n", "éAAq", `c "d" ]`, ""}; err != nil || !slices.Equal(elements, expected) {
		t.Errorf("%q and error %v, expected %q", elements, err, expected)
	}
}

func TestInvalidValuesFailWhenDecoded(t *testing.T) {
	for value, expected := range map[string]string{
		"[(1, x)]": `line 3: "x" is not a number`, "[(1, 2), 3]": "3 components, which is not a multiple of 2",
		"[(1 2), (3, 4)]": "more than the expected 3 components", "[(1, 2),,, (3, 4)]": "a comma is not preceded by a number",
	} {
		if _, err := layer.DecodeArray[float32](parseValue(t, "float2[]", value)); !strings.Contains(fmt.Sprint(err), expected) {
			t.Errorf("%s: error %v, expected %q", value, err, expected)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	for body, expected := range map[string]string{
		"def \"A\" {\n\nfloat = 1 }":                 `line 4: expected a name, found "= 1 }"`,
		`def "A" {`:                                  `expected "}", found the end of the file`,
		`def "A/B" {}`:                               `"A/B" is not a valid prim name`,
		"\nfloat a = 1":                              `line 3: expected def, over or class, found "float"`,
		"def \"A\" { string a = \"b\n\n":             "line 2: the string is not terminated",
		`def "A" { float a.timeSamples = {inf: 1} }`: "time code +Inf is not finite",
		strings.Repeat(`def "A" {`, 100_000):         "nesting depth exceeds the limit of 1000",
		"( a = " + strings.Repeat("{", 100_000):      "nesting depth exceeds the limit of 1000",
	} {
		ft.AssertFailsWithoutAllocating(t, expected, func() error {
			_, err := usda.Parse([]byte("#usda 1.0\n"+body), cratetest.NewBudget(t, 0))
			return err
		})
	}
}
