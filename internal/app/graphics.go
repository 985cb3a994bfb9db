package app

import (
	"unsafe"

	"orbitviewer/internal/app/workspace"
	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/gpu"
	"orbitviewer/internal/loader"
	"orbitviewer/internal/render"
	"orbitviewer/internal/render/limits"
	"orbitviewer/internal/scene"
)

// graphics owns the OpenGL resources of an application, and maps its documents to GPU models.
type graphics struct {
	profile      gpu.Profile
	deviceOpened chan struct{} // closed once device is set
	device       *gpu.Device
	renderer     *render.Renderer
	offscreen    *render.OffscreenRenderer
	models       map[*workspace.Document]*render.Model
	analyses     map[*workspace.Document]*uploadedAnalyses
	environment  environmentLoader

	annotationPainter *render.AnnotationPainter
}

// openDevice creates the device and the renderers for the OpenGL context that is current on this thread.
func (g *graphics) openDevice(getProcAddress func(name string) unsafe.Pointer) (err error) {
	if g.device, err = gpu.Open(getProcAddress, g.profile); err != nil {
		return err
	}
	close(g.deviceOpened)
	g.renderer = render.New(g.device)
	g.offscreen, g.annotationPainter = g.renderer.NewOffscreenRenderer(), g.renderer.NewAnnotationPainter()
	g.models = map[*workspace.Document]*render.Model{}
	g.analyses = map[*workspace.Document]*uploadedAnalyses{}
	return nil
}

// waitForBlockSupport blocks until the device is open, and returns the block-compressed texture formats that it supports. It
// may be called from any goroutine.
func (g *graphics) waitForBlockSupport() imagefile.BlockSupport {
	<-g.deviceOpened
	return imagefile.BlockSupport{S3TC: g.device.HasS3TC, BPTC: g.device.HasBPTC}
}

func (g *graphics) uploadEvent(document *workspace.Document, event loader.Event) error {
	switch model := g.models[document]; {
	case event.Plan != nil:
		g.models[document] = g.renderer.NewModel(document.Model, event.Plan)
	case event.Batch != nil:
		g.renderer.UploadBatch(model, event.Batch)
	case event.Texture != nil:
		g.renderer.UploadTexture(model, event.Texture.Index, event.Texture.Pixels, event.Texture.Release)
	case event.Phase == loader.GeometryLoaded:
		addDiagnostics(document.Model, append(limits.ListDiagnostics(document.Model), model.Diagnostics...))
	case event.Phase == loader.LODsBuilt:
		model.MarkLODsBuilt()
	}
	return g.renderer.TakeError()
}

func addDiagnostics(model *scene.Model, diagnostics []scene.Diagnostic) {
	for _, diagnostic := range diagnostics {
		model.Report.Add(diagnostic.Kind, diagnostic.Location, diagnostic.Message)
	}
}

func (g *graphics) releaseModel(document *workspace.Document) {
	if model, found := g.models[document]; found {
		g.releaseField(document)
		delete(g.analyses, document)
		g.renderer.CloseModel(model)
		delete(g.models, document)
	}
}

// getInstance returns the GPU model, pose, material variant and selected nodes of document, or the zero value for nil.
func (g *graphics) getInstance(document *workspace.Document) render.ModelInstance {
	if document == nil {
		return render.ModelInstance{}
	}
	return render.ModelInstance{Model: g.models[document], Pose: document.Pose, Variant: document.Variant, Selection: document.SelectedNodes}
}

// waitForEnvironment waits for the environment load in progress, if any, and passes its result to the renderer.
func (g *graphics) waitForEnvironment() error {
	if !g.environment.isLoading() {
		return nil
	}
	environment, err := g.environment.takeResult()
	if err == nil {
		g.renderer.SetEnvironment(environment)
	}
	return err
}
