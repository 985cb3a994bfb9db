// Package analysis computes the statistics and diagnostics of a model.
package analysis

import (
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// Counts contains the geometry totals of a scene before batching. All counts except DrawCallCount include every instance.
type Counts struct {
	TriangleCount int `json:"triangles"`
	LineCount     int `json:"lines"`
	PointCount    int `json:"points"`
	SplatCount    int `json:"splats"` // the points that are Gaussian splats
	VertexCount   int `json:"vertices"`
	DrawCallCount int `json:"draw_calls"`
}

// CountElements sums the primitives of the visible nodes of pose. It uses the declared counts of undecoded primitives.
func CountElements(pose *animation.Pose) (counts Counts) {
	elementCounts := [...]*int{scene.Triangles: &counts.TriangleCount, scene.Lines: &counts.LineCount, scene.Points: &counts.PointCount}
	for i := range pose.Model.Nodes {
		node := &pose.Model.Nodes[i]
		if node.Mesh == scene.None || !pose.Visible[i] {
			continue
		}
		instanceCount := countInstances(node)
		for _, p := range pose.Model.Meshes[node.Mesh].Primitives {
			elementCount, vertexCount := countPrimitiveElements(p)
			if g := p.GetGeometry(); g != nil && g.Splats != nil {
				counts.SplatCount += elementCount * instanceCount
			}
			*elementCounts[p.Topology] += elementCount * instanceCount
			counts.VertexCount, counts.DrawCallCount = counts.VertexCount+vertexCount*instanceCount, counts.DrawCallCount+1
		}
	}
	return counts
}

func countInstances(node *scene.Node) int {
	if node.Instances != nil {
		return len(node.Instances)
	}
	return 1
}

func countPrimitiveElements(p *scene.Primitive) (elementCount, vertexCount int) {
	if g := p.GetGeometry(); g != nil {
		return g.GetIndexCount() / p.Topology.GetVerticesPerElement(), g.GetSourceVertexCount()
	}
	return p.ElementCount, p.VertexCount
}

// Summary is the output of --info.
type Summary struct {
	File   string `json:"file"`
	Format string `json:"format"`
	Counts
	Bounds        scene.Box `json:"bounds"` // zero if nothing is drawn
	MetresPerUnit float64   `json:"metres_per_unit"`

	SplatDegree int `json:"sh_degree"` // highest spherical harmonic degree of any splat

	NodeCount     int              `json:"nodes"`
	MeshCount     int              `json:"meshes"`
	MaterialCount int              `json:"materials"`
	SkinCount     int              `json:"skins"`
	LightCount    int              `json:"lights"`
	ByteCounts    scene.ByteCounts `json:"bytes"`
	Images        []ImageInfo      `json:"images"`
	ItemNames
	Extensions []string         `json:"extensions"`
	Metadata   []scene.Property `json:"metadata"`

	Usage     *UsageTables  `json:"usage"`
	Budget    []BudgetCheck `json:"budget,omitzero"`
	Analysis  *MeshAnalysis `json:"analysis,omitzero"`
	Deviation *Deviation    `json:"deviation,omitzero"`

	Warnings    []string           `json:"warnings"`
	Diagnostics []scene.Diagnostic `json:"findings"` // the entries of Warnings in structured form
}

// Deviation is the distance from a model's surface to the surface of the reference model, in model units.
type Deviation struct {
	Max  float64 `json:"max"`
	Mean float64 `json:"mean"` // weighted by area
}

// ItemNames contains the names of the selectable items of a model. An unnamed item has an empty string.
type ItemNames struct {
	Scenes   []string `json:"scenes"`
	Cameras  []string `json:"cameras"`
	Clips    []string `json:"animations"`
	Variants []string `json:"variants"`
}

// ListItemNames returns the scene, camera, clip and variant names of model.
func ListItemNames(model *scene.Model) ItemNames {
	names := ItemNames{Variants: model.Variants}
	for _, s := range model.Scenes {
		names.Scenes = append(names.Scenes, s.Name)
	}
	for _, camera := range model.Cameras {
		names.Cameras = append(names.Cameras, camera.Name)
	}
	for _, clip := range model.Clips {
		names.Clips = append(names.Clips, clip.Name)
	}
	return names
}

// BuildSummary returns the summary of pose, whose geometry must be published. images is the result of ValidateModel.
func BuildSummary(pose *animation.Pose, images []ImageInfo) Summary {
	model := pose.Model
	ReportEmptyScene(model, pose.SceneIndex)
	s := Summary{
		File: model.Path, Format: model.Format, Counts: CountElements(pose), MetresPerUnit: model.MetresPerUnit,
		NodeCount: len(model.Nodes), MeshCount: len(model.Meshes), MaterialCount: len(model.Materials), SkinCount: len(model.Skins), LightCount: len(model.Lights),
		ByteCounts: model.ByteCounts, Images: images, ItemNames: ListItemNames(model), Extensions: model.Extensions, Metadata: model.Metadata,
		Usage: buildUsageTables(pose, images),
	}
	if bounds := pose.ComputeBounds(scene.None); !bounds.IsEmpty() {
		s.Bounds = bounds
	}
	for _, mesh := range model.Meshes {
		for _, primitive := range mesh.Primitives {
			if g := primitive.GetGeometry(); g != nil && g.Splats != nil {
				s.SplatDegree = max(s.SplatDegree, g.Splats.Degree)
			}
		}
	}
	s.setDiagnostics(model.Report.ListDiagnostics())
	return s
}

func (s *Summary) setDiagnostics(diagnostics []scene.Diagnostic) {
	s.Diagnostics, s.Warnings = diagnostics, nil
	for _, diagnostic := range diagnostics {
		s.Warnings = append(s.Warnings, diagnostic.String())
	}
}
