package ui

import (
	"image"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/analysis"
	"orbitviewer/internal/app/tool"
	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/camera"
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/render/settings"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// State is the application state from which UI.Build builds one frame. The UI modifies neither it nor the data it points to.
type State struct {
	Settings                           *config.Settings
	FrameSize                          image.Point // in framebuffer pixels
	ViewWidth                          int         // width of the 3D view in framebuffer pixels: FrameSize.X minus the inspector panel
	PixelRatio                         float64     // framebuffer pixels per unit of camera and cursor coordinates
	ContentScale                       float64     // the monitor's DPI scale
	ShouldFocusPage, ShouldFocusSearch bool        // focus the inspector page or the search field; true for one frame
	ShowsStatusBar                     bool
	ShowsToolOverlays                  bool              // draw the section outline, comparison labels, drag handles and measure card
	ToolCursor                         input.CursorShape // the active tool's cursor shape, used over the viewport

	Camera       camera.Camera
	AxisViews    [6]AxisView // indexed by controls.Side: front, back, right, left, top, bottom
	Pivot        mgl64.Vec3
	PivotOpacity float64
	Bounds       scene.Box // the scene bounds; section plane offsets from -1 to 1 span this box
	GridSpacing  float64   // in model units
	FrameTime    time.Duration

	Primary, Secondary  Document // Secondary is the second model of a comparison
	MeasureResults      []tool.MeasureResult
	PendingFeatureCount int // number of points, edges or faces already picked for the measurement in progress
	Section             tool.SectionResult
	SavedViewNames      []string
	Playlist            Playlist
	IsPlaying           bool
	Frames              animation.FrameGrid
	PlaybackTime        float64 // in seconds

	Analysis       workspace.AnalysisProgress
	ColorScale     settings.ColorScale
	HasFieldValues bool // the per-vertex values that the current view shows, such as wall thickness, have been computed

	LoadingName                           string  // name of the file being loaded; empty if there is none
	LoadProgress                          float64 // in [0, 1]
	CanCancelLoad                         bool
	ErrorMessage                          string
	Notice                                string
	NoticeTime                            time.Time
	Export                                ExportState
	RecentFiles                           []string
	IsBrowserOpen, IsBrowserForComparison bool
}

// Playlist is the list of files that the next-file and previous-file commands iterate over.
type Playlist struct {
	workspace.FileList
	HasFailed    bool // the current file failed to load
	IsErrorShown bool // State.ErrorMessage is the current file's load error
}

// AxisView is a camera direction along a world axis.
type AxisView struct {
	Name      string     // the argument of the look-from command
	Direction mgl64.Vec3 // from the target to the eye
}

// Document is an open model. The zero value means that none is open.
type Document struct {
	Model            *scene.Model
	NamePrefix       string // the parent directories that distinguish the file from other files with the same name
	Pose             *animation.Pose
	IsSample         bool // Model is the embedded sample model
	IsGeometryLoaded bool
	Bounds           scene.Box
	ItemNames        analysis.ItemNames
	Summary          *analysis.Summary // nil until validation completes

	// ReserveImageMemory counts byteCount bytes against the model's memory limit until release is called. It is safe for
	// concurrent use.
	ReserveImageMemory func(imageIndex int, byteCount int64) (release func(), err error)

	SceneIndex                      int
	Selection, Variant, CameraIndex int            // indices, or scene.None
	Clips                           []int          // indices of the selected animation clips
	SelectedNodes                   *scene.NodeSet // Selection is the most recently selected of these nodes
	CanUndo, CanRedo                bool
}
