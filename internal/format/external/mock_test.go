package external_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/external"
	"orbitviewer/internal/format/external/child"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// viewerRoleVariable is the environment variable that makes the test binary act as a viewer with a hanging child process.
const viewerRoleVariable = "EXTERNAL_TEST_VIEWER"

// TestMain runs the mock importer instead of the tests if the test binary was started as an importer child process.
func TestMain(m *testing.M) {
	if child.IsRequested() {
		child.Run(readMockModel)
	}
	if os.Getenv(viewerRoleVariable) != "" {
		runMockViewer()
	}
	os.Exit(m.Run())
}

func newMockImporter(behavior string) external.Importer {
	return external.Importer{Executable: filepath.Base(os.Args[0]), Library: "Mock", Options: map[string]string{"behavior": behavior}, Timeout: time.Minute}
}

func readMockModel(request *child.Request) (*scene.Model, error) {
	fmt.Println("a library's output")
	b := builder.New(request.Source, "mock")
	g := &scene.Geometry{Positions: []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, Indices: []uint32{0, 1, 2}}
	b.AddObject("triangle", scene.None, [3]float64{}, builder.Primitive{Geometry: g, Material: b.AddMaterial(scene.NewMaterial("material"))})
	switch request.Options["behavior"] {
	case "full model":
		return buildFullModel(), nil
	case "references":
		return b.Model, readReferences(request, b)
	case "error":
		return nil, errors.New("line 3: mock failure")
	case "panic":
		panic("mock panic")
	case "crash":
		go panic("mock crash")
		time.Sleep(time.Hour)
	case "exit":
		os.Exit(7)
	case "invalid index":
		g.Indices[2] = 9
	case "invalid edge":
		g.EdgeIndices = []uint32{0, 3}
	case "invalid axis":
		b.Up[0] = 1
	case "allocate":
		var blocks [][]byte
		for range 1024 {
			blocks = append(blocks, slices.Repeat([]byte{1}, 1<<20))
			time.Sleep(time.Millisecond)
		}
		b.AddMetadata("block count", fmt.Sprint(len(blocks)))
	case "slow":
		for step := range 150 {
			request.SetProgress(float64(step) / 150)
			time.Sleep(20 * time.Millisecond)
		}
	case "hang":
		// The process ID is encoded in a progress value, because progress is the only data that the viewer receives
		// before the result.
		request.SetProgress(0.5 + float64(os.Getpid())/processIDScale)
		for {
			_, _ = source.ReadAll(request.GetMainFile())
			time.Sleep(time.Millisecond)
		}
	}
	return b.Model, nil
}

// readReferences opens the path on each line of the main file, and records the file's last 20 bytes or the error as
// metadata. It opens a .png path as an image.
func readReferences(request *child.Request, b *builder.Builder) error {
	text, err := source.ReadAll(request.GetMainFile())
	request.ImageFiles = map[int]source.File{}
	for reference := range strings.Lines(string(text)) {
		reference = strings.TrimSpace(reference)
		open, isImage := request.OpenData, strings.HasSuffix(reference, ".png")
		if isImage {
			open = request.OpenImage
		}
		file, err := open(reference)
		if err != nil {
			b.AddMetadata(reference, fmt.Sprintf("%v (missing: %t)", err, errors.Is(err, fs.ErrNotExist)))
			continue
		}
		data, err := source.ReadAll(file)
		if err != nil {
			return err
		}
		if b.AddMetadata(reference, string(data[max(0, len(data)-20):])); isImage {
			request.ImageFiles[b.AddImage(reference)] = file
		}
	}
	return err
}

// processIDScale encodes a process ID as the progress value 0.5 + ID / processIDScale. That value is exact and less
// than 1 for any 32-bit ID.
const processIDScale = 1 << 33

// waitForProcessID returns the process ID that a child with the behavior "hang" reports through src.
func waitForProcessID(src *source.Source) int {
	for src.GetProgress() == 0 {
		time.Sleep(time.Millisecond)
	}
	return int((src.GetProgress() - 0.5) * processIDScale)
}

// runMockViewer prints the process ID of a hanging child, and waits to be killed.
func runMockViewer() {
	src := source.NewFromBytes(context.Background(), "model", []byte("content"), source.Limits{})
	go func() { fmt.Println(waitForProcessID(src)) }()
	_, err := newMockImporter("hang").Read(src)
	panic(err)
}
