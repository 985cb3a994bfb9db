package command

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/config"
	"orbitviewer/internal/scene"
)

func listNodeHandlers(w *workspace.Workspace, output io.Writer) []Handler {
	newVisibilityHandler := func(name Name, action workspace.VisibilityAction) Handler {
		return Handler{name, "[NODE]", func(args Args) error {
			nodes, err := findNodes(w.GetPrimary(), args[0])
			if err == nil {
				w.SetVisibility(action, nodes...)
			}
			return err
		}}
	}
	newSelectionHandler := func(name Name, editSelection func(*workspace.Document, int)) Handler {
		return Handler{name, "NODE", func(args Args) error {
			node, err := findNode(w.GetPrimary(), args[0])
			if err == nil {
				editSelection(w.GetPrimary(), node)
			}
			return err
		}}
	}
	return []Handler{
		{Select, "[NODE]", func(args Args) error { return selectNode(w, args[0]) }},
		newSelectionHandler(SelectAdd, w.AddToSelection),
		newSelectionHandler(SelectToggle, w.ToggleSelection),
		{SelectNodes, "NODE,...", func(args Args) error { return selectNodeList(w, args[0]) }},
		{"select-matching", "TEXT", func(args Args) error { return selectMatchingNodes(w, args[0]) }},
		{SelectReferencingNode, "POINTER", func(args Args) error { return selectReferencingNode(w, args[0]) }},
		{SelectUsers, "POINTER", func(args Args) error { return selectReferencingNodes(w, args[0]) }},
		newVisibilityHandler(Hide, workspace.Hide),
		newVisibilityHandler(Show, workspace.Show),
		newVisibilityHandler(Isolate, workspace.Isolate),
		NewAction(ShowAll, w.ShowAllNodes),
		NewAction(Undo, w.UndoVisibility),
		NewAction(Redo, w.RedoVisibility),
		{Morph, "NODE TARGET WEIGHT", func(args Args) error { return setMorphWeight(w, args) }},
		NewFallibleAction("print-selection", func() error { return PrintJSON(output, buildSelectionReport(w.GetPrimary())) }),
	}
}

// findNode resolves text to a node index. text is a decimal node index, a node name, or "" for the last selected node.
func findNode(d *workspace.Document, text string) (int, error) {
	switch {
	case d == nil:
		return scene.None, workspace.ErrNoModel
	case text == "" && d.Selection == scene.None:
		return scene.None, config.NewUsageError("nothing is selected")
	case text == "":
		return d.Selection, nil
	}
	if node, err := strconv.Atoi(text); err == nil && node >= 0 && node < len(d.Model.Nodes) {
		return node, nil
	}
	if node := slices.IndexFunc(d.Model.Nodes, func(n scene.Node) bool { return n.Name == text }); node >= 0 {
		return node, nil
	}
	return scene.None, config.NewUsageError("%s has no node %q", d.Model.Path, text)
}

// findNodes is like findNode, except that "" resolves to all selected nodes.
func findNodes(d *workspace.Document, text string) ([]int, error) {
	node, err := findNode(d, text)
	if err == nil && text == "" {
		return d.SelectedNodes.ListNodes(), nil
	}
	return []int{node}, err
}

func selectNode(w *workspace.Workspace, text string) error {
	if text == "" {
		w.SelectNodes(nil)
		return nil
	}
	return selectNamedNodes(w, []string{text})
}

func selectNodeList(w *workspace.Workspace, list string) error {
	return selectNamedNodes(w, strings.Split(list, ","))
}

func selectNamedNodes(w *workspace.Workspace, texts []string) (err error) {
	nodes := make([]int, len(texts))
	for i, text := range texts {
		if nodes[i], err = findNode(w.GetPrimary(), text); err != nil {
			return err
		}
	}
	w.SelectNodes(w.GetPrimary(), nodes...)
	return nil
}

func selectMatchingNodes(w *workspace.Workspace, text string) error {
	d := w.GetPrimary()
	if d == nil {
		return workspace.ErrNoModel
	}
	nodes := d.SearchNodes(text)
	if nodes == nil {
		return config.NewUsageError("%s has no node whose name contains %q", d.Model.Path, text)
	}
	w.SelectNodes(d, nodes...)
	return nil
}

func selectReferencingNode(w *workspace.Workspace, pointer string) error {
	d := w.GetPrimary()
	if d == nil {
		return workspace.ErrNoModel
	}
	node := analysis.FindReferencingNode(d.Pose, pointer)
	if node == scene.None {
		return fmt.Errorf("no node uses %s", pointer)
	}
	w.SelectNodes(d, node)
	return nil
}

func selectReferencingNodes(w *workspace.Workspace, pointer string) error {
	d := w.GetPrimary()
	if d == nil {
		return workspace.ErrNoModel
	}
	nodes := analysis.ListReferencingNodes(d.Pose, pointer)
	if nodes == nil {
		return fmt.Errorf("no node of the scene uses %s", pointer)
	}
	w.SelectNodes(d, nodes...)
	return nil
}

func setMorphWeight(w *workspace.Workspace, args Args) error {
	node, err := findNode(w.GetPrimary(), args[0])
	if err != nil {
		return err
	}
	numbers, err := args[2:].ParseNumbers()
	if err != nil {
		return err
	}
	if math.Abs(numbers[0]) > workspace.MaxMorphWeight {
		return config.NewUsageError("weight %s is out of range (limit ±%g)", args[2], workspace.MaxMorphWeight)
	}
	// A numeric argument is ambiguous, because morph targets often have numeric names that differ from their indices. As in
	// findNode, a valid index takes precedence over a name.
	names := w.GetPrimary().ListTargetNames(node)
	target, err := strconv.Atoi(args[1])
	if err != nil || target < 0 || target >= len(names) {
		if target, err = config.Selector(args[1]).Find(names); err != nil {
			return config.NewUsageError("morph target: %w", err)
		}
	}
	w.SetMorphWeight(node, target, float32(numbers[0]))
	return nil
}

type selectionReport struct {
	Node    int       `json:"node"`
	Name    string    `json:"name"`
	Visible bool      `json:"visible"`
	Bounds  scene.Box `json:"bounds"` // the combined bounds of Nodes; zero if they have no visible geometry
	Nodes   []int     `json:"nodes"`  // all selected nodes; the last element is Node
}

func buildSelectionReport(d *workspace.Document) *selectionReport {
	if d == nil || d.Selection == scene.None {
		return nil
	}
	report := &selectionReport{Node: d.Selection, Name: d.Model.Nodes[d.Selection].Name, Visible: d.Pose.Visible[d.Selection], Nodes: d.SelectedNodes.ListNodes()}
	if bounds := d.Pose.ComputeSetBounds(d.SelectedNodes); !bounds.IsEmpty() {
		report.Bounds = bounds
	}
	return report
}
