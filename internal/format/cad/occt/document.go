// Package occt binds the STEP and IGES readers, the shape healing and the mesher of Open CASCADE. Lengths are in
// millimetres. Open CASCADE 7.8 renamed its libraries, so that version and later ones need the build tag occt78.
package occt

/*
#cgo CXXFLAGS: -std=c++17 -isystem /usr/local/include/opencascade -isystem /usr/include/opencascade -Wno-deprecated-declarations
#cgo darwin CXXFLAGS: -isystem /opt/homebrew/include/opencascade
#cgo darwin LDFLAGS: -L/opt/homebrew/lib
#cgo LDFLAGS: -lTKXSBase -lTKMesh -lTKShHealing -lTKTopAlgo -lTKBRep -lTKGeomBase -lTKG3d -lTKG2d -lTKMath -lTKernel
#include <stdlib.h>
#include "bridge.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/cad/part21"
)

// ShapeID identifies a shape of a Document. It is 0 for none.
type ShapeID int32

// Kind is the topological type of a shape.
type Kind uint8

// The kinds. Every kind but Group is a body, which can be tessellated.
const (
	Group Kind = C.OcctGroup
	Solid Kind = C.OcctSolid
	Shell Kind = C.OcctShell
	Face  Kind = C.OcctFace
	Curve Kind = C.OcctCurve
)

// Occurrence is an instance of a shape in a group.
type Occurrence struct {
	Parent    ShapeID // 0 for a root
	Shape     ShapeID
	Located   ShapeID // identifies the pair of Shape and Matrix; it equals Shape if there is no transform
	Kind      Kind
	FaceCount int // 0 for a group
	Matrix    mgl64.Mat4
}

// Role is the meaning of an Annotation.
type Role uint8

// The roles.
const (
	BodyName     Role = C.OcctBodyName
	ProductName  Role = C.OcctProductName
	InstanceName Role = C.OcctInstanceName
	SurfaceColor Role = C.OcctSurfaceColor
	CurveColor   Role = C.OcctCurveColor
	Hidden       Role = C.OcctHidden
	Reference    Role = C.OcctReference // a candidate path of the file that contains the shape
)

// Target identifies the subject of an Annotation. Located is either the ID of a shape, or the Occurrence.Located of the
// matching occurrences. If Parent is not 0, only the occurrences in that group match.
type Target struct{ Parent, Located ShapeID }

// Annotation is an attribute of a shape or an occurrence. It takes precedence over earlier annotations with the same
// Target and Role, except that references accumulate.
type Annotation struct {
	Target Target
	Role   Role
	Text   string     // not necessarily UTF-8
	Color  [4]float64 // sRGB and alpha
}

// Document contains the shapes of one file. Its memory is released only when the process exits.
type Document struct {
	Occurrences  []Occurrence // the edges from Parent to Shape form an acyclic graph
	Annotations  []Annotation
	FailureCount int // the number of entities that could not be converted
	FirstFailure string

	handle *C.OcctDocument
}

// Progress reports the progress of one call: the call increments Counter, by at most Weight in total.
type Progress struct {
	Counter *atomic.Int64
	Weight  int64
}

func (p Progress) toC() C.OcctProgress {
	return C.OcctProgress{counter: (*C.int64_t)(unsafe.Pointer(p.Counter)), weight: C.int64_t(p.Weight)}
}

// readerMutex guards the readers' process-wide state, such as the current unit.
var readerMutex sync.Mutex

// ReadSTEP converts a parsed STEP file to a Document. It does not follow external references. It overwrites the
// delimiters in file.Text.
func ReadSTEP(file *part21.File, progress Progress) (*Document, error) {
	text := (*C.char)(unsafe.Pointer(unsafe.SliceData(file.Text)))
	return readDocument(func(handle *C.OcctDocument) C.bool {
		return C.occtReadSTEP(text, toArray(file.Records), toArray(file.Parameters), C.int32_t(file.HeaderRecordCount), progress.toC(), handle)
	})
}

// ReadIGES parses the text of an IGES file. It omits blanked (invisible) entities.
func ReadIGES(data []byte, progress Progress) (*Document, error) {
	path, removeFile, err := writeTemporaryFile(data) // Open CASCADE's IGES reader accepts only a path
	if err != nil {
		return nil, fmt.Errorf("writing a temporary file: %w", err)
	}
	defer removeFile()
	cPath := C.CString(path)
	defer C.free(unsafe.Pointer(cPath))
	return readDocument(func(handle *C.OcctDocument) C.bool { return C.occtReadIGES(cPath, progress.toC(), handle) })
}

func readDocument(read func(*C.OcctDocument) C.bool) (*Document, error) {
	readerMutex.Lock()
	defer readerMutex.Unlock()
	handle := new(C.OcctDocument)
	isRead := read(handle)
	message := strings.ToValidUTF8(strings.Join(strings.Fields(C.GoString(&handle.message[0])), " "), "\ufffd")
	if !isRead {
		return nil, errors.New(message)
	}
	d := &Document{FailureCount: int(handle.failureCount), FirstFailure: message, handle: handle}
	for _, o := range toSlice[C.OcctOccurrence](handle.occurrences) {
		d.Occurrences = append(d.Occurrences, Occurrence{
			Parent: ShapeID(o.parent), Shape: ShapeID(o.shape), Located: ShapeID(o.located), Kind: Kind(o.kind),
			FaceCount: int(o.faceCount), Matrix: *(*mgl64.Mat4)(unsafe.Pointer(&o.matrix)),
		})
	}
	for _, a := range toSlice[C.OcctAnnotation](handle.annotations) {
		d.Annotations = append(d.Annotations, Annotation{
			Target: Target{ShapeID(a.parent), ShapeID(a.located)}, Role: Role(a.role),
			Text: C.GoString(a.text), Color: *(*[4]float64)(unsafe.Pointer(&a.color)),
		})
	}
	return d, nil
}

func toArray[T any](items []T) C.OcctArray {
	return C.OcctArray{data: unsafe.Pointer(unsafe.SliceData(items)), count: C.size_t(len(items))}
}

func toSlice[T any](array C.OcctArray) []T { return unsafe.Slice((*T)(array.data), array.count) }
