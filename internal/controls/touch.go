package controls

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/controls/input"
)

// touchState tracks the first two touch points. Additional touch points are ignored.
type touchState struct {
	pointCount int
	ids        [2]int
	positions  [2]mgl64.Vec2
	canTap     bool // the only touch point has not moved more than maxTapDistance from its start position
	anchor     anchorPoint
}

func (s *touchState) getCenter() mgl64.Vec2 { return s.positions[0].Add(s.positions[1]).Mul(0.5) }

// getPinchDistance returns max(distance between the touch points, maxTapDistance). The lower limit keeps the dolly
// ratio finite if the touch points coincide.
func (s *touchState) getPinchDistance() float64 {
	return max(s.positions[0].Sub(s.positions[1]).Len(), maxTapDistance)
}

func (c *Controller) handleTouch(kind input.Kind, id int, position mgl64.Vec2) {
	s := &c.touch
	index := slices.Index(s.ids[:s.pointCount], id)
	switch {
	case kind == input.TouchStart && index < 0 && s.pointCount < len(s.ids):
		c.cancelTransition()
		s.ids[s.pointCount], s.positions[s.pointCount] = id, position
		s.pointCount++
		s.canTap = s.pointCount == 1
		if s.pointCount == 2 {
			s.anchor = c.acquireAnchor(s.getCenter())
		}
	case index < 0:
	case kind == input.TouchMove:
		c.handleTouchMove(index, position)
	case kind == input.TouchEnd:
		isTap, tapPosition := s.canTap, s.positions[index]
		s.pointCount--
		s.ids[index], s.positions[index], s.canTap = s.ids[s.pointCount], s.positions[s.pointCount], false
		if isTap {
			c.handleClick(tapPosition, 0, maxTapDistance)
		}
	}
}

func (c *Controller) handleTouchMove(index int, to mgl64.Vec2) {
	s := &c.touch
	delta := to.Sub(s.positions[index])
	if s.canTap && delta.Len() <= maxTapDistance {
		return
	}
	previousDistance := s.getPinchDistance()
	s.positions[index], s.canTap = to, false
	if s.pointCount == 1 {
		c.rotateByPixels(delta.Mul(c.options.RotateSpeed))
		return
	}
	// The centre between the two touch points moves by half of delta.
	c.panByPixels(delta.Mul(c.options.PanSpeed/2), s.anchor)
	c.dollyByRatio(previousDistance/s.getPinchDistance(), c.getDollyCenter(s.getCenter()), s.anchor)
}
