package batch

import "orbitviewer/internal/scene"

// SplatCloud is the geometry of a primitive of Gaussian splats, with its instances.
type SplatCloud struct {
	*scene.Geometry
	Instances []Instance
	// LODRadii contains one object-space radius per splat, encoded by scene.PackMagnitude. The renderer omits a splat if its
	// radius is below the level-of-detail error threshold. LODRadii is nil if levels of detail are disabled.
	LODRadii []uint16
}

// BuildSplatBatch returns one batch with every decoded splat cloud that a node references, or nil if there is no such cloud.
// The clouds share a batch because all splats are depth-sorted and drawn together.
func BuildSplatBatch(model *scene.Model) *Batch {
	var clouds []SplatCloud
	var instances [][]Instance
	for meshIndex, mesh := range model.Meshes {
		for _, primitive := range mesh.Primitives {
			if g := primitive.GetGeometry(); g != nil && g.Splats != nil {
				if instances == nil {
					instances = groupInstancesByMesh(model)
				}
				if instances[meshIndex] != nil {
					clouds = append(clouds, SplatCloud{Geometry: g, Instances: instances[meshIndex]})
				}
			}
		}
	}
	if clouds == nil {
		return nil
	}
	return &Batch{SplatClouds: clouds}
}
