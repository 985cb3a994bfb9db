package bytesize

import "testing"

func TestFormat(t *testing.T) {
	for byteCount, expected := range map[int64]string{0: "0 B", 1023: "1023 B", 1536: "1.5 KiB", 1 << 20: "1.0 MiB", 5 << 29: "2.50 GiB"} {
		if actual := Format(byteCount); actual != expected {
			t.Errorf("Format(%d) = %q, expected %q", byteCount, actual, expected)
		}
	}
}
