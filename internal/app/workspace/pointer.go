package workspace

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/scene/raycast"
)

// IsComparing reports whether two documents are shown.
func (w *Workspace) IsComparing() bool { return w.GetPrimary() != nil && w.GetSecondary() != nil }

func (w *Workspace) isSideBySide() bool {
	return w.IsComparing() && w.settings.Render.Comparison == settings.SideBySide
}

// HandleEvent passes an input event in window coordinates to the camera controller, and reports whether the controller consumed
// the event.
func (w *Workspace) HandleEvent(event input.Event) (isConsumed bool) {
	if event = w.mapEventToView(event); w.host.IsRealTime() {
		isConsumed = w.controller.HandleEventAt(event, w.host.GetTime())
	} else {
		isConsumed = w.controller.HandleEvent(event)
	}
	if isConsumed && w.controller.IsMoving() {
		w.detachFileCamera()
	}
	return isConsumed
}

// mapEventToView sets hoveredSlot to the document (primary or secondary) under the pointer, and makes event.X relative to the
// window region that displays that document. During a drag, hoveredSlot does not change.
func (w *Workspace) mapEventToView(event input.Event) input.Event {
	if event.Kind == input.Move || event.Kind == input.TouchStart || event.Kind == input.TouchMove {
		if !w.controller.IsDragging() {
			w.hoveredSlot = w.findSlotAt(event.X)
		}
		event.X -= w.getRegionOffset(w.hoveredSlot)
	}
	return event
}

func (w *Workspace) findSlotAt(x float64) int {
	render := &w.settings.Render
	isRightOfWipe := w.IsComparing() && render.Comparison == settings.Wipe && x >= render.WipePosition*w.camera.Width
	if isRightOfWipe || w.isSideBySide() && x >= w.camera.Width {
		return secondarySlot
	}
	return primarySlot
}

// getRegionOffset returns the x coordinate, in window pixels, of the left edge of the region that displays a slot's document.
func (w *Workspace) getRegionOffset(slot int) float64 {
	if slot == secondarySlot && w.isSideBySide() {
		return w.camera.Width
	}
	return 0
}

// GetHoveredDocument returns the document under the cursor, or nil.
func (w *Workspace) GetHoveredDocument() *Document { return w.slots[w.hoveredSlot].active }

// GetDocumentAt returns the document shown at the window coordinate x, or nil.
func (w *Workspace) GetDocumentAt(x float64) *Document { return w.slots[w.findSlotAt(x)].active }

// Pick returns the document that is shown at a window position, and the ray hit at that position.
func (w *Workspace) Pick(x, y float64) (d *Document, hit raycast.Hit, found bool) {
	slot := w.findSlotAt(x)
	d = w.slots[slot].active
	hit, found = w.CastRay(d, w.camera.GetRay(x-w.getRegionOffset(slot), y), true)
	return d, hit, found
}

// GetRaycaster returns the raycaster of d. It returns nil if the BVH is incomplete and waitForBVH is false. If the BVH build
// has failed, it reports the error and returns nil.
func (w *Workspace) GetRaycaster(d *Document, waitForBVH bool) *raycast.Raycaster {
	raycaster := d.ensureRaycaster()
	if !waitForBVH && !raycaster.IsDone() {
		return nil
	}
	if err := raycaster.Wait(); err != nil {
		w.Messages.ReportError(fmt.Errorf("%s: picking is unavailable: %w", d.Model.Path, err))
		return nil
	}
	return raycaster
}

// CastRay returns the nearest visible surface of d along the ray. If waitForBVH is false, it returns no hit until the BVH is
// built. In X-ray mode, a selected node takes precedence over the translucent nodes that occlude it.
func (w *Workspace) CastRay(d *Document, ray camera.Ray, waitForBVH bool) (raycast.Hit, bool) {
	if d == nil {
		return raycast.Hit{}, false
	}
	raycaster := w.GetRaycaster(d, waitForBVH)
	if raycaster == nil {
		return raycast.Hit{}, false
	}
	filter := raycast.NewDefaultFilter()
	switch w.settings.Render.Culling {
	case settings.CullAlways:
		filter.Culling = raycast.CullAlways
	case settings.CullNever:
		filter.Culling = raycast.CullNever
	}
	filter.Variant, filter.NoSectionCap = d.Variant, w.settings.Render.View == settings.Wireframe
	filter.IgnoresAlphaMask, filter.IgnoresAlphaBlend = !w.settings.Render.View.HasAlphaMask(), !w.settings.Render.View.HasAlphaBlend()
	filter.SectionNormal, filter.SectionOffset = w.GetSectionPlane()
	if w.settings.Render.XRay {
		filter.Nodes = d.SelectedNodes
	}
	hit, outcome := raycaster.Cast(d.Pose, ray, filter)
	if outcome == raycast.Missed && filter.Nodes != nil {
		filter.Nodes = nil
		hit, outcome = raycaster.Cast(d.Pose, ray, filter)
	}
	return hit, outcome == raycast.Found
}

func (w *Workspace) findSurfacePoint(ray camera.Ray) (mgl64.Vec3, bool) {
	hit, found := w.CastRay(w.GetHoveredDocument(), ray, !w.host.IsRealTime())
	return hit.Point, found
}
