package usd

import (
	"math/rand/v2"
	"regexp"
	"testing"

	"orbitviewer/internal/format/usd/crate/cratetest"
)

// listSeeds returns layers that together cover the main prim types and the composition arcs.
func listSeeds() []string {
	return []string{
		header + "def " + skinnedCharacter,
		defineTexturedLayer("a.png"),
		header + `( startTimeCode = 1 upAxis = "Z" subLayers = [@a.usda@ (offset = 1)] customLayerData = { string a = "b" } )
			def Xform "A" ( references = </P> (scale = 2) inherits = </C> instanceable = true variantSets = "v" variants = { string v = "x" } ) {
				variantSet "v" = { "x" ( payload = </P/M> ) { def Camera "K" {} def SphereLight "L" { float inputs:radius = 2 } } } ` +
			defineOperations("float3 rotateXYZ.timeSamples = { 0: (0, 0, 0), 9: (0, 90, 0) }", "float3 scale = (1, 2, 3)") + `}
			class "C" ( specializes = </P/M> ) { def Capsule "S" { double height = 3 } }
			over "P" { def Mesh "M" {` + twoQuads + `float[] primvars:displayOpacity = [1, 0.5] ( interpolation = "uniform" ) int[] holeIndices = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
				def GeomSubset "G" { int[] indices = [1]; rel material:binding = </P> } } }`,
		header + `def PointInstancer "I" ( inactiveIds = [1] ) { rel prototypes = [<B>, <N>]; int[] protoIndices = [0, 1]; point3f[] positions = [(0, 0, 0), (1, 2, 3)]
			def BasisCurves "B" { int[] curveVertexCounts = [4]; token basis = "bspline"; token wrap = "pinned"; point3f[] points = [(0, 0, 0), (0, 6, 0), (6, 6, 0), (6, 0, 0)]
				float[] primvars:displayOpacity = [1, 0, 1, 0] ( interpolation = "varying" ) }
			def NurbsCurves "N" { int[] curveVertexCounts = [2]; int[] order = [2]; double[] knots = [0, 0, 1, 1]; point3f[] points = [(0, 0, 0), (1, 1, 0)] } }
			def Points "P" { point3f[] points.timeSamples = { 0: [(0, 0, 0)], 2: [(1, 1, 1)] } }`,
	}
}

func listBinarySeeds(t testing.TB) (seeds []string) {
	for _, seed := range listSeeds() {
		seeds = append(seeds, cratetest.Convert(t, seed))
	}
	return seeds
}

func FuzzText(f *testing.F)  { reader.Fuzz(f, listSeeds()...) }
func FuzzCrate(f *testing.F) { reader.Fuzz(f, listBinarySeeds(f)...) }

func TestTruncations(t *testing.T) {
	for _, seed := range listSeeds() {
		reader.Open(t, seed)
		reader.CheckTruncations(t, seed)
	}
}

func TestRandomByteMutations(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, seed := range append(listSeeds(), listBinarySeeds(t)...) {
		for range 500 {
			data := []byte(seed)
			for range 1 + random.IntN(3) {
				data[random.IntN(len(data))] = [...]byte{0, 0xff, byte(random.Uint32()), data[random.IntN(len(data))]}[random.IntN(4)]
			}
			reader.CheckInput(t, data)
		}
	}
}

// Replacing only numbers preserves valid syntax, so these inputs reach the conversion code more often than random byte
// mutations.
func TestRandomNumberMutations(t *testing.T) {
	random, numberPattern := rand.New(rand.NewPCG(3, 4)), regexp.MustCompile(`\b\d+(\.\d+)?\b`)
	replacements := []string{"0", "1", "-1", "2", "5", "0.5", "1e-40", "3e38", "1e300", "2147483647", "nan", "-inf"}
	for _, seed := range listSeeds() {
		for range 500 {
			reader.CheckInput(t, []byte(numberPattern.ReplaceAllStringFunc(seed, func(number string) string {
				if random.IntN(20) > 0 {
					return number
				}
				return replacements[random.IntN(len(replacements))]
			})))
		}
	}
}
