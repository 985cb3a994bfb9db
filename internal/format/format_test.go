package format

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	ft "orbitviewer/internal/format/formattest"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

const (
	objFile = "# a\nmtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n"
	stlFile = "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n"
	plyFile = "ply\nformat ascii 1.0\nelement vertex 1\nproperty int x\nproperty int y\nproperty int z\nend_header\n1 2 3\n"
	offFile = "# a\nOFF\n1 0 0\n1 2 3\n"
)

var reader = ft.Reader(Read)

func build3MFPackage(t testing.TB) string {
	return ft.BuildZip(t, map[string]string{"3D/3dmodel.model": `<model><object id="1"><vertex x="0" y="0" z="0"/><triangle v1="0" v2="0" v3="0"/></object><build><item objectid="1"/></build></model>`})
}

func buildMultiModelZip(t testing.TB) string {
	return ft.BuildZip(t, map[string]string{
		"Chair/source/chair.OBJ": objFile, "Chair/source/m.mtl": "newmtl a\nmap_Kd D:\\work\\Oak.PNG\n", `Chair\images\oak.png`: "oak",
		"Chair/print.stl": stlFile, "__MACOSX/Chair/a.glb": "resource fork", "Chair/._b.glb": "resource fork", "readme.txt": "",
	})
}

func TestContentOverridesExtension(t *testing.T) {
	for content, expectedFormat := range map[string]string{
		objFile: "Wavefront OBJ", stlFile: "text STL", plyFile: "text PLY", build3MFPackage(t): "3MF", `{"asset":{"version":"2.0"}}`: "glTF 2.0",
		offFile: "text OFF",
		"glTF" + strings.Repeat(" ", 76) + "\x01" + strings.Repeat("\x00", 53): "binary STL",
	} {
		for _, name := range []string{"m.obj", "m.STL", "m.fbx", "m"} {
			ft.AssertEqual(t, name, reader.OpenWithFiles(t, name, map[string]string{name: content}).Format, expectedFormat)
		}
	}
}

func TestArchiveResolvesTextures(t *testing.T) {
	for _, archive := range []string{buildMultiModelZip(t), ft.BuildZip(t, map[string]string{"source/inner.zip": buildMultiModelZip(t)})} {
		model := reader.Open(t, archive)
		_, m := ft.GetFirstPrimitive(model)
		data, _ := model.Images[m.Textures[scene.BaseColorMap].Image].Read()
		ft.AssertEqual(t, "texture", string(data), "oak")
		ft.AssertDiagnostic(t, model.Report, `contains 2 models, and "Chair/source/chair.OBJ" is shown`)
	}
}

func TestArchiveEntryCannotReadDisk(t *testing.T) {
	model := reader.OpenWithFiles(t, "a.zip", map[string]string{"a.zip": ft.BuildZip(t, map[string]string{"../m.obj": objFile}), "m.mtl": "newmtl a"})
	ft.AssertDiagnostic(t, model.Report, `"m.mtl": file does not exist`)
}

func TestErrorMessagesIncludeTheCause(t *testing.T) {
	nestedZip := objFile
	for _, name := range []string{"m.obj", "a.zip", "b.zip", "c.zip"} {
		nestedZip = ft.BuildZip(t, map[string]string{name: nestedZip})
	}
	for _, c := range []struct{ name, content, expectedMessage string }{
		{"a.obj", "Ogawa\xff", "unsupported format: Alembic file; import it in Blender"},
		{"a.obj", "Kaydara FBX Binary  \x00", "needs the executable viewer-import-assimp"},
		{"a.zae", ft.BuildZip(t, map[string]string{"a.txt": ""}), "contains no .dae file"},
		{"a.las", "LASF" + strings.Repeat("\x00", 100) + "\x83", `unsupported format: LAZ point cloud; decompress it to LAS with "laszip`},
		{"a.laz", "corrupt", "LAZ point cloud (.laz)"},
		{"a.las", "LASF", "the header is truncated"},
		{"a.stp", "ISO-10303-21;HEADER;FILE_SCHEMA(('IFC4'));", "IFC file; convert it"},
		{"a.blend", "\x28\xb5\x2f\xfd", "Blender file"},
		{"a.usdz", ft.BuildZip(t, map[string]string{"a.usdc": "PXR-USDC"}), `"a.usdc": header`},
		{"a.glb", "version https://git-lfs", "git lfs pull"},
		{"a.glb", "", "empty"},
		{"a.txt", "hello", "not recognised"},
		{"a.zip", ft.BuildZip(t, map[string]string{"a.txt": ""}), "contains no model"},
		{"a.zip", buildMultiModelZip(t)[:200], "truncated"},
		{"a.zip", nestedZip, "nesting depth exceeds"},
	} {
		if _, err := Read(source.NewFromBytes(t.Context(), c.name, []byte(c.content), source.Limits{})); !strings.Contains(fmt.Sprint(err), c.expectedMessage) {
			t.Errorf("%s: error %v, expected %q", c.name, err, c.expectedMessage)
		}
	}
}

func TestReadWithCancelledContextFails(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, content := range []string{objFile, stlFile, plyFile, offFile, build3MFPackage(t), buildMultiModelZip(t)} {
		if _, err := Read(source.NewFromBytes(ctx, "m", []byte(content), source.Limits{})); !errors.Is(err, context.Canceled) {
			t.Errorf("%.20q: error %v, expected context.Canceled", content, err)
		}
	}
}

func FuzzArchive(f *testing.F) {
	reader.Fuzz(f, buildMultiModelZip(f), build3MFPackage(f), ft.BuildZip(f, map[string]string{"a/b.zip": ft.BuildZip(f, map[string]string{"c.ply": plyFile})}))
}
