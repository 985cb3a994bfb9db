package ui

import (
	"fmt"
	"maps"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/app/tool"
	"orbitviewer/internal/config"
	"orbitviewer/internal/controls"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// shortcut is one row of the key help dialog: an action and the inputs that trigger it.
type shortcut struct {
	label  string
	inputs []string
}

func formatInputs[T fmt.Stringer](chords []T, suffix string) (texts []string) {
	for _, chord := range chords {
		texts = append(texts, chord.String()+suffix)
	}
	return texts
}

// formatModifiedInputs returns "modifier+gesture" for each bit set in modifiers.
func formatModifiedInputs(modifiers input.Modifiers, gesture string) (texts []string) {
	for bit := input.Ctrl; bit <= input.Super; bit <<= 1 {
		if modifiers&bit != 0 {
			texts = append(texts, bit.String()+"+"+gesture)
		}
	}
	return texts
}

func listCameraShortcuts(options *controls.Options) []shortcut {
	shortcuts := []shortcut{
		{"Rotate", formatInputs(options.RotateButtons, " drag")},
		{"Pan", append(formatInputs(options.PanButtons, " drag"), formatModifiedInputs(options.WheelPanModifiers, "wheel")...)},
		{"Dolly", append([]string{"wheel"}, formatInputs(options.DollyButtons, " drag")...)},
		{"Dolly through", formatModifiedInputs(options.PushThroughModifiers, "wheel")},
		{"Select", formatInputs(options.SelectButtons, " click")},
		{"Select more", formatModifiedInputs(input.Ctrl|input.Shift, "click")},
		{"Set the pivot", formatInputs(options.SelectButtons, " double click")},
		{"Pan by key", formatInputs(options.PanKeys, "")},
		{"Rotate by key", formatModifiedInputs(options.KeyRotateModifiers, "pan key")},
		{"Dolly by key", formatInputs(options.DollyKeys, "")},
	}
	if options.Mode == controls.Fly {
		shortcuts = append(shortcuts,
			shortcut{"Fly", formatInputs(options.FlyKeys, "")},
			shortcut{"Fly faster", formatModifiedInputs(options.FlyFastModifiers, "fly key")},
		)
	}
	return shortcuts
}

type helpSection struct {
	heading   string
	shortcuts []shortcut
}

// commandLabel is the description of a command in the key help.
type commandLabel struct {
	label       string
	commandLine string // the command with its arguments, in the format of config.KeyBinding.Command
}

func newCommandLabel(label string, name command.Name, args ...string) commandLabel {
	return commandLabel{label, command.New(name, args...).String()}
}

// groupKeyBindings returns six sections. The first five are Camera, Window, Model, Files and Inspector. The sixth contains
// all remaining bindings, each labelled with its command line.
func groupKeyBindings(bindings []config.KeyBinding) (sections []helpSection) {
	remainingKeys := map[string][]string{} // by command line
	for _, binding := range bindings {
		remainingKeys[binding.Command] = append(remainingKeys[binding.Command], binding.Chord.String())
	}
	addSection := func(heading string, commands ...commandLabel) {
		section := helpSection{heading: heading}
		for _, c := range commands {
			if keys := remainingKeys[c.commandLine]; keys != nil {
				section.shortcuts = append(section.shortcuts, shortcut{c.label, keys})
				delete(remainingKeys, c.commandLine)
			}
		}
		sections = append(sections, section)
	}
	addSection("Camera",
		newCommandLabel("Reset camera", command.ResetCamera),
		newCommandLabel("Frame selection", command.FrameSelection),
		newCommandLabel("Front", command.LookFrom, "front"),
		newCommandLabel("Back", command.LookFrom, "back"),
		newCommandLabel("Right", command.LookFrom, "right"),
		newCommandLabel("Left", command.LookFrom, "left"),
		newCommandLabel("Top", command.LookFrom, "top"),
		newCommandLabel("Bottom", command.LookFrom, "bottom"),
		newCommandLabel("Orthographic", command.Toggle, "camera-orthographic"),
		newCommandLabel("Change the up axis", command.CycleUp),
		newCommandLabel("Copy as flags", command.CopyView),
	)
	addSection("Window",
		newCommandLabel("Inspector", command.Toggle, "panels"),
		newCommandLabel("This list", command.Toggle, "key-help"),
		newCommandLabel("Fullscreen", command.Toggle, "fullscreen"),
		newCommandLabel("Quit", command.Quit),
	)
	addSection("Model",
		newCommandLabel("Measure", command.Toggle, "measure"),
		newCommandLabel("Delete measurement", tool.DeleteMeasure),
		newCommandLabel("Section", command.Toggle, "section"),
		newCommandLabel("Hide", command.Hide),
		newCommandLabel("Isolate", command.Isolate),
		newCommandLabel("Show all", command.ShowAll),
		newCommandLabel("Undo hiding", command.Undo),
		newCommandLabel("Redo hiding", command.Redo),
		newCommandLabel("X-ray", command.Toggle, "x-ray"),
		newCommandLabel("Cancel", command.Cancel),
		newCommandLabel("Play or pause", command.PlayPause),
		newCommandLabel("Previous frame", command.PreviousFrame),
		newCommandLabel("Next frame", command.NextFrame),
		newCommandLabel("Edges", command.Toggle, "edges"),
		newCommandLabel("Unlit", command.Toggle, "view", "unlit"),
		newCommandLabel("Grid", command.Toggle, "grid"),
		newCommandLabel("Axis gizmo", command.Toggle, "axis"),
	)
	addSection("Files",
		newCommandLabel("Open", command.Open),
		newCommandLabel("Next file", command.NextFile),
		newCommandLabel("Previous file", command.PreviousFile),
		newCommandLabel("Thumbnails", command.Toggle, "thumbnails"),
		newCommandLabel("Reload", command.Reload),
		newCommandLabel("Capture the window", command.CaptureWindow),
		newCommandLabel("Screenshot", command.Screenshot),
		newCommandLabel("Export", command.Export),
	)
	inspectorCommands := []commandLabel{newCommandLabel("Search nodes", command.FocusSearch)}
	for _, page := range config.ListInspectorPages() {
		inspectorCommands = append(inspectorCommands, newCommandLabel(humanize.FormatLabel(string(page)), command.ShowPage, string(page)))
	}
	addSection("Inspector", inspectorCommands...)
	var customCommands []commandLabel
	for _, line := range slices.Sorted(maps.Keys(remainingKeys)) {
		customCommands = append(customCommands, commandLabel{line, line})
	}
	addSection("Custom", customCommands...)
	return sections
}

func (u *UI) drawKeyHelp() {
	if !u.Settings.KeyHelp {
		return
	}
	keySections := groupKeyBindings(u.Settings.ListKeyBindings())
	camera, window, model, files, inspector, custom := keySections[0], keySections[1], keySections[2], keySections[3], keySections[4], keySections[5]
	navigation := helpSection{"Navigation", listCameraShortcuts(&u.Settings.Controls)}
	columns := [][]helpSection{{navigation, inspector, custom}, {camera, window, files}, {model}}
	u.DrawDialog("help", u.ToPixelVec2(920, 690), func() {
		u.DrawTitle("Mouse and keys")
		if u.DrawCloseButton() || !u.IsBrowserOpen && u.ConsumeEscape() {
			u.setOption("key-help", "false")
		}
		u.AllocateRow(1)
		widget.DrawScrollArea("columns", imgui.Vec2{}, 0, func() {
			// In a narrow window the columns are stacked vertically.
			availableWidth, spacing := imgui.ContentRegionAvail().X, u.ToPixels(28)
			isWide := availableWidth > u.ToPixels(760)
			for i, sections := range columns {
				if isWide && i > 0 {
					imgui.SameLineV(0, spacing)
				}
				// The three columns have 48%, 26% and 26% of the width.
				width := widget.SelectIf(isWide, (availableWidth-2*spacing)*widget.SelectIf[float32](i == 0, 0.48, 0.26), availableWidth)
				widget.DrawScrollArea(fmt.Sprint(i), imgui.NewVec2(widget.RoundToPixel(width), 0), imgui.ChildFlagsAutoResizeY, func() {
					for _, section := range sections {
						u.drawHelpSection(section, widget.SelectIf[float32](i == 0, 0.28, 0.62))
					}
				})
			}
		})
	})
}

func (u *UI) drawHelpSection(section helpSection, labelWidthRatio float32) {
	if len(section.shortcuts) > 0 {
		u.DrawHeading(section.heading)
	}
	for _, row := range section.shortcuts {
		u.drawShortcutRow(row, labelWidthRatio)
	}
}

func (u *UI) drawShortcutRow(row shortcut, labelWidthRatio float32) {
	if len(row.inputs) == 0 {
		return
	}
	rightEdge, labelWidth := imgui.WindowPos().X+imgui.WindowWidth(), widget.RoundToPixel(imgui.WindowWidth()*labelWidthRatio)
	imgui.Dummy(imgui.NewVec2(labelWidth-u.ToPixels(4), u.ToPixels(20)))
	u.DrawText(widget.GetItemRect(), widget.AlignLeft, widget.MutedColor, row.label)
	u.WithSmallFont(func() {
		for i, inputText := range row.inputs {
			width := max(widget.RoundToPixel(widget.MeasureText(inputText))+u.ToPixels(12), u.ToPixels(20))
			if i == 0 || imgui.ItemRectMax().X+u.ToPixels(4)+width <= rightEdge {
				imgui.SameLineV(0, u.ToPixels(4))
			} else {
				imgui.SetCursorPosX(labelWidth)
			}
			imgui.Dummy(imgui.NewVec2(width, u.ToPixels(20)))
			widget.FillRect(widget.GetItemRect(), widget.HoverColor, u.ToPixels(4))
			u.DrawText(widget.GetItemRect(), widget.AlignCenter, widget.TextColor, inputText)
		}
	})
}
