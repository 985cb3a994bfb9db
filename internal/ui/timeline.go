package ui

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/config"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// Widths in points.
const (
	speedDropdownWidth = 72
	loopButtonWidth    = 56
)

func (u *UI) drawPlayButton() {
	if u.DrawIconButton("play", widget.SelectIf(u.IsPlaying, widget.PauseIcon, widget.PlayIcon)) {
		u.emitCommand(command.PlayPause)
	}
}

func (u *UI) drawTimeline() {
	document := &u.Primary
	if len(document.Clips) == 0 || u.Viewport.GetSize().X < u.ToPixels(200) {
		return
	}
	// In a narrow timeline, the clip dropdown, the speed dropdown and the Loop button are on a second row.
	isWide := u.Viewport.GetSize().X > u.ToPixels(760)
	area := widget.NewRect(0, u.Viewport.Max.Y-u.ToPixels(widget.SelectIf[float32](isWide, 40, 69)), u.Viewport.Max.X, u.Viewport.Max.Y)
	u.Viewport.Max.Y = area.Min.Y
	u.DrawBar("timeline", area, 0, func() {
		const speedAndLoopWidth = speedDropdownWidth + loopButtonWidth + 2*6
		imgui.SetCursorPos(u.ToPixelVec2(6, 8))
		u.drawStepButton(command.PreviousFrame, widget.StepBackIcon, "Previous frame")
		imgui.SameLineV(0, 0)
		u.drawPlayButton()
		imgui.SameLineV(0, 0)
		u.drawStepButton(command.NextFrame, widget.StepForwardIcon, "Next frame")
		if imgui.SameLine(); isWide {
			u.drawClipDropdown(u.ToPixels(150))
			imgui.SameLine()
		}
		readoutWidth := u.ToPixels(widget.SelectIf[float32](isWide, 170, 80))
		u.drawScrubber(imgui.ContentRegionAvail().X-readoutWidth-u.ToPixels(widget.SelectIf[float32](isWide, speedAndLoopWidth+14, 14)), animation.GetDuration(document.Model, document.Clips))
		imgui.SameLine()
		if u.drawTimeReadout(readoutWidth, isWide); !isWide {
			imgui.SetCursorPosX(u.ToPixels(8))
			u.drawClipDropdown(imgui.ContentRegionAvail().X - u.ToPixels(speedAndLoopWidth+8))
		}
		imgui.SameLine()
		u.drawSpeedDropdown()
		if imgui.SameLine(); u.DrawSizedButton("Loop", u.ToPixels(loopButtonWidth), u.Settings.AnimationLoop) {
			u.emitCommand(command.Toggle, "animation-loop")
		}
	})
}

func (u *UI) drawStepButton(name command.Name, icon widget.Icon, label string) {
	if u.DrawIconButton(label, icon) {
		u.emitCommand(name)
	}
	if imgui.IsItemHovered() {
		u.ShowTooltip(u.appendKeyHint(label, command.New(name)))
	}
}

func (u *UI) drawTimeReadout(width float32, showsSeconds bool) {
	imgui.Dummy(imgui.NewVec2(width, u.ToPixels(widget.RowHeight)))
	area, frameText := widget.GetItemRect(), fmt.Sprintf("%d / %d", u.Frames.GetFrame(u.PlaybackTime), u.Frames.GetLastFrame())
	if showsSeconds {
		area.Max.X -= u.DrawText(area, widget.AlignRight, widget.DisabledColor, fmt.Sprintf("%.2f s", u.PlaybackTime))
		frameText = "Frame " + frameText
	}
	u.DrawText(area, widget.AlignLeft, widget.MutedColor, frameText)
	if imgui.IsItemHovered() {
		u.ShowTooltip(fmt.Sprintf("%.2f of %.2f s, at %g frames a second", u.PlaybackTime, u.Frames.Duration, u.Frames.Rate), "--animation-frame-rate")
	}
}

func (u *UI) drawClipDropdown(width float32) {
	names, clips := u.Primary.ItemNames.Clips, u.Primary.Clips
	allLabel, selectedClip := widget.SelectIf(len(names) > 1, "All clips", ""), widget.SelectIf(len(clips) > 1, scene.None, clips[0])
	if clip, isClicked := u.drawItemDropdown("animation", width, "Clip", allLabel, names, selectedClip); isClicked {
		u.setOption("animation", cmp.Or(formatSelector(names, clip), string(config.AllClips)))
	}
}

func (u *UI) drawSpeedDropdown() {
	speeds := []float64{-1, 0.1, 0.25, 0.5, 1, 2, 4}
	if !slices.Contains(speeds, u.Settings.AnimationSpeed) {
		speeds = append(speeds, u.Settings.AnimationSpeed)
	}
	formatSpeed := func(index int) string { return humanize.FormatNumber(speeds[index]) + "×" }
	selectedIndex := slices.Index(speeds, u.Settings.AnimationSpeed)
	if clickedIndex := u.DrawDropdown("speed", u.ToPixels(speedDropdownWidth), len(speeds), selectedIndex, formatSpeed); clickedIndex >= 0 {
		u.emitCommand(command.Speed, config.FormatNumber(speeds[clickedIndex]))
	}
}

// drawScrubber draws the seek bar. Dragging it pauses playback.
func (u *UI) drawScrubber(width float32, duration float64) {
	imgui.InvisibleButton("scrubber", imgui.NewVec2(max(width, u.ToPixels(32)), u.ToPixels(widget.RowHeight)))
	track := u.InsetX(widget.GetItemRect(), 8)
	track.Min.Y, track.Max.Y = track.GetCenter().Y-u.ToPixels(2), track.GetCenter().Y+u.ToPixels(2)
	if imgui.IsItemActive() {
		seconds := duration * float64(min(max((imgui.MousePos().X-track.Min.X)/track.GetSize().X, 0), 1))
		if u.IsPlaying {
			u.emitCommand(command.Pause)
		}
		if seconds != u.PlaybackTime {
			u.emitCommand(command.Seek, config.FormatNumber(seconds))
		}
	}
	widget.FillRect(track, widget.ActiveColor, u.ToPixels(2))
	if duration > 0 {
		track.Max.X = track.Min.X + track.GetSize().X*float32(min(max(u.PlaybackTime/duration, 0), 1))
		widget.FillRect(track, widget.AccentColor, u.ToPixels(2))
		thumbRadius := u.ToPixels(widget.SelectIf[float32](imgui.IsItemHovered(), 7, 6))
		imgui.WindowDrawList().AddCircleFilled(imgui.NewVec2(track.Max.X, track.GetCenter().Y), thumbRadius, widget.TextColor.Pack())
	}
}
