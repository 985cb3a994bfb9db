package obj

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

const texturedFace = "vt 0 0\nf 1/1 2/1 3/1\n"

// openWithLibrary imports an OBJ file of squareVertices followed by statements. library is the content of m.mtl, and
// files maps the names of additional files to their content.
func openWithLibrary(t *testing.T, statements, library string, files map[string]string) *scene.Model {
	t.Helper()
	allFiles := map[string]string{"m.obj": squareVertices + statements, "m.mtl": library}
	maps.Copy(allFiles, files)
	return importer.OpenWithFiles(t, "m.obj", allFiles)
}

func TestMaterialIsFoundWithoutMtllibOrUsemtl(t *testing.T) {
	const plain, textured = "newmtl a\nKd 1 0 0\n", "newmtl b\nmap_Kd b.png\n"
	for _, c := range []struct{ name, statements, library, expected string }{
		{"no mtllib", "usemtl a\nf 1 2 3\n", textured + plain, "a"},
		{"only material", "mtllib m.mtl\nf 1 2 3\n", plain, "a"},
		{"only textured material", "mtllib m.mtl\n" + texturedFace, plain + textured, "b"},
		{"group name", "mtllib m.mtl\ng a\n" + texturedFace, plain + textured, "a"},
		{"ambiguous", "mtllib m.mtl\nf 1 2 3\n", plain + textured, "default"},
		{"no mtllib or usemtl, with UVs", texturedFace, textured, "b"},
		{"no mtllib or usemtl, without UVs", "f 1 2 3\n", plain, "default"},
		{"before the first usemtl", "mtllib m.mtl\nf 1 2 3\nusemtl a\nf 1 3 4\n", plain, "default"},
	} {
		_, m := ft.GetFirstPrimitive(openWithLibrary(t, c.statements, c.library, map[string]string{"b.png": ""}))
		ft.AssertEqual(t, c.name, m.Name, c.expected)
		ft.AssertEqual(t, c.name+": is red", m.BaseColor == [4]float32{1, 0, 0, 1}, c.expected == "a")
	}
}

func TestCommentsAreSeparatedFromMaterialNames(t *testing.T) {
	const library = "newmtl Material #25\nPr .25\nnewmtl Material #26 # wood\nPr .5 # rough\nnewmtl #ff0000\nPr .125\n" +
		"newmtl paint #red\nPr .75#\nnewmtl paint #blue\nPr 1\nnewmtl shell #outer\nPr 0\n"
	for argument, expected := range map[string]string{
		"Material #25": "Material #25 0.25", "Material #25 # a": "Material #25 0.25", "Material #26": "Material #26 0.5", "Material #26\t#a": "Material #26 0.5",
		"Material #27": "Material #27 0.55", "#ff0000 # a": "#ff0000 0.125", "paint #blue": "paint #blue 1", "paint #red# a": "paint #red 0.75",
		"shell": "shell #outer 0",
	} {
		_, m := ft.GetFirstPrimitive(openWithLibrary(t, "mtllib m.mtl # a\nusemtl "+argument+"\nf 1 2 3\n", library, nil))
		ft.AssertEqual(t, argument, fmt.Sprintf("%s %v", m.Name, m.Roughness), expected)
	}
}

func TestCommentsAreSeparatedFromOtherArguments(t *testing.T) {
	for argument, fileName := range map[string]string{
		"a.png # b.png": "a.png", "a.png #b": "a.png", `-s 2 2 "a b.png" # c`: "a b.png", "Map #1.png": "Map #1.png", "v1.2 # 3.png # c": "v1.2 # 3.png",
	} {
		model := openWithLibrary(t, "mtllib m.mtl #a\no Box #1 # b\ns off # flat\nusemtl a\n"+texturedFace, "newmtl a\nmap_Kd "+argument, map[string]string{fileName: ""})
		g, _ := ft.GetFirstPrimitive(model)
		ft.AssertEqual(t, argument, fmt.Sprint(model.Report.ListDiagnostics(), len(model.Images), len(g.Normals), model.Nodes[0].Name), "[] 1 0Box #1")
	}
	smooth, _ := ft.GetFirstPrimitive(importer.Open(t, ridgeVertices+"s 1 # left\nf 1 3 2\ns 1#right\nf 1 2 4\n"))
	ft.AssertEqual(t, "vertex count of one smoothing group", len(smooth.Positions), 4)
}

