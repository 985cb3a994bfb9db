package archtest

import (
	"go/ast"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"orbitviewer/internal/loader/texture"
	"orbitviewer/shaders"
)

// The Go binding exposes extension functions as well as OpenGL 4.1 core functions. gl.Init has a nil check ("if gp… ==
// nil") only for the core functions, so this test treats a function without that check as an extension.
func TestOnlyExtensionFilesUsePostOpenGL41Features(t *testing.T) {
	directory, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/go-gl/gl/v4.1-core/gl").Output()
	if err != nil {
		t.Fatal(err)
	}
	binding, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(directory)), "package.go"))
	if err != nil {
		t.Fatal(err)
	}
	isExtension := map[string]bool{}
	for _, match := range regexp.MustCompile(`getProcAddr\("gl(\w+)"\)\)\n(\tif gp)?`).FindAllSubmatch(binding, -1) {
		isExtension[string(match[1])] = match[2] == nil
	}
	if !isExtension["TexStorage2D"] || isExtension["Clear"] {
		t.Fatal("the binding's nil checks no longer distinguish core functions from extension functions")
	}
	unsupportedNamePattern := regexp.MustCompile(`^LineWidth$|BPTC|ETC2|ASTC|COMPUTE|SHADER_STORAGE|ATOMIC|DEBUG|FIXED_INDEX|MIRROR_CLAMP|ZERO_TO_ONE`)
	for name, file := range parseSources(t) {
		if strings.HasPrefix(name, "internal/gpu/ext_") {
			continue
		}
		ast.Inspect(file, func(node ast.Node) bool {
			if use, ok := node.(*ast.SelectorExpr); ok {
				if qualifier, ok := use.X.(*ast.Ident); ok && qualifier.Name == "gl" && (isExtension[use.Sel.Name] || unsupportedNamePattern.MatchString(use.Sel.Name)) {
					t.Errorf("%s uses gl.%s, which macOS lacks", name, use.Sel.Name)
				}
			}
			return true
		})
	}
}

var commentPattern = regexp.MustCompile(`//.*`)

func TestShadersConformToGLSL410(t *testing.T) {
	postBaseline := regexp.MustCompile(`#\s*(extension|version)|layout\s*\([^)]*(binding|std430|local_size|offset|early_fragment)|layout\s*\(\s*location[^)]*\)\s*uniform|` +
		`\b(buffer|[iu]?image(1D|2D|3D|Cube|Buffer|Load|Store|Size|Atomic)\w*|atomic\w+|textureQueryLevels|textureSamples|(un)?packHalf2x16|` +
		`(dFd[xy]|fwidth)(Fine|Coarse)|gl_(DrawID|BaseVertex|BaseInstance|CullDistance|HelperInvocation))\b|=\s*\{`)
	shaderFiles := os.DirFS(moduleRoot + "/shaders")
	paths, _ := fs.Glob(shaderFiles, "*/*.glsl")
	if len(paths) == 0 {
		t.Fatal("there are no shaders")
	}
	uiPaths, _ := fs.Glob(shaderFiles, "*.glsl")
	for _, path := range append(paths, uiPaths...) {
		if strings.HasPrefix(path, "compute/") { // compiled only if the device supports compute shaders
			continue
		}
		source, is410 := strings.CutPrefix(shaders.BuildSource(path, ""), "#version 410 core\n")
		if found := postBaseline.FindAllString(commentPattern.ReplaceAllString(source, ""), -1); found != nil || !is410 {
			t.Errorf("%s is not GLSL 4.10: %q", path, found)
		}
	}
}

func TestLargestMaterialFits16Samplers(t *testing.T) {
	source := commentPattern.ReplaceAllString(shaders.BuildSource("surface/surface.frag.glsl", ""), "")
	names := map[string]bool{}
	for _, declaration := range regexp.MustCompile(`uniform\s+[iu]?sampler\w+([^;]*);`).FindAllStringSubmatch(source, -1) {
		for name := range strings.SplitSeq(declaration[1], ",") {
			names[strings.TrimSpace(name)] = true
		}
	}
	delete(names, "materialTable") // materialTable and overflowArray are mutually exclusive
	if !names["overflowArray"] || len(names)+texture.UnitCount > 16 {
		t.Errorf("the shader has the samplers %v besides the material's %d", names, texture.UnitCount)
	}
}
