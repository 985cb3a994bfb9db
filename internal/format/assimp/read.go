// Package assimp imports FBX, COLLADA and 3DS through the Open Asset Import Library. Only cmd/viewer-import-assimp links it.
//
// Assimp only parses the file. Its post-processing is disabled, and this package performs triangulation, welding and
// skin conversion in parallel.
package assimp

import (
	"context"
	"fmt"
	"math"
	"time"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/assimp/collada"
	"orbitviewer/internal/format/assimp/fbx"
	"orbitviewer/internal/format/assimp/threeds"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/external/child"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/format/text"
	"orbitviewer/internal/scene"
)

// Format is the value of the request's option "format".
type Format string

// The formats.
const (
	FBX     Format = "FBX"
	COLLADA Format = "COLLADA"
	ThreeDS Format = "3DS"
)

// parseProgress is the progress fraction reported when Assimp has finished parsing.
const parseProgress = 0.8

// converter is the state of Read.
type converter struct {
	*builder.Builder
	request  *child.Request
	format   Format
	imported *aiScene

	document    *collada.Document // empty unless format is COLLADA
	fbxFile     *fbx.File         // nil unless format is FBX
	fbxDocument *fbx.Document     // empty unless format is FBX
	meshInfos   []threeds.Mesh    // nil unless format is ThreeDS
	isBlender   bool              // Blender wrote the file

	nodeInfos      []nodeInfo           // nodeInfos[i] describes Nodes[i]; nodes appended later have no entry
	nodesByID      map[string][]int     // node indices keyed by Assimp's node name, which need not be unique
	meshGroups     []*meshGroup         // meshGroups[i] is the source of Meshes[i]
	morphSubmeshes map[string][]*aiMesh // submeshes of COLLADA morph targets, keyed by geometry ID
}

// Read converts the main file of request to a model. It implements child.Importer.
func Read(request *child.Request) (*scene.Model, error) {
	format := Format(request.Options["format"])
	c := &converter{Builder: builder.New(request.Source, string(format)), request: request, format: format, document: new(collada.Document), fbxDocument: new(fbx.Document)}
	for _, stage := range []func() error{c.parseFile, c.convertConventions, c.convertHierarchy, c.convertMeshes, c.convertMaterials} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	c.applyFBXWeights()
	c.convertSkins()
	c.convertClips()
	c.convertCamerasAndLights()
	request.SetProgress(1)
	return c.Finish()
}

func (c *converter) parseFile() error {
	file := c.request.GetMainFile()
	if err := c.request.Reserve(file.Size(), "file content"); err != nil {
		return err
	}
	defer c.request.Release(file.Size())
	defer estimateProgress(c.request.Source)()
	data := memory.Allocate[byte](int(file.Size()))
	if _, err := file.ReadAt(data, 0); err != nil {
		return err
	}
	data, err := c.prepareFile(data)
	if err != nil {
		return err
	}
	defer memory.Discard(data)
	// Assimp's import (task 0) runs concurrently with the parsing of FBX animation (task 1).
	return parallel.TryEach(c.request.GetContext(), 2, func(task int) (err error) {
		if task == 0 {
			c.imported, err = importScene(c.format, data, c.Report)
		} else if c.format == FBX {
			c.fbxDocument = c.fbxFile.Read(c.Report)
		}
		return err
	})
}

// prepareFile runs the preprocessor of c.format on data, and returns the bytes to pass to Assimp.
func (c *converter) prepareFile(data []byte) (prepared []byte, err error) {
	if c.format != ThreeDS {
		data = text.ToUTF8(data)
	}
	switch c.format {
	case FBX:
		c.fbxFile = fbx.Prepare(data)
	case ThreeDS:
		c.meshInfos = threeds.Prepare(data)
	case COLLADA:
		if c.document, err = collada.Prepare(data, c.Report); err != nil {
			return nil, err
		}
		return c.document.Text, nil
	default:
		return nil, fmt.Errorf("unknown format option %q", c.format)
	}
	return data, nil
}

// estimateProgress derives the progress from the elapsed time until stop is called, because Assimp reports no progress.
// The estimate is parseProgress × (1 − exp(−elapsed / expectedSeconds)). It converges, so the viewer's no-progress
// timeout still expires if Assimp hangs.
func estimateProgress(src *source.Source) (stop func()) {
	const bytesPerSecond = 20 << 20
	ctx, cancel := context.WithCancel(src.GetContext())
	done, startTime, expectedSeconds := make(chan struct{}), time.Now(), float64(src.GetMainFile().Size()+1)/bytesPerSecond
	go func() {
		defer close(done)
		for ticks := time.Tick(50 * time.Millisecond); ctx.Err() == nil; {
			select {
			case <-ticks:
				src.SetProgress(parseProgress * -math.Expm1(-time.Since(startTime).Seconds()/expectedSeconds))
			case <-ctx.Done():
			}
		}
	}()
	return func() {
		cancel()
		<-done
		src.SetProgress(parseProgress)
	}
}
