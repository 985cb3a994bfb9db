package workspace

import (
	"errors"
	"path/filepath"
	"time"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/platform/watch"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
	"orbitviewer/internal/scene/raycast"
)

// ErrNoModel is the error of an operation that requires a primary document when none is open.
var ErrNoModel = errors.New("no model is open")

// Document contains a model and its viewing state. It exists from the start of the load until it is closed. Other packages must
// not modify it.
type Document struct {
	Input          loader.Input
	NamePrefix     string // the parent directories that distinguish the file from others with the same name
	Phase          loader.Phase
	PhaseTimes     [loader.LODsBuilt + 1]time.Duration // measured from the start of the load
	ActivationTime time.Duration                       // from the start of the load until the document was first shown

	// These fields are valid once Phase is at least loader.Opened.
	Model         *scene.Model
	ItemNames     analysis.ItemNames
	Pose          *animation.Pose
	SelectedNodes *scene.NodeSet
	Selection     int       // the index of the most recently selected node, or scene.None
	Bounds        scene.Box // the box that the camera frames; excludes distant outliers, and includes exploded-view offsets
	FullBounds    scene.Box // includes outliers, but no exploded-view offsets; computed at activation and after a scene change
	ActiveItems
	Summary *analysis.Summary // nil until updateSummary has built it

	analyses

	job              *loader.Job
	slot             *documentSlot
	reason           loadReason
	absolutePaths    []string // the paths in Input, made absolute when the load started
	startTime        time.Time
	snapshot         watch.Snapshot     // the file metadata recorded before the load, to detect later changes
	loadErrors       []scene.Diagnostic // the diagnostics of the meshes and textures that failed to load
	nodeKeys         nodeKeyTable       // built on first use
	visibility       visibilityHistory
	editedWeights    map[morphTarget]float32
	unexplodedBounds scene.Box            // Bounds without exploded-view offsets
	explosion        *animation.Explosion // created on first use
	sectionCache     sectionCache
	savedViewNames   savedViewNames
	raycaster        *raycast.Raycaster // created on first use
}

// documentSlot contains the document that is shown (active) and the document that is loading to replace it (pending).
type documentSlot struct {
	active, pending *Document

	// The input that live reload watches, and the recorded metadata of its files. Normally these fields refer to the active
	// document. After a failed reload, or a failed load with no active document, they refer to the document whose load failed.
	watchedInput         loader.Input
	watchedAbsolutePaths []string
	snapshot             watch.Snapshot
}

// GetProgress returns the progress of the load as a fraction from 0 to 1.
func (d *Document) GetProgress() float64 { return d.job.GetProgress() }

// GetName returns NamePrefix followed by the file's base name.
func (d *Document) GetName() string { return d.NamePrefix + filepath.Base(d.Model.Path) }

// IsPending reports whether the document is loading and not shown yet.
func (d *Document) IsPending() bool { return d == d.slot.pending }

// ReserveImageMemory reserves byteCount bytes of the memory limit for decoding an image, until the returned function is called.
func (d *Document) ReserveImageMemory(imageIndex int, byteCount int64) (release func(), err error) {
	return d.job.ReserveImageMemory(imageIndex, byteCount)
}

// IsRaycasterReady reports whether a ray can be cast without waiting. It starts the BVH build if necessary.
func (d *Document) IsRaycasterReady() bool { return d.ensureRaycaster().IsDone() }

// ensureRaycaster returns the raycaster, and creates it on first use. The document's geometry must be loaded.
func (d *Document) ensureRaycaster() *raycast.Raycaster {
	if d.raycaster == nil {
		d.raycaster = raycast.New(d.job.GetContext(), d.Model, func(imageIndex int) *scene.AlphaMap { return d.job.DecodeAlphaMap(d.Model, imageIndex) })
	}
	return d.raycaster
}

// ListReferences returns every file that the model refers to, including images that no material uses.
func (d *Document) ListReferences() loader.References { return d.job.ListReferences() }

func (d *Document) recordPhase(event loader.Event) {
	if event.Phase == loader.Opened {
		d.Model, d.ItemNames, d.Pose = event.Model, analysis.ListItemNames(event.Model), animation.NewPose(event.Model)
		d.Selection, d.Variant, d.CameraNode = scene.None, scene.None, scene.None
	}
	if event.Phase > d.Phase {
		d.Phase, d.PhaseTimes[event.Phase] = event.Phase, time.Since(d.startTime)
	}
}

// GetPrimary returns the active document of the primary slot, or nil.
func (w *Workspace) GetPrimary() *Document { return w.slots[primarySlot].active }

// GetSecondary returns the document that the primary one is compared with, or nil.
func (w *Workspace) GetSecondary() *Document { return w.slots[secondarySlot].active }

// VisitDocuments yields the active document of each slot that has one.
func (w *Workspace) VisitDocuments(yield func(*Document) bool) {
	for i := range w.slots {
		if d := w.slots[i].active; d != nil && !yield(d) {
			return
		}
	}
}

// GetBounds returns the union of the active documents' bounds.
func (w *Workspace) GetBounds() scene.Box {
	bounds := scene.NewEmptyBox()
	for d := range w.VisitDocuments {
		bounds = bounds.Union(d.Bounds)
	}
	return bounds
}

// HasEmptySlot reports whether a slot in use has neither an active nor a pending document. The secondary slot is in use only if
// the compare option is set.
func (w *Workspace) HasEmptySlot() bool {
	isEmpty := func(slot *documentSlot) bool { return slot.active == nil && slot.pending == nil }
	return isEmpty(&w.slots[primarySlot]) || w.settings.Compare && isEmpty(&w.slots[secondarySlot])
}

// Close closes every document, including a preloaded one.
func (w *Workspace) Close() {
	w.discardPreload()
	for i := range w.slots {
		w.closeDocument(w.slots[i].pending)
		w.closeDocument(w.slots[i].active)
	}
}

// closeDocument removes d from its slot and releases its resources. It does nothing if d is nil.
func (w *Workspace) closeDocument(d *Document) {
	if d == nil {
		return
	}
	if d.slot.active == d {
		d.slot.active = nil
		w.updateEyeDomeDefault()
	} else {
		d.slot.pending = nil
	}
	d.job.Close()
	w.view.HandleDocumentClose(d)
}
