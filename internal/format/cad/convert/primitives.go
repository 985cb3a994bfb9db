package convert

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/cad/occt"
	"orbitviewer/internal/scene"
)

// primitiveKey groups the patches of a part. Within any one instance of the part, patches with equal keys have the same
// colour.
type primitiveKey struct {
	topology    scene.Topology
	color       optionalColor
	isFaceColor bool // color is assigned to the face, so an instance's colour does not override it
}

type primitive struct {
	primitiveKey
	geometry *scene.Geometry
}

func (b *body) getPrimitiveKey(patch *occt.Patch) primitiveKey {
	if b.kind == occt.Curve {
		return primitiveKey{topology: scene.Lines, color: b.style.curve}
	}
	if faceColor := b.file.getShapeAttributes(patch.Face).surface; faceColor.isSet {
		return primitiveKey{color: faceColor, isFaceColor: true}
	}
	return primitiveKey{color: cmp.Or(b.file.getShapeAttributes(patch.Shell).surface, b.style.surface)}
}

// buildPrimitives merges the patches of p into one primitive per primitiveKey, and releases the bodies' tessellations.
func (c *converter) buildPrimitives(p *part) error {
	p.origin = chooseOrigin(p.bodies)
	geometries, failedFaceCount := map[primitiveKey]*scene.Geometry{}, 0
	for _, b := range p.bodies {
		if b.tessellation == nil {
			failedFaceCount += b.faceCount
			continue
		}
		failedFaceCount += b.tessellation.FailedFaceCount
		for i := range b.tessellation.Patches {
			patch := &b.tessellation.Patches[i]
			const vertexBytes, indexBytes = 24, 4 // a vertex is a float32 position and normal
			if err := c.src.Reserve(int64(vertexBytes*len(patch.Positions)+indexBytes*(len(patch.Triangles)+len(patch.Edges))), "tessellation"); err != nil {
				return err
			}
			key := b.getPrimitiveKey(patch)
			if geometries[key] == nil {
				geometries[key] = &scene.Geometry{Indices: []uint32{}}
				p.primitives = append(p.primitives, primitive{key, geometries[key]})
			}
			appendPatch(geometries[key], patch, &b.matrix, &p.origin)
		}
		b.tessellation = nil
	}
	for _, merged := range p.primitives {
		// Sanitize's diagnostics are discarded, because a valid surface can have singular points without a normal.
		builder.Primitive{Geometry: merged.geometry, Topology: merged.topology}.Sanitize(new(scene.Report))
	}
	if failedFaceCount > 0 {
		c.Report.Add(scene.InvalidData, c.getLocation(p.bodies[0].file), fmt.Sprintf("part %q: skipped faces that could not be tessellated (count %d)", p.name, failedFaceCount))
	}
	return nil
}

// chooseOrigin returns the origin to subtract from the vertices of bodies. It is the centre of their bounds if that
// centre is far from (0, 0, 0), to preserve float32 precision. Otherwise it is (0, 0, 0).
func chooseOrigin(bodies []*body) mgl64.Vec3 {
	const minOffsetRatio = 16 // the minimum of |centre| / radius for which the centre is subtracted
	bounds := scene.NewEmptyBox()
	for _, b := range bodies {
		bounds = bounds.Union(b.bounds)
	}
	if bounds.IsEmpty() || bounds.GetCenter().Len() < minOffsetRatio*bounds.GetRadius() {
		return mgl64.Vec3{}
	}
	return bounds.GetCenter()
}

// appendPatch appends patch to g, transformed by matrix and relative to origin. matrix must be a similarity transform.
func appendPatch(g *scene.Geometry, patch *occt.Patch, matrix *mgl64.Mat4, origin *mgl64.Vec3) {
	baseVertex, isTransformed := uint32(len(g.Positions)), *matrix != mgl64.Ident4()
	for _, position := range patch.Positions {
		if isTransformed {
			position = mgl64.TransformCoordinate(position, *matrix)
		}
		g.Positions = append(g.Positions, builder.ToLocal(&position, origin))
	}
	if len(patch.Triangles) == 0 {
		g.Indices = appendIndices(g.Indices, patch.Edges, baseVertex)
		return
	}
	g.Normals, g.EdgeIndices = append(g.Normals, patch.Normals...), appendIndices(g.EdgeIndices, patch.Edges, baseVertex)
	g.Indices = appendIndices(g.Indices, patch.Triangles, baseVertex)
	if !isTransformed {
		return
	}
	for i, normal := range patch.Normals {
		rotated := mgl64.TransformNormal(mgl64.Vec3{float64(normal[0]), float64(normal[1]), float64(normal[2])}, *matrix)
		g.Normals[int(baseVertex)+i] = mgl32.Vec3{float32(rotated[0]), float32(rotated[1]), float32(rotated[2])}
	}
	for i, isMirrored := len(g.Indices)-len(patch.Triangles), matrix.Det() < 0; isMirrored && i < len(g.Indices); i += 3 {
		g.Indices[i+1], g.Indices[i+2] = g.Indices[i+2], g.Indices[i+1]
	}
}

func appendIndices(destination, indices []uint32, baseVertex uint32) []uint32 {
	for _, index := range indices {
		destination = append(destination, baseVertex+index)
	}
	return destination
}
