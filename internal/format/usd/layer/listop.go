package layer

import "slices"

// ListEdit is a way in which a ListOp changes a list.
type ListEdit uint8

// These are the list edits. Reorder is parsed but not applied.
const (
	Explicit ListEdit = iota
	Add
	Prepend
	Append
	Delete
	Reorder
)

// ListOp is one layer's edit of a list. The zero value changes nothing.
type ListOp[T comparable] struct {
	IsExplicit bool
	Items      []ListItem[T]
}

// ListItem is an item with the edit that applies to it.
type ListItem[T comparable] struct {
	Value T
	Edit  ListEdit
}

// AddItems appends values with the given edit. An Explicit edit makes op explicit even if values is empty.
func (op *ListOp[T]) AddItems(edit ListEdit, values ...T) {
	op.IsExplicit = op.IsExplicit || edit == Explicit
	for _, value := range values {
		if edit != Reorder {
			op.Items = append(op.Items, ListItem[T]{value, edit})
		}
	}
}

// Apply returns the result of applying op to the list weaker. It does not modify weaker. The result has no duplicates
// if weaker has none.
func (op *ListOp[T]) Apply(weaker []T) []T {
	return ApplyListOp(op, weaker, func(value T) T { return value })
}

// ApplyListOp is like ListOp.Apply, but first passes each item of op through convert, for example to map a path to
// another namespace.
func ApplyListOp[T, U comparable](op *ListOp[T], weaker []U, convert func(T) U) []U {
	if op.IsExplicit {
		weaker = nil
	}
	if len(op.Items) == 0 {
		return weaker
	}
	if len(op.Items) == 1 && len(weaker) == 0 && op.Items[0].Edit != Delete {
		return []U{convert(op.Items[0].Value)}
	}
	var itemsByEdit [Reorder][]U
	isRemoved := map[U]bool{}
	for _, item := range op.Items {
		value := convert(item.Value)
		itemsByEdit[item.Edit] = append(itemsByEdit[item.Edit], value)
		isRemoved[value] = isRemoved[value] || item.Edit == Delete || item.Edit == Append
	}
	retained := slices.DeleteFunc(slices.Clone(weaker), func(value U) bool { return isRemoved[value] })
	isListed := map[U]bool{}
	return slices.DeleteFunc(slices.Concat(itemsByEdit[Explicit], itemsByEdit[Prepend], retained, itemsByEdit[Add], itemsByEdit[Append]), func(value U) bool {
		isDuplicate := isListed[value]
		isListed[value] = true
		return isDuplicate
	})
}
