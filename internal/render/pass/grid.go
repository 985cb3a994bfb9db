package pass

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/scene"
)

// ComputeGridSpacing returns the grid's cell size in model units: 1, 2 or 5 times a power of ten.
func ComputeGridSpacing(bounds scene.Box) float64 {
	maxSpacing := bounds.GetRadius() / 3
	if bounds.IsEmpty() || maxSpacing == 0 {
		return 1
	}
	power := math.Pow(10, math.Floor(math.Log10(maxSpacing)))
	for _, step := range [...]float64{5, 2} {
		if step*power <= maxSpacing {
			return step * power
		}
	}
	return power
}

var axisColors = [3]mgl32.Vec4{{0.9, 0.3, 0.32, 1}, {0.45, 0.78, 0.3, 1}, {0.3, 0.52, 0.95, 1}}

var gridPass = Pass{
	Name: "grid", DeclareRequirements: declareBackgroundCoverage,
	IsEnabled: func(p *Params) bool { return p.Settings.Grid && p.hasFloor() },
	Execute:   (*Frame).drawGrid,
}

// drawGrid draws a circular grid that fades with distance from its centre. Lines through the origin have the colour of their axis.
func (f *Frame) drawGrid() error {
	const segmentCount = 6
	floor := newFloorPlane(f.Bounds, f.Up)
	spacing, radius := ComputeGridSpacing(f.Bounds), 1.7*f.Bounds.GetRadius()
	// Fade at grazing angles, where adjacent lines overlap on the screen.
	toEye := f.View.Forward
	if !f.View.IsOrthographic {
		toEye = f.View.Eye.Sub(floor.center).Normalize()
	}
	opacity := float32(min(0.25+4*math.Abs(toEye.Dot(f.Up)), 1))
	for i, crossAxis := range floor.axes {
		lineAxis, firstLine := floor.axes[1-i], math.Ceil((floor.center[crossAxis]-radius)/spacing)
		for step := range int(2*radius/spacing) + 1 {
			line := firstLine + float64(step)
			from, offset := floor.center, (line*spacing-floor.center[crossAxis])/radius
			if math.Abs(offset) > 0.95 {
				continue
			}
			color, halfLength := f.getLineColor().Mul(0.2), math.Sqrt(1-offset*offset)
			if line == 0 {
				color = axisColors[lineAxis].Mul(0.65)
			}
			from[crossAxis], from[lineAxis] = line*spacing, floor.center[lineAxis]-halfLength*radius
			var fromColor mgl32.Vec4
			for segment := 1; segment <= segmentCount; segment++ {
				to, position := from, halfLength*(2*float64(segment)/segmentCount-1)
				to[lineAxis] = floor.center[lineAxis] + position*radius
				fade := float32(max(1-offset*offset-position*position, 0))
				toColor := color.Mul(fade * fade * opacity)
				f.getLineBatch(1).addLine(from, to, fromColor, toColor)
				from, fromColor = to, toColor
			}
		}
	}
	f.flushLines(gpu.DepthLessEqual)
	return nil
}