func TestNamesAreDecodedAsWindows1252(t *testing.T) {
	model := importer.OpenWithFiles(t, "m.obj", map[string]string{
		"m.obj": "# \xa9 2001\nmtllib t\xfcr.mtl\no T\xfcr\n" + squareVertices + "usemtl grün\n" + texturedFace, "tür.mtl": "newmtl gr\xfcn\nmap_Kd \x80.png\n", "€.png": "",
	})
	ft.AssertEqual(t, "diagnostic count", len(model.Report.ListDiagnostics()), 0)
	ft.AssertEqual(t, "names", strings.Join([]string{model.Metadata[0].Value, model.Nodes[0].Name, model.Materials[0].Name, model.Images[0].Name}, ","), "© 2001,Tür,grün,€.png")
}

func TestFullTransparencyAppliesOnlyIfAnotherMaterialIsOpaque(t *testing.T) {
	for _, c := range []struct {
		first, second string
		isInvisible   bool
	}{
		{"d 0", "d 1", true}, {"d 0", "Kd 1", true}, {"Tr 1", "Tr 0", true},
		{"d 0", "d 0", false}, {"d 0", "d .7", false}, {"Tr 1", "Tr 1", false}, {"Tr 1", "Kd 1", false}, {"d 0\nTr 0", "d 1", false}, {"d 0\nmap_d a.png", "d 1", false},
	} {
		_, m := ft.GetFirstPrimitive(openWithLibrary(t, "mtllib m.mtl\nusemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\n", "newmtl a\n"+c.first+"\nnewmtl b\n"+c.second+"\nnewmtl unused\nd 1", nil))
		ft.AssertEqual(t, fmt.Sprintf("%q is invisible if the other material has %q", c.first, c.second), m.BaseColor[3] == 0 && m.AlphaMode == scene.Mask, c.isInvisible)
	}
}

func TestEveryMapPathIsListedAsInput(t *testing.T) {
	directory, err := filepath.EvalSymlinks(ft.WriteDirectory(t, map[string]string{
		"m.obj": "mtllib m.mtl\n" + squareVertices + "usemtl a\nf 1 2 3\n", "textures/3.png": "",
		"m.mtl": "newmtl a\nmap_Ka 0.png\nmap_Ka 1.png\nrefl -type sphere 2.png\nnewmtl unused\ndecal 3.png\nmap_Kd 4.png\n",
	}))
	if err != nil {
		t.Fatal(err)
	}
	for _, openModel := range []func(*source.Source) error{OpenReferences, func(src *source.Source) error { _, err := Read(src); return err }} {
		src, err := source.Open(t.Context(), filepath.Join(directory, "m.obj"), source.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		defer src.Close()
		ft.AssertEqual(t, "error", openModel(src), nil)
		for _, name := range []string{"0.png", "1.png", "2.png", "textures/3.png", "4.png"} {
			ft.AssertEqual(t, name+" is listed", slices.Contains(src.ListPaths(), filepath.Join(directory, name)), true)
		}
		ft.AssertEqual(t, "diagnostic count", len(src.GetReport().ListDiagnostics()), 0)
	}
}

func TestMaterialsCountAgainstMemoryLimit(t *testing.T) {
	repeatIndexed := func(count int, format string) string {
		var lines strings.Builder
		for i := range count {
			fmt.Fprintf(&lines, format, i)
		}
		return lines.String()
	}
	for name, c := range map[string]struct{ statements, library string }{
		"used materials":      {repeatIndexed(500, "usemtl %d\nf 1 2 3\n"), repeatIndexed(500, "newmtl %d\n")},
		"candidate materials": {"f 1 2 3\n", repeatIndexed(5000, "newmtl %d\n")},
		"long maps":           {"usemtl a\nf 1 2 3\n", "newmtl a\n" + repeatIndexed(10, "map_%d "+strings.Repeat("x", 200_000)+"\n")},
		"unused maps":         {"usemtl a\nf 1 2 3\n", repeatIndexed(5000, "map_Kd %d.png\n")},
	} {
		directory := ft.WriteDirectory(t, map[string]string{"m.obj": "mtllib m.mtl\n" + squareVertices + c.statements, "m.mtl": c.library})
		src, err := source.Open(t.Context(), filepath.Join(directory, "m.obj"), source.Limits{MemoryBytes: 2 << 20})
		if err != nil {
			t.Fatal(err)
		}
		defer src.Close()
		t.Run(name, func(t *testing.T) {
			ft.AssertFailsWithoutAllocating(t, "memory limit", func() error { _, err := Read(src); return err })
		})
	}
}
