package occt

// #include "bridge.h"
import "C"

import (
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// Body is a healed copy of a shape. Different bodies may be used concurrently.
type Body struct {
	Bounds scene.Box // a conservative bounding box of the shape
	handle *C.OcctBody
}

// HealBody returns a healed copy of shape, or nil if Open CASCADE fails. A solid with voids gets the same full healing
// as in RepairShape. Any other shape is assumed to be valid, and gets only the seams and parametric curves that files
// omit. It is safe for concurrent use.
func (d *Document) HealBody(shape ShapeID, progress Progress) *Body {
	handle := new(C.OcctBody)
	if !C.occtHealBody(d.handle, C.int32_t(shape), progress.toC(), handle) {
		C.occtFreeBody(handle)
		return nil
	}
	corners := (*[2]mgl64.Vec3)(unsafe.Pointer(&handle.bounds))
	return &Body{Bounds: scene.Box{Min: corners[0], Max: corners[1]}, handle: handle}
}

// RepairShape applies Open CASCADE's default healing, which also corrects intersections and orientation. The
// triangulations of unmodified faces are preserved.
func (b *Body) RepairShape(progress Progress) { C.occtRepairBody(b.handle, progress.toC()) }

// Close frees b.
func (b *Body) Close() { C.occtFreeBody(b.handle) }

// Tolerance limits the deviation of a tessellation.
type Tolerance struct {
	Deflection float64 // the maximum distance from the surface, in millimetres
	Angle      float64 // the maximum angle between adjacent normals, in radians
}

// Tessellation approximates a body.
type Tessellation struct {
	Patches         []Patch
	FailedFaceCount int
	HasInvalidWires bool // the mesher found an open or self-intersecting face boundary
}

// Patch approximates one face or curve. Adjacent patches have identical positions along their common edges.
type Patch struct {
	Face, Shell ShapeID // 0 unless the face or shell has an Annotation
	Positions   []mgl64.Vec3
	Normals     []mgl32.Vec3 // unit vectors, or zero at a singular point of the surface
	Triangles   []uint32     // counter-clockwise; empty for a curve

	// Edges and HiddenEdges together are the patch's boundary, as line lists. Each segment has the direction of the
	// corresponding triangle edge. HiddenEdges contains the seams, and the edges shared with an earlier patch.
	Edges, HiddenEdges []uint32
}

// Tessellate returns the tessellation of b, or nil if Open CASCADE fails. If isParallel is true, the faces are meshed
// on all cores.
func (b *Body) Tessellate(tolerance Tolerance, isParallel bool, progress Progress) *Tessellation {
	h := b.handle
	if !C.occtTessellateBody(h, C.double(tolerance.Deflection), C.double(tolerance.Angle), C.bool(isParallel), progress.toC()) {
		return nil
	}
	positions, normals, triangles := copyArray[mgl64.Vec3](h.positions), copyArray[mgl32.Vec3](h.normals), copyArray[uint32](h.triangles)
	edges, hiddenEdges := copyArray[uint32](h.edges), copyArray[uint32](h.hiddenEdges)
	t := &Tessellation{FailedFaceCount: int(h.failedFaceCount), HasInvalidWires: bool(h.hasInvalidWires)}
	var previous C.OcctPatch
	for _, p := range toSlice[C.OcctPatch](h.patches) {
		t.Patches = append(t.Patches, Patch{
			Face: ShapeID(p.face), Shell: ShapeID(p.shell),
			Positions: positions[previous.vertexEnd:p.vertexEnd], Normals: normals[previous.vertexEnd:p.vertexEnd],
			Triangles: triangles[previous.triangleEnd:p.triangleEnd],
			Edges:     edges[previous.edgeEnd:p.edgeEnd], HiddenEdges: hiddenEdges[previous.hiddenEdgeEnd:p.hiddenEdgeEnd],
		})
		previous = p
	}
	return t
}

func copyArray[T any](array C.OcctArray) []T { return slices.Clone(toSlice[T](array)) }
