//go:build !darwin && !(amd64 && (linux || windows))

package app

import (
	"image"

	"orbitviewer/internal/camera"
	"orbitviewer/internal/controls/input"
	"orbitviewer/internal/gpu"
)

// panels is a no-op implementation for platforms without a cimgui-go static library. Key bindings and commands still work.
type panels struct{ panelState }

func (p *panels) createUI()                                            {}
func (p *panels) getBottomInset() int                                  { return 0 }
func (p *panels) getRightInset() int                                   { return 0 }
func (p *panels) isDragging() bool                                     { return false }
func (p *panels) isLoadingThumbnails() bool                            { return false }
func (p *panels) handleEvent(input.Event) bool                         { return false }
func (p *panels) updateLayout() (needsUpdate bool)                     { return false }
func (p *panels) drawUI(*gpu.RenderTarget, image.Point, camera.Camera) {}

func (p *panels) getFreeArea(view image.Rectangle) (image.Rectangle, []image.Rectangle) {
	return view, nil
}
