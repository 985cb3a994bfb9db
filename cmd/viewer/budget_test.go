package main_test

import (
	"fmt"
	"testing"

	"orbitviewer/internal/testutil/viewertest"
)

type budgetReport struct {
	Usage struct {
		Meshes []struct{ Index, Triangles int }
	}
	Budget []struct {
		Name          string
		Amount, Limit int
		Exceeded      bool
	}
}

// writeQuadsAndCube writes a model with two instances of a quad and one cube, and returns its path.
func (f *renderFixture) writeQuadsAndCube() string {
	quad := f.AddMesh(f.NewQuad())
	f.AddNode(`{"mesh": %d}`, quad)
	f.AddMeshNode(f.NewCube())
	f.AddNode(`{"mesh": %d}`, quad)
	return f.writeModel()
}

func TestStrictEnforcesBudgetsFromConfigAndFlags(t *testing.T) {
	fixture := newParallelFixture(t)
	path, configFlag := fixture.writeQuadsAndCube(), "--config="+fixture.WriteFile("budget.toml", []byte("budget-triangles = 15\nbudget-stored-bytes = \"1MB\"\n"))
	report := viewertest.ParseJSON[budgetReport](t, fixture.ExpectSuccess("--info", "--json", "--budget-triangles=15", "--budget-draw-calls=3", path).Stdout)
	assertEqual(t, "checks", fmt.Sprint(report.Budget), "[{triangles 16 15 true} {draw-calls 3 3 false}]")
	for _, mode := range []string{"--info", "--output=strict.png"} {
		arguments := []string{mode, "--strict", "--resolution=16,16", "--no-config=false", configFlag, path}
		fixture.ExpectSuccess(append(arguments, "--budget-triangles=16")...)
		result := fixture.Run(append(arguments, "--budget-draw-calls=2")...)
		assertEqual(t, "exit code of "+mode, result.ExitCode, 1)
		assertContainsAll(t, result.Stderr, "triangles: 16 exceeds the budget of 15", "draw-calls: 3 exceeds the budget of 2")
	}
}

func TestUsageTableSortingAndNodeSelection(t *testing.T) {
	fixture := newParallelFixture(t)
	path := fixture.writeQuadsAndCube()
	report := viewertest.ParseJSON[budgetReport](t, fixture.ExpectSuccess("--info", "--json", path).Stdout)
	assertEqual(t, "meshes by triangles", fmt.Sprint(report.Usage.Meshes), "[{1 12} {0 4}]")
	lines := fixture.RunScript("set sort-by draw-calls\nset budget-vertices 1k\nprint-budget\nselect-users /meshes/0\nprint-selection", path)
	report = viewertest.ParseJSON[budgetReport](t, lines[0])
	assertEqual(t, "meshes by draw calls, and checks", fmt.Sprint(report.Usage.Meshes, report.Budget), "[{0 4} {1 12}] [{vertices 32 1000 false}]")
	assertContainsAll(t, lines[1], `"nodes":[0,2]`)
}
