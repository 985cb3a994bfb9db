package backend

import (
	"image"
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"
	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/base/memory"
	"orbitviewer/internal/gpu"
	"orbitviewer/shaders"
)

// Resources contains the GPU objects that a TextureKey refers to.
type Resources struct {
	GetThumbnail      func(imageIndex int) gpu.Texture    // the thumbnail of one of the model's texture images
	GetModelThumbnail func(playlistIndex int) gpu.Texture // the thumbnail of a model file
	Preview           gpu.Texture                         // the image in the texture preview
	PreviewSampler    gpu.SamplerDesc
	UVLines           gpu.DrawCall // mesh edges in UV space, drawn over Preview
}

// Painter renders the ImGui draw data of the last Context.CommitFrame call with OpenGL.
type Painter struct {
	current, previous drawData
	isUploaded        bool // vertexBuffer and indexBuffer are up to date

	atlas        *imgui.TextureData
	isAtlasDirty bool

	programs                  map[string]*gpu.Program // keyed by shader variant
	atlasTexture              gpu.Texture
	vertexBuffer, indexBuffer gpu.Buffer
	vertexArray               *gpu.VertexArray
}

var shaderVariants = [...]string{fontAtlas: "FONT_ATLAS", Thumbnail: "IMAGE", ModelThumbnail: "IMAGE", Preview: "IMAGE", UVLines: "UV_LINES"}

// trackAtlas schedules an upload of the font atlas if ImGui has modified it. It reports whether ImGui has reallocated the
// atlas; a reallocation invalidates the UVs of the frame just built. ImGui frees the old atlas itself, because Painter
// never assigns a texture ID to an atlas.
func (p *Painter) trackAtlas(atlas *imgui.TextureData) (isReallocated bool) {
	isReallocated = p.atlas != nil && p.atlas.CData != atlas.CData
	if p.atlas = atlas; atlas.Status() != imgui.TextureStatusOK {
		atlas.SetStatus(imgui.TextureStatusOK)
		p.isAtlasDirty = true
	}
	return isReallocated
}

func (p *Painter) collectDrawData(source *imgui.DrawData) (hasChanged bool) {
	p.current, p.previous = p.previous, p.current
	p.current.copyFrom(source)
	hasChanged = !p.current.isEqual(&p.previous)
	p.isUploaded = p.isUploaded && !hasChanged
	return hasChanged
}

func (p *Painter) uploadChanges(device *gpu.Device) {
	if p.isAtlasDirty {
		device.DeleteTexture(&p.atlasTexture)
		texels := toSlice[byte](unsafe.Pointer(p.atlas.CData.Pixels), int(p.atlas.SizeInBytes()))
		p.atlasTexture = device.NewTexture(gpu.TextureDesc{Format: gpu.R8, Width: int(p.atlas.Width()), Height: int(p.atlas.Height())}, texels)
	}
	if !p.isUploaded {
		device.StreamBuffer(&p.vertexBuffer, memory.ToBytes(p.current.vertices))
		device.StreamBuffer(&p.indexBuffer, memory.ToBytes(p.current.indices))
	}
	p.isAtlasDirty, p.isUploaded = false, true
	if p.vertexArray == nil {
		const stride, uvOffset, colorOffset = int(unsafe.Sizeof(vertex{})), int(unsafe.Offsetof(vertex{}.uv)), int(unsafe.Offsetof(vertex{}.color))
		p.programs, p.vertexArray = map[string]*gpu.Program{}, device.NewVertexArray(
			gpu.Attribute{Location: 0, Buffer: p.vertexBuffer, ComponentCount: 2, Stride: stride},
			gpu.Attribute{Location: 1, Buffer: p.vertexBuffer, ComponentCount: 2, Stride: stride, Offset: uvOffset},
			gpu.Attribute{Location: 2, Buffer: p.vertexBuffer, ComponentCount: 4, Stride: stride, Offset: colorOffset, ComponentType: gpu.Unorm8},
		)
	}
}

// setPipeline binds the program of a shader variant. It compiles the program on first use.
func (p *Painter) setPipeline(device *gpu.Device, variant string) (err error) {
	if p.programs[variant] == nil {
		p.programs[variant], err = device.NewProgram(gpu.ProgramDesc{
			Name: "ui", Samplers: []string{"inputTexture"},
			Vertex: shaders.BuildSource("ui.vert.glsl", ""), Fragment: shaders.BuildSource("ui.frag.glsl", "#define "+variant+"\n"),
		})
	}
	device.SetPipeline(gpu.Pipeline{Program: p.programs[variant], Blend: gpu.BlendOver})
	return err
}

// Draw blends the committed frame over target. origin is the position of target's top left pixel in the frame. It is
// nonzero only if target is a tile of a larger image.
func (p *Painter) Draw(device *gpu.Device, target *gpu.RenderTarget, origin image.Point, resources Resources) error {
	if len(p.current.commands) == 0 {
		return nil
	}
	p.uploadChanges(device)
	device.BeginPass(gpu.PassDesc{Target: *target})
	scaleX, scaleY := 2/float32(target.Width), -2/float32(target.Height)
	offsetX, offsetY := -1-float32(origin.X)*scaleX, 1-float32(origin.Y)*scaleY
	for _, command := range p.current.commands {
		if err := p.setPipeline(device, shaderVariants[command.texture.Kind]); err != nil {
			return err
		}
		clip := command.clipRect
		device.SetScissor(image.Rect(int(clip.X), target.Height-int(clip.W), int(clip.Z), target.Height-int(clip.Y)).Add(image.Pt(-origin.X, origin.Y)))
		drawCall := gpu.DrawCall{VertexArray: p.vertexArray, Indices: p.indexBuffer, Ranges: []gpu.Range{command.indexRange}}
		clipTransform := mgl32.Vec4{scaleX, scaleY, offsetX, offsetY}
		switch command.texture.Kind {
		case fontAtlas:
			device.BindTexture(0, p.atlasTexture, device.GetSampler(gpu.SamplerDesc{}))
		case Thumbnail:
			device.BindTexture(0, resources.GetThumbnail(int(command.texture.Index)), device.GetSampler(gpu.SamplerDesc{}))
		case ModelThumbnail:
			device.BindTexture(0, resources.GetModelThumbnail(int(command.texture.Index)), device.GetSampler(gpu.SamplerDesc{Mipmaps: gpu.MipmapLinear}))
		case Preview:
			device.BindTexture(0, resources.Preview, device.GetSampler(resources.PreviewSampler))
		case UVLines:
			// The command's quad is not drawn; clipTransform maps the unit UV square to the quad's rectangle. quad[0] and
			// quad[2] are opposite corners.
			quad := p.current.vertices[p.current.indices[command.indexRange.First]:]
			topLeft, size := quad[0].position, quad[2].position.Sub(quad[0].position)
			clipTransform = mgl32.Vec4{size.X * scaleX, size.Y * scaleY, topLeft.X*scaleX + offsetX, topLeft.Y*scaleY + offsetY}
			drawCall = resources.UVLines
		}
		channelMask, alphaWeight := command.texture.Channel.toUniforms()
		device.SetDrawUniforms(clipTransform, channelMask, alphaWeight)
		device.Draw(&drawCall)
	}
	return nil
}
