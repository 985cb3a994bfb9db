package widget

import "github.com/AllenDang/cimgui-go/imgui"

// DrawLabel draws the label at the start of a row. The next control fills the remaining width of the row.
func (t *Toolkit) DrawLabel(text string, tooltipLines ...string) {
	imgui.Dummy(imgui.NewVec2(RoundToPixel(imgui.ContentRegionAvail().X*LabelWidthRatio), t.ToPixels(RowHeight)))
	t.DrawText(GetItemRect(), AlignLeft, MutedColor, text)
	if len(tooltipLines) > 0 {
		t.ShowTooltip(tooltipLines...)
	}
	imgui.SameLineV(0, 0)
	imgui.SetNextItemWidth(-1)
}

// DrawSwitch draws a row with a toggle switch. The whole row is clickable.
func (t *Toolkit) DrawSwitch(label string, isOn bool) (isClicked bool) {
	isClicked = imgui.InvisibleButton(label, imgui.NewVec2(max(imgui.ContentRegionAvail().X, 1), t.ToPixels(22)))
	area, radius := GetItemRect(), t.ToPixels(8)
	t.DrawText(area, AlignLeft, SelectIf(imgui.IsItemHovered(), TextColor, MutedColor), label)
	y := area.GetCenter().Y
	track := NewRect(area.Max.X-t.ToPixels(30), y-radius, area.Max.X, y+radius)
	FillRect(track, SelectIf(isOn, AccentColor, ActiveColor), radius)
	thumbCenter := imgui.NewVec2(SelectIf(isOn, track.Max.X-radius, track.Min.X+radius), y)
	imgui.WindowDrawList().AddCircleFilled(thumbCenter, t.ToPixels(6), imgui.ColorU32U32(SelectIf(isOn, TextColor, MutedColor).Pack()))
	return t.AddButtonFocusTarget() || isClicked
}

// DrawSlider draws a slider as a bar that is filled from minValue to value. Ctrl+click opens a text field, which also
// accepts values outside [minValue, maxValue].
func (t *Toolkit) DrawSlider(id string, value, minValue, maxValue float64, format string) (newValue float64, hasChanged bool) {
	area := NewSizedRect(imgui.CursorScreenPos(), imgui.NewVec2(imgui.CalcItemWidth(), t.ToPixels(RowHeight)))
	FillRect(area, ControlColor, t.ToPixels(5))
	if fraction := float32((value - minValue) / (maxValue - minValue)); fraction > 0 {
		drawList := imgui.WindowDrawList()
		drawList.PushClipRectV(area.Min, imgui.NewVec2(area.Min.X+area.GetSize().X*min(fraction, 1), area.Max.Y), true)
		FillRect(area, SelectionColor, t.ToPixels(5))
		drawList.PopClipRect()
	}
	imgui.PushStyleColorU32(imgui.ColFrameBg, Transparent.Pack())
	imgui.PushStyleColorU32(imgui.ColFrameBgHovered, TextColor.WithOpacity(0.05).Pack())
	imgui.PushStyleColorU32(imgui.ColFrameBgActive, TextColor.WithOpacity(0.08).Pack())
	defer imgui.PopStyleColorV(3)
	editedValue := float32(value)
	hasChanged = imgui.SliderFloatV("##"+id, &editedValue, float32(minValue), float32(maxValue), format, 0)
	if t.addFieldFocusTarget() {
		if step := t.ConsumeStep("Left", "Right"); step != 0 {
			stepSize := (maxValue - minValue) / SelectIf[float64](t.HasShiftModifier(), 10, 100)
			return min(max(value+float64(step)*stepSize, min(minValue, value)), max(maxValue, value)), true
		}
	}
	return float64(editedValue), hasChanged
}

// DrawTextInput calls imgui.InputTextWithHint and returns its result. It also requests a fallback font if the
// regular font lacks a glyph for a character of *text.
func (t *Toolkit) DrawTextInput(id, placeholder string, text *string, flags imgui.InputTextFlags) bool {
	result := imgui.InputTextWithHint("##"+id, placeholder, text, flags, nil)
	t.addFieldFocusTarget()
	t.Fonts.PrepareText(*text)
	return result
}

// DrawTextField draws a text input. isCommitted is true in the frame in which the input is deactivated after an edit.
func (t *Toolkit) DrawTextField(id, placeholder, text string) (newText string, isCommitted bool) {
	t.DrawTextInput(id, placeholder, &text, imgui.InputTextFlagsAutoSelectAll)
	return text, imgui.IsItemDeactivatedAfterEdit()
}

// DrawDragHandle draws a round handle over the 3D viewport, with two opposite arrows parallel to direction, a unit
// vector. It calls handleDrag in every frame in which the handle is pressed.
func (t *Toolkit) DrawDragHandle(name string, position, direction imgui.Vec2, cursor imgui.MouseCursor, handleDrag func()) {
	radius := t.ToPixels(14)
	x, y, halfSize := RoundToPixel(position.X), RoundToPixel(position.Y), radius+2
	area := NewRect(x-halfSize, y-halfSize, x+halfSize, y+halfSize)
	t.DrawBar(name, area, imgui.WindowFlagsNoBackground, func() {
		imgui.InvisibleButton("handle", area.GetSize())
		drawList, center, isHighlighted := imgui.WindowDrawList(), area.GetCenter(), imgui.IsItemHovered() || imgui.IsItemActive()
		if isHighlighted {
			imgui.SetMouseCursor(cursor)
		}
		drawList.AddCircleFilled(center, radius, SelectIf(isHighlighted, SelectionColor, PanelColor).Pack())
		drawList.AddCircleV(center, radius, AccentColor.Pack(), 0, 1.5*t.PixelsPerPoint)
		for _, sign := range [...]float32{-1, 1} {
			axis := direction.Mul(sign * t.PixelsPerPoint)
			base, halfWidth := center.Add(axis.Mul(3)), imgui.NewVec2(-axis.Y, axis.X).Mul(4)
			drawList.AddTriangleFilled(center.Add(axis.Mul(9)), base.Add(halfWidth), base.Sub(halfWidth), TextColor.Pack())
		}
		if imgui.IsItemActive() {
			handleDrag()
		}
	})
	t.AddWheelPassThroughRegion(area)
}

// DrawSplitter draws a draggable divider that fills lineRect and receives pointer input in hitRect. During a drag, offset
// is the translation that the caller must apply to the divider, so that it stays at a constant offset from the cursor.
func (t *Toolkit) DrawSplitter(hitRect, lineRect Rect, cursor imgui.MouseCursor) (offset imgui.Vec2, isDragged bool) {
	imgui.SetCursorScreenPos(hitRect.Min)
	imgui.InvisibleButton("splitter", imgui.NewVec2(max(hitRect.GetSize().X, 1), max(hitRect.GetSize().Y, 1)))
	if imgui.IsItemActivated() {
		t.splitterPressOffset = imgui.MousePos().Sub(hitRect.Min)
	}
	isHighlighted := imgui.IsItemHovered() || imgui.IsItemActive()
	if FillRect(lineRect, SelectIf(isHighlighted, AccentColor, ActiveColor), 0); isHighlighted {
		imgui.SetMouseCursor(cursor)
	}
	// isDragged is also true in the frame of the button release, because the last move event can arrive in that frame.
	offset = imgui.MousePos().Sub(hitRect.Min).Sub(t.splitterPressOffset)
	return offset, (imgui.IsItemActive() || imgui.IsItemDeactivated()) && offset != imgui.Vec2{} && imgui.IsMousePosValid()
}
