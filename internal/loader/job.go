// Package loader loads a model asynchronously and in parallel, and emits events in phase order: structure, geometry,
// textures, then levels of detail (LODs). It does not depend on OpenGL. A panic during a load is reported as an error
// or a diagnostic.
package loader

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"orbitviewer/internal/base/parallel"
	"orbitviewer/internal/codec/imagefile"
	"orbitviewer/internal/format"
	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/geometry/lod"
	"orbitviewer/internal/loader/texture"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// Request contains the parameters of a Job.
type Request struct {
	Input
	LODMode LODMode
	// ReservedByteCount is the memory reserved for other loaded models. It is subtracted from the memory limit until
	// Job.ReleaseReservedMemory is called.
	ReservedByteCount int64
	// GetBlockSupport, if set, returns the compressed formats that the GPU supports. It may block until the OpenGL context
	// exists.
	GetBlockSupport func() imagefile.BlockSupport
	Wake            func() // if set, called from any goroutine after each event
}

// LODMode selects when a job builds levels of detail.
type LODMode uint8

// The LOD modes.
const (
	NoLODs         LODMode = iota
	LODsOnRequest          // build LODs after Job.RequestLODs
	LODsAndProxies         // build LODs immediately, and send coarse proxy meshes before the full meshes; for interactive use
)

// Phase is the last stage that a job has completed.
type Phase uint8

// The phases, in order.
const (
	Reading        Phase = iota
	Opened               // nodes, materials and animations are available; geometry may not be decoded yet
	GeometryLoaded       // all geometry is decoded and all batches have been sent
	TexturesLoaded       // all textures have been sent
	LODsBuilt            // all LODs have been sent; this is the last event
)

// Event contains one of: a batch of drawable geometry, the texture plan (the list of textures and their material bindings), a
// decoded texture, an error or a new phase.
type Event struct {
	Batch   *batch.Batch
	Plan    *texture.Plan // precedes the first Batch
	Texture *Texture
	Err     error // a fatal error, which is the last event; its message starts with the file path

	Phase Phase
	Model *scene.Model // set if Phase is Opened
}

// eventBufferSize is the number of events that a job can send before it blocks until the receiver reads one.
const eventBufferSize = 256

// Job is an asynchronous load.
type Job struct {
	// Events is closed after the last event.
	Events <-chan Event

	request                    Request
	ctx                        context.Context
	cancel                     context.CancelFunc
	events                     chan Event
	files                      fileSet
	lodRequests                chan struct{}
	completedCount, totalCount atomic.Int64 // numbers of primitives and textures, for GetProgress
}

// Start begins loading on another goroutine and returns immediately.
func Start(request Request) *Job { return startJob(request, format.Read) }

func startJob(request Request, readModel modelReader) *Job {
	j := &Job{request: request, events: make(chan Event, eventBufferSize), lodRequests: make(chan struct{}, 1)}
	j.Events, j.files.reservedByteCount = j.events, request.ReservedByteCount
	j.ctx, j.cancel = context.WithCancel(context.Background())
	go func() {
		defer close(j.events)
		model, err := j.files.openModel(j.ctx, request.Input, readModel)
		if err == nil {
			err = runFileTask(model.Path, func() error { return j.loadModel(model) })
		}
		if err != nil {
			j.sendEvent(Event{Err: err})
		}
	}()
	return j
}

// GetContext returns a context that Close cancels.
func (j *Job) GetContext() context.Context { return j.ctx }

// Close cancels the job without blocking. The model's files are closed once the workers have stopped.
func (j *Job) Close() {
	j.cancel()
	go func() {
		for range j.events {
		}
		j.files.closeSources()
	}()
}

// RequestLODs unblocks a job whose LODMode is LODsOnRequest. Such a job waits after TexturesLoaded until RequestLODs has been
// called.
func (j *Job) RequestLODs() {
	select {
	case j.lodRequests <- struct{}{}:
	default:
	}
}

// GetProgress returns a fraction from 0 to 1. Parsing accounts for up to importFraction of it, if the file's importer reports
// progress. Decoding the primitives and textures accounts for the remainder.
func (j *Job) GetProgress() float64 {
	const importFraction = 0.8
	imported := importFraction * j.files.getImportProgress()
	return imported + (1-imported)*float64(j.completedCount.Load())/float64(max(j.totalCount.Load(), 1))
}

