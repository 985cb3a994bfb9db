package workspace

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/scene/animation"
	"orbitviewer/internal/scene/measure"
	"orbitviewer/internal/scene/raycast"
)

// sectionKey contains the inputs of a cross-section computation, and is the key of sectionCache.
type sectionKey struct {
	pose        *animation.Pose
	poseVersion uint64
	plane       measure.Plane
}

// sectionCache stores the last cross-section of a document. isPending is set while a task is running, and remains set after a
// task has failed, so that the task is not restarted, and its error reported again, on every frame.
type sectionCache struct {
	key       sectionKey
	section   measure.Section
	isPending bool
}

// GetSectionPlane returns the clipping plane of the cross-section. It clips each point p with p·normal > offset. If the section
// plane is disabled, normal is zero.
func (w *Workspace) GetSectionPlane() (normal mgl64.Vec3, offset float64) {
	render, bounds := w.GetRenderSettings(), w.GetBounds()
	return render.GetSectionPlane(bounds.Min, bounds.Max)
}

// GetSectionAxis returns the direction along which the section-position option is measured: the plane's unit normal, negated if
// its component with the largest magnitude is negative. Negating the section-normal option therefore does not move a plane that
// section-position defines.
func (w *Workspace) GetSectionAxis() mgl64.Vec3 {
	axis, largest := w.settings.Render.SectionNormal.Normalize(), 0.0
	for _, component := range axis {
		if math.Abs(component) > math.Abs(largest) {
			largest = component
		}
	}
	return axis.Mul(math.Copysign(1, largest))
}

// GetSectionPosition returns the plane's coordinate along GetSectionAxis, in model units.
func (w *Workspace) GetSectionPosition() float64 {
	normal, offset := w.GetSectionPlane()
	return offset * normal.Dot(w.GetSectionAxis())
}

// applySectionPosition computes render.SectionOffset from the section-position option, if that option is set.
func (w *Workspace) applySectionPosition(render *settings.Settings) {
	if !w.settings.SectionPosition.IsSet {
		return
	}
	bounds, normal := w.GetBounds(), render.SectionNormal.Normalize()
	planeOffset := w.settings.SectionPosition.Value.ToModelUnits(w.GetFormatter().MetresPerUnit) * normal.Dot(w.GetSectionAxis())
	if halfExtent := bounds.GetSize().Dot(mgl64.Vec3{mgl64.Abs(normal[0]), mgl64.Abs(normal[1]), mgl64.Abs(normal[2])}) / 2; halfExtent > 0 {
		render.SectionOffset = mgl64.Clamp((planeOffset-bounds.GetCenter().Dot(normal))/halfExtent, -maxSectionOffset, maxSectionOffset)
	}
}

// maxSectionOffset limits the offset of a plane far outside the model, so that it does not overflow float32.
const maxSectionOffset = 1e6

// GetSection returns the cross-section of the primary document's visible nodes. It blocks if waitForResult is set or the host
// is not real-time. Otherwise a background task computes the section, and isReady is false until that task finishes. No task
// starts while IsAnimating is true.
func (w *Workspace) GetSection(waitForResult bool) (section measure.Section, isReady bool) {
	d := w.GetPrimary()
	normal, offset := w.GetSectionPlane()
	if d == nil || normal == (mgl64.Vec3{}) {
		return section, false
	}
	cache, key := &d.sectionCache, sectionKey{d.Pose, d.Pose.Version, measure.Plane{Normal: normal, Offset: offset}}
	switch {
	case cache.key == key:
	case waitForResult || !w.host.IsRealTime():
		if raycaster := w.GetRaycaster(d, true); raycaster != nil {
			cache.key, cache.section = key, measure.ComputeSection(listIntersectingSurfaces(raycaster, key), key.plane)
		}
	case !cache.isPending && !w.IsAnimating():
		w.startSectionTask(d, key)
	}
	return cache.section, cache.key == key
}

// startSectionTask starts a task that computes the cross-section for the given key. If the BVH is not built yet, the task only
// waits for the BVH, and a later call of GetSection starts the computation.
func (w *Workspace) startSectionTask(d *Document, key sectionKey) {
	cache, raycaster := &d.sectionCache, d.ensureRaycaster()
	if cache.isPending = true; !raycaster.IsReady() {
		w.host.RunTask(func() func() {
			_ = raycaster.Wait() // GetRaycaster reports the error
			return func() {
				if d.slot.active == d { // closing a document cancels its BVH build, which is not an error
					cache.isPending = w.GetRaycaster(d, true) == nil
				}
			}
		})
		return
	}
	surfaces := listIntersectingSurfaces(raycaster, key)
	w.host.RunTask(func() func() {
		var section measure.Section
		err := parallel.CatchPanic(func() error {
			section = measure.ComputeSection(surfaces, key.plane)
			return nil
		})
		return func() {
			if w.Messages.ReportError(err); err == nil {
				*cache = sectionCache{key: key, section: section}
			}
		}
	})
}

func listIntersectingSurfaces(raycaster *raycast.Raycaster, key sectionKey) (surfaces []raycast.Surface) {
	raycaster.VisitSurfaces(key.pose, key.plane.IntersectsBox, func(surface raycast.Surface) { surfaces = append(surfaces, surface) })
	return surfaces
}
