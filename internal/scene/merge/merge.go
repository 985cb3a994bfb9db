// Package merge combines several models into one, with a root node per source model.
package merge

import (
	"fmt"
	"path/filepath"
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/scene"
)

// Options declares that all files have the same up axis or length unit, overriding the conventions of their formats.
type Options struct{ SameUp, SameUnit bool }

// Result is the merged model, with the index offsets of its source models.
type Result struct {
	*scene.Model
	sources        []sourceModel
	variantIndices map[string]int // merged variant index by name; variants with equal names are merged
}

// sourceModel is an input of MergeModels, with the index of its first element in each list of the merged model.
type sourceModel struct {
	model          *scene.Model
	variantIndices []int // the merged index of each variant

	nodeOffset, meshOffset, materialOffset, imageOffset, skinOffset, cameraOffset, lightOffset int
}

// MergeModels combines the default scenes of models. Their geometry must not be decoded yet. If the up axes differ, the
// result uses +Y. If the units differ, it uses metres, so that glTF light ranges and volume distances preserve their scale.
func MergeModels(models []*scene.Model, options Options) *Result {
	first := models[0]
	result := &Result{variantIndices: map[string]int{}, Model: &scene.Model{
		Path: fmt.Sprintf("%s and %d more", first.Path, len(models)-1), Format: fmt.Sprint(len(models), " files"),
		Up: first.Up, MetresPerUnit: first.MetresPerUnit, IsPrintFormat: true, Scenes: make([]scene.Scene, 1), Report: new(scene.Report),
	}}
	for _, m := range models {
		if m.Up != first.Up {
			result.Up = mgl64.Vec3{0, 1, 0}
		}
		if m.MetresPerUnit != first.MetresPerUnit {
			result.MetresPerUnit = 1
		}
		result.IsPrintFormat = result.IsPrintFormat && m.IsPrintFormat
		result.Extensions = appendUnique(result.Extensions, m.Extensions)
	}
	for _, m := range models {
		result.appendModel(m, options)
	}
	return result
}

// appendUnique appends the entries of additions that names does not contain.
func appendUnique(names, additions []string) []string {
	for _, name := range additions {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// appendVariants adds each of names that r.Variants lacks, and returns the index of each name in r.Variants.
func (r *Result) appendVariants(names []string) []int {
	indices := make([]int, len(names))
	for i, name := range names {
		if _, found := r.variantIndices[name]; !found {
			r.variantIndices[name], r.Variants = len(r.Variants), append(r.Variants, name)
		}
		indices[i] = r.variantIndices[name]
	}
	return indices
}

func (r *Result) appendModel(m *scene.Model, options Options) {
	rootIndex := len(r.Nodes)
	source := sourceModel{m, r.appendVariants(m.Variants), rootIndex + 1, len(r.Meshes), len(r.Materials), len(r.Images), len(r.Skins), len(r.Cameras), len(r.Lights)}
	r.sources = append(r.sources, source)

	root := scene.NewNode(filepath.Base(m.Path))
	root.Children = offsetIndices(m.Scenes[m.DefaultScene].Roots, source.nodeOffset)
	if !options.SameUp && m.Up != r.Up {
		root.Rotation = mgl64.QuatBetweenVectors(m.Up, r.Up)
	}
	if !options.SameUnit {
		root.Scale = root.Scale.Mul(m.MetresPerUnit / r.MetresPerUnit)
	}
	r.Nodes, r.Scenes[0].Roots = append(r.Nodes, root), append(r.Scenes[0].Roots, rootIndex)
	r.Nodes = appendRemapped(r.Nodes, m.Nodes, source.remapNode)
	for _, child := range root.Children {
		r.Nodes[child].Parent = rootIndex
	}

	r.Meshes = appendRemapped(r.Meshes, m.Meshes, func(mesh *scene.Mesh) {
		mesh.Primitives = appendRemapped(nil, mesh.Primitives, func(primitive **scene.Primitive) {
			*primitive = source.remapPrimitive(*primitive)
		})
	})
	r.Materials = appendRemapped(r.Materials, m.Materials, source.remapMaterial)
	r.Skins = appendRemapped(r.Skins, m.Skins, func(skin *scene.Skin) { skin.Joints = offsetIndices(skin.Joints, source.nodeOffset) })
	r.Clips = appendRemapped(r.Clips, m.Clips, func(clip *scene.Clip) {
		clip.Channels = appendRemapped(nil, clip.Channels, source.remapChannel)
	})
	r.Images, r.Cameras, r.Lights = append(r.Images, m.Images...), append(r.Cameras, m.Cameras...), append(r.Lights, m.Lights...)

	r.Metadata = append(r.Metadata, scene.Property{Name: "file", Value: m.Path})
	r.UnsizedPointCount += m.UnsizedPointCount
	r.IsTessellated = r.IsTessellated || m.IsTessellated
	r.PrefersEyeDome = r.PrefersEyeDome || m.PrefersEyeDome
	r.ByteCounts.Geometry += m.ByteCounts.Geometry
	r.ByteCounts.Textures += m.ByteCounts.Textures
	r.ByteCounts.Animation += m.ByteCounts.Animation
}

// FindModelOfImage returns the index of the source model that contains an image of the merged model.
func (r *Result) FindModelOfImage(image int) int {
	return slices.IndexFunc(r.sources, func(source sourceModel) bool { return image < source.imageOffset+len(source.model.Images) })
}

// FindModelOfMesh returns the index of the source model that contains a mesh of the merged model.
func (r *Result) FindModelOfMesh(mesh int) int {
	return sort.Search(len(r.sources), func(i int) bool { return mesh < r.sources[i].meshOffset+len(r.sources[i].model.Meshes) })
}