// ListPaths returns the file paths that the job has accessed so far, including missing files.
func (j *Job) ListPaths() []string { return j.files.listPaths() }

func (j *Job) sendEvent(event Event) {
	if j.ctx.Err() != nil {
		return
	}
	select {
	case j.events <- event:
		if j.request.Wake != nil {
			j.request.Wake()
		}
	case <-j.ctx.Done():
	}
}

func (j *Job) loadModel(model *scene.Model) error {
	plan, primitives := texture.NewPlan(model.Materials), listPrimitives(model)
	j.totalCount.Store(int64(len(primitives) + len(plan.Textures)))
	j.sendEvent(Event{Phase: Opened, Model: model})

	if err := decodeGeometry(j.ctx, model, primitives, j.files.newTangentProcessor(j.ctx, model), &j.completedCount); err != nil {
		return err
	}
	// The receiver replaces the displayed model when the first batch arrives, so every check that can reject the file must run
	// before then. readTextures is such a check: it fails if the textures exceed the memory limit.
	pending, err := j.readTextures(model, plan)
	if err != nil {
		return err
	}
	pending = poolTextures(model, plan, pending)
	plan.Decode = func(index int) *texture.Pixels { return j.reloadTexture(model, plan.Textures[index]) }
	j.totalCount.Store(int64(len(primitives) + len(plan.Textures)))
	j.sendEvent(Event{Plan: plan})
	isStreamed := plan.GetByteCount() > minStreamedByteCount
	var batches []*batch.Batch
	var mutex sync.Mutex
	options := batch.Options{MaterialClasses: classifyMaterials(model, plan)}
	if j.request.LODMode == LODsAndProxies {
		options.BuildProxy = lod.BuildProxyMesh
	}
	batch.BuildBatches(j.ctx, animation.NewPose(model), options, func(b *batch.Batch) {
		if b.Stage == batch.StageFullDetail && isStreamed {
			b.MinUVDensity = b.ComputeMinUVDensity()
		}
		if j.request.LODMode != NoLODs && b.Stage == batch.StageFullDetail {
			mutex.Lock()
			batches = append(batches, b)
			mutex.Unlock()
		}
		j.sendEvent(Event{Batch: b})
	})
	j.sendSplats(model)
	j.sendEvent(Event{Phase: GeometryLoaded})

	j.decodeTextures(model, plan, pending)
	j.files.collectDiagnostics()
	j.sendEvent(Event{Phase: TexturesLoaded})

	if j.request.LODMode == LODsOnRequest {
		select {
		case <-j.lodRequests:
		case <-j.ctx.Done():
		}
	}
	j.buildLODs(model, batches)
	j.sendEvent(Event{Phase: LODsBuilt})
	return nil
}

// sendSplats sends the model's Gaussian splat clouds as one batch. With LODsAndProxies it first computes their level-of-detail
// radii, because the radii are uploaded in the same buffer as the splats.
func (j *Job) sendSplats(model *scene.Model) {
	b := batch.BuildSplatBatch(model)
	if b == nil {
		return
	}
	if j.request.LODMode == LODsAndProxies {
		parallel.ForEach(len(b.SplatClouds), func(i int) { b.SplatClouds[i].LODRadii = lod.ComputeSplatRadii(b.SplatClouds[i].Geometry) })
	}
	j.sendEvent(Event{Batch: b})
}

// buildLODs builds and sends the LOD tree of each batch that can be simplified. If building a tree panics, that batch remains
// at full detail, and a diagnostic is added.
func (j *Job) buildLODs(model *scene.Model, batches []*batch.Batch) {
	parallel.ForEach(len(batches), func(i int) {
		if j.ctx.Err() != nil {
			return
		}
		if err := parallel.CatchPanic(func() error {
			if lodBatch := lod.BuildLODTree(j.ctx, batches[i]); lodBatch != nil {
				j.sendEvent(Event{Batch: lodBatch})
			}
			return nil
		}); err != nil {
			model.Report.AddLoadError("", fmt.Errorf("levels of detail were not built: %w", err))
		}
	})
}
