package cad_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"orbitviewer/internal/format/cad"
	"orbitviewer/internal/format/cad/cadtest"
	"orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
)

func compressText(text string) []byte {
	var data bytes.Buffer
	writer := gzip.NewWriter(&data)
	writer.Write([]byte(text))
	writer.Close()
	return data.Bytes()
}

func TestDetectSTEPAndIGES(t *testing.T) {
	cube := cadtest.BuildCube("cube", cadtest.Millimetre, 1)
	for content, expected := range map[string][2]bool{
		cube: {true, false}, "\ufeff/* a */\n" + cube: {true, false}, string(compressText(cube)): {true, false}, cadtest.BuildIGES(): {false, true},
		strings.Replace(cube, "AUTOMOTIVE_DESIGN", "IFC4", 1): {}, string(compressText("text")): {}, strings.Repeat("S", 80): {},
	} {
		formattest.AssertEqual(t, fmt.Sprintf("%.20q", content), [2]bool{cad.DetectSTEP([]byte(content)), cad.DetectIGES([]byte(content))}, expected)
	}
}

func TestListReferencesOfCompressedFile(t *testing.T) {
	src := source.NewFromBytes(t.Context(), "a.stpz", compressText(cadtest.BuildExternalAssembly("top", "b.stp", "a.stp", "b.stp")), source.Limits{})
	references, err := cad.ListReferences(src, src.GetMainFile())
	formattest.AssertEqual(t, "references and error", fmt.Sprint(references, err), "[a.stp b.stp] <nil>")
}

func TestOpenReferencesTraversesNestedAssemblies(t *testing.T) {
	directory := formattest.WriteDirectory(t, map[string]string{
		"top.stp": cadtest.BuildExternalAssembly("top", "a/b.stp"), "a/b.stp": cadtest.BuildExternalAssembly("b", "c.stp", "../top.stp"), "a/c.stp": "",
	})
	src, err := source.Open(t.Context(), filepath.Join(directory, "top.stp"), source.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	defer src.Close()
	if err := cad.OpenReferences(src); err != nil || !strings.Contains(fmt.Sprint(src.ListPaths()), "c.stp") {
		t.Errorf("error %v and paths %v, expected c.stp", err, src.ListPaths())
	}
}

func TestDecompressionEnforcesMemoryLimit(t *testing.T) {
	src := source.NewFromBytes(t.Context(), "a.stpz", compressText(strings.Repeat(" ", 10<<20)), source.Limits{MemoryBytes: 1 << 20})
	formattest.AssertFailsWithoutAllocating(t, "decompressed content", func() error {
		_, err := cad.ReadText(src, src.GetMainFile())
		return err
	})
}
