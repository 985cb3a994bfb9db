package ui

import (
	"orbitviewer/internal/analysis"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// poseStats caches statistics of the current pose (the animated state of the model), because computing them takes time
// proportional to the model's size.
type poseStats struct {
	key             poseStatsKey
	poseVersion     uint64
	counts          analysis.Counts
	selectionBounds scene.Box
}

type poseStatsKey struct {
	pose              *animation.Pose
	visibilityVersion uint64
	selection         *scene.NodeSet
	isGeometryLoaded  bool
}

// updateFromDocument recomputes the statistics if their poseStatsKey has changed. If isAnimating is false, it also
// recomputes them after any other change of the pose, which Pose.Version counts.
func (s *poseStats) updateFromDocument(document *Document, isAnimating bool) {
	if document.Pose == nil {
		*s = poseStats{}
		return
	}
	key := poseStatsKey{document.Pose, document.Pose.VisibilityVersion, document.SelectedNodes, document.IsGeometryLoaded}
	if key == s.key && (isAnimating || document.Pose.Version == s.poseVersion) {
		return
	}
	*s = poseStats{key: key, poseVersion: document.Pose.Version, counts: analysis.CountElements(document.Pose)}
	if document.Selection != scene.None {
		s.selectionBounds = document.Pose.ComputeSetBounds(document.SelectedNodes)
	}
}
