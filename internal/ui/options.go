package ui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/app/command"
	"orbitviewer/internal/config"
	"orbitviewer/internal/ui/humanize"
	"orbitviewer/internal/ui/widget"
)

// optionControls records which options have a control on the current page, so that drawRemainingOptions can draw
// default controls for the other options.
type optionControls struct {
	table        []config.Option
	handledNames map[string]bool
}

// markOptionsHandled excludes the options in names from drawRemainingOptions in this frame. drawOption and
// drawChoiceButtons call it automatically. A page must call it for an option whose control is custom or currently hidden.
func (u *UI) markOptionsHandled(names ...string) {
	for _, name := range names {
		u.optionControls.handledNames[name] = true
	}
}

// drawOptions draws the default control of each option in names.
func (u *UI) drawOptions(names ...string) {
	for _, name := range names {
		u.drawOption(u.findOption(name))
	}
}

func (u *UI) findOption(name string) *config.Option {
	table := u.optionControls.table
	return &table[slices.IndexFunc(table, func(option config.Option) bool { return option.Name == name })]
}

func getOptionLabel(option *config.Option) string {
	return cmp.Or(option.Label, humanize.FormatLabel(option.Name))
}

// drawRemainingOptions draws the default control of each option in group, except options that can be given several times
// and those passed to markOptionsHandled. If heading is not empty, it is drawn before the first control.
func (u *UI) drawRemainingOptions(group config.Group, heading string) {
	for i := range u.optionControls.table {
		option := &u.optionControls.table[i]
		if option.Group != group || option.IsRepeatable || u.optionControls.handledNames[option.Name] {
			continue
		}
		if heading != "" {
			u.DrawHeading(heading)
			heading = ""
		}
		u.drawOption(option)
	}
}

// drawChoiceButtons draws one button for each of an option's values.
func drawChoiceButtons[T ~string](u *UI, name string, values []T, current T, columnCount int) (isClicked bool) {
	u.markOptionsHandled(name)
	labels := make([]string, len(values))
	for i, value := range values {
		labels[i] = humanize.FormatLabel(string(value))
	}
	clickedIndex := u.DrawButtonGrid(labels, columnCount, slices.Index(values, current))
	if clickedIndex >= 0 {
		u.setOption(name, string(values[clickedIndex]))
	}
	return clickedIndex >= 0
}

// drawOption draws the default control for option.Kind. A right click on the control restores the default value, except
// for a Bool option.
func (u *UI) drawOption(option *config.Option) {
	u.markOptionsHandled(option.Name)
	value, label := option.GetValue(u.Settings), getOptionLabel(option)
	if option.Kind == config.Bool {
		if u.DrawSwitch(label, value == "true") {
			u.emitCommand(command.Toggle, option.Name)
		}
		if imgui.IsItemHovered() {
			u.ShowTooltip(u.appendKeyHint(option.Help, command.New(command.Toggle, option.Name)), option.FormatFlag())
		}
		return
	}
	u.DrawLabel(label, option.Help, option.FormatFlag())
	if newValue, hasChanged := u.drawOptionValue(option, value); hasChanged {
		u.setOption(option.Name, newValue)
	}
	if imgui.IsItemClickedV(imgui.MouseButtonRight) {
		defaults := config.NewDefaultSettings()
		u.setOption(option.Name, option.GetValue(&defaults))
	}
}

func (u *UI) drawOptionValue(option *config.Option, value string) (newValue string, hasChanged bool) {
	switch {
	case option.Kind == config.Choice:
		clickedIndex := u.DrawDropdown(option.Name, 0, len(option.Choices), slices.Index(option.Choices, value), func(i int) string {
			return widget.SelectIf(strings.HasSuffix(option.Name, "units"), config.Unit(option.Choices[i]).GetSymbol(), humanize.FormatLabel(option.Choices[i]))
		})
		return option.Choices[max(clickedIndex, 0)], clickedIndex >= 0
	case option.Kind == config.Color:
		return u.drawColorValue(option.Name, value)
	case option.Kind == config.Number && option.Group != config.LimitsGroup: // a camera limit has a text field, because it may be a keyword or have any magnitude
		number, _ := strconv.ParseFloat(value, 64)
		format := widget.SelectIf(option.SliderMax-option.SliderMin > 40, "%.0f", "%.2f")
		newNumber, hasChanged := u.DrawSlider(option.Name, number, option.SliderMin, option.SliderMax, format)
		return strconv.FormatFloat(newNumber, 'g', -1, 32), hasChanged
	}
	return u.DrawTextField(option.Name, "none", value)
}

func (u *UI) drawColorValue(name, value string) (newValue string, hasChanged bool) {
	var rgb [3]float32
	for i, text := range strings.SplitN(value, ",", len(rgb)) {
		component, _ := strconv.ParseFloat(text, 32)
		rgb[i] = float32(component)
	}
	hasChanged = u.DrawColorPicker(name, &rgb)
	return humanize.FormatNumbers(",", rgb[:]...), hasChanged
}

// drawSelector draws a dropdown that sets the option optionName to one of a model's scenes, cameras or variants. If
// defaultLabel is not empty, the dropdown has an additional first item with that label. That item clears the option.
func (u *UI) drawSelector(optionName string, width float32, kind, defaultLabel string, itemNames []string, selectedIndex int) {
	if index, isClicked := u.drawItemDropdown(optionName, width, kind, defaultLabel, itemNames, selectedIndex); isClicked {
		u.setOption(optionName, formatSelector(itemNames, index))
	}
}

// drawItemDropdown draws a dropdown with one item per element of names, and returns the index of the clicked item. If
// defaultLabel is not empty, the dropdown has an additional first item with that label, whose index is scene.None.
func (u *UI) drawItemDropdown(name string, width float32, kind, defaultLabel string, names []string, selectedIndex int) (index int, isClicked bool) {
	indexOffset := widget.SelectIf(defaultLabel != "", 1, 0)
	clickedIndex := u.DrawDropdown(name, width, len(names)+indexOffset, selectedIndex+indexOffset, func(i int) string {
		if i < indexOffset {
			return defaultLabel
		}
		return humanize.FormatItemName(names[i-indexOffset], kind, i-indexOffset)
	})
	return clickedIndex - indexOffset, clickedIndex >= 0
}

// formatSelector returns a config.Selector (an item's name or decimal index) that resolves to index, or "" if index < 0. The
// result is the decimal index unless some item has that text as its name, because a name match takes precedence. In that case
// the result is names[index] or, if that name is empty or ambiguous, the decimal index with a "+" prefix.
func formatSelector(names []string, index int) string {
	if index < 0 {
		return ""
	}
	if text := strconv.Itoa(index); !slices.Contains(names, text) {
		return text
	}
	if name := names[index]; name != "" && name != string(config.AllClips) && slices.Index(names, name) == index {
		return name
	}
	return "+" + strconv.Itoa(index)
}
