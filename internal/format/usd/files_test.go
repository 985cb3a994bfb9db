package usd

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

func defineTexturedLayer(imagePath string) string {
	return header + `( defaultPrim = "R" ) def "R" { def Mesh "M" {` + triangle + `rel material:binding = <../A>; float2[] primvars:st = [(0, 0)] }` +
		defineMaterial("A", `color3f inputs:diffuseColor.connect = <../T.outputs:rgb>`, defineShader("T", "UsdUVTexture", "asset inputs:file = @"+imagePath+"@")) + "}"
}

func assertImageContent(t *testing.T, m *scene.Model, expected string) {
	t.Helper()
	assertNoDiagnostics(t, m)
	data, err := m.Images[0].Read()
	ft.AssertEqual(t, "image", fmt.Sprint(string(data), err), expected+"<nil>")
}

func TestAssetPathsAreRelativeToTheirLayer(t *testing.T) {
	files := map[string]string{
		"m.usda": header + `def "X" ( payload = @parts/a.usda@ ) {}`, "parts/a.usda": defineTexturedLayer(`..\maps\a.png`), "maps/a.png": "expected", "a.png": "other",
	}
	assertImageContent(t, reader.OpenWithFiles(t, "m.usda", files), "expected")
	packaged := reader.Open(t, ft.BuildZip(t, files))
	assertImageContent(t, packaged, "expected")
	ft.AssertEqual(t, "format", packaged.Format, "USDZ, USD text")
}

func TestReferencesIntoPackages(t *testing.T) {
	archive := ft.BuildZip(t, map[string]string{"a.usda": defineTexturedLayer("0/a.png"), "b.usda": defineTexturedLayer("b.png"), "0/a.png": "a", "b.png": "b"})
	for assetPath, expected := range map[string]string{"p.usdz": "a", "p.usdz[b.usda]": "b", "image.usda": "b"} {
		assertImageContent(t, reader.OpenWithFiles(t, "m.usda", map[string]string{
			"m.usda": header + `def "X" ( references = @` + assetPath + `@ ) {}`, "p.usdz": archive, "image.usda": defineTexturedLayer("p.usdz[b.png]"),
		}), expected)
	}
}

func TestUnreadableLayersAreSkippedWithDiagnostics(t *testing.T) {
	directory := ft.WriteDirectory(t, map[string]string{
		"outside.usda": defineTexturedLayer(""), "model/invalid.usda": header + "def", "model/empty.usda": header, "model/a.mtlx": "<materialx/>",
		"model/m.usda": header + `( subLayers = [@missing.usda@] )
			def Cube "C" ( references = [@../outside.usda@, @invalid.usda@, @empty.usda@, @empty.usda@</X>, @a.mtlx@] clips = {} ) {}`,
	})
	m := reader.OpenPath(t, filepath.Join(directory, "model/m.usda"))
	ft.AssertEqual(t, "mesh count", len(m.Meshes), 1)
	for _, expected := range []string{
		`sublayer "missing.usda"`, `</C>: reference "../outside.usda": path is outside the allowed directories`, `"invalid.usda": line 2: expected a name`,
		"has no defaultPrim", `"empty.usda" has no prim </X>`, `"a.mtlx": only USD files are read as layers`, "</C>: value clips are not read",
	} {
		ft.AssertDiagnostic(t, m.Report, expected)
	}
}

func TestOpenReferencesListsUsedAndUnusedFiles(t *testing.T) {
	directory, err := filepath.EvalSymlinks(ft.WriteDirectory(t, map[string]string{
		"m.usda": header + `def "X" ( references = @d/a.usda@ ) { variantSet "v" = { "off" ( payload = @unselected.usda@ ) { asset a = @unused.png@ } } }`, "d/a.usda": defineTexturedLayer("t.<UDIM>.png"),
	}))
	if err != nil {
		t.Fatal(err)
	}
	src, err := source.Open(t.Context(), filepath.Join(directory, "m.usda"), source.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	defer src.Close()
	ft.AssertEqual(t, "error", OpenReferences(src), nil)
	for _, name := range []string{"d/a.usda", "d/t.1001.png", "unselected.usda", "unused.png"} {
		ft.AssertEqual(t, name, slices.Contains(src.ListPaths(), filepath.Join(directory, name)), true)
	}
}

func TestRejectedFiles(t *testing.T) {
	var exponentialInstancers, nestedInstancers strings.Builder
	for level := range 40 {
		const pattern = `def PointInstancer "L%d" { rel prototypes = [%s]; int[] protoIndices = [%s]; point3f[] positions = [%s] }` + "\n"
		next := fmt.Sprintf("</L%d>", level+1)
		fmt.Fprintf(&exponentialInstancers, pattern, level, "<A>, <B>] def \"A\" ( references = "+next+" instanceable = true ) {} def \"B\" ( references = "+next+" instanceable = true ) {} int[] a = [", "0", "(0, 0, 0)")
		if level < 3 {
			fmt.Fprintf(&nestedInstancers, pattern, level, next, strings.Repeat("0,", 5000), strings.Repeat("(1, 0, 0),", 5000))
		}
	}
	nestedPackage := header
	for range 8 {
		nestedPackage = ft.BuildZip(t, map[string]string{"a.usdz": nestedPackage})
	}
	for _, c := range []struct {
		content, expected string
		memoryLimitBytes  int64
	}{
		{"not a layer", `starts with neither "#usda" nor "PXR-USDC"`, 0},
		{header + `def "A" ( references = @b.usda@ ) {}`, `the file contains no geometry: </A>: reference "b.usda"`, 0},
		{ft.BuildZip(t, map[string]string{"a.png": ""}), "the package contains no USD layer", 0},
		{nestedPackage, "archive nesting depth exceeds the limit of 6", 0},
		{header + `def Xform "A" { def PointInstancer "I" { rel prototypes = </A> } }`, "the prototypes of a point instancer form a cycle", 0},
		{header + exponentialInstancers.String(), "prim count exceeds", 0},
		{header + nestedInstancers.String(), "the instance count 25000000 exceeds the limit of 20000000", 0},
		{header + `def Cube "A" {` + defineOperations("double scaleX = 1e200") + "}", "cumulative scale", 0},
		{header + `def Points "P" { point3f[] points = [` + strings.Repeat("(0,0,0),", 100_000) + "] }", "would exceed the memory limit", 1 << 20},
		{header + strings.Repeat(`def "A" {} `, 50_000), "would exceed the memory limit", 2 << 20},
	} {
		reader.AssertRejects(t, c.content, c.memoryLimitBytes, c.expected)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Read(source.NewFromBytes(ctx, "m", []byte(header+`def Cube "C" {}`), source.Limits{}))
	ft.AssertEqual(t, "error", err, context.Canceled)
}

func TestReadReleasesTemporaryMemory(t *testing.T) {
	const limitBytes = 16 << 20
	src := source.NewFromBytes(t.Context(), "m", []byte(header+`def Cube "C" {}`+strings.Repeat(" ", 1<<20)), source.Limits{MemoryBytes: limitBytes})
	_, err := Read(src)
	if reservedBytes := limitBytes - src.GetAvailableBytes(); err != nil || reservedBytes == 0 || reservedBytes > 64<<10 {
		t.Errorf("%d bytes are reserved, with error %v", reservedBytes, err)
	}
	ft.AssertEqual(t, "progress", src.GetProgress(), 1)
}
