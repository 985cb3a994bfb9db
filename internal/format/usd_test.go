package format

import (
	"testing"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/usd/crate/cratetest"
)

func TestUSDDetectionAndRootLayerSelection(t *testing.T) {
	const root, part = "#usda 1.0\ndef \"Root\" ( payload = @parts/a.usd@</A> ) {}", "#usda 1.0\ndef Cube \"A\" {}"
	for _, c := range []struct{ name, content, expectedFormat, expectedNode string }{
		{"a.obj", "\xef\xbb\xbf" + part, "USD text", "A"},
		{"a.usda", cratetest.Convert(t, part), "USD binary 0.8", "A"},
		{"a.usdz", ft.BuildZip(t, map[string]string{"a.usda": root, "parts/a.usd": part}), "USDZ, USD text", "Root"},
		{"a.zip", ft.BuildZip(t, map[string]string{"d/z.usda": root, "d/parts/a.usd": cratetest.Convert(t, part)}), "USD text", "Root"},
	} {
		model := ft.Reader(Read).OpenWithFiles(t, c.name, map[string]string{c.name: c.content})
		ft.AssertEqual(t, c.name, [2]string{model.Format, model.Nodes[0].Name}, [2]string{c.expectedFormat, c.expectedNode})
		ft.AssertEqual(t, c.name+": diagnostic count", len(model.Report.ListDiagnostics()), 0)
	}
}
