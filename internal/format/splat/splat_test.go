package splat

import (
	"encoding/binary"
	"strings"
	"testing"

	ft "orbitviewer/internal/format/formattest"
)

var importer = ft.Reader(Read)

func encodeRecord(s ft.Splat) string {
	data, _ := binary.Append(nil, binary.LittleEndian, append(s.Position[:], s.Scale[:]...))
	for _, value := range append(s.Color[:], s.Opacity) {
		data = append(data, byte(255*value+0.5))
	}
	for _, component := range []int{3, 0, 1, 2} {
		data = append(data, byte(128*s.Rotation[component]+128.5))
	}
	return string(data)
}

func TestImportsRecordsOfEveryChunk(t *testing.T) {
	expected := ft.NewSampleSplat(0)
	model := importer.Open(t, strings.Repeat(encodeRecord(ft.Splat{}), chunkRecordCount+1)+encodeRecord(expected)+"rest")
	ft.AssertSplat(t, model, chunkRecordCount+1, expected)
	ft.AssertEqual(t, "up axis", model.Up[1], -1)
	ft.AssertDiagnostic(t, model.Report, "not a multiple of 32")
}

func TestRejectsShortAndOversizedFiles(t *testing.T) {
	importer.AssertRejects(t, "short", 0, "file size 5 is less than one 32-byte splat record")
	importer.AssertRejects(t, strings.Repeat(encodeRecord(ft.Splat{}), 1000), 10_000, "exceed the memory limit")
	importer.AssertRejects(t, strings.Repeat("\xff", 64), 0, "every splat has a non-finite or out-of-range value")
}

func TestHasPlausibleRecord(t *testing.T) {
	for head, expected := range map[string]bool{encodeRecord(ft.NewSampleSplat(0)): true, strings.Repeat("@", 32): false, strings.Repeat("\x00", 32): false, "": false} {
		ft.AssertEqual(t, head, HasPlausibleRecord([]byte(head)), expected)
	}
}

func FuzzRead(f *testing.F) { importer.Fuzz(f, strings.Repeat(encodeRecord(ft.NewSampleSplat(0)), 3)) }
