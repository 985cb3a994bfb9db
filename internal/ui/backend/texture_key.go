package backend

import (
	"math"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"
)

// TextureKey identifies the texture or line list that a draw command uses. It is packed into ImGui's texture ID.
type TextureKey struct {
	Kind    TextureKind
	Channel Channel
	// For Thumbnail and Preview, Index is an index into the model's texture images. For ModelThumbnail it is an index into
	// the playlist, the list of model files that the user can browse. For UVLines it is a version number; incrementing
	// it makes Context.CommitFrame report a change.
	Index int32
}

// TextureKind selects a shader variant and a field of Resources.
type TextureKind uint8

// The texture kinds.
const (
	fontAtlas TextureKind = iota
	Thumbnail
	ModelThumbnail
	Preview
	UVLines // draws Resources.UVLines instead of the quad, with the unit UV square mapped to the quad
)

// Channel selects the displayed channels of an image.
type Channel uint8

// The channel selections.
const (
	ChannelRGB  Channel = iota
	ChannelRGBA         // composited over a checkerboard
	ChannelRed
	ChannelGreen
	ChannelBlue
	ChannelAlpha
)

// toUniforms returns the fragment shader uniforms for c. channelMask selects one channel to display as greyscale, and is
// zero for a colour image. alphaWeight[0] is 1 if the image is composited over the checkerboard, and otherwise 0.
func (c Channel) toUniforms() (channelMask, alphaWeight mgl32.Vec4) {
	if c >= ChannelRed {
		channelMask[c-ChannelRed] = 1
	} else if c == ChannelRGBA {
		alphaWeight[0] = 1
	}
	return channelMask, alphaWeight
}

// DrawImage adds a quad to the current window's draw list. The quad covers area, and displays the texture that key identifies.
func DrawImage(key TextureKey, area Rect) { DrawImageRegion(key, area, Rect{Max: imgui.NewVec2(1, 1)}) }

// DrawImageRegion is like DrawImage, but maps only the UV rectangle uvBounds to area.
func DrawImageRegion(key TextureKey, area, uvBounds Rect) {
	texture := imgui.NewTextureRefTextureID(imgui.TextureID(key.Kind) | imgui.TextureID(key.Channel)<<8 | imgui.TextureID(key.Index)<<16)
	defer texture.Destroy()
	imgui.WindowDrawList().AddImageV(*texture, area.Min, area.Max, uvBounds.Min, uvBounds.Max, math.MaxUint32)
}

func unpackTextureKey(texture imgui.TextureRef) TextureKey {
	if texture.TexData().CData != nil {
		return TextureKey{Kind: fontAtlas}
	}
	id := texture.TexID()
	return TextureKey{TextureKind(id), Channel(id >> 8), int32(id >> 16)}
}
