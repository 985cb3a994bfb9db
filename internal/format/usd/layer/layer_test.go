package layer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
)

func TestResolvePath(t *testing.T) {
	for authoredPath, expected := range map[string]Path{
		"/C": "/C", "": "", "/": "", "C": "/A/B/C", "C/D.p": "/A/B/C/D.p", ".p": "/A/B.p", ".": "/A/B", "..": "/A", "../C.p:q": "/A/C.p:q",
		"../.p": "/A.p", "../../..": "", "/A{v=x}B": "/A/B", "/A{v=x.1}{w=y}B/C.p": "/A/B/C.p", "/A{v=x}.p": "/A.p", "/A{v=": "/A",
	} {
		ft.AssertEqual(t, authoredPath, ResolvePath("/A/B", authoredPath), expected)
	}
}

func TestPathPrefixMatchesWholeNames(t *testing.T) {
	for path, expected := range map[Path]bool{"/A": true, "/A/B": true, "/A.p": true, "/AB": false, "/B/A": false, "": false} {
		ft.AssertEqual(t, string(path), path.HasPrefix("/A"), expected)
	}
}

func TestListOpEditsTheWeakerList(t *testing.T) {
	type edits = map[ListEdit]string
	for _, c := range []struct {
		edits    edits
		expected string
	}{
		{edits{}, "abc"}, {edits{Explicit: ""}, ""}, {edits{Explicit: "xax"}, "xa"}, {edits{Prepend: "xc"}, "xcab"}, {edits{Append: "ax"}, "bcax"},
		{edits{Add: "ax"}, "abcx"}, {edits{Delete: "bx"}, "ac"}, {edits{Delete: "b", Prepend: "b"}, "bac"}, {edits{Reorder: "x"}, "abc"},
	} {
		var op ListOp[byte]
		for edit, items := range c.edits {
			op.AddItems(edit, []byte(items)...)
		}
		weaker := []byte("abc")
		ft.AssertEqual(t, fmt.Sprint(c.edits), string(op.Apply(weaker)), c.expected)
		ft.AssertEqual(t, "the weaker list", string(weaker), "abc")
	}
}

func TestFindChildAndProperties(t *testing.T) {
	var spec PrimSpec
	for i, name := range strings.Fields("k j i h g f e d c b:y b:x a") {
		spec.Children, spec.Properties = append(spec.Children, &PrimSpec{Name: name}), append(spec.Properties, Property{Name: name})
		if i == 3 {
			ft.AssertEqual(t, "child of a short list", spec.FindChild("j"), spec.Children[1])
		}
	}
	SortProperties(spec.Properties)
	ft.AssertEqual(t, "child of a long list", spec.FindChild("c"), spec.Children[8])
	ft.AssertEqual(t, "absent child", spec.FindChild("b"), nil)
	ft.AssertEqual(t, "absent property", spec.FindProperty("b"), nil)
	ft.AssertEqual(t, "namespace", slices.EqualFunc(spec.ListProperties("b:"), []string{"b:x", "b:y"}, func(p Property, name string) bool { return p.Name == name }), true)
}

func TestBudgetPreservesFirstErrorAndReleasesMemory(t *testing.T) {
	const limitBytes = 1 << 20
	src := source.NewFromBytes(t.Context(), "a", nil, source.Limits{MemoryBytes: limitBytes})
	budget, usedBytes := NewBudget(src), 0
	ft.AssertEqual(t, "output error", budget.ReserveOutput(1000, "output"), nil)
	for budget.Reserve(100, "items") == nil {
		usedBytes += 100
	}
	if usedBytes > limitBytes || usedBytes < limitBytes*9/10 {
		t.Errorf("%d bytes were reserved, expected 90%% to 100%% of %d", usedBytes, limitBytes)
	}
	ft.AssertEqual(t, "first error", strings.HasPrefix(budget.RecordError(errors.New("later")).Error(), "items: "), true)
	budget.Close()
	ft.AssertEqual(t, "available bytes", src.GetAvailableBytes(), limitBytes-1000)
}

func TestBudgetFailsAfterCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	ft.AssertEqual(t, "error", NewBudget(source.NewFromBytes(ctx, "a", nil, source.Limits{})).Reserve(1, "item"), context.Canceled)
}
