package stage

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"strings"
	"testing"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/usd/asset"
	"orbitviewer/internal/format/usd/crate/cratetest"
	"orbitviewer/internal/format/usd/layer"
	"orbitviewer/internal/scene"
)

// layers maps file paths to the text of layers, without the "#usda" header line. The root layer is root.usd.
type layers map[string]string

func openStage(t *testing.T, texts layers, isBinary bool) (*Stage, error) {
	t.Helper()
	files := maps.Clone(texts)
	for name, text := range texts {
		if files[name] = "#usda 1.0\n" + text; isBinary {
			files[name] = cratetest.Convert(t, files[name])
		}
	}
	src, err := source.Open(t.Context(), filepath.Join(ft.WriteDirectory(t, files), "root.usd"), source.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { src.Close() })
	budget := layer.NewBudget(src)
	rootLayer, err := asset.NewResolver(src, budget).OpenRootLayer()
	if err != nil {
		t.Fatal(err)
	}
	return New(rootLayer, budget)
}

// runInBothFormats composes a stage from texts as USDA and as USDC, and calls check on each stage.
func runInBothFormats(t *testing.T, texts layers, check func(t *testing.T, s *Stage)) {
	t.Helper()
	for name, isBinary := range map[string]bool{"text": false, "binary": true} {
		t.Run(name, func(t *testing.T) {
			s, err := openStage(t, texts, isBinary)
			if err != nil {
				t.Fatal(err)
			}
			check(t, s)
		})
	}
}

// listOpinions returns the values of the string attribute "id" of the prim at path, strongest first.
func listOpinions(s *Stage, path layer.Path) string {
	var ids []string
	for _, o := range s.FindPrim(path).opinions {
		if property := o.spec.FindProperty("id"); property != nil {
			id, _ := property.Default.DecodeString()
			ids = append(ids, id)
		}
	}
	return strings.Join(ids, " ")
}

// The expected orders match Usd.Prim.GetPrimStack in OpenUSD 25.11.
func TestStrengthOrder(t *testing.T) {
	for name, c := range map[string]struct {
		texts    layers
		path     layer.Path
		expected string
	}{
		"arc kinds": {layers{
			"root.usd": `( subLayers = [@sub.usd@] )
				def "A" ( specializes = </S> payload = </P> references = </R> inherits = </I> variantSets = "v" variants = { string v = "x" } ) {
					string id = "local"
					variantSet "v" = { "w" { string id = "unselected" } "x" { string id = "variant" } }
				}
				over "S" { string id = "specialize" } over "P" { string id = "payload" } over "R" { string id = "reference" } class "I" { string id = "inherit" }`,
			"sub.usd": `over "A" { string id = "sublayer" }`,
		}, "/A", "local sublayer inherit variant reference payload specialize"},
		"list edits across directories": {layers{
			"root.usd":  `( subLayers = [@d/sub.usd@] ) def "A" ( delete references = @d/r.usd@</X> append references = @d/r.usd@</Z> ) {}`,
			"d/sub.usd": `over "A" ( prepend references = [@./r.usd@</X>, @r.usd@] ) {}`,
			"d/r.usd":   `( defaultPrim = "Y" ) def "X" { string id = "x" } def "Y" { string id = "y" } def "Z" { string id = "z" }`,
		}, "/A", "y z"},
		"a direct arc precedes an ancestral arc": {layers{
			"root.usd": `def "A" ( references = </R> ) { over "B" ( references = </D> ) {} } over "R" { def "B" { string id = "ancestral" } } over "D" { string id = "direct" }`,
		}, "/A/B", "direct ancestral"},
		"implied classes": {layers{
			"root.usd": `def "A" ( references = @r.usd@</R> ) {} over "I" { string id = "rootI" } over "Base" { string id = "rootBase" } over "S" { string id = "rootS" }`,
			"r.usd": `def "R" ( inherits = </I> specializes = </S> ) { string id = "R" }
				class "I" ( inherits = </Base> ) { string id = "I" } class "S" { string id = "S" }`,
		}, "/A", "rootI rootBase R I rootS S"},
		"a class within a model": {layers{
			"root.usd": `def "A" ( references = @r.usd@</R> ) { over "C" { string id = "rootC" } }`,
			"r.usd":    `def "R" { class "C" { string id = "C" } def "B" ( inherits = </R/C> ) { string id = "B" } }`,
		}, "/A/B", "rootC B C"},
		"the referencing layer selects nested variants": {layers{
			"root.usd": `def "A" ( references = @r.usd@</R> variants = { string outer = "b" } ) {}`,
			"r.usd": `def "R" ( variantSets = ["late", "outer"] variants = { string outer = "a" } ) {
				variantSet "late" = { "x" { string id = "late" } }
				variantSet "outer" = {
					"a" { string id = "a" }
					"b" ( variantSets = "inner" variants = { string inner = "y" string late = "x" } ) { variantSet "inner" = { "y" { string id = "inner" } } }
				} }`,
		}, "/A", "late inner"},
		"a reference to a descendant of a reference": {layers{
			"root.usd": `def "A" ( references = @r.usd@</R/B> ) {}`,
			"r.usd":    `def "R" ( references = </Q> ) { over "B" { string id = "B" } } over "Q" { def "B" { string id = "ancestral" } }`,
		}, "/A", "B ancestral"},
		"an internal reference uses the outer variant selection": {layers{
			"root.usd": `def "A" ( references = @r.usd@</R> variants = { string v = "y" } ) {}`,
			"r.usd": `def "R" ( variantSets = "v" variants = { string v = "x" } ) { def "B" ( references = </R/C> ) {}
				variantSet "v" = { "x" { def "C" { string id = "x" } } "y" { def "C" { string id = "y" } } } }`,
		}, "/A/B", "y"},
		"an instance ignores local opinions below it": {layers{
			"root.usd": `def "A" ( references = </R> instanceable = true ) { over "B" { string id = "local" } } over "R" { def "B" { string id = "prototype" } }`,
		}, "/A/B", "prototype"},
	} {
		t.Run(name, func(t *testing.T) {
			runInBothFormats(t, c.texts, func(t *testing.T, s *Stage) { ft.AssertEqual(t, "opinions", listOpinions(s, c.path), c.expected) })
		})
	}
}

