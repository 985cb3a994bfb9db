package convert

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/cad/occt"
	"orbitviewer/internal/format/source"
)

// optionalColor is a colour that may be unset. The zero value is unset, so cmp.Or returns the first colour that is set.
type optionalColor struct {
	value builder.Color
	isSet bool
}

type style struct{ surface, curve optionalColor }

// inheritColors returns s with each unset colour replaced by the corresponding colour of parent.
func (s style) inheritColors(parent style) style {
	return style{cmp.Or(s.surface, parent.surface), cmp.Or(s.curve, parent.curve)}
}

// attributes are the annotations of one shape or occurrence.
type attributes struct {
	style
	productName, instanceName, bodyName string
	isHidden                            bool
	references                          []string
}

// placeholderPattern matches the names that exporters generate for unnamed instances and bodies.
var placeholderPattern = regexp.MustCompile(`(?i)^([[:punct:] ]*|none|unknown|\d+|nauo\d*|=>.*|next assembly relationship|open cascade step translator .*)$`)

func (a *attributes) applyAnnotation(annotation *occt.Annotation) {
	name := strings.TrimSpace(source.DecodeName(annotation.Text))
	color := optionalColor{isSet: true}
	for channel, value := range annotation.Color {
		color.value[channel] = builder.QuantizeChannel(value)
	}
	switch annotation.Role {
	case occt.ProductName:
		a.productName = name
	case occt.InstanceName:
		a.instanceName = cmp.Or(clearPlaceholderName(name), a.instanceName)
	case occt.BodyName:
		a.bodyName = clearPlaceholderName(name)
	case occt.SurfaceColor:
		a.surface = color
	case occt.CurveColor:
		a.curve = color
	case occt.Hidden:
		a.isHidden = true
	case occt.Reference:
		if reference := strings.TrimSpace(annotation.Text); !slices.Contains(a.references, reference) {
			a.references = append(a.references, reference)
		}
	}
}

func clearPlaceholderName(name string) string {
	if placeholderPattern.MatchString(name) {
		return ""
	}
	return name
}

func (f *file) indexDocument() {
	f.children, f.occurrenceCounts = map[occt.ShapeID][]*occt.Occurrence{}, map[occt.ShapeID]int{}
	f.attributes, f.parts = map[occt.Target]attributes{}, map[occt.ShapeID]*part{}
	for i := range f.Occurrences {
		occurrence := &f.Occurrences[i]
		f.children[occurrence.Parent] = append(f.children[occurrence.Parent], occurrence)
		f.occurrenceCounts[occurrence.Shape]++
	}
	for i := range f.Annotations {
		a := f.attributes[f.Annotations[i].Target]
		a.applyAnnotation(&f.Annotations[i])
		f.attributes[f.Annotations[i].Target] = a
	}
}

func (f *file) getShapeAttributes(shape occt.ShapeID) attributes {
	return f.attributes[occt.Target{Located: shape}]
}

// getOccurrenceAttributes returns the attributes of an occurrence. It excludes the attributes of the occurrence's
// shape.
func (f *file) getOccurrenceAttributes(occurrence *occt.Occurrence) (a attributes) {
	if occurrence.Parent != 0 {
		a = f.attributes[occt.Target{Parent: occurrence.Parent, Located: occurrence.Located}]
	}
	if occurrence.Located != occurrence.Shape {
		located := f.getShapeAttributes(occurrence.Located)
		a.style, a.isHidden = a.inheritColors(located.style), a.isHidden || located.isHidden
		a.productName, a.instanceName = cmp.Or(a.productName, located.productName), cmp.Or(a.instanceName, located.bodyName)
	}
	return a
}
