package archtest

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"unicode"
)

// GLSL 4.10, section 3.1, limits shader source to a subset of ASCII. Mesa accepts non-ASCII characters in comments, but
// other drivers reject them.
func TestShaderSourceIsASCII(t *testing.T) {
	shaders, fileCount := os.DirFS(path.Join(moduleRoot, "shaders")), 0
	err := fs.WalkDir(shaders, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".glsl" {
			return err
		}
		text, err := fs.ReadFile(shaders, name)
		for index, line := range strings.Split(string(text), "\n") {
			if slices.ContainsFunc([]byte(line), func(b byte) bool { return b > unicode.MaxASCII }) {
				t.Errorf("shaders/%s:%d is not ASCII: %q", name, index+1, line)
			}
		}
		fileCount++
		return err
	})
	if err != nil || fileCount == 0 {
		t.Errorf("checked %d files; error %v", fileCount, err)
	}
}
