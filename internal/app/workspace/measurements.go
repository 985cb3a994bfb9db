package workspace

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/config"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
	"orbitviewer/internal/scene/measure"
)

// MaxMeasurementCount limits the number of measurements, and therefore the number of labels laid out per frame.
const MaxMeasurementCount = 100

// Measurement contains the geometric features (points, planes, edges or circles) of one measurement. An incomplete measurement
// has fewer features than its Kind requires. A Measurement is immutable.
type Measurement struct {
	Kind     config.MeasureMode `json:"kind"`
	Features []AttachedFeature  `json:"features"`
	// IsOutdated is set if a reload has changed the geometry of a measured node.
	IsOutdated bool `json:"outdated,omitzero"`
}

// AttachedFeature is a feature and the node that it belongs to. Its coordinates exclude the node's exploded-view offset.
type AttachedFeature struct {
	measure.Feature
	Node        *NameKey `json:"node,omitzero"` // nil for a point that belongs to no node
	IsSecondary bool     `json:"secondary,omitzero"`
}

// ListMeasurements returns the measurements, oldest first, and a version number that changes whenever they are replaced. The
// caller must not modify the result, but may append to it.
func (w *Workspace) ListMeasurements() (measurements []Measurement, version uint64) {
	return slices.Clip(w.measurements), w.measurementVersion
}

// SetMeasurements replaces the measurements, and takes ownership of the slice.
func (w *Workspace) SetMeasurements(measurements []Measurement) {
	w.measurements = measurements
	w.measurementVersion++
}

// AttachFeature attaches a feature to a node of d. The feature's coordinates must be its displayed position; the result has the
// node's exploded-view offset subtracted.
func (w *Workspace) AttachFeature(d *Document, node int, feature measure.Feature) AttachedFeature {
	return AttachedFeature{feature.Translate(d.GetExplosionOffset(node).Mul(-1)), new(d.GetNodeKey(node)), d != w.GetPrimary()}
}

// GetFeatureOffset returns the translation that the explode option applies to the feature.
func (w *Workspace) GetFeatureOffset(feature *AttachedFeature) mgl64.Vec3 {
	d := w.GetPrimary()
	if feature.IsSecondary {
		d = w.GetSecondary()
	}
	if d == nil || feature.Node == nil {
		return mgl64.Vec3{}
	}
	return d.GetExplosionOffset(d.FindNode(*feature.Node))
}

func validateMeasurements(measurements []Measurement) error {
	if len(measurements) > MaxMeasurementCount {
		return fmt.Errorf("%d measurements exceed the limit of %d", len(measurements), MaxMeasurementCount)
	}
	for i, m := range measurements {
		if len(m.Features) == 0 || len(m.Features) > m.Kind.GetFeatureCount() {
			return fmt.Errorf("measurements[%d]: kind %q does not take %d features", i, m.Kind, len(m.Features))
		}
	}
	return nil
}

// markOutdatedMeasurements sets IsOutdated on each measurement that refers to a node whose geometry differs between the
// previous document and the reloaded one.
func (w *Workspace) markOutdatedMeasurements(previous, reloaded *Document) {
	if len(w.measurements) == 0 {
		return
	}
	previousPose, reloadedPose := animation.NewPose(previous.Model), animation.NewPose(reloaded.Model)
	hasNodeChanged := map[NameKey]bool{}
	hasChanged := func(feature AttachedFeature) bool {
		if feature.Node == nil || feature.IsSecondary != (previous == w.GetSecondary()) {
			return false
		}
		key := *feature.Node
		if _, isCached := hasNodeChanged[key]; !isCached {
			hasNodeChanged[key] = !hasSameGeometry(previousPose, previous.FindNode(key), reloadedPose, reloaded.FindNode(key))
		}
		return hasNodeChanged[key]
	}
	measurements := slices.Clone(w.measurements)
	for i := range measurements {
		measurements[i].IsOutdated = measurements[i].IsOutdated || slices.ContainsFunc(measurements[i].Features, hasChanged)
	}
	w.SetMeasurements(measurements)
}

// hasSameGeometry reports whether two nodes exist, and have equal instances, equal vertex indices, and equal world-space vertex
// positions after morphing and skinning.
func hasSameGeometry(poseA *animation.Pose, nodeA int, poseB *animation.Pose, nodeB int) bool {
	if nodeA == scene.None || nodeB == scene.None {
		return false
	}
	a, b := &poseA.Model.Nodes[nodeA], &poseB.Model.Nodes[nodeB]
	if a.Mesh == scene.None || b.Mesh == scene.None || !slices.Equal(a.Instances, b.Instances) {
		return false
	}
	return slices.EqualFunc(poseA.Model.Meshes[a.Mesh].Primitives, poseB.Model.Meshes[b.Mesh].Primitives, func(p, q *scene.Primitive) bool {
		g, h := p.GetGeometry(), q.GetGeometry()
		return g != nil && h != nil && slices.Equal(g.Indices, h.Indices) &&
			slices.Equal(poseA.ComputeWorldPositions(nodeA, g, nil), poseB.ComputeWorldPositions(nodeB, h, nil))
	})
}
