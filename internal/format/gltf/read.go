// Package gltf imports glTF 2.0 (.gltf and .glb) in three stages: it parses the JSON, validates buffer views,
// accessors and the hierarchy, and converts the rest. Vertex and image data are decoded on demand.
//
// Invalid geometry, buffers or hierarchy are errors. Other invalid data is repaired and reported as a diagnostic.
package gltf

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/format/gltf/document"
	"orbitviewer/internal/format/source"
	"orbitviewer/internal/scene"
)

// reader is the state of Read. The Primitive.Decode and Image.Read closures do not reference it, so the document can be
// garbage-collected after Read returns.
type reader struct {
	reporter
	doc   *document.Document
	model *scene.Model

	binaryChunk source.File // nil unless the file is a GLB with a binary chunk
	buffers     []source.File
	views       []bufferView
	accessors   []accessor

	recordedExtensions map[string]bool // the names in extensionsUsed, and the names passed to recordExtensionUse
	textures           []scene.Texture
	defaultMaterial    int
	minJointCounts     []int         // per mesh: the smallest joint count among the skins applied to it, or 0
	instanceCount      int           // the number of EXT_mesh_gpu_instancing instances in all nodes
	splatCounts        map[int]int64 // splat count by mesh index
	isAnimated         map[scene.Target]bool
	pendingBytes       int64 // the decoded size that is not yet reserved against the memory limit
}

// Read imports the glTF file in src. Primitive.Decode and Image.Read decode the vertex data and read the images on
// demand.
func Read(src *source.Source) (*scene.Model, error) {
	r := &reader{
		reporter: reporter{src}, defaultMaterial: scene.None, isAnimated: map[scene.Target]bool{}, splatCounts: map[int]int64{},
		model: &scene.Model{
			Path: src.GetMainFile().Name(), Format: "glTF 2.0", Up: mgl64.Vec3{0, 1, 0}, MetresPerUnit: 1, Report: src.GetReport(),
		},
	}
	for _, stage := range []func() error{
		r.parseDocument,
		r.checkExtensions, r.checkBufferViews, r.checkAccessors, r.checkHierarchy,
		r.convertAppearance, r.convertSkins, r.convertMeshes, r.convertNodes, r.convertScenes, r.convertClips,
		r.checkScales, r.checkTotals,
	} {
		if err := src.GetContext().Err(); err != nil {
			return nil, err
		}
		if err := stage(); err != nil {
			return nil, err
		}
	}
	r.rotateLegacyVRM()
	r.selectMaterialFeatures()
	r.convertMetadata()
	return r.model, nil
}

func (r *reader) parseDocument() error {
	text, err := r.readContainer()
	if err != nil {
		return err
	}
	defer r.src.Release(int64(cap(text)))
	prescan, err := document.Scan(r.trimJSON(text))
	if err != nil {
		return err
	}
	if prescan.NodeCount > source.MaxNodeCount {
		return fmt.Errorf("nodes: count %d exceeds the limit of %d", prescan.NodeCount, source.MaxNodeCount)
	}
	if err := r.src.Reserve(prescan.EstimatedBytes, "parsed JSON"); err != nil {
		return err
	}
	if r.doc, err = prescan.Parse(); err != nil {
		// If the version or a required extension is unsupported, report that as the probable cause of the parse error.
		if header, headerErr := prescan.ParseHeader(); headerErr == nil {
			if compatibilityErr := checkHeader(&header); compatibilityErr != nil {
				return compatibilityErr
			}
		}
		return err
	}
	return checkHeader(&r.doc.Header)
}

func (r *reader) convertAppearance() error {
	if err := r.src.Reserve(int64(len(r.doc.Materials))*int64(unsafe.Sizeof(scene.Material{})), "materials"); err != nil {
		return err
	}
	r.convertImages()
	r.convertTextures()
	r.convertMaterials()
	r.convertLights()
	r.convertCameras()
	for i, variant := range r.doc.Extensions.Variants.Variants {
		r.model.Variants = append(r.model.Variants, r.resolveName(variant.ParseText("name"), newElementPath("extensions/KHR_materials_variants/variants", i)))
	}
	return nil
}

func (r *reader) convertMetadata() {
	asset := &r.doc.Asset
	addMetadata := func(prefix string, metadata document.Metadata) {
		for _, entry := range metadata {
			if entry.Value != "" {
				r.model.Metadata = append(r.model.Metadata, scene.Property{Name: prefix + entry.Name, Value: entry.Value})
			}
		}
	}
	addMetadata("", document.Metadata{
		{Name: "generator", Value: r.resolveText(asset.Generator, newPropertyPath("asset/generator"))},
		{Name: "copyright", Value: r.resolveText(asset.Copyright, newPropertyPath("asset/copyright"))},
	})
	addMetadata("", asset.Extras)
	packets := r.doc.Extensions.XMP.Packets
	assetPacketIndex := r.resolveOptionalIndex(asset.Extensions.XMP.Packet, len(packets), "XMP packet", newPropertyPath("asset"))
	if assetPacketIndex != scene.None {
		addMetadata("", packets[assetPacketIndex])
	}
	for i, packet := range packets {
		if i != assetPacketIndex {
			addMetadata(fmt.Sprintf("packet %d ", i), packet)
		}
	}
}
