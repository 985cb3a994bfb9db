package threemf

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// partReader reads one XML part of the package.
type partReader struct {
	*reader
	part         string
	scanner      *tagScanner
	groups       map[int]*propertyGroup
	textures     map[int]texture
	currentGroup *propertyGroup // the group to which subsequent entry tags are appended
	currentMesh  *objectMesh    // nil outside an object
}

func (r *reader) readPart(name string) error {
	file, err := r.src.OpenData(name)
	if err != nil {
		return err
	}
	p := partReader{
		reader: r, part: name, scanner: newTagScanner(file),
		groups: map[int]*propertyGroup{}, textures: map[int]texture{}, currentGroup: new(propertyGroup),
	}
	for tagCount := 0; ; tagCount++ {
		// Memory is reserved in advance for each block of tags. maxTagBytes is the maximum memory use per tag, which
		// occurs for a triangle with colours.
		const blockTagCount, maxTagBytes = 256, 96
		if tagCount%blockTagCount == 0 {
			if err := cmp.Or(r.src.GetContext().Err(), r.src.Reserve(blockTagCount*maxTagBytes, "geometry")); err != nil {
				return err
			}
		}
		t, err := p.scanner.readTag()
		if err == io.EOF {
			return p.closeObject()
		}
		if err == nil {
			if err = cmp.Or(p.handleTag(t), t.err); err != nil {
				err = fmt.Errorf("<%s>: %w", t.name, err)
			}
		}
		if err != nil && p.currentMesh != nil {
			return fmt.Errorf("object %d: %w", p.currentMesh.id, err)
		} else if err != nil {
			return err
		}
	}
}

func (p *partReader) handleTag(t *tag) error {
	if t.isUnsupported {
		p.reportUnsupportedElement(t.name)
		return nil
	}
	switch t.name {
	case "vertex":
		if p.currentMesh != nil {
			p.vertexBuffer = append(p.vertexBuffer, mgl64.Vec3{t.parseFloat("x"), t.parseFloat("y"), t.parseFloat("z")})
		}
	case "triangle":
		if p.currentMesh != nil {
			return p.addTriangle(t)
		}
	case "object":
		return p.openObject(t)
	case "component":
		if p.currentMesh != nil {
			return p.addComponent(p.currentMesh.object, t, p.currentMesh.consumePartSettings(t.parseIndex("objectid")))
		}
	case "build":
		return p.closeObject()
	case "item":
		if p.part == p.rootPart {
			return p.addComponent(&p.build, t, volumeSettings{})
		}
	case "model":
		if p.part == p.rootPart {
			p.readUnit(t)
		}
	case "metadata":
		if p.part == p.rootPart && p.currentMesh == nil {
			value, err := p.scanner.readCharData()
			p.AddMetadata(t.getString("name"), value)
			return err
		}
	default:
		p.reportUnsupportedElement(t.name)
		return p.readProperty(t)
	}
	return nil
}

// reportUnsupportedElement adds a diagnostic if name is an extension element that defines geometry. Other unknown
// elements are ignored without a diagnostic.
func (p *partReader) reportUnsupportedElement(name string) {
	switch name {
	case "beamlattice", "slicestack", "booleanshape", "displacementmesh", "levelset":
		p.Report.Add(scene.IgnoredExtension, "", fmt.Sprintf("<%s> is not supported", name))
	}
}

func (p *partReader) readUnit(t *tag) {
	unitScales := map[string]float64{"": 1e-3, "micron": 1e-6, "millimeter": 1e-3, "centimeter": 1e-2, "inch": 0.0254, "foot": 0.3048, "meter": 1}
	if metresPerUnit, exists := unitScales[strings.ToLower(t.getString("unit"))]; exists {
		p.MetresPerUnit = metresPerUnit
	} else {
		p.Report.Add(scene.Violation, "", fmt.Sprintf("unknown unit %.40q; assuming millimetres", t.getString("unit")))
	}
}
