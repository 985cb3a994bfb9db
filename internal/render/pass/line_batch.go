package pass

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/render/view"
)

// lineVertex is the input of line.vert.glsl.
type lineVertex struct {
	clipPosition, color mgl32.Vec4
	edgeDistance        mgl32.Vec2
}

// lineBatch accumulates anti-aliased lines of any width. The lines are clipped to the side planes of the frustum on the
// CPU, in float64. They are not clipped to the near and far planes.
type lineBatch struct {
	view        *view.View
	width       float64 // in rendered pixels
	vertices    []lineVertex
	ranges      [1]gpu.Range
	buffer      gpu.Buffer
	vertexArray *gpu.VertexArray
}

// addLine adds a line between two world-space points, with a premultiplied colour at each end.
func (l *lineBatch) addLine(from, to mgl64.Vec3, fromColor, toColor mgl32.Vec4) {
	v := l.view
	a, b := from.Sub(v.Eye).Vec4(1), to.Sub(v.Eye).Vec4(1)
	tEnter, tExit := 0.0, 1.0
	for _, plane := range v.FrustumPlanes {
		switch distanceA, distanceB := plane.Dot(a), plane.Dot(b); {
		case distanceA <= 0 && distanceB <= 0:
			return
		case distanceA < 0:
			tEnter = max(tEnter, distanceA/(distanceA-distanceB))
		case distanceB < 0:
			tExit = min(tExit, distanceA/(distanceA-distanceB))
		}
	}
	var endpoints [2]mgl64.Vec4
	var colors [2]mgl32.Vec4
	for i, t := range [2]float64{tEnter, tExit} {
		endpoints[i], colors[i] = v.ViewProjection.Mul4x1(a.Add(b.Sub(a).Mul(t))), fromColor.Add(toColor.Sub(fromColor).Mul(float32(t)))
	}
	width, height := float64(v.Size.X), float64(v.Size.Y)
	direction := mgl64.Vec2{
		(endpoints[1][0]/endpoints[1][3] - endpoints[0][0]/endpoints[0][3]) * width,
		(endpoints[1][1]/endpoints[1][3] - endpoints[0][1]/endpoints[0][3]) * height,
	}
	if !(tEnter < tExit && direction.Len() > 0 && min(endpoints[0][3], endpoints[1][3]) > 0) {
		return
	}
	halfWidth := l.width/2 + 0.5
	direction = direction.Mul(2 * halfWidth / direction.Len())
	for _, corner := range [6][2]int{{0, -1}, {0, 1}, {1, 1}, {0, -1}, {1, 1}, {1, -1}} {
		clip, side := endpoints[corner[0]], float64(corner[1])
		clip[0], clip[1] = clip[0]-side*direction[1]/width*clip[3], clip[1]+side*direction[0]/height*clip[3]
		l.vertices = append(l.vertices, lineVertex{view.ToFloat32Vec4(clip), colors[corner[0]], mgl32.Vec2{float32(side * halfWidth), float32(halfWidth)}})
	}
}

// flushLines draws the accumulated lines and empties the batch.
func (f *Frame) flushLines(depthTest gpu.DepthTest) {
	l, key := &f.lineBatch, program.PassKey{Vertex: "line", Fragment: "line", WritesRadiance: f.style.WritesRadiance}
	if len(l.vertices) == 0 || !f.setPassProgram(key, gpu.Pipeline{DepthTest: depthTest, Blend: gpu.BlendOver, DepthClamp: true}) {
		l.vertices = l.vertices[:0]
		return
	}
	f.device.StreamBuffer(&l.buffer, memory.ToBytes(l.vertices))
	if l.vertexArray == nil {
		const stride = 40 // the size of lineVertex in bytes
		l.vertexArray = f.device.NewVertexArray(
			gpu.Attribute{Location: 0, Buffer: l.buffer, ComponentCount: 4, Stride: stride},
			gpu.Attribute{Location: 1, Buffer: l.buffer, ComponentCount: 4, Stride: stride, Offset: 16},
			gpu.Attribute{Location: 2, Buffer: l.buffer, ComponentCount: 2, Stride: stride, Offset: 32})
	}
	l.ranges[0].Count, l.vertices = int32(len(l.vertices)), l.vertices[:0]
	f.device.Draw(&gpu.DrawCall{VertexArray: l.vertexArray, Ranges: l.ranges[:]})
}
