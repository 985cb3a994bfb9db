package widget

import (
	"math"
	"math/bits"

	"github.com/AllenDang/cimgui-go/imgui"

	"orbitviewer/internal/ui/backend"
)

// Color is sRGB with straight alpha, as 0xRRGGBBAA.
type Color uint32

// The palette.
const (
	Transparent    Color = 0
	PanelColor     Color = 0x1b1d22ff
	InsetColor     Color = 0x141519ff // the background of lists and images
	ControlColor   Color = 0x282b32ff
	HoverColor     Color = 0x333741ff
	ActiveColor    Color = 0x3d424eff
	SeparatorColor Color = 0x30333bff
	TextColor      Color = 0xe6e8ecff
	MutedColor     Color = 0xa0a6b2ff // secondary text
	DisabledColor  Color = 0x767c89ff
	AccentColor    Color = 0x6aa9ffff
	SelectionColor Color = 0x29456bff
	WarningColor   Color = 0xf2b857ff
	ErrorColor     Color = 0xff7a76ff
	SuccessColor   Color = 0x6fd39aff
)

// Sizes in points. Toolkit.ToPixels converts them to pixels.
const (
	FontSize        = backend.FontSize
	smallFontSize   = 13
	titleFontSize   = 18
	Margin          = 12
	RowHeight       = 24
	StatusBarHeight = 28
)

// LabelWidthRatio is the fraction of a row's width that its label occupies.
const LabelWidthRatio = 0.42

// NewOpaqueColor returns the colour with the sRGB components rgb, each in [0, 1].
func NewOpaqueColor(rgb [3]float64) Color {
	color := Color(0xff)
	for i, component := range rgb {
		color |= Color(math.Round(component*255)) << (24 - 8*i)
	}
	return color
}

// Pack returns c as an ImU32, with red in the lowest byte.
func (c Color) Pack() uint32 { return bits.ReverseBytes32(uint32(c)) }

// WithOpacity returns c with its alpha multiplied by opacity.
func (c Color) WithOpacity(opacity float64) Color { return c&^0xff | Color(float64(c&0xff)*opacity) }

func (c Color) toVec4() imgui.Vec4 {
	return imgui.Vec4{X: float32(c>>24) / 255, Y: float32(c>>16&0xff) / 255, Z: float32(c>>8&0xff) / 255, W: float32(c&0xff) / 255}
}

func (t *Toolkit) applyTheme() {
	style := imgui.CurrentStyle()
	style.SetFontSizeBase(t.ToPixels(FontSize))
	style.SetNextFrameFontSizeBase(t.ToPixels(FontSize))
	style.SetWindowPadding(t.ToPixelVec2(Margin, 10))
	style.SetWindowMinSize(imgui.NewVec2(1, 1))
	style.SetWindowBorderSize(0)
	style.SetWindowRounding(0)
	style.SetPopupRounding(t.ToPixels(6))
	style.SetFramePadding(imgui.NewVec2(t.ToPixels(8), (t.ToPixels(RowHeight)-t.ToPixels(FontSize))/2))
	style.SetFrameRounding(t.ToPixels(5))
	style.SetItemSpacing(t.ToPixelVec2(6, 5))
	style.SetItemInnerSpacing(t.ToPixelVec2(4, 4))
	style.SetScrollbarSize(t.ToPixels(10))
	style.SetScrollbarPadding(t.ToPixels(2))
	style.SetScrollbarRounding(t.ToPixels(5))
	style.SetGrabMinSize(t.ToPixels(12))
	style.SetDisabledAlpha(0.4)
	styleColors := style.Colors()
	for color, indices := range map[Color][]imgui.Col{
		Transparent:    {imgui.ColScrollbarBg, imgui.ColSliderGrab, imgui.ColSliderGrabActive, imgui.ColChildBg, imgui.ColNavCursor},
		PanelColor:     {imgui.ColWindowBg},
		ControlColor:   {imgui.ColFrameBg, imgui.ColButton, imgui.ColPopupBg},
		HoverColor:     {imgui.ColFrameBgHovered, imgui.ColFrameBgActive, imgui.ColButtonHovered},
		ActiveColor:    {imgui.ColButtonActive, imgui.ColScrollbarGrab, imgui.ColBorder},
		SeparatorColor: {imgui.ColSeparator},
		TextColor:      {imgui.ColText, imgui.ColInputTextCursor},
		DisabledColor:  {imgui.ColTextDisabled, imgui.ColScrollbarGrabHovered, imgui.ColScrollbarGrabActive},
		SelectionColor: {imgui.ColTextSelectedBg},
	} {
		for _, index := range indices {
			styleColors[index] = color.toVec4()
		}
	}
	style.SetColors(&styleColors)
}
