package render

import (
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/annotation"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/render/resource"
)

// AnnotationPainter draws labels and legends over a finished image. A reduced render resolution therefore does not blur
// them, and changing their text does not require rendering the model again.
type AnnotationPainter struct {
	context  *resource.Context
	textures map[*image.RGBA]gpu.Texture
}

// NewAnnotationPainter returns an AnnotationPainter.
func (r *Renderer) NewAnnotationPainter() *AnnotationPainter {
	return &AnnotationPainter{r.context, map[*image.RGBA]gpu.Texture{}}
}

// Draw blends layout over target. origin is the position of target's top-left pixel in the frame.
func (p *AnnotationPainter) Draw(layout *annotation.Layout, target *gpu.RenderTarget, origin image.Point) {
	device, halfWidth := p.context.Device, float32(layout.Scale/2)
	toTarget := func(point image.Point) image.Point { return image.Pt(point.X-origin.X, target.Height-point.Y+origin.Y) }
	for _, leader := range layout.Leaders {
		from, to := toTarget(leader.From), toTarget(leader.To)
		rect := image.Rectangle{from, to}.Canon().Inset(-int(3*halfWidth) - 2)
		endpoints := mgl32.Vec4{float32(from.X) + 0.5, float32(from.Y) - 0.5, float32(to.X) + 0.5, float32(to.Y) - 0.5}
		// A wide dark line under a thin light line is visible on any background.
		p.drawRect(target, rect, "LEADER", endpoints, mgl32.Vec4{0, 0, 0, 0.55}, mgl32.Vec4{3 * halfWidth})
		p.drawRect(target, rect, "LEADER", endpoints, mgl32.Vec4{0.95, 0.95, 0.96, 1}, mgl32.Vec4{halfWidth})
	}
	for _, sprite := range layout.Sprites {
		texture, isUploaded := p.textures[sprite.Image]
		if !isUploaded {
			texture = device.NewTexture(gpu.TextureDesc{Width: sprite.Rect.Dx(), Height: sprite.Rect.Dy()}, sprite.Image.Pix)
			p.textures[sprite.Image] = texture
		}
		device.BindTexture(0, texture, p.context.NearestSampler)
		p.drawRect(target, image.Rectangle{toTarget(sprite.Rect.Min), toTarget(sprite.Rect.Max)}.Canon(), "")
	}
	for img, texture := range p.textures {
		if !slices.ContainsFunc(layout.Sprites, func(sprite annotation.Sprite) bool { return sprite.Image == img }) {
			p.deleteTexture(img, texture)
		}
	}
}

func (p *AnnotationPainter) deleteTexture(img *image.RGBA, texture gpu.Texture) {
	p.context.Device.DeleteTexture(&texture)
	delete(p.textures, img)
}

func (p *AnnotationPainter) drawRect(target *gpu.RenderTarget, rect image.Rectangle, macro string, drawUniforms ...mgl32.Vec4) {
	device := p.context.Device
	if compiled := p.context.Programs.GetPass(program.PassKey{Vertex: "fullscreen", Fragment: "annotation", Macro: macro}); compiled != nil {
		device.BeginPass(gpu.PassDesc{Target: *target, Viewport: rect})
		device.SetPipeline(gpu.Pipeline{Program: compiled, Blend: gpu.BlendOver})
		device.SetDrawUniforms(drawUniforms...)
		device.DrawProcedural(3)
	}
}
