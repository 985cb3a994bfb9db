package animation

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// SetNodeOffsets translates each node and its descendants by offsets[node], in world space. A nil slice removes all offsets.
func (p *Pose) SetNodeOffsets(offsets []mgl64.Vec3) {
	if slices.Equal(offsets, p.nodeOffsets) {
		return
	}
	p.nodeOffsets = append(p.nodeOffsets[:0], offsets...)
	p.updateWorldMatrices()
	p.Version++
	p.OffsetVersion++
}
