package part21

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"orbitviewer/internal/format/formattest"
)

func buildFile(data string) []byte {
	return []byte("ISO-10303-21;HEADER;FILE_SCHEMA(('X'));ENDSEC;DATA;\n" + data + "ENDSEC;END-ISO-10303-21;")
}

// formatRecords returns the data records as text, with "$n" for list n and the first letter of the kind before each parameter.
func formatRecords(file *File) string {
	var text strings.Builder
	for i := file.HeaderRecordCount; i < len(file.Records); i++ {
		record := file.Records[i]
		fmt.Fprintf(&text, "%s%s(", file.Text[record.ID.Start:record.ID.End], file.Text[record.Keyword.Start:record.Keyword.End])
		for _, parameter := range file.Parameters[file.Records[i-1].ParameterEnd:record.ParameterEnd] {
			if parameter.Kind == List {
				fmt.Fprintf(&text, "$%d ", parameter.Start)
			} else {
				fmt.Fprintf(&text, "%c%s ", "udifsebr"[parameter.Kind], file.Text[parameter.Start:parameter.End])
			}
		}
		text.WriteString(")")
	}
	return text.String()
}

func TestParseRecords(t *testing.T) {
	for data, expected := range map[string]string{
		`#1=A($,*,-1,2.E-3,'a;''b',.T.,"0F",#2);`: `#1A(u$ d* i-1 f2.E-3 s'a;''b' e.T. b"0F" r#2 )`,
		"#1 = /* ; */ A((1,(2)),B(3.));":          "(i2 )(i1 $2 )B(f3. )#1A($1 $3 )",
		"#1=(A()B(1));":                           "#1A()B(i1 )",
		"#1=A('it's');":                           "#1A(s'it's' )",
	} {
		file, err := Parse(buildFile(data))
		if err != nil || file.SkippedCount > 0 {
			t.Fatalf("%s: error %v, file %v", data, err, file)
		}
		formattest.AssertEqual(t, data, formatRecords(file), expected)
	}
}

func TestParseSkipsOnlyTheMalformedRecord(t *testing.T) {
	for _, data := range []string{"#1=A(1 2);", "#0=A();", "#1=A(#2147483648);", "#1=();", "A;", "#1=A" + strings.Repeat("(", 99) + strings.Repeat(")", 99) + ";"} {
		file, err := Parse(buildFile(data + "#2=B();"))
		if err != nil || file.SkippedCount != 1 || !strings.HasPrefix(file.FirstError.Error(), "line 2:") {
			t.Fatalf("%s: error %v, file %v", data, err, file)
		}
		formattest.AssertEqual(t, data, formatRecords(file), "#2B()")
	}
}

func TestParseHeaderDecodesStrings(t *testing.T) {
	header := ParseHeader([]byte(`FILE_NAME('','d',('\X\E9','\S\d'),('\X2\03A9\X0\\X4\0001F600\X0\'),'','a\\b''c','');FILE_SCHEMA(('S'));`))
	formattest.AssertEqual(t, "header", header, Header{Schema: "S", Timestamp: "d", Author: "é, ä", Organization: "Ω😀", Generator: `a\b'c`})
}

// FuzzParse checks that every span ends before the end of the text, because the C++ code writes a terminator after each
// span without a bounds check.
func FuzzParse(f *testing.F) {
	f.Add(buildFile(`#1=(A($,*,(1,2.))B('\X2\03A9\X0\',.T.,"0",#2,C(1)));/**/`))
	f.Fuzz(func(t *testing.T, text []byte) {
		ParseHeader(text)
		file, err := Parse(text)
		if err != nil {
			return
		}
		var spans []Span
		for _, record := range file.Records {
			spans = append(spans, record.ID, record.Keyword)
		}
		for _, parameter := range file.Parameters {
			if parameter.Kind != List {
				spans = append(spans, parameter.Span)
			}
		}
		if slices.ContainsFunc(spans, func(span Span) bool { return span.Start > span.End || int(span.End) >= len(text) }) {
			t.Fatalf("spans %v exceed the text length %d", spans, len(text))
		}
	})
}
