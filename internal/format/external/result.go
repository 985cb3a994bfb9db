package external

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/external/protocol"
	"orbitviewer/internal/format/gltf"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// glbFile is a source.File whose data can be released by Reset. The model's image readers retain the Source and its
// main file. Without Reset, they would prevent garbage collection of the data.
type glbFile struct {
	bytes.Reader
	name string
}

func (f *glbFile) Name() string { return f.name }

// decodeResult validates and converts the child's result. It decodes eagerly, so that the model does not retain glb.
func decodeResult(src *source.Source, result *protocol.Result, glb []byte) (*scene.Model, error) {
	file := &glbFile{name: src.GetMainFile().Name()}
	file.Reset(glb)
	defer memory.Discard(glb)
	defer file.Reset(nil)
	model, err := gltf.Read(src.WithMainFile(file))
	if err != nil {
		return nil, err
	}
	if err := decodePrimitives(src, model); err != nil {
		return nil, err
	}
	if err := applyPrimitiveInfos(model, result.Primitives); err != nil {
		return nil, err
	}
	if err := copyEmbeddedImages(src, model, result.EmbeddedImages); err != nil {
		return nil, err
	}
	up := result.Up
	if up.LenSqr() != 1 || max(math.Abs(up[0]), math.Abs(up[1]), math.Abs(up[2])) != 1 || !(result.MetresPerUnit > 0) {
		return nil, fmt.Errorf("up axis %v or metres per unit %g is out of range", up, result.MetresPerUnit)
	}
	model.Format, model.Metadata, model.Extensions = result.Format, result.Metadata, nil
	model.Up, model.MetresPerUnit = up, result.MetresPerUnit
	model.UnsizedPointCount, model.ByteCounts = max(result.UnsizedPointCount, 0), result.ByteCounts
	for i := range min(len(model.Clips), len(result.ClipStartTimes)) {
		model.Clips[i].StartTime = result.ClipStartTimes[i]
	}
	for i := range model.Meshes {
		model.Meshes[i].Extras = "" // package glb uses extras only to transfer MorphTargetNames
	}
	for _, diagnostic := range result.Diagnostics {
		model.Report.Add(diagnostic.Kind, diagnostic.Location, diagnostic.Message)
	}
	return model, nil
}

// decodePrimitives decodes every primitive of model. It relies on the Decode functions of package gltf being memoized.
func decodePrimitives(src *source.Source, model *scene.Model) error {
	var primitives []*scene.Primitive
	for _, mesh := range model.Meshes {
		primitives = append(primitives, mesh.Primitives...)
	}
	return parallel.TryEach(src.GetContext(), len(primitives), func(i int) error {
		_, err := primitives[i].Decode()
		return err
	})
}

// applyPrimitiveInfos copies infos to the model's geometries. It runs after decodePrimitives, so Decode cannot fail.
func applyPrimitiveInfos(model *scene.Model, infos []protocol.PrimitiveInfo) error {
	decodeGeometry := func(meshIndex, primitiveIndex int) (*scene.Geometry, scene.Topology) {
		if uint(meshIndex) >= uint(len(model.Meshes)) || uint(primitiveIndex) >= uint(len(model.Meshes[meshIndex].Primitives)) {
			return nil, 0
		}
		primitive := model.Meshes[meshIndex].Primitives[primitiveIndex]
		g, _ := primitive.Decode()
		return g, primitive.Topology
	}
	isEdgeList := map[*scene.Primitive]bool{}
	for _, info := range infos {
		g, _ := decodeGeometry(info.Mesh, info.Primitive)
		if g == nil {
			return fmt.Errorf("meshes[%d].primitives[%d] does not exist", info.Mesh, info.Primitive)
		}
		if g.SRGBColors = info.HasSRGBColors; !info.HasEdges {
			continue
		}
		edges, topology := decodeGeometry(info.Mesh, info.Primitive+1)
		if topology != scene.Lines || len(edges.Positions) != len(g.Positions) {
			return fmt.Errorf("meshes[%d].primitives[%d] has no edge list", info.Mesh, info.Primitive)
		}
		g.EdgeIndices, isEdgeList[model.Meshes[info.Mesh].Primitives[info.Primitive+1]] = edges.Indices, true
	}
	for i := range model.Meshes {
		model.Meshes[i].Primitives = slices.DeleteFunc(model.Meshes[i].Primitives, func(p *scene.Primitive) bool { return isEdgeList[p] })
	}
	return nil
}

func copyEmbeddedImages(src *source.Source, model *scene.Model, imageIndices []int) error {
	for _, index := range imageIndices {
		if uint(index) >= uint(len(model.Images)) {
			return fmt.Errorf("images[%d] does not exist", index)
		}
		data, err := model.Images[index].Read()
		if err != nil {
			return err
		}
		if err := src.Reserve(int64(len(data)), "embedded images"); err != nil {
			return err
		}
		model.Images[index].Read = func() ([]byte, error) { return slices.Clone(data), nil }
	}
	return nil
}
