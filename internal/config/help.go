package config

import (
	"fmt"
	"strings"
)

// The text that --help, the manual page and the options page share.
const (
	Synopsis = "viewer [flags] [FILE|DIR ...]"
	Gestures = "Left- or right-drag rotates, middle- or Shift-drag pans, the wheel dollies. H lists the keys."
)

// FormatSummary returns the one-paragraph description of the program. The text includes formatNames.
func FormatSummary(formatNames []string) string {
	return "Shows 3D models: " + strings.Join(formatNames, ", ") + ". With no file it opens on a sample."
}

// Example is a sample command line and a description of its effect.
type Example struct{ Command, Effect string }

// ListExamples returns the example command lines of --help and the manual page.
func ListExamples() []Example {
	return []Example{
		{"viewer chair.glb", "open a model"},
		{"viewer chair.glb --output=chair.png", "write an image; needs no display"},
		{"viewer models --output='{model}.png'", "an image of each model in a directory"},
		{"viewer chair.glb --info --json", "counts, bounds and warnings"},
		{"viewer --compare before.glb after.glb", "two files with one camera"},
	}
}

// FormatFlag returns the command-line syntax of the option, such as "--output=FILE".
func (o *Option) FormatFlag() string {
	if o.Kind == Bool {
		return "--" + o.Name
	}
	return "--" + o.Name + "=" + o.Placeholder
}

// FormatDescription returns o.Help, followed by the allowed values and the alias.
func (o *Option) FormatDescription() string {
	text := o.Help
	switch {
	case o.Choices != nil:
		text += ": " + strings.Join(o.Choices, ", ")
	case o.IsBounded && o.Kind == Number:
		text += fmt.Sprintf("; %s to %s", FormatNumber(o.Min), FormatNumber(o.Max))
	case o.IsRepeatable:
		text += "; may be repeated"
	}
	if o.Alias != "" {
		text += ". Also --" + o.Alias
	}
	return text
}

// FormatDefault returns the default value for the manual. It returns "" for a repeatable option, and for a default
// that is false, empty or the integer 0.
func (o *Option) FormatDefault() string {
	defaults := newDefaultConfig()
	text := o.formatValue(&defaults)
	switch {
	case o.IsEnabledInWindow:
		return "true in a window"
	case o.IsRepeatable, text == "false", text == "0" && o.Kind == Integer:
		return ""
	}
	return text
}

// FormatHelp returns the text of --help, or the text of --help-all if includesAll is true.
func FormatHelp(includesAll bool, formatNames []string) string {
	var page strings.Builder
	fmt.Fprintf(&page, "Usage: %s\n\n", Synopsis)
	writeRow(&page, "", FormatSummary(formatNames)+" "+Gestures)
	page.WriteString("\nExamples\n")
	for _, e := range ListExamples() {
		fmt.Fprintf(&page, "  %-40s %s\n", e.Command, e.Effect)
	}
	var heading Group
	for _, option := range ListOptions() {
		if !includesAll && !option.IsCommon {
			continue
		}
		if option.Group != heading {
			heading = option.Group
			fmt.Fprintf(&page, "\n%s\n", heading)
		}
		flag, text := option.FormatFlag(), option.FormatDescription()
		if option.ShortName != "" {
			flag = "-" + option.ShortName + ", " + flag
		}
		if value := option.FormatDefault(); value != "" && includesAll {
			text += " (default: " + value + ")"
		}
		writeRow(&page, flag, text)
	}
	if includesAll {
		page.WriteString("\nKeys\n")
		defaults := NewDefaultSettings()
		for _, b := range defaults.ListKeyBindings() {
			writeRow(&page, b.Chord.String(), b.Command)
		}
	}
	page.WriteString("\nTurn a switch off with =false, as in --grid=false. \"man viewer\" has the rest.\n")
	return page.String()
}

// writeRow writes label and, in a second column, the word-wrapped text. If label is empty, text uses the full width.
func writeRow(page *strings.Builder, label, text string) {
	const width, labelWidth = 80, 30
	line, margin := "", ""
	if label != "" {
		line, margin = fmt.Sprintf("  %-*s ", labelWidth-3, label), strings.Repeat(" ", labelWidth)
	}
	for word := range strings.FieldsSeq(text) {
		if len(line)+len(word) > width {
			page.WriteString(strings.TrimRight(line, " ") + "\n")
			line = margin
		}
		line += word + " "
	}
	page.WriteString(strings.TrimRight(line, " ") + "\n")
}
