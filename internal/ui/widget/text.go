package widget

import (
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"
)

// Text from a model file must be drawn with the functions in this file. They never pass the text to ImGui as a label or a
// format string, in which ImGui would interpret "##" and "%" respectively.

// Horizontal alignments. The text is offset from the area's left edge by alignment × (area width - text width).
const (
	AlignLeft   = 0
	AlignCenter = 0.5
	AlignRight  = 1
)

// MeasureText returns the width of text in the current font.
func MeasureText(text string) float32 { return imgui.CalcTextSizeV(text, false, -1).X }

// TruncateText prepares text for display with Fonts.PrepareText, which escapes control characters. If the result is wider
// than maxWidth pixels, its end is replaced with an ellipsis.
func (t *Toolkit) TruncateText(text string, maxWidth float32) (truncated string, width float32) {
	text = t.Fonts.PrepareText(text)
	if width := MeasureText(text); width <= maxWidth {
		return text, width
	}
	// Binary search for the longest prefix that fits.
	runes, low := []rune(text), 0
	for high := len(runes); high-low > 1; {
		if middle := (low + high) / 2; MeasureText(string(runes[:middle])+"…") <= maxWidth {
			low = middle
		} else {
			high = middle
		}
	}
	text = strings.TrimRight(string(runes[:low]), " ") + "…"
	return text, MeasureText(text)
}

// DrawText draws one line, truncated to area and vertically centred in it. It does not advance the layout cursor.
func (t *Toolkit) DrawText(area Rect, alignment float32, color Color, text string) (width float32) {
	size := area.GetSize()
	text, width = t.TruncateText(text, size.X)
	position := imgui.NewVec2(RoundToPixel(area.Min.X+(size.X-width)*alignment), RoundToPixel(area.Min.Y+(size.Y-imgui.FontSize())/2))
	imgui.WindowDrawList().AddTextVec2(position, imgui.ColorU32U32(color.Pack()), text)
	return width
}

// AllocateRow adds an empty item of the available width, and returns its bounds.
func (t *Toolkit) AllocateRow(heightInPoints float32) Rect {
	imgui.Dummy(imgui.NewVec2(imgui.ContentRegionAvail().X, t.ToPixels(heightInPoints)))
	return GetItemRect()
}

// DrawParagraph draws text wrapped at the window's right edge.
func (t *Toolkit) DrawParagraph(color Color, text string) { t.drawWrappedText(color, text, 0) }

func (t *Toolkit) drawWrappedText(color Color, text string, wrapX float32) {
	imgui.PushTextWrapPosV(wrapX)
	imgui.PushStyleColorU32(imgui.ColText, color.Pack())
	imgui.TextUnformattedV(t.Fonts.PrepareText(text))
	imgui.PopStyleColor()
	imgui.PopTextWrapPos()
}

// WithFont calls drawContent with font as the current font.
func (t *Toolkit) WithFont(font *imgui.Font, sizeInPoints float32, drawContent func()) {
	imgui.PushFont(font, t.ToPixels(sizeInPoints))
	drawContent()
	imgui.PopFont()
}

// WithSmallFont calls drawContent with the font of secondary text.
func (t *Toolkit) WithSmallFont(drawContent func()) {
	t.WithFont(t.Fonts.Regular, smallFontSize, drawContent)
}

// DrawTitle draws the title row of a dialog.
func (t *Toolkit) DrawTitle(text string) {
	t.WithFont(t.Fonts.Medium, titleFontSize, func() { t.DrawText(t.AllocateRow(RowHeight), AlignLeft, TextColor, text) })
}

// DrawHeading draws a section heading. A separator precedes the heading, unless the heading is the window's first item.
func (t *Toolkit) DrawHeading(text string) {
	if imgui.CursorPosY() > imgui.CursorStartPos().Y+imgui.ScrollY() {
		separator := t.AllocateRow(9)
		separator.Min.Y = separator.GetCenter().Y
		separator.Max.Y = separator.Min.Y + t.ToPixels(1)
		FillRect(separator, SeparatorColor, 0)
	}
	t.WithFont(t.Fonts.Medium, FontSize, func() { t.DrawText(t.AllocateRow(20), AlignLeft, TextColor, text) })
}

// DrawProperty draws a read-only row with a name and a wrapped value.
func (t *Toolkit) DrawProperty(name, value string) {
	x, labelWidth := imgui.CursorPosX(), RoundToPixel(imgui.ContentRegionAvail().X*LabelWidthRatio)
	imgui.Dummy(imgui.NewVec2(labelWidth-t.ToPixels(6), imgui.FontSize()))
	t.DrawText(GetItemRect(), AlignLeft, MutedColor, name)
	imgui.SameLineV(x+labelWidth, 0)
	t.DrawParagraph(TextColor, value)
}

// DrawBadge draws one line of text on a rounded background, behind all windows. The badge's top left corner is at
// position - pivot × the badge's size.
func (t *Toolkit) DrawBadge(position, pivot imgui.Vec2, color Color, text string) {
	viewportWidth := t.Viewport.GetSize().X
	text, width := t.TruncateText(text, SelectIf(pivot.X == 0.5, viewportWidth, viewportWidth/2)-t.ToPixels(4*Margin))
	padding, drawList := t.ToPixelVec2(7, 3), imgui.BackgroundDrawList()
	size := imgui.NewVec2(width, imgui.FontSize()).Add(padding.Mul(2))
	topLeft := imgui.NewVec2(RoundToPixel(position.X-size.X*pivot.X), RoundToPixel(position.Y-size.Y*pivot.Y))
	drawList.AddRectFilledV(topLeft, topLeft.Add(size), PanelColor.WithOpacity(0.92).Pack(), t.ToPixels(5), 0)
	drawList.AddTextVec2(topLeft.Add(padding), color.Pack(), text)
}
