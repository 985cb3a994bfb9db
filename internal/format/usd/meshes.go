package usd

import (
	"fmt"
	"hash/maphash"
	"slices"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/format/builder"
	"orbitviewer/internal/format/usd/geom"
	"orbitviewer/internal/format/usd/shade"
	"orbitviewer/internal/format/usd/timeline"
	"orbitviewer/internal/scene"
)

// These constants limit the totals over all nodes, including instances.
const (
	maxElementCount           = 2_000_000_000
	maxPrimitiveInstanceCount = 20_000_000
	maxDeformerCount          = 200_000_000 // joints and morph targets, counted for each primitive
	// primitiveInstanceBytes approximates the renderer's memory for an instance of a primitive.
	primitiveInstanceBytes = 288
)

// convertDrawItems decodes the geometry of c.drawItems, adds their materials and meshes to the model, and attaches the
// meshes to their nodes.
func (c *converter) convertDrawItems() error {
	if err := c.decodeGeometries(); err != nil {
		return err
	}
	drawables, appearances := c.collectAppearances()
	materials, err := c.library.AddMaterials(appearances)
	if err != nil {
		return err
	}
	meshesByHash := map[uint64]int{}
	for _, d := range drawables {
		var hash maphash.Hash
		hash.SetSeed(c.hashSeed)
		maphash.WriteComparable(&hash, d.geometry)
		for _, index := range d.appearanceIndices {
			maphash.WriteComparable(&hash, materials[index])
		}
		exists := false
		if d.mesh, exists = meshesByHash[hash.Sum64()]; !exists {
			d.mesh = c.addMesh(d, materials)
			meshesByHash[hash.Sum64()] = d.mesh
		}
	}
	var primitiveCount, elementCount, deformerCount int64
	for _, d := range c.drawItems {
		node := &c.Nodes[d.node]
		if node.Mesh = d.mesh; d.mesh == scene.None {
			node.Skin, node.Instances = scene.None, nil
			continue
		}
		c.attachDrawItem(d)
		instanceCount, jointCount := int64(max(1, len(node.Instances))), d.plan.Skin.JointCount
		for _, primitive := range c.Meshes[d.mesh].Primitives {
			primitiveCount, elementCount = primitiveCount+instanceCount, elementCount+instanceCount*int64(primitive.ElementCount)
			deformerCount += int64(jointCount + len(node.Weights))
		}
		if primitiveCount > maxPrimitiveInstanceCount || elementCount > maxElementCount || deformerCount > maxDeformerCount {
			return fmt.Errorf("%v: the cumulative counts of %d primitives, %d elements and %d joints and morph targets exceed a limit of %d, %d or %d",
				d.prim.GetPath(), primitiveCount, elementCount, deformerCount, maxPrimitiveInstanceCount, maxElementCount, maxDeformerCount)
		}
		if err := c.budget.GetError(); err != nil {
			return err
		}
	}
	return c.budget.ReserveOutput(primitiveCount*primitiveInstanceBytes, "primitive instances")
}

func (c *converter) decodeGeometries() error {
	var completedCount atomic.Int64
	return parallel.TryEach(c.budget.GetContext(), len(c.geometries), func(i int) error {
		g := c.geometries[i]
		if result, err := g.plan.Decode(); err == nil {
			g.result = result
		} else {
			c.stage.Warn(scene.InvalidData, g.plan.GetPrim().GetPath(), "%v", err)
		}
		c.src.SetProgress(float64(completedCount.Add(1)) / float64(len(c.geometries)))
		return c.budget.GetError()
	})
}

// collectAppearances returns the drawables that have primitives, and their distinct appearances.
func (c *converter) collectAppearances() (drawables []*drawable, appearances []shade.Appearance) {
	indices := map[shade.Appearance]int{}
	for _, d := range c.drawItems {
		if d.isConverted || d.result == nil || d.result.Primitives == nil {
			continue
		}
		d.isConverted, drawables = true, append(drawables, d.drawable)
		for _, primitive := range d.result.Primitives {
			a := c.finalizeAppearance(d.drawable, primitive)
			if _, exists := indices[a]; !exists {
				indices[a], appearances = len(appearances), append(appearances, a)
			}
			d.appearanceIndices = append(d.appearanceIndices, indices[a])
		}
	}
	return drawables, appearances
}

// finalizeAppearance returns the appearance of primitive, after setting the fields that depend on the decoded geometry:
// Tile, HasColor and HasVertexOpacity.
func (c *converter) finalizeAppearance(d *drawable, primitive geom.Primitive) shade.Appearance {
	a, part := d.appearances[primitive.PartIndex], &d.plan.Parts[primitive.PartIndex]
	if a.Tile = primitive.Tile; part.Color.Values.HasValue() && primitive.Colors == nil && primitive.ByteColors == nil {
		a.HasColor = false
	}
	a.HasVertexOpacity = part.Opacity.Values.HasValue() && (slices.ContainsFunc(primitive.Colors, func(color mgl32.Vec4) bool { return color[3] < 1 }) ||
		slices.ContainsFunc(primitive.ByteColors, func(color builder.Color) bool { return color[3] < 255 }))
	return a
}

func (c *converter) addMesh(d *drawable, materials []int) int {
	primitives := make([]builder.Primitive, len(d.result.Primitives))
	for i, primitive := range d.result.Primitives {
		primitives[i] = builder.Primitive{Geometry: new(*primitive.Geometry), Topology: primitive.Topology, Material: materials[d.appearanceIndices[i]]}
	}
	c.recordError(c.budget.Reserve(int64(len(primitives))*builder.NodeBytes, "meshes"))
	index := c.AddMesh(d.name, primitives...)
	c.Meshes[index].MorphTargetNames = d.result.TargetNames
	return index
}

// attachDrawItem sets the visibility and the morph weights of node d.node, and removes its skin if the mesh has no
// joint influences.
func (c *converter) attachDrawItem(d drawItem) {
	node := &c.Nodes[d.node]
	// Geometry with the purpose "proxy" is a simplified substitute, so it is hidden if any geometry has the purpose
	// "render".
	node.Hidden = node.Hidden || d.purpose == "guide" || d.purpose == "proxy" && c.hasRenderPurpose
	if d.result.Primitives[0].Joints == nil {
		node.Skin = scene.None
	}
	targetCount := len(d.result.TargetNames)
	if targetCount == 0 || !c.timeline.ReserveValues(targetCount) {
		return
	}
	if node.Weights = make([]float32, targetCount); d.result.SampleTimes == nil {
		c.addBlendShapeTrack(d)
		return
	}
	// Each morph target is one time sample. Its weight is 1 at its own time, and falls linearly to 0 at the adjacent
	// sample times.
	times, weights := d.result.SampleTimes, []float32{0, 1, 0}
	for i := range times {
		start, end := max(i-1, 0), min(i+2, len(times))
		c.timeline.AddTracks(d.node, timeline.Track{
			Target: scene.Target{Field: scene.NodeWeight, MorphIndex: i}, Times: times[start:end], Values: weights[start-i+1 : end-i+1],
		})
	}
}
