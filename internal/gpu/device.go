// Package gpu wraps OpenGL with typed handles and a state cache. No other package imports the OpenGL bindings. In the
// descriptor structs, such as TextureDesc, the zero value of a field is the default.
//
// The package requires the OpenGL 4.1 core profile, the latest version that macOS supports. The ext_*.go files use
// newer features if Capabilities reports them. All calls must come from the thread on which the context is current.
package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// Device wraps the current OpenGL context and caches its state.
type Device struct {
	Capabilities
	Stats DrawStats // accumulated until the caller resets it

	objectCount        int
	err                error // the first error passed to recordError since the last CheckError
	pass               passState
	pipeline           Pipeline
	boundVertexArray   uint32
	emptyVertexArray   *VertexArray
	boundTextures      [textureUnitCount]uint32
	boundSamplers      [textureUnitCount]uint32
	boundUniformRanges [uniformBindingCount]bufferRange
	samplerCache       map[SamplerDesc]uint32
	framebufferCache   map[attachmentIDs]uint32
	multiDraw          multiDrawArgs
	instanced          instancedFunctions
	drawArraysIndirect unsafe.Pointer // glDrawArraysIndirect; called from C, so that the buffer offset is passed as an integer
	commandQueue       FenceQueue
	queuedVertexCount  int // vertices submitted since the last fence of commandQueue

	// Scratch storage for pointer arguments of OpenGL calls. A local variable whose address is passed to cgo would be
	// heap-allocated.
	floatValues [4]float32
	objectName  uint32
}

// Open loads the OpenGL functions, and returns a Device for the context that is current on this thread.
func Open(getProcAddress func(name string) unsafe.Pointer, profile Profile) (*Device, error) {
	if err := gl.InitWithProcAddrFunc(getProcAddress); err != nil {
		return nil, fmt.Errorf("OpenGL 4.1 is not supported by the graphics driver: missing function %w", err)
	}
	d := &Device{
		Capabilities: detectCapabilities(profile), instanced: loadInstancedFunctions(getProcAddress), drawArraysIndirect: getProcAddress("glDrawArraysIndirect"),
		samplerCache: map[SamplerDesc]uint32{}, framebufferCache: map[attachmentIDs]uint32{},
	}
	d.enableExtensions()
	gl.PixelStorei(gl.UNPACK_ALIGNMENT, 1)
	gl.PixelStorei(gl.PACK_ALIGNMENT, 1)
	gl.Enable(gl.PROGRAM_POINT_SIZE)
	gl.Disable(gl.DITHER)
	gl.DepthMask(false) // the state cache starts as the zero Pipeline, whose DepthWrite is false
	gl.PolygonOffset(1, 1)
	d.emptyVertexArray = d.NewVertexArray()
	return d, nil
}

// GetObjectCount returns the number of live OpenGL objects, for leak detection.
func (d *Device) GetObjectCount() int { return d.objectCount }

// Finish blocks until all submitted commands have completed.
func (d *Device) Finish() { gl.Finish() }

// ErrOutOfMemory reports that the driver could not allocate a buffer or texture.
var ErrOutOfMemory = errors.New("GL_OUT_OF_MEMORY: the graphics driver is out of memory")

var errorNames = map[uint32]string{
	gl.INVALID_ENUM: "GL_INVALID_ENUM", gl.INVALID_VALUE: "GL_INVALID_VALUE", gl.INVALID_OPERATION: "GL_INVALID_OPERATION",
	gl.INVALID_FRAMEBUFFER_OPERATION: "GL_INVALID_FRAMEBUFFER_OPERATION",
}

// CheckError returns the first error since the last call, and clears all pending errors. The error includes the
// driver's description if HasDebugOutput is set. ErrOutOfMemory takes precedence over earlier errors.
func (d *Device) CheckError() error {
	const maxFlagCount = 8 // bounds the loop, since a lost context can report errors indefinitely
	err := d.err
	d.err = nil
	for range maxFlagCount {
		code := gl.GetError()
		if code == gl.NO_ERROR {
			break
		}
		if description := d.drainDebugLog(); code == gl.OUT_OF_MEMORY {
			err = ErrOutOfMemory // replaces earlier errors, which the failed allocation probably caused
		} else if err == nil {
			err = errors.New(strings.TrimSpace(fmt.Sprintf("OpenGL error 0x%04x on %s: %s %s", code, d.Name, errorNames[code], description)))
		}
	}
	return err
}

// recordError stores err for CheckError, unless an earlier error is pending.
func (d *Device) recordError(err error) { d.err = cmp.Or(d.err, err) }

func (d *Device) createObject(generateNames func(int32, *uint32)) uint32 {
	generateNames(1, &d.objectName)
	d.objectCount++
	return d.objectName
}

func (d *Device) deleteObject(deleteNames func(int32, *uint32), id *uint32) {
	if *id != 0 {
		d.objectName, *id = *id, 0
		deleteNames(1, &d.objectName)
		d.objectCount--
	}
}

func getDataPointer(data []byte) unsafe.Pointer {
	if len(data) == 0 {
		return nil
	}
	return unsafe.Pointer(&data[0])
}

func selectEnum(condition bool, ifTrue, ifFalse uint32) uint32 {
	if condition {
		return ifTrue
	}
	return ifFalse
}
