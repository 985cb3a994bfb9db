package tool

import (
	"fmt"
	"iter"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/config"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/measure"
	"orbitviewer/internal/scene/raycast"
)

// The maximum distances, in pixels, from the cursor to a feature: a point, edge, circle or face that can be measured.
const (
	snapRadius   = 8  // to a vertex, or to the centre of a measured circle
	searchRadius = 64 // to an edge or a circle
)

type pickedFeature struct {
	workspace.AttachedFeature
	outline [][2]mgl64.Vec3 // the boundary segments of a face, relative to the feature's point
}

func getFeatureName(kind config.MeasureMode) string {
	if kind == config.MeasureRadius {
		return "circle or cylinder"
	}
	return string(kind)
}

// recognizeFeature returns the edge, circle, face or point at the given surface location, depending on the measure mode in
// kind. maxDistance, in model units, limits the search for an edge or a circle.
func (m *Measure) recognizeFeature(d *workspace.Document, kind config.MeasureMode, location measure.Location, maxDistance float64, viewPoint mgl64.Vec3) (picked pickedFeature, found bool) {
	feature, found := measure.Feature{Point: location.Point}, true
	switch kind {
	case config.MeasureEdge:
		feature, found = location.FindEdge(maxDistance)
	case config.MeasureRadius:
		feature, found = location.FindCircle(maxDistance, viewPoint)
	case config.MeasureFace:
		feature, picked.outline = location.FindFace()
		for i, segment := range picked.outline {
			picked.outline[i] = [2]mgl64.Vec3{segment[0].Sub(feature.Point), segment[1].Sub(feature.Point)}
		}
	}
	picked.AttachedFeature = m.Workspace.AttachFeature(d, location.Node, feature)
	return picked, found
}

func (m *Measure) findFeatureNearPoint(kind config.MeasureMode, point mgl64.Vec3) (pickedFeature, error) {
	d := m.Workspace.GetPrimary()
	if d == nil {
		return pickedFeature{}, workspace.ErrNoModel
	}
	if raycaster := m.Workspace.GetRaycaster(d, true); raycaster != nil {
		if location, found := measure.FindNearestLocation(raycaster, d.Pose, point); found {
			if feature, found := m.recognizeFeature(d, kind, location, math.Inf(1), point); found {
				return feature, nil
			}
			return pickedFeature{}, fmt.Errorf("%s: the surface nearest to %s has no %s", d.Model.Path, config.FormatVector(point), getFeatureName(kind))
		}
	}
	return pickedFeature{}, fmt.Errorf("%s: no triangle is visible", d.Model.Path)
}

// iterateHits yields the ray hit at pixel (x, y), and then the hits on concentric rings around that pixel, up to a radius of
// maxRadius pixels. Each hit is paired with its ring's radius. The rings are needed because a click on a silhouette edge or
// inside a hole can miss the intended surface.
func (m *Measure) iterateHits(d *workspace.Document, x, y, maxRadius float64) iter.Seq2[float64, raycast.Hit] {
	const ringRayCount = 16
	camera := m.Workspace.GetCamera()
	return func(yield func(float64, raycast.Hit) bool) {
		for radius, rayCount := 0.0, 1; radius <= maxRadius; radius, rayCount = radius+snapRadius, ringRayCount {
			for i := range rayCount {
				sin, cos := math.Sincos(2 * math.Pi * float64(i) / ringRayCount)
				if hit, found := m.Workspace.CastRay(d, camera.GetRay(x+radius*cos, y+radius*sin), true); found && !yield(radius, hit) {
					return
				}
			}
		}
	}
}

func (m *Measure) findFeatureAtPixel(d *workspace.Document, kind config.MeasureMode, x, y float64) (pickedFeature, bool) {
	const maxAttemptCount = 3 // limits latency: each recognizeFeature call can traverse thousands of triangles
	var maxRadius float64
	switch kind {
	case config.MeasureFace:
	case config.MeasureEdge:
		maxRadius = snapRadius
	case config.MeasureRadius:
		maxRadius = searchRadius
	default:
		return m.snapToPoint(d, x, y)
	}
	camera, attemptCount := m.Workspace.GetCamera(), 0
	for _, hit := range m.iterateHits(d, x, y, maxRadius) {
		if hit.IsSectionCap && kind == config.MeasureFace {
			return pickedFeature{Point: hit.Point, Normal: hit.Normal}, true
		}
		if hit.IsSectionCap || hit.Primitive.Topology != scene.Triangles {
			continue
		}
		location := measure.Location{Surface: &hit.Surface, Triangle: hit.Element, Point: hit.Point}
		feature, found := m.recognizeFeature(d, kind, location, searchRadius*camera.GetPixelSize(camera.GetDepth(hit.Point)), camera.Eye)
		if attemptCount++; found || attemptCount == maxAttemptCount {
			return feature, found
		}
	}
	return pickedFeature{}, false
}

// snapToPoint picks a point for pixel (x, y). In descending order of priority, the result is the nearest centre of a measured
// circle within snapRadius, the nearest vertex within snapRadius, or the surface point at the pixel.
func (m *Measure) snapToPoint(d *workspace.Document, x, y float64) (picked pickedFeature, found bool) {
	w, camera, minDistance := m.Workspace, m.Workspace.GetCamera(), float64(snapRadius)
	trySnapCandidate := func(point mgl64.Vec3) bool {
		pointX, pointY, isInFront := camera.Project(point)
		distance := math.Hypot(pointX-x, pointY-y)
		isNearest := isInFront && distance < minDistance
		if isNearest {
			found, minDistance = true, distance
		}
		return isNearest
	}
	measurements, _ := w.ListMeasurements()
	for _, measurement := range measurements {
		if circle := measurement.Features[0]; measurement.Kind == config.MeasureRadius && trySnapCandidate(circle.Point.Add(w.GetFeatureOffset(&circle))) {
			picked.AttachedFeature, picked.Feature = circle, measure.Feature{Point: circle.Point}
		}
	}
	if found {
		return picked, true
	}
	sectionNormal, sectionOffset := w.GetSectionPlane()
	for radius, hit := range m.iterateHits(d, x, y, snapRadius) {
		if hit.NearestVertex.Dot(sectionNormal) <= sectionOffset && !hit.IsSectionCap && trySnapCandidate(hit.NearestVertex) {
			picked.AttachedFeature = w.AttachFeature(d, hit.Node, measure.Feature{Point: hit.NearestVertex})
		} else if radius == 0 {
			picked.AttachedFeature, found = w.AttachFeature(d, hit.Node, measure.Feature{Point: hit.Point}), true
		}
	}
	return picked, found
}
