package command

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls"
)

// ListWorkspaceHandlers returns the handlers of the commands that depend only on the workspace w. Query commands write their
// JSON results to output.
func ListWorkspaceHandlers(w *workspace.Workspace, output io.Writer) []Handler {
	return slices.Concat(listOptionHandlers(w), listFileHandlers(w), listCameraHandlers(w), listPlaybackHandlers(w),
		listNodeHandlers(w, output), listViewHandlers(w, output), listQueryHandlers(w, output))
}

func listOptionHandlers(w *workspace.Workspace) []Handler {
	return []Handler{
		{Set, "OPTION [VALUE]", func(args Args) error { return w.SetOption(args[0], args[1]) }},
		{Toggle, "OPTION [VALUE]", func(args Args) error {
			return w.TryUpdateSettings(func(s *config.Settings) error {
				if args[1] == "" {
					return s.Toggle(args[0])
				}
				return s.ToggleValue(args[0], args[1])
			})
		}},
		NewAction(Dismiss, w.Messages.Clear),
	}
}

func listFileHandlers(w *workspace.Workspace) []Handler {
	return []Handler{
		NewFallibleAction(NextFile, func() error { return w.StepPlaylist(1) }),
		NewFallibleAction(PreviousFile, func() error { return w.StepPlaylist(-1) }),
		{GoToFile, "NUMBER", func(args Args) error {
			number, err := strconv.Atoi(args[0])
			if err != nil {
				return config.NewUsageError("%q is not an integer", args[0])
			}
			return w.OpenFileAt(number - 1)
		}},
		NewFallibleAction(Reload, w.Reload),
	}
}

// ListSideNames returns the valid arguments of the look-from command, indexed by controls.Side.
func ListSideNames() []string { return []string{"front", "back", "right", "left", "top", "bottom"} }

func listCameraHandlers(w *workspace.Workspace) []Handler {
	return []Handler{
		NewAction(ResetCamera, w.ResetCamera),
		NewAction(FrameSelection, w.FrameSelection),
		NewFallibleAction(CycleUp, w.CycleUpAxis),
		{LookFrom, "SIDE", func(args Args) error {
			side := slices.Index(ListSideNames(), args[0])
			if side < 0 {
				return config.NewUsageError("%q is not one of %s", args[0], strings.Join(ListSideNames(), ", "))
			}
			w.LookFromSide(controls.Side(side))
			return nil
		}},
	}
}

func listPlaybackHandlers(w *workspace.Workspace) []Handler {
	return []Handler{
		NewFallibleAction(Play, func() error { return w.SetPlaying(true) }),
		NewFallibleAction(Pause, func() error { return w.SetPlaying(false) }),
		NewFallibleAction(PlayPause, func() error { return w.SetPlaying(!w.IsPlaying()) }),
		NewNumericHandler(Seek, "SECONDS", func(numbers []float64) error { return w.Seek(numbers[0]) }),
		{SeekFrame, "FRAME", func(args Args) error {
			frame, err := strconv.Atoi(args[0])
			if lastFrame := w.GetFrameGrid().GetLastFrame(); err != nil || frame < 0 || frame > lastFrame {
				return config.NewUsageError("%q is not a frame from 0 to %d", args[0], lastFrame)
			}
			return w.SeekFrame(frame)
		}},
		NewFallibleAction(NextFrame, func() error { return w.StepFrame(true) }),
		NewFallibleAction(PreviousFrame, func() error { return w.StepFrame(false) }),
		{"loop", "true|false", func(args Args) error { return w.SetOption("animation-loop", args[0]) }},
		{Speed, "FACTOR", func(args Args) error { return w.SetOption("animation-speed-factor", args[0]) }},
	}
}

type cameraReport struct {
	Eye    mgl64.Vec3 `json:"eye"`
	Target mgl64.Vec3 `json:"target"`
	Height float64    `json:"height"`
}

type pickReport struct {
	Point mgl64.Vec3 `json:"point"`
	Node  string     `json:"node"`
}

func listQueryHandlers(w *workspace.Workspace, output io.Writer) []Handler {
	return []Handler{
		NewFallibleAction("print-camera", func() error {
			camera := w.GetCamera()
			return PrintJSON(output, cameraReport{camera.Eye, camera.Target, camera.GetVisibleHeight()})
		}),
		NewNumericHandler("pick", "X Y", func(position []float64) error {
			var report *pickReport
			if d, hit, found := w.Pick(position[0], position[1]); found {
				report = &pickReport{hit.Point, d.Model.Nodes[hit.Node].Name}
			}
			return PrintJSON(output, report)
		}),
	}
}
