package gpu

import (
	"strings"
	"testing"
)

func TestNewProgramReportsCompileAndLinkErrors(t *testing.T) {
	device := openTestDevice(t)
	const version, validVertex, validFragment = "#version 410 core\n", "void main() { gl_Position = vec4(0); }", "void main() {}"
	initialCount := device.GetObjectCount()
	for identifier, sources := range map[string][2]string{
		"undeclaredInVertex":   {"void main() { gl_Position = undeclaredInVertex; }", validFragment},
		"undeclaredInFragment": {validVertex, "void main() { undeclaredInFragment(); }"},
		"mismatchedVarying": {
			"out float mismatchedVarying; void main() { gl_Position = vec4(mismatchedVarying = 1.0); }",
			"in vec4 mismatchedVarying; out vec4 color; void main() { color = mismatchedVarying; }",
		},
	} {
		program, err := device.NewProgram(ProgramDesc{Name: "invalid", Vertex: version + sources[0], Fragment: version + sources[1]})
		if program != nil || err == nil {
			t.Fatalf("%s: NewProgram = %v, %v, expected an error", identifier, program, err)
		}
		if message := err.Error(); !strings.Contains(message, `"invalid"`) || !strings.Contains(message, identifier) || strings.Contains(message, "\n") {
			t.Errorf("error = %q, expected one line with the program name and %s", message, identifier)
		}
	}
	if actual := device.GetObjectCount(); actual != initialCount {
		t.Errorf("object count = %d, expected %d", actual, initialCount)
	}
}

func TestDrawUniformsAreCachedPerProgram(t *testing.T) {
	f := newFixture(t, 1, 1)
	first, second := f.buildProgram(fullscreenShader, "", "arguments[0]"), f.buildProgram(fullscreenShader, "", "arguments[0].grba")
	for _, step := range []struct {
		label    string
		program  *Program
		color    [4]float32
		expected pixel
	}{
		{"first upload", first, red, redPixel},
		{"same value in another program", second, red, greenPixel},
		{"unchanged value", first, red, redPixel},
		{"changed value", first, green, greenPixel},
	} {
		f.SetPipeline(Pipeline{Program: step.program})
		f.SetDrawUniforms(step.color)
		f.DrawProcedural(3)
		f.assertPixels(step.label, step.expected)
	}
}
