package input

// CursorShape is a standard shape of the mouse cursor.
type CursorShape uint8

// The cursor shapes, followed by their count.
const (
	CursorArrow CursorShape = iota
	CursorText
	CursorCrosshair
	CursorHand
	CursorResizeHorizontal
	CursorResizeVertical
	CursorShapeCount
)
