package topology

// DisjointSets is a union-find forest that stores the parent of each element. A root is its own parent, and any other
// element has a higher index than its parent.
type DisjointSets []int32

// FindRoot returns the lowest element of the set that contains element. It applies path halving.
func (parents DisjointSets) FindRoot(element int32) int32 {
	for parents[element] != element {
		parents[element] = parents[parents[element]]
		element = parents[element]
	}
	return element
}

// MergeRoots merges the sets with roots a and b, and returns the root of the union.
func (parents DisjointSets) MergeRoots(a, b int32) int32 {
	parents[max(a, b)] = min(a, b)
	return min(a, b)
}
