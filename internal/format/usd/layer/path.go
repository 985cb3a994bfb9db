package layer

import (
	"path"
	"strings"
)

// Path is an absolute path without variant selections, such as /World/Chair or /World/Chair.points. The path of the
// pseudo-root is empty.
type Path string

// ResolvePath returns authoredPath as an absolute path without variant selections. A relative path is resolved against
// anchor.
func ResolvePath(anchor Path, authoredPath string) Path {
	if strings.Contains(authoredPath, "{") {
		authoredPath = stripSelections(authoredPath)
	}
	switch {
	case authoredPath == "" || authoredPath == "/":
		return ""
	case authoredPath[0] == '/':
		return Path(authoredPath)
	}
	// A component that starts with a dot is a property of the preceding prim, so "/." becomes ".".
	joined := path.Join("/", string(anchor), authoredPath)
	return Path(strings.TrimSuffix(strings.Replace(joined, "/.", ".", 1), "/"))
}

// stripSelections converts /A{set=variant}B to /A/B.
func stripSelections(authoredPath string) string {
	var stripped strings.Builder
	for {
		before, rest, hasSelection := strings.Cut(authoredPath, "{")
		stripped.WriteString(before)
		if _, authoredPath, _ = strings.Cut(rest, "}"); !hasSelection || authoredPath == "" {
			return stripped.String()
		}
		if !strings.ContainsAny(authoredPath[:1], "/.{") {
			stripped.WriteByte('/')
		}
	}
}

// AppendChild returns the path of the child prim called name.
func (p Path) AppendChild(name string) Path { return p + "/" + Path(name) }

// HasPrefix reports whether p equals ancestor, or is the path of a property or a descendant of ancestor.
func (p Path) HasPrefix(ancestor Path) bool {
	rest, isPrefix := strings.CutPrefix(string(p), string(ancestor))
	return isPrefix && (rest == "" || rest[0] == '/' || rest[0] == '.')
}

// SplitProperty splits p into a prim path and a property name. The name is empty if p is a prim path.
func (p Path) SplitProperty() (Path, string) {
	prim, property, _ := strings.Cut(string(p), ".")
	return Path(prim), property
}

// GetParent returns the path of the parent of a prim.
func (p Path) GetParent() Path { return p[:max(0, strings.LastIndexByte(string(p), '/'))] }

// GetDepth returns the number of prim names in p.
func (p Path) GetDepth() int { return strings.Count(string(p), "/") }

// String returns p in angle brackets, as USD writes it, and truncates a long path.
func (p Path) String() string {
	const maxByteCount = 200
	if len(p) > maxByteCount {
		p = p[:maxByteCount] + "…"
	}
	return "<" + strings.ToValidUTF8(string(p), "") + ">"
}
