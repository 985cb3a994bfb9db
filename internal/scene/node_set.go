package scene

import "slices"

// NodeSet is an immutable set of nodes, so equal pointers imply equal contents. A nil *NodeSet is the empty set.
type NodeSet struct {
	nodes                 []int
	isMember, isInSubtree []bool // indexed by node; see Contains and ContainsSelfOrAncestor
}

// NewNodeSet returns the set of the given node indices of m, ignoring duplicates and None. It returns nil if the set is empty.
func NewNodeSet(m *Model, nodes ...int) *NodeSet {
	s := &NodeSet{isMember: make([]bool, len(m.Nodes)), isInSubtree: make([]bool, len(m.Nodes))}
	for _, node := range nodes {
		if node != None && !s.isMember[node] {
			s.nodes, s.isMember[node] = append(s.nodes, node), true
		}
	}
	if s.nodes == nil {
		return nil
	}
	for stack := slices.Clone(s.nodes); len(stack) > 0; {
		node := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !s.isInSubtree[node] {
			s.isInSubtree[node], stack = true, append(stack, m.Nodes[node].Children...)
		}
	}
	return s
}

// ListNodes returns the members in the order passed to NewNodeSet. The caller must not modify the result, but may append to it.
func (s *NodeSet) ListNodes() []int {
	if s == nil {
		return nil
	}
	return slices.Clip(s.nodes)
}

// Contains reports whether node is a member.
func (s *NodeSet) Contains(node int) bool { return s != nil && s.isMember[node] }

// ContainsSelfOrAncestor reports whether node or one of its ancestors is a member.
func (s *NodeSet) ContainsSelfOrAncestor(node int) bool { return s != nil && s.isInSubtree[node] }
