package workspace

import (
	"fmt"
	"image"
	"testing"
	"time"

	"orbitviewer/internal/config"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/testutil/gltftest"
)

// fixture is a workspace with a headless Host and a View that draws nothing.
type fixture struct {
	*Workspace
	openDocuments   map[*Document]bool
	fileChangeCount int
	log             []string
}

func (f *fixture) IsRealTime() bool                            { return false }
func (f *fixture) GetTime() time.Time                          { return time.Time{} }
func (f *fixture) RunTask(task func() func())                  { task()() }
func (f *fixture) Wake()                                       {}
func (f *fixture) GetBottomInset() int                         { return 0 }
func (f *fixture) GetViewSize() image.Point                    { return image.Pt(400, 300) }
func (f *fixture) HandleDocumentClose(d *Document)             { delete(f.openDocuments, d) }
func (f *fixture) HandleFileChange()                           { f.fileChangeCount++ }
func (f *fixture) HandleSettingsChange(*config.Settings) error { return nil }

func (f *fixture) HandleLoadEvent(d *Document, event loader.Event) error {
	if f.openDocuments[d] = true; event.Texture != nil {
		event.Texture.Release()
	}
	return nil
}

// newFixture returns a workspace fixture that has opened the files in the command-line arguments.
func newFixture(t *testing.T, arguments ...string) *fixture {
	t.Helper()
	c, err := config.Parse(append(arguments, "--no-config"))
	assertNoError(t, err)
	f := &fixture{openDocuments: map[*Document]bool{}}
	f.Workspace, err = New(Config{
		Settings: c.Settings, Files: c.Files, Host: f, View: f, IsInteractive: true,
		Log: func(message string) { f.log = append(f.log, message) },
	})
	assertNoError(t, err)
	f.StartLoad(0)
	assertNoError(t, f.WaitForPhase(loader.TexturesLoaded))
	return f
}

func assertNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeModel writes a glTF file with one triangle node for each name in nodeNames, and returns its path. targetNames is a JSON
// array with the names of the mesh's two morph targets. An animation clip translates the first node by 4 along X in 2 s.
func writeModel(t *testing.T, path, targetNames string, nodeNames ...string) string {
	b := gltftest.New()
	offsets := b.AddFloats("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1)
	primitive := b.NewTriangle().With("targets", fmt.Sprintf(`[{"POSITION": %d}, {"POSITION": %[1]d}]`, offsets))
	mesh := b.Add("meshes", `{"primitives": [%v], "extras": {"targetNames": %s}}`, primitive, targetNames)
	for _, name := range nodeNames {
		b.AddNode(`{"name": %q, "mesh": %d}`, name, mesh)
	}
	b.AddAnimation("/nodes/0/translation", "LINEAR", []float32{0, 2}, b.AddFloats("VEC3", 0, 0, 0, 4, 0, 0))
	return b.Write(t, path)
}

const defaultTargetNames = `["smile", "blink"]`