func TestChildrenAndSpecifiers(t *testing.T) {
	runInBothFormats(t, layers{"root.usd": `
		def "A" ( references = </R> ) { def "Z" {} over "Off" ( active = false ) {} over "Y" {} over "B" ( inherits = </C> ) {} }
		over "R" { def "X" {} def "Off" {} def Mesh "B" {} class "Class" {} }
		class Cube "C" {}`,
	}, func(t *testing.T, s *Stage) {
		var children []string
		for _, child := range s.FindPrim("/A").ListChildren() {
			children = append(children, fmt.Sprint(child.Name, ":", child.TypeName, ":", child.IsDefined))
		}
		ft.AssertEqual(t, "children", strings.Join(children, " "), "X::true B:Cube:true Class::false Z::true Y::false")
	})
}

func TestInstancesShareDescendantsOnlyWithEqualArcs(t *testing.T) {
	runInBothFormats(t, layers{"root.usd": `
		def "A" ( references = </R> instanceable = true ) {} def "B" ( references = </R> instanceable = true ) { float a = 1 }
		def "C" ( references = </R> (offset = 1) instanceable = true ) {} def "D" ( references = </R> ) {} over "R" { def "M" {} }`,
	}, func(t *testing.T, s *Stage) {
		for path, expected := range map[layer.Path]bool{"/B/M": true, "/C/M": false, "/D/M": false} {
			ft.AssertEqual(t, string(path), s.FindPrim(path) == s.FindPrim("/A/M"), expected)
		}
	})
}

func TestTargetsAreMappedToTheStage(t *testing.T) {
	runInBothFormats(t, layers{
		"root.usd": `def "W" { def "A" ( references = @r.usd@</R> ) { delete rel r = <C> append rel r = </W> } }`,
		"r.usd":    `def "R" { rel r = [<B.p>, </R/C>, </Outside>] }`,
	}, func(t *testing.T, s *Stage) {
		targets, _ := s.FindPrim("/W/A").ListTargets("r")
		ft.AssertEqual(t, "targets", fmt.Sprint(targets), "[</W/A/B.p> </W>]")
		var report scene.Report
		s.WriteWarnings(&report)
		ft.AssertDiagnostic(t, &report, "</W/A>: r targets </Outside>, which is outside the referenced prim")
	})
}

