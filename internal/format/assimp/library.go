package assimp

/*
#cgo pkg-config: assimp
#include <stdlib.h>
#include <assimp/cimport.h>
#include <assimp/version.h>
#include "library.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// Aliases of Assimp's types. An aiScene is never freed, because the process exits after one import.
type (
	aiScene     = C.struct_aiScene
	aiNode      = C.struct_aiNode
	aiMesh      = C.struct_aiMesh
	aiMaterial  = C.struct_aiMaterial
	aiAnimation = C.struct_aiAnimation
	aiCamera    = C.struct_aiCamera
	aiLight     = C.struct_aiLight
)

// The pointer conversions in this package require an Assimp build with single precision, which is the default.
var _ [4]byte = [unsafe.Sizeof(C.ai_real(0))]byte{}

// importScene imports data with Assimp, without post-processing. Each Assimp warning about missing content becomes a
// diagnostic in report.
func importScene(format Format, data []byte, report *scene.Report) (*aiScene, error) {
	name := C.CString("model." + map[Format]string{FBX: "fbx", COLLADA: "dae", ThreeDS: "3ds"}[format])
	defer C.free(unsafe.Pointer(name))
	warnings := new(C.Warnings)
	imported := C.importScene(name, (*C.char)(unsafe.Pointer(unsafe.SliceData(data))), C.size_t(len(data)), warnings)
	if imported == nil || imported.mRootNode == nil {
		return nil, translateError(format, C.GoString(C.aiGetErrorString()))
	}
	for line := range strings.Lines(C.GoStringN(&warnings.text[0], C.int(warnings.length))) {
		for _, phrase := range []string{"ignoring unrecognized geometry", "failed to convert", "Unable to find geometry", "Unable to resolve reference", "3DS: Vertex index overflow"} {
			if i := strings.Index(line, phrase); i >= 0 {
				report.Add(scene.InvalidData, "", "Assimp: "+toSingleLine(line[i:]))
			}
		}
	}
	return imported, nil
}

func translateError(format Format, message string) error {
	switch {
	case strings.Contains(message, "old format version"):
		return errors.New("FBX versions before 7.1 (2011) are not supported; export the file again, or upgrade it with Autodesk's FBX Converter")
	case strings.Contains(message, "bad_alloc"):
		message = "an allocation failed; the file is corrupt or too large"
	}
	return fmt.Errorf("%s file rejected by Assimp: %s", format, toSingleLine(message))
}

func toSingleLine(message string) string {
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(source.DecodeName(message)), " "))
}

func isVersionAtLeast(major, minor uint) bool {
	actualMajor := uint(C.aiGetVersionMajor())
	return actualMajor > major || actualMajor == major && uint(C.aiGetVersionMinor()) >= minor
}

// toSlice returns a slice that aliases count elements at first, or nil for a null pointer.
func toSlice[T any](first *T, count C.uint) []T {
	if first == nil {
		return nil
	}
	return unsafe.Slice(first, count)
}

func toVectors(first *C.struct_aiVector3D, count C.uint) []mgl32.Vec3 {
	return toSlice((*mgl32.Vec3)(unsafe.Pointer(first)), count)
}

func toVector(v C.struct_aiVector3D) mgl64.Vec3 {
	return mgl64.Vec3{float64(v.x), float64(v.y), float64(v.z)}
}

// toRawString returns the bytes of s, in the file's encoding.
func toRawString(s *C.struct_aiString) string {
	return C.GoStringN(&s.data[0], C.int(min(int(s.length), len(s.data))))
}

func toString(s *C.struct_aiString) string { return source.DecodeName(toRawString(s)) }

// toMatrix converts the row-major m to a column-major matrix. It replaces the last row with (0, 0, 0, 1).
func toMatrix(m *C.struct_aiMatrix4x4) mgl64.Mat4 {
	matrix := mgl64.Ident4()
	for i, value := range (*[16]float32)(unsafe.Pointer(m))[:12] {
		matrix.Set(i/4, i%4, float64(value))
	}
	return matrix
}

// readMetadata returns the numeric entries and the text entries of the scene's metadata.
func readMetadata(s *aiScene) (numbers map[string]float64, texts map[string]string) {
	numbers, texts = map[string]float64{}, map[string]string{}
	if s.mMetaData == nil {
		return numbers, texts
	}
	keys := toSlice(s.mMetaData.mKeys, s.mMetaData.mNumProperties)
	for i, entry := range toSlice(s.mMetaData.mValues, s.mMetaData.mNumProperties) {
		switch key := toString(&keys[i]); entry.mType {
		case C.AI_INT32:
			numbers[key] = float64(*(*int32)(entry.mData))
		case C.AI_FLOAT:
			numbers[key] = float64(*(*float32)(entry.mData))
		case C.AI_DOUBLE:
			numbers[key] = *(*float64)(entry.mData)
		case C.AI_AISTRING:
			texts[key] = toString((*C.struct_aiString)(entry.mData))
		}
	}
	return numbers, texts
}

// toFinite converts value to float32. It returns 0 for NaN and for values outside the range of float32.
func toFinite(value float64) float32 {
	if math.Abs(value) <= math.MaxFloat32 {
		return float32(value)
	}
	return 0
}
