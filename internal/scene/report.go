package scene

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
)

// DiagnosticKind is the category of a Diagnostic, as shown to the user.
type DiagnosticKind string

// The diagnostic kinds.
const (
	Repair           DiagnosticKind = "repair"
	MissingFile      DiagnosticKind = "missing file"
	IgnoredExtension DiagnosticKind = "ignored extension"
	Violation        DiagnosticKind = "violation"
	InvalidData      DiagnosticKind = "damage" // part of the file could not be decoded, and was dropped
	Degenerate       DiagnosticKind = "degenerate triangles"
	EmptyScene       DiagnosticKind = "empty scene"
	OversizedTexture DiagnosticKind = "oversized texture"
	OverBudget       DiagnosticKind = "over budget"

	// Results of the mesh analysis.
	OpenMesh     DiagnosticKind = "open mesh"
	NonManifold  DiagnosticKind = "non-manifold mesh"
	FlippedFaces DiagnosticKind = "flipped faces"
)

// IsMeshDefect reports whether the kind is a result of the mesh analysis.
func (k DiagnosticKind) IsMeshDefect() bool {
	return k == OpenMesh || k == NonManifold || k == FlippedFaces
}

// Diagnostic is a non-fatal defect in a file.
type Diagnostic struct {
	Kind DiagnosticKind `json:"kind"`
	// Location is a JSON pointer such as /meshes/2/primitives/0, a text position such as "line 12", or empty.
	// A pointer into /nodes, /meshes, /materials, /images, /skins or /cameras uses the indices of the Model.
	Location string `json:"where,omitempty"`
	Message  string `json:"message"`
}

func (d Diagnostic) String() string {
	if d.Location == "" {
		return d.Message
	}
	return d.Location + ": " + d.Message
}

// maxDiagnosticCount limits memory use and terminal output when a file repeats a defect at many locations.
const maxDiagnosticCount = 1000

// Report collects diagnostics. It is safe for concurrent use, and its zero value is an empty report.
type Report struct {
	mutex       sync.Mutex
	diagnostics map[Diagnostic]bool
	isTruncated bool
}

// Add records a diagnostic. Duplicates are ignored, and diagnostics beyond maxDiagnosticCount are dropped.
func (r *Report) Add(kind DiagnosticKind, location, message string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.diagnostics == nil {
		r.diagnostics = map[Diagnostic]bool{}
	}
	if diagnostic := (Diagnostic{kind, location, message}); len(r.diagnostics) < maxDiagnosticCount {
		r.diagnostics[diagnostic] = true
	} else if !r.diagnostics[diagnostic] {
		r.isTruncated = true
	}
}

// ListDiagnostics returns the diagnostics sorted by kind, location and message, so the order is independent of goroutine
// scheduling. If Add dropped any, a final entry reports the truncation.
func (r *Report) ListDiagnostics() []Diagnostic {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	diagnostics := make([]Diagnostic, 0, len(r.diagnostics)+1)
	for diagnostic := range r.diagnostics {
		diagnostics = append(diagnostics, diagnostic)
	}
	slices.SortFunc(diagnostics, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Location, b.Location), cmp.Compare(a.Message, b.Message))
	})
	if r.isTruncated {
		diagnostics = append(diagnostics, Diagnostic{Kind: Violation, Message: fmt.Sprintf("diagnostic list truncated to %d entries", maxDiagnosticCount)})
	}
	return diagnostics
}

// AddLoadError records that the mesh or image at location was dropped because of err.
func (r *Report) AddLoadError(location string, err error) {
	kind := InvalidData
	if errors.Is(err, fs.ErrNotExist) {
		kind = MissingFile
	}
	r.Add(kind, location, err.Error())
}
