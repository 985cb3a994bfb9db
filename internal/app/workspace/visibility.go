package workspace

import (
	"fmt"
	"slices"

	"orbitviewer/internal/scene"
)

// VisibilityAction is a change to the visibility of nodes and their descendants.
type VisibilityAction string

// The visibility actions.
const (
	Hide    VisibilityAction = "hide"
	Show    VisibilityAction = "show"
	Isolate VisibilityAction = "isolate"
)

const maxUndoCount = 100

// visibilityEdits is the combined result of a sequence of visibility actions. Its slices are sorted and immutable.
type visibilityEdits struct {
	isolated      []int // if not empty, only these nodes and their descendants are visible
	hidden, shown []int // disjoint sets of nodes, applied after the isolated field
}

// visibilityHistory contains a document's current visibility edits, and its undo and redo states.
type visibilityHistory struct {
	current              visibilityEdits
	undoStack, redoStack []visibilityEdits
}

func (e visibilityEdits) isEqual(other visibilityEdits) bool {
	return slices.Equal(e.isolated, other.isolated) && slices.Equal(e.hidden, other.hidden) && slices.Equal(e.shown, other.shown)
}

func sortUnique(nodes []int) []int { return slices.Compact(slices.Sorted(slices.Values(nodes))) }

// withAction returns a copy of e with the action applied to the given nodes.
func (e visibilityEdits) withAction(action VisibilityAction, nodes []int) visibilityEdits {
	nodes = sortUnique(nodes)
	removeNodes := func(from []int) []int {
		return slices.DeleteFunc(slices.Clone(from), func(node int) bool { _, found := slices.BinarySearch(nodes, node); return found })
	}
	switch {
	case len(nodes) == 0:
	case action == Isolate:
		e = visibilityEdits{isolated: nodes}
	case action == Hide:
		e.hidden, e.shown = sortUnique(slices.Concat(e.hidden, nodes)), removeNodes(e.shown)
	case len(e.isolated) == 0:
		e.hidden = removeNodes(e.hidden)
	default:
		e.hidden, e.shown = removeNodes(e.hidden), sortUnique(slices.Concat(e.shown, nodes))
	}
	return e
}

// SetVisibility applies an action to nodes of the primary document. In a comparison, it also applies it to the nodes of the
// secondary document that match by name.
func (w *Workspace) SetVisibility(action VisibilityAction, nodes ...int) {
	w.editVisibility(func(d *Document) visibilityEdits {
		return d.visibility.current.withAction(action, d.matchNodes(w.GetPrimary(), nodes))
	})
}

// ShowAllNodes removes the effect of all SetVisibility calls.
func (w *Workspace) ShowAllNodes() {
	w.editVisibility(func(*Document) visibilityEdits { return visibilityEdits{} })
}

// editVisibility applies the result of computeEdits to each document. If any document changes, an undo state is pushed for
// every document, so that their histories remain synchronised.
func (w *Workspace) editVisibility(computeEdits func(*Document) visibilityEdits) {
	editsByDocument, hasChanged := map[*Document]visibilityEdits{}, false
	for d := range w.VisitDocuments {
		editsByDocument[d] = computeEdits(d)
		hasChanged = hasChanged || !editsByDocument[d].isEqual(d.visibility.current)
	}
	if !hasChanged {
		return
	}
	for d, edits := range editsByDocument {
		history := &d.visibility
		history.undoStack, history.redoStack = append(history.undoStack[max(len(history.undoStack)+1-maxUndoCount, 0):], history.current), nil
		d.applyVisibility(edits)
	}
}

// UndoVisibility reverses the last visibility change, if any.
func (w *Workspace) UndoVisibility() {
	for d := range w.VisitDocuments {
		d.popVisibilityHistory(&d.visibility.undoStack, &d.visibility.redoStack)
	}
}

// RedoVisibility reverses the last UndoVisibility, if no change has followed it.
func (w *Workspace) RedoVisibility() {
	for d := range w.VisitDocuments {
		d.popVisibilityHistory(&d.visibility.redoStack, &d.visibility.undoStack)
	}
}

// CanUndo reports whether the visibility undo stack of d is non-empty.
func (d *Document) CanUndo() bool { return len(d.visibility.undoStack) > 0 }

// CanRedo reports whether the visibility redo stack of d is non-empty.
func (d *Document) CanRedo() bool { return len(d.visibility.redoStack) > 0 }

func (d *Document) popVisibilityHistory(from, to *[]visibilityEdits) {
	if last := len(*from) - 1; last >= 0 {
		*to = append(*to, d.visibility.current)
		d.applyVisibility((*from)[last])
		*from = (*from)[:last]
	}
}

func (d *Document) applyVisibility(edits visibilityEdits) {
	if d.visibility.current = edits; len(edits.isolated) > 0 {
		d.Pose.Isolate(edits.isolated...)
	} else {
		d.Pose.ShowAll()
	}
	d.Pose.SetNodesHidden(edits.hidden, true)
	d.Pose.SetNodesHidden(edits.shown, false)
}

// copyVisibility copies the visibility edits and their history from the source document, which is another version of the same
// file.
func (d *Document) copyVisibility(source *Document) {
	matchEdits := func(e visibilityEdits) visibilityEdits {
		return visibilityEdits{sortUnique(d.matchNodes(source, e.isolated)), sortUnique(d.matchNodes(source, e.hidden)), sortUnique(d.matchNodes(source, e.shown))}
	}
	for _, edits := range source.visibility.undoStack {
		d.visibility.undoStack = append(d.visibility.undoStack, matchEdits(edits))
	}
	for _, edits := range source.visibility.redoStack {
		d.visibility.redoStack = append(d.visibility.redoStack, matchEdits(edits))
	}
	d.applyVisibility(matchEdits(source.visibility.current))
}

func (d *Document) captureVisibility() (states []VisibilityState) {
	appendStates := func(action VisibilityAction, nodes []int) {
		for _, node := range nodes {
			states = append(states, VisibilityState{d.GetNodeKey(node), action})
		}
	}
	appendStates(Isolate, d.visibility.current.isolated)
	appendStates(Hide, d.visibility.current.hidden)
	appendStates(Show, d.visibility.current.shown)
	return states
}

func validateVisibility(states []VisibilityState) error {
	for i, state := range states {
		if actions := []VisibilityAction{Hide, Show, Isolate}; !slices.Contains(actions, state.Action) {
			return fmt.Errorf("visibility[%d]: action %q is not one of %v", i, state.Action, actions)
		}
	}
	return nil
}

// resolveVisibility converts serialised VisibilityState values to the visibilityEdits of d. Consecutive states with the same
// Action are applied as one action.
func (d *Document) resolveVisibility(states []VisibilityState) (edits visibilityEdits) {
	var nodes []int
	for i, state := range states {
		if node := d.FindNode(state.Node); node != scene.None {
			nodes = append(nodes, node)
		}
		if i+1 == len(states) || states[i+1].Action != state.Action {
			edits, nodes = edits.withAction(state.Action, nodes), nil
		}
	}
	return edits
}
