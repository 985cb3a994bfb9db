package lod

/*
#cgo LDFLAGS: -lmeshoptimizer
#include <meshoptimizer.h>

enum { positionStride = 3 * sizeof(float) }; // in bytes

// Both wrappers pass a relative target error of 1, which is 100% of the mesh's extent, so that the error limit never stops
// the simplification before it reaches targetIndexCount.
static size_t simplifyMesh(unsigned *output, const unsigned *indices, size_t indexCount,
		const float *positions, size_t vertexCount, size_t targetIndexCount, int lockBorder, float *error) {
	return meshopt_simplify(output, indices, indexCount, positions, vertexCount, positionStride, targetIndexCount, 1,
		lockBorder ? meshopt_SimplifyLockBorder : 0, error);
}

static size_t simplifyMeshSloppy(unsigned *output, const unsigned *indices, size_t indexCount,
		const float *positions, size_t vertexCount, size_t targetIndexCount, float *error) {
#if MESHOPTIMIZER_VERSION >= 250
	return meshopt_simplifySloppy(output, indices, indexCount, positions, vertexCount, positionStride, NULL, targetIndexCount, 1, error);
#else
	return meshopt_simplifySloppy(output, indices, indexCount, positions, vertexCount, positionStride, targetIndexCount, 1, error);
#endif
}
*/
import "C"
import (
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
)

// The cost of each meshoptimizer call grows with len(positions), so callers should omit unreferenced vertices.

func toFloatPointer(positions []mgl32.Vec3) *C.float { return (*C.float)(&positions[0][0]) }

func toUintPointer(indices []uint32) *C.uint { return (*C.uint)(&indices[0]) }

// computeErrorScale returns the factor that converts meshoptimizer's relative error to position units.
func computeErrorScale(positions []mgl32.Vec3) float32 {
	return float32(C.meshopt_simplifyScale(toFloatPointer(positions), C.size_t(len(positions)), C.positionStride))
}

// simplifyMesh collapses edges until about targetIndexCount indices remain, preserving attribute seams. It also returns
// the geometric error in position units.
func simplifyMesh(indices []uint32, positions []mgl32.Vec3, targetIndexCount int, lockBorder bool) ([]uint32, float32) {
	simplified, lockFlag, relativeError := make([]uint32, len(indices)), C.int(0), C.float(0)
	if lockBorder {
		lockFlag = 1
	}
	indexCount := C.simplifyMesh(toUintPointer(simplified), toUintPointer(indices), C.size_t(len(indices)),
		toFloatPointer(positions), C.size_t(len(positions)), C.size_t(targetIndexCount), lockFlag, &relativeError)
	return simplified[:indexCount], float32(relativeError) * computeErrorScale(positions)
}

// simplifyMeshSloppy is like simplifyMesh, but uses vertex clustering instead of edge collapses. It ignores topology, so it
// also reduces meshes in which seams prevent edge collapses.
func simplifyMeshSloppy(indices []uint32, positions []mgl32.Vec3, targetIndexCount int) ([]uint32, float32) {
	simplified, relativeError := make([]uint32, len(indices)), C.float(0)
	indexCount := C.simplifyMeshSloppy(toUintPointer(simplified), toUintPointer(indices), C.size_t(len(indices)),
		toFloatPointer(positions), C.size_t(len(positions)), C.size_t(targetIndexCount), &relativeError)
	return simplified[:indexCount], float32(relativeError) * computeErrorScale(positions)
}

// buildMeshlets reorders triangles in place into meshlets with narrow normal cones, and returns the index count of each
// meshlet.
func buildMeshlets(indices []uint32, positions []mgl32.Vec3) []int {
	const maxVertexCount, maxTriangleCount, coneWeight = 96, 128, 0.5
	maxMeshletCount := int(C.meshopt_buildMeshletsBound(C.size_t(len(indices)), maxVertexCount, maxTriangleCount))
	meshlets := make([]C.struct_meshopt_Meshlet, maxMeshletCount)
	vertices, localIndices := make([]uint32, maxMeshletCount*maxVertexCount), make([]uint8, maxMeshletCount*maxTriangleCount*3)
	meshletCount := C.meshopt_buildMeshlets(&meshlets[0], toUintPointer(vertices), (*C.uchar)(unsafe.Pointer(&localIndices[0])),
		toUintPointer(indices), C.size_t(len(indices)), toFloatPointer(positions), C.size_t(len(positions)), C.positionStride, maxVertexCount, maxTriangleCount, coneWeight)
	indexCounts := make([]int, meshletCount)
	for i, meshlet := range meshlets[:meshletCount] {
		indexCounts[i] = 3 * int(meshlet.triangle_count)
		for j, vertex := range localIndices[meshlet.triangle_offset:][:indexCounts[i]] {
			indices[j] = vertices[uint32(meshlet.vertex_offset)+uint32(vertex)]
		}
		indices = indices[indexCounts[i]:]
	}
	return indexCounts
}
