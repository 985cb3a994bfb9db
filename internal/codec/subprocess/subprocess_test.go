package subprocess

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"orbitviewer/internal/codec/codectest"
)

// childVariable is the environment variable that makes the test binary act as a decoder. The decoder's input selects
// its behaviour.
const childVariable = "SUBPROCESS_TEST_CHILD"

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		os.Exit(m.Run())
	}
	RunChild(func(data []byte, output io.Writer) error {
		switch string(data) {
		case "reject":
			return errors.New("invalid header")
		case "crash":
			_ = WriteSize(output, 2, 1)
			panic("decoder bug")
		case "unlinked":
			fmt.Fprintln(os.Stderr, "child: error while loading shared libraries: libstub.so.1: cannot open shared object file")
			os.Exit(127)
		case "oversized":
			return WriteSize(output, 1<<20, 1)
		}
		_ = WriteSize(output, len(data), 1)
		_, err := output.Write(data)
		return err
	})
}

func decodeText(d Decoder, input string) (text string, err error) {
	err = d.Decode([]byte(input), func(width, height int, rows io.Reader) error {
		data := make([]byte, width*height)
		_, err := io.ReadFull(rows, data)
		text = string(data)
		return err
	})
	return text, err
}

func TestDecodeReturnsChildOutputOrFailureCause(t *testing.T) {
	t.Setenv(childVariable, "1")
	d := Decoder{Executable: filepath.Base(os.Args[0]), Library: "Stub"}
	if text, err := decodeText(d, "pixels"); text != "pixels" || err != nil || !d.IsInstalled() {
		t.Errorf("rows %q, error %v, IsInstalled %v", text, err, d.IsInstalled())
	}
	for input, cause := range map[string]string{
		"reject":    "invalid header",
		"crash":     "Stub crashed while reading the file (panic: decoder bug)",
		"unlinked":  "libstub.so.1: cannot open shared object file; install the orbitviewer package, or install Stub",
		"oversized": "image size 1048576x1 exceeds the limit",
	} {
		_, err := decodeText(d, input)
		codectest.AssertError(t, err, cause)
	}
}

func TestMissingExecutable(t *testing.T) {
	d := Decoder{Executable: "viewer-import-stub", Library: "Stub"}
	_, err := decodeText(d, "")
	codectest.AssertError(t, err, "needs the executable viewer-import-stub")
	codectest.AssertError(t, err, "install Stub")
	if d.IsInstalled() {
		t.Error("IsInstalled is true, expected false")
	}
}
