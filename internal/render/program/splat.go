package program

import (
	"fmt"

	"orbitviewer/internal/gpu"
	"orbitviewer/shaders"
)

// SplatsBinding is the binding of the uniform block Splats. It can reuse DirectionsBinding, since the Gaussian splat
// shaders do not read the block Directions.
const SplatsBinding = DirectionsBinding

// The texture units of the splat shaders.
const (
	SplatRecordsUnit = iota
	SplatInstancesUnit
	SplatOrderUnit
)

// SplatMode selects the output of the splat shaders.
type SplatMode uint8

// The splat modes.
const (
	SplatColor         SplatMode = iota
	SplatDepth                   // the depth of the fragments whose opacity is at least 0.5
	SplatSelectionMask           // 1 for the fragments of selected splats whose opacity is at least 0.1
)

// SplatKey identifies a variant of the splat shaders.
type SplatKey struct {
	Mode                                                                   SplatMode
	MaxDegree                                                              int // of the spherical harmonics
	HasSingleInstance, HasLOD, HasLinearColors, HasSection, WritesRadiance bool

	computeShader string // empty for the rendering program
}

func (k *SplatKey) buildProgramDesc() gpu.ProgramDesc {
	var w defineWriter
	w.defineInteger("MAX_DEGREE", k.MaxDegree)
	w.defineFlag("SINGLE_INSTANCE", k.HasSingleInstance)
	w.defineFlag("SECTION", k.HasSection)
	w.defineFlag("LOD", k.HasLOD)
	w.defineFlag("LINEAR_COLORS", k.HasLinearColors)
	w.defineFlag("RADIANCE_OUTPUT", k.WritesRadiance)
	w.defineFlag("DEPTH_ONLY", k.Mode == SplatDepth)
	w.defineFlag("SELECTION_MASK", k.Mode == SplatSelectionMask)
	fmt.Fprintln(&w, "#define MIN_OPACITY", [...]float32{SplatColor: 1.0 / 255, SplatDepth: 0.5, SplatSelectionMask: 0.1}[k.Mode])
	desc := gpu.ProgramDesc{
		Name: "splat", UniformBlocks: []string{FrameBinding: "Frame", SplatsBinding: "Splats"},
		Samplers: []string{SplatRecordsUnit: "splatRecords", SplatInstancesUnit: "splatInstances", SplatOrderUnit: "splatOrder"},
	}
	if k.computeShader != "" {
		desc.Name, desc.Compute = k.computeShader, shaders.BuildSource("compute/"+k.computeShader+".comp.glsl", w.String())
	} else {
		desc.Vertex, desc.Fragment = shaders.BuildSource("splat/splat.vert.glsl", w.String()), shaders.BuildSource("splat/splat.frag.glsl", w.String())
	}
	return desc
}

func (c *Cache) startSplat(key SplatKey) *gpu.Program {
	if c.splatPrograms[key] == nil {
		c.splatPrograms[key] = c.device.StartProgram(key.buildProgramDesc())
	}
	return c.splatPrograms[key]
}

// GetSplat returns the program that draws splats. If compilation fails, it returns nil and records the error for
// TakeError.
func (c *Cache) GetSplat(key SplatKey) *gpu.Program { return c.finishProgram(c.startSplat(key)) }

// GetSplatSort returns the compute programs that sort the splats for the variant that key identifies. A compilation
// error is returned but not recorded for TakeError, since the caller falls back to the CPU sort.
func (c *Cache) GetSplatSort(key SplatKey) (programs gpu.SortPrograms, err error) {
	programs = gpu.SortPrograms{
		GenerateKeys:   c.startSplat(SplatKey{HasSingleInstance: key.HasSingleInstance, HasLOD: key.HasLOD, computeShader: "splat_keys"}),
		CountDigits:    c.startSplat(SplatKey{computeShader: "radix_count"}),
		ScanCounts:     c.startSplat(SplatKey{computeShader: "radix_scan"}),
		ScatterEntries: c.startSplat(SplatKey{computeShader: "radix_scatter"}),
	}
	for _, program := range [...]*gpu.Program{programs.GenerateKeys, programs.CountDigits, programs.ScanCounts, programs.ScatterEntries} {
		if err := c.device.FinishProgram(program); err != nil {
			return programs, err
		}
	}
	return programs, nil
}
