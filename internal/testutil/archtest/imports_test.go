package archtest

import (
	"go/ast"
	"path"
	"regexp"
	"strings"
	"testing"
)

// importGraph maps each package of the module to a list of that package and its direct imports. Paths are relative to
// internal/. The OpenGL, GLFW and Dear ImGui bindings are abbreviated to gl, glfw and imgui.
type importGraph map[string][]string

func buildImportGraph(t *testing.T) importGraph {
	pathShortener := strings.NewReplacer(`"`, "", "orbitviewer/internal/", "", "orbitviewer/", "",
		"github.com/go-gl/gl/v4.1-core/", "", "github.com/go-gl/glfw/v3.3/", "", "github.com/AllenDang/cimgui-go/", "")
	graph := importGraph{}
	for name, file := range parseSources(t) {
		importer := strings.TrimPrefix(path.Dir(name), "internal/")
		graph[importer] = append(graph[importer], importer)
		for _, spec := range file.Imports {
			graph[importer] = append(graph[importer], pathShortener.Replace(spec.Path.Value))
		}
	}
	return graph
}

// collectDependencies adds the transitive imports of importer to dependencies.
func (g importGraph) collectDependencies(importer string, dependencies map[string]bool) map[string]bool {
	for _, name := range g[importer] {
		if !dependencies[name] {
			dependencies[name] = true
			g.collectDependencies(name, dependencies)
		}
	}
	return dependencies
}

// listPackages returns the packages that match pattern. It fails the test if there are none, so that a rule for a
// removed package is detected.
func (g importGraph) listPackages(t *testing.T, pattern string) (names []string) {
	for name := range g {
		if matchesPattern(pattern, name) {
			names = append(names, name)
		}
	}
	if names == nil {
		t.Errorf("no package matches %s", pattern)
	}
	return names
}

// matchesPattern reports whether pattern matches the whole import path name. As in the go command, "x/..." matches x
// and its subpackages.
func matchesPattern(pattern, name string) bool {
	return regexp.MustCompile("^(" + strings.ReplaceAll(pattern, "/...", "(/.*)?") + ")$").MatchString(name)
}

func TestImportDirection(t *testing.T) {
	const modelData = "scene/...|camera|render/settings|render/overlay"
	// allowedImports maps a package pattern to the pattern of the module's packages that may be imported. Imports of
	// base/..., and imports between packages that match the same key, are always allowed.
	allowedImports := map[string]string{
		"base/...":        "",
		"codec/...":       "",
		"camera":          "",
		"gpu":             "",
		"render/settings": "",
		"controls/...":    "camera",
		"platform/...":    "controls/input",
		"scene/...":       "camera",
		"geometry/...":    "scene/...",
		"format/...":      "scene|codec/...|geometry/topology",
		"analysis/...":    "scene/...|codec/imagefile|geometry/(topology|spatial)|render/settings",
		"loader/...":      "assets|scene/...|format|format/source|codec/...|geometry/...",
		"config/...":      "controls/...|format|format/source|codec/imagefile|render/settings|platform/atomicfile",
		"app/workspace":   modelData + "|config/...|loader|analysis/...|controls/...|format|codec/imagefile|platform/watch",
		"app/command":     modelData + "|app/workspace|config|analysis|controls/...",
		"app/tool":        modelData + "|app/(workspace|command)|config|analysis/...|geometry/topology|controls/...",
		"app/export":      modelData + "|app/workspace|config|loader|format|format/source|codec/...|platform/(atomicfile|termination)",
		"app/thumbnail":   "format/source",
		"render/...":      modelData + "|shaders|gpu|geometry/...|loader/texture|codec/imagefile",
	}
	graph := buildImportGraph(t)
	for group, allowed := range allowedImports {
		for _, importer := range graph.listPackages(t, group) {
			for _, name := range graph[importer] {
				if graph[name] != nil && !matchesPattern(group+"|base/...|"+allowed, name) {
					t.Errorf("%s imports %s", importer, name)
				}
			}
		}
	}
}

func TestForbiddenTransitiveDependencies(t *testing.T) {
	const bindings, importers = "gl|glfw|imgui", "format/(gltf|obj|ply|splat|spz|stl|threemf|off|las|usd)"
	graph := buildImportGraph(t)
	for group, forbidden := range map[string]string{
		"(config|loader|analysis|controls|scene)/...|app/(workspace|command|tool)": bindings,
		importers:    importers,
		"render/...": "glfw|imgui|format/...",
		"render/(view|limits|splatsort|ibl|settings|overlay|annotation)": bindings,
		"ui/...":     "app|glfw",
		"cmd/viewer": "testing|net/http|format/(assimp|external/child)/...|testutil/...",
	} {
		for _, importer := range graph.listPackages(t, group) {
			for name := range graph.collectDependencies(importer, map[string]bool{}) {
				if name != importer && matchesPattern(forbidden, name) {
					t.Errorf("%s depends on %s", importer, name)
				}
			}
		}
	}
}

func TestRestrictedImports(t *testing.T) {
	graph := buildImportGraph(t)
	for imported, allowedImporters := range map[string]string{
		"gl|github.com/go-gl/gl/.*":     "gpu",
		"glfw|github.com/go-gl/glfw/.*": "platform/(window|headless)",
		"imgui":                         "ui/...",
		"format/gltf/document":          "format/gltf",
		"format":                        "app/...|loader|config/gendocs",
		"app":                           "cmd/viewer",
	} {
		isImported := false
		for importer, names := range graph {
			for _, name := range names {
				if name != importer && matchesPattern(imported, name) {
					if isImported = true; !matchesPattern(allowedImporters, importer) {
						t.Errorf("%s imports %s, but only %s may import it", importer, name, allowedImporters)
					}
				}
			}
		}
		if !isImported {
			t.Errorf("nothing imports %s", imported)
		}
	}
}

func TestNoInitFunctions(t *testing.T) {
	for name, file := range parseSources(t) {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Name.Name == "init" && function.Recv == nil && !strings.HasPrefix(name, "cmd/") {
				t.Errorf("%s has an init function", name)
			}
		}
	}
}
