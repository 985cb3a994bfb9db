package analysis

import (
	"fmt"
	"slices"

	"orbitviewer/internal/scene"
)

// ReportEmptyScene reports whether a scene draws nothing, and if so adds a diagnostic to model.Report. Call it only for the
// displayed scene: other scenes may validly be empty.
func ReportEmptyScene(model *scene.Model, sceneIndex int) (isEmpty bool) {
	if hasGeometry(model, sceneIndex) {
		return false
	}
	message := "the scene has no visible geometry"
	for other := range min(len(model.Scenes), maxSuggestedSceneCount) {
		if hasGeometry(model, other) {
			message += fmt.Sprintf("; --scene=%d selects a scene with geometry", other)
			break
		}
	}
	model.Report.Add(scene.EmptyScene, fmt.Sprint("/scenes/", sceneIndex), message)
	return true
}

// maxSuggestedSceneCount limits the number of scenes that ReportEmptyScene searches for geometry. Each search may visit
// every node.
const maxSuggestedSceneCount = 16

// hasGeometry reports whether a scene has a visible primitive. If the model has clips, hidden nodes count as visible,
// because a clip may show them.
func hasGeometry(model *scene.Model, sceneIndex int) bool {
	for stack := slices.Clone(model.Scenes[sceneIndex].Roots); len(stack) > 0; {
		node := &model.Nodes[stack[len(stack)-1]]
		if stack = stack[:len(stack)-1]; node.Hidden && len(model.Clips) == 0 {
			continue
		}
		if node.Mesh != scene.None && len(model.Meshes[node.Mesh].Primitives) > 0 {
			return true
		}
		stack = append(stack, node.Children...)
	}
	return false
}
