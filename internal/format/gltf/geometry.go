package gltf

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/scene"
)

func (p *primitivePlan) decodeGeometry() (*scene.Geometry, error) {
	g := &scene.Geometry{}
	if err := p.fillGeometry(g); err != nil {
		return nil, p.getPath().formatError("%w", err)
	}
	return g, nil
}

func (p *primitivePlan) fillGeometry(g *scene.Geometry) (err error) {
	if p.dracoView != nil {
		if err := p.decompressDraco(g); err != nil {
			return err
		}
	}
	if p.splats != nil {
		return p.readSplats(g)
	}
	positionAccessor := p.attributes[0].accessor
	vertices, err := p.readPositions(positionAccessor)
	if err != nil {
		return err
	}
	g.Positions, g.Bounds = vertices.positions, vertices.bounds
	// The bounds check skips Draco and meshopt data, because lossy compression may move vertices outside the bounds.
	if p.dracoView == nil && positionAccessor.view != nil && positionAccessor.view.decompress == nil && !containsWithTolerance(p.declaredBounds, g.Bounds) {
		p.reportViolation(positionAccessor.getPath(), "positions exceed the accessor's min and max")
	}
	if err := p.readIndices(g); err != nil {
		return err
	}
	if !g.UsesAllVertices() {
		g.Bounds = scene.ComputeIndexedBounds(g.Positions, g.Indices)
	}
	attributes := p.dropShortAttributes(p.attributes[1:], len(g.Positions))
	if err := p.readAttributes(g, attributes); err != nil {
		return err
	}
	if err := p.readInfluences(g, attributes); err != nil {
		return err
	}
	return p.readMorphTargets(g)
}

// dropShortAttributes removes the attributes that have fewer than vertexCount elements.
func (p *primitivePlan) dropShortAttributes(attributes []attribute, vertexCount int) []attribute {
	return slices.DeleteFunc(attributes, func(a attribute) bool {
		if count := a.accessor.count; count < vertexCount {
			p.reportRepair(p.getPath(), "%v count %d is less than the vertex count %d; the attribute is ignored", a, count, vertexCount)
		} else if count > vertexCount {
			p.reportRepair(p.getPath(), "%v count %d exceeds the vertex count %d; the excess is ignored", a, count, vertexCount)
		}
		return a.accessor.count < vertexCount
	})
}

// readVertexAttribute decodes a, which must have at least len(g.Positions) elements.
func readVertexAttribute[E mgl32.Vec2 | mgl32.Vec3 | mgl32.Vec4](p *primitivePlan, a attribute, g *scene.Geometry) ([]E, error) {
	var element E
	elements, err := readVectors[E](p.reporter, a.accessor, [...]string{2: "vec2", 3: "vec3", 4: "vec4"}[len(element)])
	if err != nil {
		return nil, err
	}
	return elements[:len(g.Positions)], nil
}

// appendUVSet decodes a into (*sets)[a.setIndex], and pads *sets with nil up to that index. a.setIndex must be at least
// len(*sets).
func (p *primitivePlan) appendUVSet(sets *[][]mgl32.Vec2, a attribute, g *scene.Geometry) (err error) {
	*sets = append(*sets, make([][]mgl32.Vec2, a.setIndex+1-len(*sets))...)
	(*sets)[a.setIndex], err = readVertexAttribute[mgl32.Vec2](p, a, g)
	return err
}

func (p *primitivePlan) readAttributes(g *scene.Geometry, attributes []attribute) (err error) {
	for _, a := range attributes {
		switch a.semantic {
		case semanticNormal:
			g.Normals, err = readVertexAttribute[mgl32.Vec3](p, a, g)
		case semanticTangent:
			if g.Normals != nil { // glTF requires tangents to be ignored if normals are absent
				g.Tangents, err = readVertexAttribute[mgl32.Vec4](p, a, g)
			}
		case semanticTexCoord:
			err = p.appendUVSet(&g.UVs, a, g)
		case semanticColor:
			err = p.readColors(g, a.accessor)
		}
		if err != nil {
			return err
		}
	}
	if g.Normals != nil && !p.checkDirections(g, "normals", func(vertex uint32) mgl32.Vec3 { return g.Normals[vertex] }) {
		g.Normals, g.Tangents = nil, nil
	}
	if g.Tangents != nil && !p.checkDirections(g, "tangents", func(vertex uint32) mgl32.Vec3 { return g.Tangents[vertex].Vec3() }) {
		g.Tangents = nil
	}
	return nil
}

