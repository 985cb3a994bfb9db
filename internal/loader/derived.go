package loader

import (
	"context"
	"sync"

	"orbitviewer/internal/geometry/batch"
	"orbitviewer/internal/geometry/lod"
	"orbitviewer/internal/loader/texture"
	"orbitviewer/internal/scene"
	"orbitviewer/internal/scene/animation"
)

// StartDerived is like Start, for a model that is computed in memory instead of read from a file, such as a mesh with
// per-vertex analysis values. Primitive.Publish must have been called for its primitives, and its materials must have no
// textures. The job sends, in order: the texture plan, the batches, the phase GeometryLoaded, the LOD batches (only if
// isInteractive is set) and the phase LODsBuilt.
func StartDerived(model *scene.Model, isInteractive bool, wake func()) *Job {
	j := &Job{request: Request{Wake: wake}, events: make(chan Event, eventBufferSize)}
	j.Events = j.events
	j.ctx, j.cancel = context.WithCancel(context.Background())
	go func() {
		defer close(j.events)
		if err := runFileTask(model.Path, func() error { j.sendDerivedBatches(model, isInteractive); return nil }); err != nil {
			j.sendEvent(Event{Err: err})
		}
	}()
	return j
}

func (j *Job) sendDerivedBatches(model *scene.Model, isInteractive bool) {
	plan := texture.NewPlan(model.Materials)
	j.sendEvent(Event{Plan: plan})
	options := batch.Options{MaterialClasses: classifyMaterials(model, plan)}
	if isInteractive {
		options.BuildProxy = lod.BuildProxyMesh
	}
	var batches []*batch.Batch
	var mutex sync.Mutex
	batch.BuildBatches(j.ctx, animation.NewPose(model), options, func(b *batch.Batch) {
		if j.sendEvent(Event{Batch: b}); isInteractive && b.Stage == batch.StageFullDetail {
			mutex.Lock()
			defer mutex.Unlock()
			batches = append(batches, b)
		}
	})
	j.sendEvent(Event{Phase: GeometryLoaded})
	j.buildLODs(model, batches)
	j.sendEvent(Event{Phase: LODsBuilt})
}
