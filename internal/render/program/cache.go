package program

import (
	"cmp"
	"maps"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/settings"
	"orbitviewer/shaders"
)

// Surface is a program built from shaders/surface. Its compilation may still be in progress.
type Surface struct {
	program     *gpu.Program
	modelSerial int // serial number of the newest model that uses the program; models are numbered in creation order
}

// PassKey identifies a program in shaders/pass.
type PassKey struct {
	Vertex, Fragment string
	Macro            string // name of a macro to #define, which selects a variant of the shaders; may be empty
	ToneMapping      settings.ToneMapping

	WritesRadiance, HasShadows bool
}

// Cache compiles each program on first use.
type Cache struct {
	device        *gpu.Device
	byVariant     map[Variant]*Surface
	byDefines     map[string]*Surface
	passPrograms  map[PassKey]*gpu.Program
	splatPrograms map[SplatKey]*gpu.Program
	surfaceCount  int   // number of surface programs whose compilation has started
	err           error // the first error since the last TakeError
}

// NewCache returns an empty cache.
func NewCache(device *gpu.Device) *Cache {
	return &Cache{device: device, byVariant: map[Variant]*Surface{}, byDefines: map[string]*Surface{}, passPrograms: map[PassKey]*gpu.Program{}, splatPrograms: map[SplatKey]*gpu.Program{}}
}

// GetSurface returns the program for variant without waiting for the compiler, so that several programs compile in
// parallel. The program is valid until DeleteSurfaces is called with a serial above modelSerial.
func (c *Cache) GetSurface(variant Variant, modelSerial int) *Surface {
	variant.Material = variant.Material.reduceForStyle(&variant.Style)
	surface := c.byVariant[variant]
	if surface == nil {
		defines := variant.buildDefines()
		if surface = c.byDefines[defines]; surface == nil {
			c.surfaceCount++
			desc := buildProgramDesc("surface/surface", "surface/surface", defines, listSurfaceSamplers(variant.usesMaterialTable()))
			surface = &Surface{program: c.device.StartProgram(desc)}
			c.byDefines[defines] = surface
		}
		c.byVariant[variant] = surface
	}
	surface.modelSerial = max(surface.modelSerial, modelSerial)
	return surface
}

// CountSurfaces returns the number of surface programs whose compilation has been started, including deleted programs.
func (c *Cache) CountSurfaces() int { return c.surfaceCount }

// IsReady reports whether Finish would return without waiting.
func (c *Cache) IsReady(surface *Surface) bool { return c.device.IsProgramReady(surface.program) }

// Finish waits for surface to compile, and returns its program. If compilation fails, it returns nil and records the
// error for TakeError.
func (c *Cache) Finish(surface *Surface) *gpu.Program { return c.finishProgram(surface.program) }

func (c *Cache) finishProgram(program *gpu.Program) *gpu.Program {
	if err := c.device.FinishProgram(program); err != nil {
		c.err = cmp.Or(c.err, err)
		return nil
	}
	return program
}

// GetPass returns the program for key. If compilation fails, it returns nil and records the error for TakeError.
// passSamplers lists the texture units of the program's samplers.
func (c *Cache) GetPass(key PassKey) *gpu.Program {
	program := c.passPrograms[key]
	if program == nil {
		var w defineWriter
		w.defineConstants()
		w.defineColorMap()
		w.defineFlag(key.Macro, key.Macro != "")
		w.defineFlag("TONE_"+toMacroName(string(key.ToneMapping)), true)
		w.defineFlag("RADIANCE_OUTPUT", key.WritesRadiance)
		w.defineFlag("LIGHTS", key.HasShadows)
		w.defineFlag("SHADOWS", key.HasShadows)
		program = c.device.StartProgram(buildProgramDesc("pass/"+key.Vertex, "pass/"+key.Fragment, w.String(), passSamplers))
		c.passPrograms[key] = program
	}
	return c.finishProgram(program)
}

func buildProgramDesc(vertex, fragment, defines string, samplers []string) gpu.ProgramDesc {
	return gpu.ProgramDesc{
		Name: fragment, UniformBlocks: uniformBlockNames, Samplers: samplers,
		Vertex: shaders.BuildSource(vertex+".vert.glsl", defines), Fragment: shaders.BuildSource(fragment+".frag.glsl", defines),
	}
}

// DeleteSurfaces deletes each surface program whose modelSerial is less than oldestModelSerial.
func (c *Cache) DeleteSurfaces(oldestModelSerial int) {
	maps.DeleteFunc(c.byVariant, func(_ Variant, surface *Surface) bool { return surface.modelSerial < oldestModelSerial })
	for defines, surface := range c.byDefines {
		if surface.modelSerial < oldestModelSerial {
			c.device.DeleteProgram(surface.program)
			delete(c.byDefines, defines)
		}
	}
}

// TakeError returns and clears the first compilation error.
func (c *Cache) TakeError() (err error) {
	err, c.err = c.err, nil
	return err
}
