package threemf

import (
	"encoding/xml"
	"slices"
	"strings"
)

// namespaceScopes tracks which prefixes are bound to an unsupported namespace. An undeclared prefix counts as supported,
// because exporters omit declarations.
type namespaceScopes struct {
	isUnsupported        map[string]bool // keyed by namespace prefix
	isDefaultUnsupported bool            // copy of isUnsupported[""], which avoids a map look-up in tryFastPath
	shadowed             []shadowedBinding
}

// shadowedBinding is the previous state of prefix. popBindings restores it at the end of the element that redeclares
// prefix.
type shadowedBinding struct {
	depth         int
	prefix        string
	isUnsupported bool
}

// isSupportedNamespace reports whether uri is a supported namespace, ignoring the host and the version date. The
// displacement namespace is included so that its meshes are drawn, although without displacement.
func isSupportedNamespace(uri string) bool {
	_, suffix, _ := strings.Cut(uri, "/3dmanufacturing/")
	name, _, _ := strings.Cut(suffix, "/")
	return uri == "" || slices.Contains([]string{"core", "material", "production", "displacement"}, name)
}

// pushBindings applies the namespace declarations of start, an element at the given depth. The root element's namespace
// counts as supported regardless of its URI.
func (n *namespaceScopes) pushBindings(start xml.StartElement, depth int) {
	for _, a := range start.Attr {
		prefix := a.Name.Local
		if a.Name == (xml.Name{Local: "xmlns"}) {
			prefix = ""
		} else if a.Name.Space != "xmlns" {
			continue
		}
		n.shadowed = append(n.shadowed, shadowedBinding{depth, prefix, n.isUnsupported[prefix]})
		n.setBinding(prefix, !isSupportedNamespace(a.Value) && (depth > 1 || prefix != start.Name.Space))
	}
}

// popBindings removes the namespace declarations of the elements whose depth is greater than depth.
func (n *namespaceScopes) popBindings(depth int) {
	for last := len(n.shadowed) - 1; last >= 0 && n.shadowed[last].depth > depth; last-- {
		n.setBinding(n.shadowed[last].prefix, n.shadowed[last].isUnsupported)
		n.shadowed = n.shadowed[:last]
	}
}

func (n *namespaceScopes) setBinding(prefix string, isUnsupported bool) {
	if n.isUnsupported == nil {
		n.isUnsupported = map[string]bool{}
	}
	if n.isUnsupported[prefix] = isUnsupported; prefix == "" {
		n.isDefaultUnsupported = isUnsupported
	}
}
