package format

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
)

func TestOpenReferencesListsEveryPathOpenedByRead(t *testing.T) {
	const texturedPLY = "ply\nformat ascii 1.0\ncomment TextureFile a.png\nelement vertex 1\nproperty int x\nproperty int y\nproperty int z\n" +
		"property int s\nproperty int t\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n1 2 3 0 0\n3 0 0 0\n"
	files := map[string]string{
		"m.obj": objFile, "m.mtl": "newmtl a\nmap_Kd a.png\nmap_d b.png\nmap_Ks c.png\nnewmtl unused\nmap_Kd d.png\n", "a.png": "a",
		"no-mtllib.obj": strings.Replace(objFile, "mtllib m.mtl", "", 1), "no-mtllib.mtl": "newmtl a\nmap_Kd a.png\n",
		"no-usemtl.obj": strings.Replace(objFile, "usemtl a", "", 1),
		"comments.obj":  strings.NewReplacer("m.mtl", "m.mtl # library", "usemtl a", "usemtl a # material").Replace(objFile),
		"m.gltf":        `{"asset": {"version": "2.0"}, "images": [{"uri": "a.png"}]}`,
		"m.ply":         texturedPLY, "m.stl": stlFile, "m.3mf": build3MFPackage(t), "m.zip": buildMultiModelZip(t),
	}
	directory := ft.WriteDirectory(t, files)
	for name := range files {
		listPaths := func(open func(*source.Source) error) []string {
			src, err := source.Open(t.Context(), filepath.Join(directory, name), source.Limits{})
			if err == nil {
				defer src.Close()
				err = open(src)
			}
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			return src.ListPaths()
		}
		if IsSupportedPath(name) {
			actual := listPaths(OpenReferences)
			for _, expected := range listPaths(discardModel(Read)) {
				if !slices.Contains(actual, expected) {
					t.Errorf("%s: paths %q do not include %s", name, actual, expected)
				}
			}
		}
	}
}
