package crate

import (
	"fmt"
	"strings"

	"orbitviewer/internal/format/usd/layer"
)

const noParent = -1

// pathEntry is an element of the path tree, with the spec at that path.
type pathEntry struct {
	element    string // a prim or property name, or a variant selection such as {set=variant}
	parent     int32
	depth      int32
	isDefined  bool
	isProperty bool

	specType, fieldSet int32
	propertyCount      int32
	spec               *layer.PrimSpec
	path               layer.Path // computed on demand
}

// readPaths decodes the path tree, which is stored in pre-order. Each node has a jump value: -1 if the node has only a
// child, 0 if it has only a next sibling, -2 if it has neither, and otherwise the distance to its next sibling.
func (p *parser) readPaths() {
	tableSize, count := p.readUint64(), p.readUint64()
	p.pathOrder = p.readIndices(count)
	elements, jumps := p.readIndices(count), p.readIndices(count)
	if tableSize > count+uint64(len(p.data)) { // the table also has entries for unused and empty paths
		p.recordError(fmt.Errorf("the path count %d exceeds the %d encoded paths", tableSize, count))
	}
	p.paths = allocateTable[pathEntry](&p.cursor, int(tableSize))
	parent := int32(noParent)
	var pendingParents []int32 // stack of the ancestors that have unread children
	for i := 0; i < len(p.pathOrder) && p.err == nil; i++ {
		index := p.pathOrder[i]
		if lookUpEntry(&p.cursor, p.paths, uint64(index), "path").isDefined || parent == noParent && i > 0 {
			p.recordError(fmt.Errorf("path %d is defined twice or is outside the tree", index))
		}
		if p.err != nil {
			return
		}
		entry := &p.paths[index]
		if *entry = (pathEntry{parent: parent, isDefined: true}); parent != noParent {
			entry.element, entry.isProperty = p.getToken(uint32(max(elements[i], -elements[i]))), elements[i] < 0
			if entry.depth = p.paths[parent].depth + 1; entry.depth > layer.MaxDepth+1 { // the last element may be a property
				p.recordError(fmt.Errorf("nesting depth exceeds the limit of %d", layer.MaxDepth))
			}
		}
		switch jump := jumps[i]; {
		case jump > 0:
			pendingParents, parent = append(pendingParents, parent), index
		case jump == -1:
			parent = index
		case jump < 0 && len(pendingParents) > 0:
			parent, pendingParents = pendingParents[len(pendingParents)-1], pendingParents[:len(pendingParents)-1]
		case jump < 0:
			parent = noParent
		}
	}
}

// getPath returns the path at index, without variant selections.
func (p *parser) getPath(index uint32) layer.Path {
	if !lookUpEntry(&p.cursor, p.paths, uint64(index), "path").isDefined || p.err != nil {
		return ""
	}
	entry := &p.paths[index]
	if entry.path != "" || entry.parent == noParent {
		return entry.path
	}
	parentPath := p.getPath(uint32(entry.parent))
	switch p.recordError(p.budget.Reserve(int64(len(parentPath)+len(entry.element)), layerPurpose)); {
	case p.err != nil:
	case entry.isProperty:
		entry.path = parentPath + "." + layer.Path(entry.element)
	case strings.HasPrefix(entry.element, "{"):
		entry.path = parentPath
	default:
		entry.path = parentPath.AppendChild(entry.element)
	}
	return entry.path
}

func (p *parser) readPath() layer.Path { return p.getPath(p.readUint32()) }
