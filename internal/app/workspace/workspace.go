// Package workspace manages the state of a viewing session: settings, playlist, documents (open models), camera, playback and
// selection. It uses neither OpenGL nor a window. One goroutine owns a Workspace.
package workspace

import (
	"image"
	"time"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls"
	"orbitviewer/internal/loader"
)

// Host is the environment of a workspace: a window, or a headless run.
type Host interface {
	// IsRealTime is false for a headless run, whose results must be deterministic. In a headless run, the workspace waits for
	// each load and BVH build.
	IsRealTime() bool
	// GetTime returns the timestamp for input events and notices.
	GetTime() time.Time
	// RunTask calls the task function, on another goroutine if IsRealTime is true. It then calls the function that the task
	// returns, on the goroutine that owns the workspace.
	RunTask(task func() (apply func()))
	// Wake notifies the host that a load event or an analysis result is ready. Any goroutine may call it.
	Wake()
}

// View displays a workspace.
type View interface {
	// GetViewSize returns the size in window pixels of the area that shows the models.
	GetViewSize() image.Point
	// GetBottomInset returns the height in window pixels of the area at the bottom of the view that UI panels cover.
	GetBottomInset() int
	// HandleLoadEvent is called for each event of a document's load. Returning an error fails the load.
	HandleLoadEvent(document *Document, event loader.Event) error
	HandleDocumentClose(document *Document)
	// HandleFileChange is called when another file becomes the primary document. A reload does not call it.
	HandleFileChange()
	HandleSettingsChange(previous *config.Settings) error
}

// Config contains the parameters of New.
type Config struct {
	Settings config.Settings
	Files    []string // the paths of the initial playlist, with directories expanded by ListFiles
	Host     Host
	View     View
	Log      func(message string) // writes a line to standard error

	IsInteractive     bool // set if the viewer has a window or runs a script; enables the recent file list and live reload
	LODMode           loader.LODMode
	GetBlockSupport   func() imagefile.BlockSupport // returns the compressed texture formats that the GPU supports
	ReservedByteCount int64                         // subtracted from the memory limit of each load
	RecentFiles       []string
	StatePath         string // the path of state.json, whose directory also stores the saved views; empty disables saved views
}

// The indices of Workspace.slots. Each slot contains one displayed model.
const (
	primarySlot   = iota
	secondarySlot // the model that is compared with the primary document
	slotCount
)

// Workspace is the state of a viewing session. Windowed, scripted and headless (--output) runs all use it.
type Workspace struct {
	Messages Messages

	host              Host
	view              View
	isInteractive     bool
	lodMode           loader.LODMode
	getBlockSupport   func() imagefile.BlockSupport
	reservedByteCount int64
	needsSummaries    bool
	statePath         string

	settings    config.Settings // changed by ApplySettings, and by updateEyeDomeDefault when a document is activated or closed
	playlist    playlist
	recentFiles []string // newest first
	slots       [slotCount]documentSlot
	preloader   preloader
	playback    playback

	measurements       []Measurement
	measurementVersion uint64

	camera      camera.Camera
	controller  *controls.Controller
	framedPose  controls.Pose // the camera pose that the last camera reset in updateFraming produced
	hoveredSlot int           // the index of the slot whose model is displayed under the cursor

	watchedFilesDirty bool
}

// New returns a workspace without a document. Call StartLoad to load the first one.
func New(c Config) (*Workspace, error) {
	w := &Workspace{
		Messages: Messages{Log: c.Log, getTime: c.Host.GetTime},
		host:     c.Host, view: c.View, isInteractive: c.IsInteractive, lodMode: c.LODMode, getBlockSupport: c.GetBlockSupport,
		settings: c.Settings, playlist: playlist{FileList: newFileList(c.Files, 0)}, recentFiles: c.RecentFiles, statePath: c.StatePath, reservedByteCount: c.ReservedByteCount,
		camera: camera.Camera{Width: float64(c.Settings.Width), Height: float64(c.Settings.Height)},
	}
	applyDefectEdgeDefault(&w.settings, false)
	w.controller = controls.New(&w.camera, w.findSurfacePoint)
	return w, config.ToUsageError(w.controller.SetOptions(c.Settings.Controls))
}

// ListRecentFiles returns the absolute paths of the recently opened files, newest first.
func (w *Workspace) ListRecentFiles() []string { return w.recentFiles }
