package config

// InspectorPage names a page of the inspector.
type InspectorPage string

// The inspector pages.
const (
	ScenePage    InspectorPage = "scene"
	TexturesPage InspectorPage = "textures"
	ViewPage     InspectorPage = "view"
	LightPage    InspectorPage = "light"
	CameraPage   InspectorPage = "camera"
	ToolsPage    InspectorPage = "tools"
	ReportPage   InspectorPage = "report"
)

// ListInspectorPages returns the pages in the order of their tabs.
func ListInspectorPages() []InspectorPage {
	return []InspectorPage{ScenePage, TexturesPage, ViewPage, LightPage, CameraPage, ToolsPage, ReportPage}
}

// The ranges of the options inspector-width and tree-height. The width is in pixels at an interface scale of 1. The
// height is a fraction of the combined height of the scene tree and the properties pane.
const (
	MinInspectorWidth, MaxInspectorWidth = 320, 2000
	MinTreeHeight, MaxTreeHeight         = 0.1, 1
)
