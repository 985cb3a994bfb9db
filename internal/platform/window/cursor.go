package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"orbitviewer/internal/controls/input"
)

var standardCursors = [input.CursorShapeCount]glfw.StandardCursor{
	input.CursorText:             glfw.IBeamCursor,
	input.CursorCrosshair:        glfw.CrosshairCursor,
	input.CursorHand:             glfw.HandCursor,
	input.CursorResizeHorizontal: glfw.HResizeCursor,
	input.CursorResizeVertical:   glfw.VResizeCursor,
}

// SetCursor sets the cursor shape. It is a no-op if shape is unchanged.
func (w *Window) SetCursor(shape input.CursorShape) {
	if shape == w.cursorShape {
		return
	}
	w.cursorShape = shape
	if shape != input.CursorArrow && w.cursorCache[shape] == nil { // nil selects the default arrow
		w.cursorCache[shape] = glfw.CreateStandardCursor(standardCursors[shape])
	}
	w.handle.SetCursor(w.cursorCache[shape])
}
