// Package shaders embeds the GLSL sources, and expands their #include lines.
package shaders

import (
	"embed"
	"strings"
)

//go:embed *.glsl */*.glsl
var files embed.FS

// BuildSource returns a complete shader: the version directive, the text of the defines argument, and the file at path,
// with each #include "path" line expanded. All paths are relative to this directory.
func BuildSource(path, defines string) string {
	version := "410"
	if strings.HasSuffix(path, ".comp.glsl") {
		version = "420" // the minimum for GL_ARB_compute_shader
	}
	var text strings.Builder
	text.WriteString("#version " + version + " core\n" + defines)
	expandIncludes(&text, path)
	return text.String()
}

func expandIncludes(text *strings.Builder, path string) {
	content, err := files.ReadFile(path)
	if err != nil {
		panic(err) // paths are compile-time constants
	}
	for line := range strings.Lines(string(content)) {
		if quoted, found := strings.CutPrefix(line, "#include "); found {
			expandIncludes(text, strings.Trim(quoted, "\"\r\n"))
		} else {
			text.WriteString(line)
		}
	}
}