// checkDirections reports whether getDirection is non-zero for at least one referenced vertex. It adds a diagnostic if
// all vectors are zero, or if the first non-zero vector is not of unit length. One vector is enough to detect an
// exporter that does not normalise.
func (p *primitivePlan) checkDirections(g *scene.Geometry, name string, getDirection func(vertex uint32) mgl32.Vec3) bool {
	for i := range g.GetIndexCount() {
		if d := getDirection(g.GetVertexIndex(i)); d != (mgl32.Vec3{}) {
			if mgl32.Abs(d.Len()-1) > 0.05 {
				p.reportViolation(p.getPath(), "%s are not of unit length", name)
			}
			return true
		}
	}
	p.reportRepair(p.getPath(), "%s are all zero, and are ignored", name)
	return false
}

func (p *primitivePlan) readColors(g *scene.Geometry, a *accessor) (err error) {
	if a.componentType == componentUint8 && !p.hasColorMorphTarget() {
		g.ByteColors, err = readRGBA[[4]uint8](p.reporter, a, "byte colors", uint8(255))
		g.ByteColors = g.ByteColors[:min(len(g.ByteColors), len(g.Positions))]
		return err
	}
	g.Colors, err = readRGBA[mgl32.Vec4](p.reporter, a, "colors", float32(1))
	g.Colors = g.Colors[:min(len(g.Colors), len(g.Positions))]
	return err
}

func (p *primitivePlan) hasColorMorphTarget() bool {
	return slices.ContainsFunc(p.targets, func(target []attribute) bool { return findAccessor(target, semanticColor, 0) != nil })
}

// readRGBA decodes a colour accessor, and sets alpha to opaqueAlpha if the accessor is VEC3.
func readRGBA[E ~[4]N, N decodedComponent](r reporter, a *accessor, cacheKey string, opaqueAlpha N) ([]E, error) {
	return decodeCached(a, cacheKey, func() ([]E, error) {
		elements, err := readElements[E, N](r, a)
		if err != nil {
			return nil, err
		}
		r.replaceNonFinite(a, castSlice[float32](elements))
		if a.componentCount < 4 {
			for i := range elements {
				elements[i][3] = opaqueAlpha
			}
		}
		return elements, nil
	})
}

func (p *primitivePlan) readMorphTargets(g *scene.Geometry) (err error) {
	if p.targetCount > 0 {
		g.MorphTargets = make([]scene.MorphTarget, p.targetCount)
	}
	for i, attributes := range p.targets {
		target := &g.MorphTargets[i]
		for _, a := range p.dropShortAttributes(attributes, len(g.Positions)) {
			switch {
			case a.semantic == semanticPosition:
				target.Positions, err = readVertexAttribute[mgl32.Vec3](p, a, g)
			case a.semantic == semanticNormal && g.Normals != nil:
				target.Normals, err = readVertexAttribute[mgl32.Vec3](p, a, g)
			case a.semantic == semanticTangent && g.Tangents != nil:
				target.Tangents, err = readVertexAttribute[mgl32.Vec3](p, a, g)
			case a.semantic == semanticTexCoord && a.setIndex < len(g.UVs) && g.UVs[a.setIndex] != nil:
				err = p.appendUVSet(&target.UVs, a, g)
			case a.semantic == semanticColor && g.Colors != nil:
				target.Colors, err = readVertexAttribute[mgl32.Vec4](p, a, g)
			default:
				p.reportRepair(p.getPath(), "morph target attribute %v has no base attribute, and is ignored", a)
			}
			if err != nil {
				return fmt.Errorf("morph target %d: %w", i, err)
			}
		}
	}
	return nil
}
