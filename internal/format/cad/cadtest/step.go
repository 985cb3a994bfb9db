// Package cadtest builds STEP and IGES files for tests.
package cadtest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
)

// Entity is a reference such as "#12".
type Entity string

// The length units that NewSTEP accepts. Inch refers to entities #2 and #3, which NewSTEP always adds.
const (
	Millimetre = "(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))"
	Metre      = "(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT($,.METRE.))"
	Inch       = "(CONVERSION_BASED_UNIT('INCH',#2)LENGTH_UNIT()NAMED_UNIT(#3))"
)

// STEP builds an AP214 file.
type STEP struct {
	records                                    []string
	context, productContext, definitionContext Entity
	origin                                     Entity
}

// NewSTEP returns a file whose lengths are in unit.
func NewSTEP(unit string) *STEP {
	s := new(STEP)
	s.AddEntity("LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),%s)", s.AddEntity(Millimetre))
	s.AddEntity("DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.)")
	s.context = s.AddEntity("(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT((%s,%s))REPRESENTATION_CONTEXT('',''))",
		s.AddEntity("%s", unit), s.AddEntity("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))"))
	application := s.AddEntity("APPLICATION_CONTEXT('')")
	s.productContext = s.AddEntity("PRODUCT_CONTEXT('',%s,'mechanical')", application)
	s.definitionContext = s.AddEntity("PRODUCT_DEFINITION_CONTEXT('part definition',%s,'design')", application)
	s.origin = s.addPlacement(mgl64.Vec3{}, axisZ, axisX)
	return s
}

// AddEntity appends a record.
func (s *STEP) AddEntity(format string, arguments ...any) Entity {
	entity := Entity("#" + strconv.Itoa(len(s.records)+1))
	s.records = append(s.records, fmt.Sprintf("%s=%s;\n", entity, fmt.Sprintf(format, arguments...)))
	return entity
}

// EncodeText returns the file.
func (s *STEP) EncodeText() string {
	return "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','2020-01-02',('Ada'),(''),'','cadtest','');\n" +
		"FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));\nENDSEC;\nDATA;\n" + strings.Join(s.records, "") + "ENDSEC;\nEND-ISO-10303-21;\n"
}

func formatList(entities []Entity) string {
	return strings.NewReplacer("[", "(", " ", ",", "]", ")").Replace(fmt.Sprint(entities))
}

// Product is a part or an assembly.
type Product struct{ definition, representation Entity }

// AddProduct adds a product whose shape is items.
func (s *STEP) AddProduct(name string, items ...Entity) Product {
	formation := s.AddEntity("PRODUCT_DEFINITION_FORMATION('','',%s)", s.AddEntity("PRODUCT('%s','%[1]s','',(%s))", name, s.productContext))
	p := Product{
		definition:     s.AddEntity("PRODUCT_DEFINITION('','',%s,%s)", formation, s.definitionContext),
		representation: s.AddEntity("SHAPE_REPRESENTATION('',%s,%s)", formatList(append([]Entity{s.origin}, items...)), s.context),
	}
	s.AddEntity("SHAPE_DEFINITION_REPRESENTATION(%s,%s)", s.AddEntity("PRODUCT_DEFINITION_SHAPE('','',%s)", p.definition), p.representation)
	return p
}

// AddInstance adds an instance of child to parent, and returns the representation relationship between them.
func (s *STEP) AddInstance(name string, parent, child Product, translation mgl64.Vec3) Entity {
	relationship := s.AddEntity("(REPRESENTATION_RELATIONSHIP('','',%s,%s)REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(%s)SHAPE_REPRESENTATION_RELATIONSHIP())",
		child.representation, parent.representation, s.AddEntity("ITEM_DEFINED_TRANSFORMATION('','',%s,%s)", s.origin, s.addPlacement(translation, axisZ, axisX)))
	usage := s.AddEntity("NEXT_ASSEMBLY_USAGE_OCCURRENCE('','%s','',%s,%s,$)", name, parent.definition, child.definition)
	s.AddEntity("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(%s,%s)", relationship, s.AddEntity("PRODUCT_DEFINITION_SHAPE('','',%s)", usage))
	return relationship
}

// AddExternalProduct adds a product whose shape is in the file at path.
func (s *STEP) AddExternalProduct(name, path string) Product {
	p := s.AddProduct(name)
	file := s.AddEntity("DOCUMENT_FILE('%s','',$,%s,'',$)", path, s.AddEntity("DOCUMENT_TYPE('')"))
	s.AddEntity("APPLIED_DOCUMENT_REFERENCE(%s,'',(%s))", file, p.definition)
	return p
}

func (s *STEP) addStyle(rgb mgl64.Vec3, transparency float64) Entity {
	color := s.AddEntity("COLOUR_RGB('',%f,%f,%f)", rgb[0], rgb[1], rgb[2])
	elements := []Entity{s.AddEntity("SURFACE_STYLE_FILL_AREA(%s)", s.AddEntity("FILL_AREA_STYLE('',(%s))", s.AddEntity("FILL_AREA_STYLE_COLOUR('',%s)", color)))}
	if transparency > 0 {
		elements = append(elements, s.AddEntity("SURFACE_STYLE_RENDERING_WITH_PROPERTIES(.NORMAL_SHADING.,%s,(%s))", color, s.AddEntity("SURFACE_STYLE_TRANSPARENT(%f)", transparency)))
	}
	return s.AddEntity("PRESENTATION_STYLE_ASSIGNMENT((%s))", s.AddEntity("SURFACE_STYLE_USAGE(.BOTH.,%s)", s.AddEntity("SURFACE_SIDE_STYLE('',%s)", formatList(elements))))
}

// AddColor assigns a colour to item, which is a solid or a face, and returns the STYLED_ITEM entity.
func (s *STEP) AddColor(item Entity, rgb mgl64.Vec3, transparency float64) Entity {
	return s.AddEntity("STYLED_ITEM('',(%s),%s)", s.addStyle(rgb, transparency), item)
}

// AddInstanceColor overrides the colour of solid in one instance. instance is a result of AddInstance, and styledItem
// is the result of AddColor for solid.
func (s *STEP) AddInstanceColor(instance, styledItem, solid Entity, rgb mgl64.Vec3) {
	s.AddEntity("CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM('',(%s),%s,%s,(%s))", s.addStyle(rgb, 0), solid, styledItem, instance)
}
