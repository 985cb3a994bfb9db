package command

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
)

func TestReadScriptAcceptsEveryLineEnding(t *testing.T) {
	expected := []string{"a", "", "b", "c"}
	for _, text := range []string{"a\n\nb\nc\n", "a\r\rb\rc\r", "a\r\n\r\nb\r\nc\r\n", "\uFEFFa\n\rb\r\nc"} {
		for _, reader := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			lines, err := ReadScript("-", reader, func() {})
			var actual []string
			for line := range lines {
				actual = append(actual, line.text)
			}
			if err != nil || !slices.Equal(actual, expected) {
				t.Errorf("%q: got %q, %v; expected %q", text, actual, err, expected)
			}
		}
	}
}

func TestReadScriptAcceptsLongLinesUpToLimit(t *testing.T) {
	longLine := strings.Repeat("a", 1<<20)
	lines, err := ReadScript("-", strings.NewReader(longLine+"\n"+strings.Repeat("b", maxLineByteCount+1)), func() {})
	if err != nil {
		t.Fatal(err)
	}
	if line := <-lines; line.text != longLine {
		t.Errorf("got %d bytes and error %v, expected %d bytes", len(line.text), line.err, len(longLine))
	}
	const expected = "standard input: line 2 exceeds the limit of 16 MiB"
	if err := NewRegistry().ExecuteScriptLine(<-lines); err == nil || err.Error() != expected {
		t.Errorf("got error %v, expected %q", err, expected)
	}
}

func TestReadScriptDoesNotWaitForLFAfterCR(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		defer writer.Close()
		lines, _ := ReadScript("-", reader, func() {})
		io.WriteString(writer, "quit\r")
		if line := <-lines; line.text != "quit" {
			t.Errorf("got %q, expected quit", line.text)
		}
	})
}