func TestValueResolution(t *testing.T) {
	runInBothFormats(t, layers{
		"root.usd": `( subLayers = [@sub.usd@ (offset = 100)] ) over "A" { float blocked = None; float overridden = 5; float[] array ( interpolation = "vertex" ) }`,
		"sub.usd":  `def "A" ( references = @r.usd@</R> (offset = 10; scale = 3) ) {}`,
		"r.usd": `( timeCodesPerSecond = 12 ) def "R" {
			float a = -1; float a.timeSamples = { 0: 0, 1: 60, 2: None }
			float blocked = 1; float overridden.timeSamples = { 0: 0, 1: 1 }
			float[] array.timeSamples = { 0: [0, 0], 1: [6, 12], 2: [1] }
			quatf q.timeSamples = { 0: (1, 0, 0, 0), 1: (0, 0, 0, 1) } }`,
	}, func(t *testing.T, s *Stage) {
		prim := s.FindPrim("/A")
		ft.AssertEqual(t, "sample times", fmt.Sprint(prim.GetAttribute("a").AppendSampleTimes(nil)), "[110 116 122]")
		for time, expected := range map[float64]float64{math.Inf(-1): 0, 113: 30, 120: 60, 122: 99} {
			ft.AssertEqual(t, fmt.Sprint("value at ", time), prim.GetAttribute("a").GetNumber(time, 99), expected)
		}
		ft.AssertEqual(t, "blocked", prim.GetAttribute("blocked").HasValue(), false)
		ft.AssertEqual(t, "stronger default", prim.GetAttribute("overridden").GetNumber(113, 0), 5)
		array := prim.GetAttribute("array")
		ft.AssertEqual(t, "metadata", array.Metadata.Interpolation, layer.Vertex)
		ft.AssertEqual(t, "arrays", fmt.Sprint(GetArray[float32](array, 113, 1), GetArray[float32](array, 119, 1)), "[3 6] [6 12]")
		q, _ := prim.GetAttribute("q").GetTuple(112)
		ft.AssertEqual(t, "spherical interpolation", fmt.Sprintf("%.4f", q[2]), "0.5000")
	})
}

// formatLevels returns levelCount lines, each formatted from pattern with the level index as %[1]d and the next level
// index as %[2]d.
func formatLevels(pattern string, levelCount int) string {
	var text strings.Builder
	for level := range levelCount {
		fmt.Fprintf(&text, pattern+"\n", level, level+1)
	}
	return text.String()
}

func TestCyclesAndExponentialGrowthAreRejected(t *testing.T) {
	exponentialSublayers := layers{"root.usd": `( subLayers = [@0.usd@] )`}
	for level := range 40 {
		exponentialSublayers[fmt.Sprint(level, ".usd")] = fmt.Sprintf(`( subLayers = [@%[1]d.usd@, @./%[1]d.usd@] )`, level+1)
	}
	const prefix = `def "A" ( references = </L0> ) {}`
	for _, c := range []struct {
		texts    layers
		expected string
	}{
		{layers{"root.usd": `( subLayers = [@b.usd@] )`, "b.usd": `( subLayers = [@root.usd@] )`}, `"root.usd" is a sublayer of itself`},
		{layers{"root.usd": `def "A" ( payload = @b.usd@</B> ) {}`, "b.usd": `def "B" ( references = @root.usd@</A> ) {}`}, `</A>: the reference arc to </A> in "root.usd" forms a cycle`},
		{layers{"root.usd": `def "A" { def "B" ( inherits = </A> ) {} }`}, "</A/B>: the inherit arc to </A>"},
		{layers{"root.usd": `def "A" ( references = </B/X> ) {} def "B" ( references = </A/X> ) {}`}, "forms a cycle"},
		{exponentialSublayers, "sublayer count"},
		{layers{"root.usd": prefix + formatLevels(`over "L%d" { def "X" ( references = </L%[2]d> ) {} def "Y" ( references = </L%[2]d> ) {} }`, 60)}, "prim count exceeds"},
		{layers{"root.usd": prefix + formatLevels(`over "L%d" { def "X" ( references = </L%[2]d> instanceable = true ) {} def "Y" ( references = </L%[2]d> instanceable = true ) {} }`, 60)}, "prim count exceeds"},
		{layers{"root.usd": prefix + formatLevels(`over "L%d" ( references = [</L%[2]d>, </L%[2]d> (offset = 1)] ) {}`, 60)}, "count of composition arcs exceeds"},
		{layers{"root.usd": prefix + formatLevels(`over "L%d" ( references = </L%[2]d/X> ) {}`, 200)}, "nesting depth of composition arcs exceeds"},
	} {
		ft.AssertFailsWithoutAllocating(t, c.expected, func() error {
			_, err := openStage(t, c.texts, false)
			return err
		})
	}
}

func TestComposedDepthIsLimited(t *testing.T) {
	body := strings.Repeat(`def "X" { `, 600) + `def "X" ( references = </L%[2]d> ) {}` + strings.Repeat("}", 600)
	_, err := openStage(t, layers{"root.usd": formatLevels(`def "L%d" {`+body+"}", 2)}, false)
	ft.AssertEqual(t, fmt.Sprint(err), strings.Contains(fmt.Sprint(err), "nesting depth exceeds the limit of 1000"), true)
}
