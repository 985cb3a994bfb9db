package workspace

import (
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// updateBounds computes the bounds of d in its current pose with no node offsets. It then applies the explode option, which
// translates the nodes away from each other for an exploded view.
func (w *Workspace) updateBounds(d *Document) {
	d.Pose.SetNodeOffsets(nil)
	d.unexplodedBounds, d.FullBounds = d.Pose.ComputeFramingBounds(scene.None)
	d.Bounds, d.explosion = d.unexplodedBounds, nil
	d.explodeNodes(w.settings.Explode)
}

func (d *Document) explodeNodes(amount float64) {
	if d.explosion == nil && amount > 0 {
		d.explosion = animation.NewExplosion(d.Model, d.SceneIndex, d.unexplodedBounds)
	}
	if d.explosion != nil {
		d.Bounds = d.explosion.Apply(d.Pose, amount)
	}
}

// applyExplosion applies the current explode option, and reframes the model unless the user has moved the camera.
func (w *Workspace) applyExplosion() error {
	for d := range w.VisitDocuments {
		d.explodeNodes(w.settings.Explode)
	}
	return w.updateFraming(w.controller.IsFramed())
}

// GetExplosionOffset returns the translation that the explode option applies to the mesh of a node. The node index may be
// scene.None.
func (d *Document) GetExplosionOffset(node int) mgl64.Vec3 { return d.explosion.GetMeshOffset(node) }
