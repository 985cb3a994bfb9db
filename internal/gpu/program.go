package gpu

import (
	"fmt"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"
	"github.com/go-gl/mathgl/mgl32"
)

// ProgramDesc describes a program. OpenGL 4.1 has no layout(binding), so bindings are listed here.
type ProgramDesc struct {
	Name             string
	Vertex, Fragment string   // GLSL source
	Compute          string   // GLSL source; if set, Vertex and Fragment are ignored; requires Capabilities.MaxStorageByteCount > 0
	UniformBlocks    []string // names, indexed by binding
	Samplers         []string // names, indexed by texture unit
}

// maxDrawUniformCount is the maximum length of a shader's array of per-draw uniforms, "uniform vec4 arguments[]".
const maxDrawUniformCount = 8

// Program is an OpenGL program object. It contains either a vertex shader and a fragment shader, or a compute shader.
type Program struct {
	id                  uint32
	shaders             []uint32
	pendingDesc         *ProgramDesc // nil once FinishProgram has run
	err                 error
	drawUniformLocation int32
	drawUniforms        [maxDrawUniformCount]mgl32.Vec4
}

// NewProgram is StartProgram followed by FinishProgram.
func (d *Device) NewProgram(desc ProgramDesc) (*Program, error) {
	program := d.StartProgram(desc)
	if err := d.FinishProgram(program); err != nil {
		d.DeleteProgram(program)
		return nil, err
	}
	return program, nil
}

// StartProgram starts compiling and linking desc. If HasParallelCompile is set, it returns without waiting.
func (d *Device) StartProgram(desc ProgramDesc) *Program {
	program := &Program{id: gl.CreateProgram(), pendingDesc: &desc}
	if desc.Compute != "" {
		program.shaders = []uint32{compileComputeShader(desc.Compute)}
	} else {
		program.shaders = []uint32{compileShader(gl.VERTEX_SHADER, desc.Vertex), compileShader(gl.FRAGMENT_SHADER, desc.Fragment)}
	}
	for _, shader := range program.shaders {
		gl.AttachShader(program.id, shader)
		gl.DeleteShader(shader) // OpenGL defers this until the program is deleted
	}
	gl.LinkProgram(program.id)
	d.objectCount++
	return program
}

// FinishProgram waits until program is linked, and assigns its bindings. Its error contains the driver's info logs.
func (d *Device) FinishProgram(program *Program) error {
	desc := program.pendingDesc
	if desc == nil {
		return program.err
	}
	program.pendingDesc = nil
	if getProgramParameter(program, gl.LINK_STATUS) == gl.FALSE {
		log := ""
		for _, shader := range program.shaders {
			log += readInfoLog(gl.GetShaderInfoLog, shader)
		}
		log += readInfoLog(gl.GetProgramInfoLog, program.id)
		program.err = fmt.Errorf("shader program %q failed to build on %s: %s", desc.Name, d.Name, strings.Join(strings.Fields(log), " "))
		return program.err
	}
	for binding, name := range desc.UniformBlocks {
		if index := gl.GetUniformBlockIndex(program.id, gl.Str(name+"\x00")); index != gl.INVALID_INDEX {
			gl.UniformBlockBinding(program.id, index, uint32(binding))
		}
	}
	for unit, name := range desc.Samplers {
		gl.ProgramUniform1i(program.id, gl.GetUniformLocation(program.id, gl.Str(name+"\x00")), int32(unit))
	}
	program.drawUniformLocation = gl.GetUniformLocation(program.id, gl.Str("arguments\x00"))
	return nil
}

func getProgramParameter(program *Program, parameter uint32) (value int32) {
	gl.GetProgramiv(program.id, parameter, &value)
	return value
}

// DeleteProgram frees a program.
func (d *Device) DeleteProgram(program *Program) {
	gl.DeleteProgram(program.id)
	d.objectCount--
}

func compileShader(stage uint32, source string) uint32 {
	shader := gl.CreateShader(stage)
	sources, free := gl.Strs(source + "\x00")
	defer free()
	gl.ShaderSource(shader, 1, sources, nil)
	gl.CompileShader(shader)
	return shader
}

func readInfoLog(getInfoLog func(uint32, int32, *int32, *uint8), object uint32) string {
	text, length := make([]byte, 1024), int32(0)
	getInfoLog(object, int32(len(text)), &length, &text[0])
	return string(text[:length])
}

// SetDrawUniforms uploads values to "uniform vec4 arguments[]" of the current program. It skips the upload if the
// program already has these values. The array contains all per-draw uniforms, so a draw needs at most one upload.
func (d *Device) SetDrawUniforms(values ...mgl32.Vec4) {
	program := d.pipeline.Program
	updated := program.drawUniforms
	copy(updated[:], values)
	if len(values) > 0 && updated != program.drawUniforms {
		program.drawUniforms = updated
		gl.Uniform4fv(program.drawUniformLocation, int32(len(values)), &program.drawUniforms[0][0])
	}
}
