package pass

import (
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"orbitviewer/internal/gpu"
	"orbitviewer/internal/render/drawlist"
	"orbitviewer/internal/render/program"
	"orbitviewer/internal/render/resource"
	"orbitviewer/internal/render/settings"
)

var (
	cadEdgeColor = color.NRGBA{24, 24, 28, 255}
	creaseColor  = color.NRGBA{26, 128, 255, 255}
	normalColor  = color.NRGBA{40, 220, 235, 255}
)

// prepareLines fills f.auxiliaryList with lines of one kind, and returns the Submission that draws them.
func (f *Frame) prepareLines(kind resource.EdgeKind, lineColor color.NRGBA) drawlist.Submission {
	desc, s := f.newListDesc(&f.View), f.newSubmission(program.ModeFlat)
	desc.EdgeKind, s.Style.View = kind, settings.Wireframe // the wireframe view disables the alpha test
	s.Parameter = mgl32.Vec4{float32(lineColor.R), float32(lineColor.G), float32(lineColor.B), 255}.Mul(1.0 / 255)
	f.auxiliaryList.Build(desc)
	return s
}

func (f *Frame) drawLines(kind resource.EdgeKind, lineColor color.NRGBA) error {
	s := f.prepareLines(kind, lineColor)
	s.Pipeline.DepthClamp = true // normal lines extend beyond the model's bounds, to which the depth range is fitted
	return f.auxiliaryList.Submit(f.auxiliaryList.Draws, &s)
}

func hasCADEdges(p *Params) bool {
	return p.Model != nil && p.Settings.CADEdges && p.Model.Source.IsTessellated && p.Settings.View != settings.Wireframe
}

var cadEdgePass = Pass{
	Name: "CAD edges", DeclareRequirements: declareThinLines, IsEnabled: hasCADEdges,
	Execute: func(f *Frame) error { return f.drawLines(resource.CADEdges, cadEdgeColor) },
}

var featureEdgePass = Pass{
	Name: "feature edges", DeclareRequirements: declareThinLines,
	IsEnabled: func(p *Params) bool { return p.Model != nil && p.Settings.FeatureEdges },
	Execute: func(f *Frame) error {
		// A frame at reduced detail (MaxErrorPixels > 0) limits the number of crease edges, and draws only the
		// sharpest.
		maxCreaseCount := math.MaxInt
		if f.MaxErrorPixels > 0 && f.device.IsSoftware {
			maxCreaseCount = 50_000
		} else if f.MaxErrorPixels > 0 {
			maxCreaseCount = 2_000_000
		}
		f.Model.SelectCreases(f.Settings.CreaseAngle, maxCreaseCount)
		err := f.drawLines(resource.CreaseEdges, creaseColor)
		for kind := resource.OpenEdges; kind <= resource.NonManifoldEdges && err == nil; kind++ {
			err = f.drawLines(kind, settings.ListDefectStyles()[kind-resource.OpenEdges].Color)
		}
		return err
	},
}

// declareLinesOutsideBounds declares the requirements of lines that extend outside the model's screen bounds.
func declareLinesOutsideBounds(_ *Params, r *Requirements) {
	r.HasThinLines, r.CoversBackground = true, true
}

var normalLinePass = Pass{
	Name: "normal lines", DeclareRequirements: declareLinesOutsideBounds,
	IsEnabled: func(p *Params) bool { return p.Model != nil && p.Settings.NormalLines },
	Execute:   func(f *Frame) error { return f.drawLines(resource.NormalLines, normalColor) },
}

// defectEdgePass draws open, non-manifold and flipped edges. Occluded edges are drawn at half opacity, so that they are
// visible inside or behind the model.
var defectEdgePass = Pass{
	Name: "defect edges", DeclareRequirements: declareLinesOutsideBounds,
	IsEnabled: func(p *Params) bool { return p.Model != nil && p.Settings.DefectEdges },
	Execute: func(f *Frame) error {
		defer f.bindCamera(&f.View)
		for i, style := range settings.ListDefectStyles() {
			visible := f.prepareLines(resource.OpenEdges+resource.EdgeKind(i), style.Color)
			hidden := visible
			hidden.Pipeline, hidden.Parameter = gpu.Pipeline{Blend: gpu.BlendOver}, visible.Parameter.Mul(0.5)
			if err := f.submitWideLines(&hidden, 0); err != nil {
				return err
			}
			if err := f.submitWideLines(&visible, f.PixelRatio*f.ResolutionScale); err != nil {
				return err
			}
		}
		return nil
	},
}

// submitWideLines emulates wide lines, which OpenGL 4.1 core lacks. It draws f.auxiliaryList at the pixel offsets (i,
// 0) and (0, i), for each integer i from -round(radius) to round(radius). A list with more than maxWideIndexCount
// indices is drawn only once, without an offset.
func (f *Frame) submitWideLines(s *drawlist.Submission, radius float64) error {
	const maxWideIndexCount = 200_000
	list, stepCount := &f.auxiliaryList, int(math.Round(radius))
	if drawlist.CountIndices(list.Draws) > maxWideIndexCount {
		stepCount = 0
	}
	for x := -stepCount; x <= stepCount && len(list.Draws) > 0; x++ {
		for y := -stepCount; y <= stepCount; y++ {
			if x != 0 && y != 0 {
				continue
			}
			f.auxiliaryView = f.View
			f.auxiliaryView.ViewProjection = mgl64.Translate3D(2*float64(x)/float64(f.View.Size.X), 2*float64(y)/float64(f.View.Size.Y), 0).Mul4(f.View.ViewProjection)
			f.bindCamera(&f.auxiliaryView)
			if err := list.Submit(list.Draws, s); err != nil {
				return err
			}
		}
	}
	return nil
}
