package convert

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/cad/occt"
	"orbitviewer/internal/scene"
)

// part is a STEP product, an IGES subfigure, or one body of a multi-body product. Each of its instances becomes a node.
type part struct {
	name         string
	style        style
	isHidden     bool
	bodies       []*body // the bodies are merged into one mesh
	children     []instance
	externalRoot *part // the root part of a referenced file; if not nil, it supplies the bodies and children

	origin     mgl64.Vec3
	primitives []primitive
	nodeCount  int // the result of countNodes; 0 until countNodes is called
}

// instance is one use of a part within a parent part.
type instance struct {
	part                      *part
	productName, instanceName string
	matrix                    mgl64.Mat4
	isHidden                  bool
	inherited                 style // the style of the enclosing groups that were flattened
	override                  style // the style of the occurrence itself
}

// isTrivial reports whether the instance has an identity transform, and no name, style or visibility of its own.
func (i *instance) isTrivial() bool {
	return *i == instance{part: i.part, matrix: mgl64.Ident4()}
}

// body is a solid, shell, face or curve in the coordinates of a part.
type body struct {
	file      *file
	shape     occt.ShapeID
	kind      occt.Kind
	faceCount int
	matrix    mgl64.Mat4
	style     style

	bounds       scene.Box
	healed       *occt.Body
	tolerance    occt.Tolerance
	tessellation *occt.Tessellation
}

// member is an occurrence that belongs to a part, either directly or through a flattened group.
type member struct {
	*occt.Occurrence
	shapeAttributes, occurrenceAttributes attributes
	inherited                             style
}

// isAnonymous reports whether the member has no product name, instance name or external reference. Such a member is
// geometry of its parent, not a separate product.
func (m *member) isAnonymous() bool {
	return m.shapeAttributes.productName == "" && m.occurrenceAttributes.productName == "" && m.occurrenceAttributes.instanceName == "" && m.shapeAttributes.references == nil
}

func (m *member) isHidden() bool {
	return m.shapeAttributes.isHidden || m.occurrenceAttributes.isHidden
}

// appendMembers appends the occurrences in group to members. It flattens nested groups that do not represent a product,
// such as a STEP representation or curve set.
func (f *file) appendMembers(members []member, group occt.ShapeID, inherited style) []member {
	for _, occurrence := range f.children[group] {
		m := member{occurrence, f.getShapeAttributes(occurrence.Shape), f.getOccurrenceAttributes(occurrence), inherited}
		if m.Kind == occt.Group && m.isAnonymous() && !m.isHidden() && m.Located == m.Shape && f.occurrenceCounts[m.Shape] == 1 {
			members = f.appendMembers(members, m.Shape, m.shapeAttributes.inheritColors(inherited))
		} else {
			members = append(members, m)
		}
	}
	return members
}

// buildPart returns the part for a shape, or for the file's roots if shape is 0.
func (c *converter) buildPart(f *file, shape occt.ShapeID, kind occt.Kind, faceCount int) *part {
	if p := f.parts[shape]; p != nil {
		return p
	}
	a := f.getShapeAttributes(shape)
	p := &part{name: cmp.Or(a.productName, a.bodyName), style: a.style, isHidden: a.isHidden}
	f.parts[shape] = p
	if kind == occt.Group {
		c.addMembers(f, p, f.appendMembers(nil, shape, style{}))
	} else {
		p.bodies = []*body{{file: f, shape: shape, kind: kind, faceCount: faceCount, matrix: mgl64.Ident4()}}
	}
	if p.bodies != nil {
		c.parts = append(c.parts, p)
	} else if p.children == nil && a.references != nil {
		f.externalParts = append(f.externalParts, externalPart{part: p, candidates: a.references})
	}
	return p
}

// addMembers adds a child instance to p for each product, and for each solid or named shell of a multi-body part. The
// other visible members, such as faces and curves outside any solid, are appended to p.bodies. They do not become
// instances, because a surface model has thousands of them.
func (c *converter) addMembers(f *file, p *part, members []member) {
	isSeparable := func(m *member) bool {
		return m.Kind == occt.Solid || m.Kind == occt.Shell && m.shapeAttributes.bodyName != ""
	}
	separableCount := 0
	for i := range members {
		if isSeparable(&members[i]) {
			separableCount++
		}
	}
	for _, m := range members {
		if m.Kind == occt.Group || !m.isAnonymous() || isSeparable(&m) && (separableCount > 1 || m.isHidden() || f.occurrenceCounts[m.Shape] > 1) {
			child := c.buildPart(f, m.Shape, m.Kind, m.FaceCount)
			if child.name == "" && m.Kind != occt.Group {
				child.name = fmt.Sprintf("body %d", len(p.children)+1)
			}
			p.children = append(p.children, instance{
				part: child, productName: m.occurrenceAttributes.productName, instanceName: m.occurrenceAttributes.instanceName, matrix: m.Matrix,
				isHidden: m.occurrenceAttributes.isHidden, inherited: m.inherited, override: m.occurrenceAttributes.style,
			})
		} else if !m.isHidden() {
			p.bodies = append(p.bodies, &body{
				file: f, shape: m.Shape, kind: m.Kind, faceCount: m.FaceCount, matrix: m.Matrix,
				style: m.occurrenceAttributes.inheritColors(m.shapeAttributes.inheritColors(m.inherited)),
			})
		}
	}
}
