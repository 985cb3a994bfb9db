package ui

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// maxUVTriangleCount limits the number of triangles in the overlay, because more edges cannot be distinguished at screen resolution.
const maxUVTriangleCount = 200_000

// uvOverlay stores the UV-space edges of the triangles that sample an image.
type uvOverlay struct {
	key          uvOverlayKey
	version      int32
	statusPrefix string
	vertices     []mgl32.Vec2 // a line list; nil after the upload
	isDirty      bool
	bounds       widget.Rect   // bounding rectangle of the unit square and the vertices
	sampler      scene.Sampler // sampler of the last primitive whose UVs enlarged bounds

	buffer   gpu.Buffer
	drawCall gpu.DrawCall
}

type uvOverlayKey struct {
	model                          *scene.Model
	imageIndex, selection, variant int
}

// updateLines rebuilds the line list if key has changed. If the selected node's mesh samples the image, only that mesh
// contributes lines. Otherwise all meshes that sample the image contribute.
func (o *uvOverlay) updateLines(key uvOverlayKey) {
	if o.key == key {
		return
	}
	o.key, o.version, o.isDirty, o.vertices, o.statusPrefix = key, o.version+1, true, nil, ""
	o.bounds, o.sampler = getUnitSquare(), scene.Sampler{}
	if key.selection != scene.None {
		if mesh := key.model.Nodes[key.selection].Mesh; mesh != scene.None {
			o.addMeshes(key.model.Meshes[mesh : mesh+1])
		}
	}
	if o.vertices != nil {
		o.statusPrefix = "The selection's UVs     " + o.statusPrefix
	} else if o.addMeshes(key.model.Meshes); o.vertices == nil {
		o.statusPrefix = "No triangle uses it     "
	}
}

func (o *uvOverlay) addMeshes(meshes []scene.Mesh) {
	for _, mesh := range meshes {
		for _, primitive := range mesh.Primitives {
			geometry := primitive.GetGeometry()
			if geometry == nil || primitive.Topology != scene.Triangles {
				continue
			}
			for _, texture := range &o.key.model.Materials[primitive.GetMaterial(o.key.variant)].Textures {
				if texture.Image == o.key.imageIndex && texture.UVSet < len(geometry.UVs) && geometry.UVs[texture.UVSet] != nil {
					o.addTriangles(geometry, texture)
					break
				}
			}
		}
	}
}

func (o *uvOverlay) addTriangles(geometry *scene.Geometry, texture scene.Texture) {
	// KHR_texture_transform rotates counterclockwise, with V pointing down.
	transform := mgl32.Rotate2D(-texture.Rotation).Mul2(mgl32.Diag2(texture.Scale))
	firstVertex := len(o.vertices)
	for firstIndex := 0; firstIndex < geometry.GetIndexCount(); firstIndex += 3 {
		if len(o.vertices) == 6*maxUVTriangleCount {
			o.statusPrefix = "First " + humanize.FormatNounCount(maxUVTriangleCount, "triangle") + "     "
			break
		}
		var uv [3]mgl32.Vec2
		for i := range uv {
			uv[i] = transform.Mul2x1(geometry.UVs[texture.UVSet][geometry.GetVertexIndex(firstIndex+i)]).Add(texture.Offset)
		}
		o.vertices = append(o.vertices, uv[0], uv[1], uv[1], uv[2], uv[2], uv[0])
	}
	if vertices := o.vertices[firstVertex:]; len(vertices) > 0 {
		minU, maxU := moveToFirstTile(vertices, 0, texture.Sampler.WrapS)
		minV, maxV := moveToFirstTile(vertices, 1, texture.Sampler.WrapT)
		bounds := widget.NewRect(min(o.bounds.Min.X, minU), min(o.bounds.Min.Y, minV), max(o.bounds.Max.X, maxU), max(o.bounds.Max.Y, maxV))
		if bounds != o.bounds {
			o.bounds, o.sampler = bounds, texture.Sampler
		}
	}
}

func getUnitSquare() widget.Rect { return widget.NewRect(0, 0, 1, 1) }

// moveToFirstTile shifts component axis of all vertices by one integer offset, so that its minimum is in the first
// texture tile, [0, 1], within a tolerance. For an odd offset with MirroredRepeat it then mirrors the component, so that the
// vertices sample the same texels as before. With a clamping wrap mode it changes nothing. It returns the component's
// resulting range, ignoring NaN and values whose magnitude exceeds maxCoordinate.
func moveToFirstTile(vertices []mgl32.Vec2, axis int, wrap scene.Wrap) (minValue, maxValue float32) {
	const maxCoordinate, tolerance = 4096, 0.05 // tolerance is how far a UV may extend below the first tile
	getRange := func() (low, high float32) {
		low, high = maxCoordinate, -maxCoordinate
		for _, vertex := range vertices {
			if value := vertex[axis]; mgl32.Abs(value) <= maxCoordinate { // false for NaN
				low, high = min(low, value), max(high, value)
			}
		}
		return low, high
	}
	if minValue, maxValue = getRange(); wrap == scene.ClampToEdge || wrap == scene.ClampToBorder || minValue > maxValue {
		return minValue, maxValue
	}
	// All vertices share one offset, because a separate offset per triangle would superimpose the tiles.
	tile := math.Floor(float64(minValue + min(tolerance, (maxValue-minValue)/2)))
	isMirrored := wrap == scene.MirroredRepeat && math.Mod(tile, 2) != 0
	for i := range vertices {
		if vertices[i][axis] -= float32(tile); isMirrored {
			vertices[i][axis] = 1 - vertices[i][axis]
		}
	}
	return getRange()
}

func (o *uvOverlay) uploadLines(device *gpu.Device) {
	if !o.isDirty {
		return
	}
	if device.StreamBuffer(&o.buffer, memory.ToBytes(o.vertices)); o.drawCall.VertexArray == nil {
		o.drawCall = gpu.DrawCall{Topology: gpu.Lines, VertexArray: device.NewVertexArray(gpu.Attribute{Buffer: o.buffer, ComponentCount: 2})}
	}
	o.drawCall.Ranges, o.vertices, o.isDirty = []gpu.Range{{Count: int32(len(o.vertices))}}, nil, false
}
